"""Jobs that decide which versions to build, and which datasets to keep."""
