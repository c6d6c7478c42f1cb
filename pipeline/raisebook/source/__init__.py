"""The files of a commit, read from git objects or from a wheel."""
