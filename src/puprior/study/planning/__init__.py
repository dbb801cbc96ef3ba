"""What the Snakefile works out before any job starts: the config, variants, blocks and hashes."""
