"""Runs a program against an installed release, and tells what it did. It imports no stage."""
