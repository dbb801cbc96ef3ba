"""Users' files: reading them into tables, writing CSV, and the sheet that people fill in."""
