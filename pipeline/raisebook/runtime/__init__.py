"""Running examples against the real library, and judging what they did."""
