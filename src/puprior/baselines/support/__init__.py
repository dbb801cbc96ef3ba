"""Numerical parts that several methods share."""
