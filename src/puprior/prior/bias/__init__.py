"""Labeled rows that are no random sample of the positives: correcting for that, and noticing it."""
