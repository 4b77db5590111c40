"""The Lessons view."""
