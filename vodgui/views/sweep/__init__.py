"""The Sweep view: many settings."""
