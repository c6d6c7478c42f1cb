"""raisebook: a catalogue of every error that a Python library can raise."""

__version__ = "0.2.0"
