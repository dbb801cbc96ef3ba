"""What the jobs run: the start of a script, the splits, and one method on one split."""
