"""Reads a response's body as it passes, and keeps none of its content."""
