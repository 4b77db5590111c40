"""The Compare view: many games against the humans."""
