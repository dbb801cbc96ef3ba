"""From labels to a ``Share``: the default method, bias, doubts, and the list of all methods."""
