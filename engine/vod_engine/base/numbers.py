"""The one rule for typed numbers. A point or a comma may mark decimals or thousands."""

import re

from vod_engine.base.errors import InputError

DECIMAL = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9][0-9]{0,2}(?P<mark>[.,' _])[0-9]{3}((?P=mark)[0-9]{3})*)"
    r"((?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
MAX_DIGITS = 100


def readings(text: str) -> list[float]:
    """What the text may mean: nothing, one number, or two as "1.000" does, the smaller first."""
    text = " ".join(text.split()).replace("−", "-").replace("’", "'")
    found: list[float] = []
    if len(text) > MAX_DIGITS:
        return found
    if DECIMAL.fullmatch(text):
        found.append(int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", ".")))
    if parts := GROUPED.fullmatch(text):
        whole = parts["whole"].replace(parts["mark"], "")
        found.append(float(f"{whole}.{parts['fraction']}") if parts["fraction"] else int(whole))
    return found


def ambiguous(name: str, text: str, small: float, large: float) -> InputError:
    # A fourth decimal settles it, since thousands come in threes.
    plain = f"{small:.10g}" if len(readings(f"{small:.10g}")) == 1 else f"{small:.4f}"
    return InputError(
        f"{name} is {text.strip()!r}, which may be a fraction or thousands. "
        f"Write {large:.0f} or {plain}."
    )


def split_numbers(name: str, text: str) -> list[str]:
    """A typed list. Semicolons separate its values if it has any, and else commas and spaces."""
    text = text.strip().strip("[]()").strip().strip(",;").strip()
    if ";" in text:
        return [part.strip() for part in text.split(";")]
    parts = re.split(r"\s*,\s*|\s+", text) if text else []
    mixed = re.search(r"\s", text) and re.search(r"[0-9],[0-9]", text)
    if mixed or any(re.fullmatch(r"0[0-9]{2}", part) for part in parts[1:]):
        raise InputError(
            f"{name} is {text!r}, where a comma or a space may be inside a number or between two. "
            "Put semicolons between the values, as in 12,5; 50; 50."
        )
    return parts
