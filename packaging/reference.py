"""Makes docs/reference.md from the docstrings: `python packaging/reference.py`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import griffe

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "reference.md"
MODULES = (
    "",
    ".data",
    ".figures",
    ".design",
    ".design.figures",
    ".sweep",
    ".sweep.figures",
    ".search",
    ".replication",
)
KIT = ".learners.kit"
INTRODUCTION = """# Reference

Every public name of `vod_engine`, from its docstring. [Python API](python-api.md) has examples.
"""

Named = griffe.Object | griffe.Alias


def public_names() -> dict[str, list[Named]]:
    """By module, what its `__all__` lists."""
    engine = griffe.load("vod_engine", search_paths=[ROOT / "engine"], resolve_aliases=True)
    modules = [engine[name[1:]] if name else engine for name in (*MODULES, KIT)]
    return {own.path: [own[str(name)] for name in own.exports or ()] for own in modules}


def _text(named: Named) -> str:
    return inspect.cleandoc(named.docstring.value) if named.docstring else ""


def _parameters(named: Named) -> list[griffe.Parameter]:
    """A class has them only if users call it, which its docstring shows by a list of arguments."""
    is_called = named.is_function or (named.is_class and "Args:" in _text(named))
    given = getattr(named, "parameters", ()) if is_called else ()
    return [each for each in given if each.name not in ("self", "cls")]


def _members(named: Named) -> list[Named]:
    arguments = {each.name for each in _parameters(named)}
    members = named.members.items() if named.is_class else ()
    return [own for name, own in members if not name.startswith("_") and name not in arguments]


def faults(named: Named) -> Iterator[str]:
    """What is missing from the docstrings of a name and its members."""
    text = _text(named)
    if not text:
        yield f"{named.path} has no docstring"
    for each in _parameters(named) if text else ():
        if not re.search(rf"`{each.name}`|^ +\**{each.name}:", text, re.MULTILINE):
            yield f"{named.path} does not explain {each.name}"
    for member in _members(named):
        yield from faults(member)


def _signature(named: Named) -> str:
    if not (named.is_function or _parameters(named)):
        return named.name
    stars = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
    words: list[str] = []
    for each in _parameters(named):
        if each.kind is griffe.ParameterKind.keyword_only and not any("*" in w for w in words):
            words.append("*")
        # Only a plain default says anything to a reader.
        plain = re.fullmatch(r"None|True|False|[-\d.]+|'.*'|\(\)", str(each.default))
        default = "" if each.default is None else f"={each.default if plain else '…'}"
        words.append(stars[each.kind] + each.name if each.kind in stars else each.name + default)
    return f"{named.name}({', '.join(words)})"


def _paragraphs(named: Named) -> list[str]:
    """The docstring's, with its arguments as a list."""
    found = []
    for paragraph in _text(named).split("\n\n"):
        if paragraph.startswith("Args:"):
            entries = re.findall(r"^ {4}(\S+): (.*(?:\n {8}.*)*)", paragraph, re.MULTILINE)
            found.append("\n".join(f"- `{name}`: {' '.join(own.split())}" for name, own in entries))
        else:
            found.append(" ".join(paragraph.split()))
    return found


def _section(named: Named) -> list[str]:
    parts = [f"### `{_signature(named)}`", *_paragraphs(named)]
    rows = []
    for member in _members(named):
        text = " ".join(_paragraphs(member)).replace("\n- ", " ").replace(" - `", " `")
        rows.append(f"| `{_signature(member)}` | {text.replace('|', '/')} |")
    return [*parts, "\n".join(["| Member | Meaning |", "|---|---|", *rows])] if rows else parts


def reference() -> str:
    parts = [INTRODUCTION.rstrip()]
    for module, names in public_names().items():
        parts += [f"## {module}", *(part for named in names for part in _section(named))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
