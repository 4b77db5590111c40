"""The application around the views: its window, menus, files and recovery."""
