"""Validation, history, and the export of a dataset folder."""
