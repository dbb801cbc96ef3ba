"""From any table or matrix to ``Data``, and from checks to a ``Ledger``. It opens no file."""
