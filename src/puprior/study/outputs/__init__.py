"""What a run leaves behind: its table and figure files, its record, and the published copy."""
