"""What changed between two versions' errors. It reads exported folders, never the store."""
