"""The published methods, one in each file. They are reached through the registry alone."""
