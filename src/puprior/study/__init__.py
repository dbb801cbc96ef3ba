"""The papers' experiments: data sets, splits, tables and figures. Only the workflow calls this."""
