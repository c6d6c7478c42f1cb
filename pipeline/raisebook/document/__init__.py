"""The three writers of prose, and the checks that they share."""
