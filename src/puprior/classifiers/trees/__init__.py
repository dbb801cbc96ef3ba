"""The machinery of ``PUExtraTrees``: the training columns, the tree builder, the fitted trees."""
