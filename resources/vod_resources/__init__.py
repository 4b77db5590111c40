"""Data that ships with VOD Lab: presets, human figures, lessons and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
