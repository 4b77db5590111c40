"""Views of a set of games, simulated or imported alike."""
