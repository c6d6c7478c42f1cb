"""What lasts between builds, in one DuckDB file. It imports no stage."""
