"""Runs a user's file, and the helper modules that it imports, from the text now on the disk.

Python's own import keeps a module once it is loaded, and its bytecode cache can miss an edit made
within the same second. So each learner gets a fresh copy of any module that is not installed.
"""

import builtins
import secrets
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.rules.source import SOURCE, LearnerError, located

INSTALLED = {"site-packages", "dist-packages"}
SHIPPED = {"vod_engine", "vod_resources", "vodgui", "numpy", *sys.stdlib_module_names}


def read_source(path: Path) -> str:
    try:
        return decode_source(path.read_bytes())
    except (UnicodeError, SyntaxError):
        raise LearnerError(located(path, None, "Save this file as UTF-8 text.")) from None


def _is_helper(spec: ModuleSpec) -> bool:
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    place = Path(places[0])
    bundled = getattr(sys, "frozen", False) and place.is_relative_to(sys.prefix)
    is_source = spec.origin is None or place.suffix == ".py"
    return is_source and not bundled and not INSTALLED & set(place.parts)


class Importer:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.texts: dict[Path, str] = {}
        """Every file that has been run, the learner's own first."""
        self._helpers: dict[str, ModuleType] = {}

    def run(self) -> ModuleType:
        return self._execute(self._new_module(""), self.path)

    def _new_module(self, package: str) -> ModuleType:
        module = ModuleType(f"vod_learner_{secrets.token_hex(6)}")
        module.__package__ = package
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        sys.modules[module.__name__] = module  # where annotations are looked up
        return module

    def _execute(self, module: ModuleType, path: Path) -> ModuleType:
        self.texts[path] = ""
        self.texts[path] = text = read_source(path)
        vars(module).update({"__file__": str(path), SOURCE: text})
        exec(compile(text, path, "exec"), vars(module))
        return module

    def _helper(self, name: str) -> ModuleType | None:
        if name in self._helpers or name in SHIPPED:
            return self._helpers.get(name)
        package, _, last = name.rpartition(".")
        parent = self._helper(package) if package else None
        if package and not parent:
            return None
        folders = getattr(parent, "__path__", []) if parent else [*sys.path, str(self.path.parent)]
        PathFinder.invalidate_caches()
        spec = PathFinder.find_spec(last, folders)
        if spec is None or not _is_helper(spec):
            return None
        inside = spec.submodule_search_locations
        self._helpers[name] = module = self._new_module(package if inside is None else name)
        if inside is not None:
            module.__path__ = list(inside)
        if parent:
            setattr(parent, last, module)
        return self._execute(module, Path(spec.origin).resolve()) if spec.origin else module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            if not globals["__package__"]:
                raise InputError(
                    "Import a file beside this one without the dot, as in 'import _mine'."
                )
            name = resolve_name("." * level + name, globals["__package__"])
        module = self._helper(name)
        if module is None:
            return builtins.__import__(name, globals, locals, fromlist or ())
        for wanted in fromlist or ():
            if not hasattr(module, wanted):
                self._helper(f"{name}.{wanted}")
        return module if fromlist else self._helpers[name.partition(".")[0]]
