"""Imports games from labs and classrooms. See docs/your-data.md.

1. `reading` gives tables, once. Each format has a module, and `layouts` knows oTree's and our own.
2. `recognise` finds each column's role, or asks. It uses `choices`, `groups`, `wide` and `pairs`.
3. `wide` and `partners` bring every layout to one row a decision, which `entries` places.
4. `played` checks those rows, `assemble` makes games of them, and `payoffs` adds the conditions.

`importing.interpret` runs steps 2 to 4, as often as the roles change.
"""

from vod_engine.data.exports import (
    decisions_table,
    labelled_games_table,
    lni_table,
    with_target,
)
from vod_engine.data.importing import Imported, interpret, read_games
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.reading import SUFFIXES, read_bytes, read_files
from vod_engine.data.roles import HELP as ROLE_HELP
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table
from vod_engine.data.text import read_sequence, read_text

__all__ = [
    "ROLE_HELP",
    "SUFFIXES",
    "Imported",
    "OpenQuestion",
    "Roles",
    "Table",
    "TableError",
    "decisions_table",
    "interpret",
    "labelled_games_table",
    "lni_table",
    "read_bytes",
    "read_files",
    "read_games",
    "read_sequence",
    "read_text",
    "with_target",
]
