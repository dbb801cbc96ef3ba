"""Input checks, conversions between priors, and the plumbing that every layer uses."""
