"""The form that edits the study."""
