"""The HTML pages. The server and the static site show the same ones."""
