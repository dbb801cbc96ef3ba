"""Plots and the HTML report for a user's own data."""
