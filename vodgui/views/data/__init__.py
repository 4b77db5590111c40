"""The Data view: games from a lab or a class."""
