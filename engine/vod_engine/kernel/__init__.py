"""Compiles learners to vector instructions and plays them. Only this package imports numba."""
