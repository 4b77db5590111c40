"""The VOD Lab window."""
