"""The DistCurve paper's six ways from rows to out-of-sample scores."""
