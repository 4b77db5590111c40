"""Sets of games side by side, ready for the window or a figure to draw."""
