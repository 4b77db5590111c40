"""Games that have been played, whoever played them, and their measures."""
