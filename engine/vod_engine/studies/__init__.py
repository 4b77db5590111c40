"""Settings, presets and the study that fixes a result."""
