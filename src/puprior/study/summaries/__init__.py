"""The tables of the estimators' results, computed from the jobs' files."""
