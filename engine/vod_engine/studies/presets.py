"""Named settings: the thesis's Table 6.1 instances and this project's own."""

import tomllib
from dataclasses import dataclass
from functools import cache

from vod_engine.base.errors import unknown
from vod_engine.games.protocols import Protocol
from vod_engine.studies.setting import Setting
from vod_resources import FOLDER


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    summary: str
    setting: Setting
    rounds: int | None
    """Under the thesis protocol, if not its usual 150."""
    reported: dict[str, list[float]]
    """The thesis's rmse, nrmse and r2, each by condition and then combined. Empty if not its."""
    title: str = ""
    """What its players are like, in a word or two."""

    @property
    def label(self) -> str:
        """The plain name beside the code, for the window."""
        return f"{self.title} ({self.name})" if self.title else self.name

    def rounds_under(self, protocol: Protocol) -> int | None:
        """Its own length applies only where the protocol does not take the humans' lengths."""
        return self.rounds if protocol.rounds else None


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads((FOLDER / "presets.toml").read_text("utf-8"))
    return {
        name: Preset(
            name,
            row["summary"],
            Setting(**row["setting"]),
            row.get("rounds"),
            row.get("reported", {}),
            row.get("title", ""),
        )
        for name, row in tables.items()
    }


def find_preset(name: str) -> Preset:
    for preset in presets().values():
        if preset.name.lower() == str(name).strip().lower():
            return preset
    raise unknown("preset", name, presets())


def as_setting(given: Setting | str) -> Setting:
    """A setting as it is, or the preset's of that name."""
    return given if isinstance(given, Setting) else find_preset(given).setting


def preset_of(setting: Setting) -> Preset | None:
    return next((preset for preset in presets().values() if preset.setting == setting), None)


def plain_name(setting: Setting) -> str:
    """`describe` with the preset's plain name first."""
    preset = preset_of(setting)
    return preset.label if preset else setting.learner.title


def describe(setting: Setting) -> str:
    """A short name: the preset's, or the model's."""
    preset = preset_of(setting)
    return preset.name if preset else setting.learner.title
