"""From cells to features: what kind each column is, and how its values are read."""
