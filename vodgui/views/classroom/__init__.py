"""The Class view."""
