__version__ = "0.1.0"
"""The release, such as 0.1.0."""
