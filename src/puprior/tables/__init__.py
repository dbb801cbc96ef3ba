"""Users' files: from bytes to cells (``reading``), and from cells to a matrix (``encoding``)."""
