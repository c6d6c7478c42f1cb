"""Joins across files: messages, public APIs, tests and related errors."""
