"""Simulated training data, and the networks that learn from it."""
