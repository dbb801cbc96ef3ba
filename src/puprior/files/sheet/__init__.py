"""The sheet of audits and reviews: a CSV file that people fill in, sort, split and save again."""
