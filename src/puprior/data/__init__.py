"""From any table or matrix to the one object that the rest of the library reads."""
