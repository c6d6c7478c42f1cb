"""Accuracy on errors that were really raised. See docs/evaluation.md."""
