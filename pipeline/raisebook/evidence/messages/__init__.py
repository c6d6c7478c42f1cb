"""What each statement says and raises, wherever in the library that is put together."""
