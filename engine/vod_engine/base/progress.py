"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Told how much is done, out of how much. It stops the work by raising."""
