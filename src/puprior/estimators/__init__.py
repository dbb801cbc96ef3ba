"""Estimators of the share of positives among the unlabeled rows: one file per method."""
