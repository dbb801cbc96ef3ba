"""A small model, held in plain arrays, that learns to give new rows the same probabilities."""
