"""Notes: Markdown files that each document one error, with an example that can be run."""
