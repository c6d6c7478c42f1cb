"""Examples: their two programs, running them, and judging whether they prove an error."""
