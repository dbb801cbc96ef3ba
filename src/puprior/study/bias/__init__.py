"""The study of labels that are no random sample of the positives."""
