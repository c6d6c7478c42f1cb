"""Facts about one file at a time, found with tree-sitter."""
