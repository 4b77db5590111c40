"""Lessons: each step sets a scene, asks for a prediction, and measures the answer."""

from vod_engine.lessons.charts import Evidence
from vod_engine.lessons.evidence import gather_evidence, outline_evidence
from vod_engine.lessons.files import BUILT_IN, lesson_files, load_lesson, save_lesson
from vod_engine.lessons.lesson import Lesson, Step

__all__ = [
    "BUILT_IN",
    "Evidence",
    "Lesson",
    "Step",
    "gather_evidence",
    "lesson_files",
    "load_lesson",
    "outline_evidence",
    "save_lesson",
]
