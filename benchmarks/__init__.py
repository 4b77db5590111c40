"""Times each feature through the window, the command and the library."""
