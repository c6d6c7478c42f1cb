"""Text from a model: planning requests, sending them, and keeping and judging the replies."""
