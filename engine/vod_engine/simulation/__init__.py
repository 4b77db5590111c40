"""Plays studies: one recorded game, a live game or a run of many."""
