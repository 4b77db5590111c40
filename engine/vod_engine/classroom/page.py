"""The phones' page, in the teacher's own words where there are any."""

import random
import re
from itertools import count, islice
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.folders import data_folder
from vod_engine.base.toml import check_keys, read_toml
from vod_engine.classroom.plan import MAX_STUDENTS
from vod_resources import FOLDER

PAGE = FOLDER / "phone"
ENGLISH = PAGE / "words.toml"
Words = dict[str, Any]


def own_words_file() -> Path:
    return data_folder() / "phone-words.toml"


def words_file() -> Path:
    return own_words_file() if own_words_file().exists() else ENGLISH


def read_words(path: Path) -> Words:
    """What the file leaves out stays in English."""
    english = read_toml(ENGLISH)
    own = check_keys(read_toml(path), path.name, "", english)
    for key, text in own.items():
        if not isinstance(text, str) or not text.strip(" ,"):
            raise InputError(f"{key} in {path.name} must be some text in quotation marks.")
        if strange := _blanks(text) - _blanks(english[key]):
            known = ", ".join(sorted(_blanks(english[key]))) or "no blanks"
            raise InputError(f"{key} in {path.name} has {strange.pop()}, but can have {known}.")
    return english | dict(own)


def _blanks(text: str) -> set[str]:
    return set(re.findall(r"\{[^{}]*\}", text))


def page(words: Words) -> str:
    """One file, with its style and script inside."""
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(PAGE), autoescape=True)
    return templates.get_template("page.html").render(words=words)


def nicknames(words: Words, code: str) -> list[str]:
    """By a student's number. A learner, which has the number 0, comes first."""
    adjectives, animals = (
        [word.strip() for word in words[key].split(",") if word.strip()]
        for key in ("adjectives", "animals")
    )
    pairs = ((adjective, animal) for adjective in adjectives for animal in animals)
    form = words["nickname"]
    names = sorted({form.replace("{adjective}", a).replace("{animal}", b) for a, b in pairs})
    random.Random(code).shuffle(names)
    numbered = (f"{name} {lap}" if lap > 1 else name for lap in count(1) for name in names)
    return ["Learner", *islice(numbered, MAX_STUDENTS)]
