"""The Play view: one game, round by round."""
