"""Imports games from labs and classrooms. See docs/your-data.md.

Reading gives tables, once. `interpret` turns tables into games, as often as the roles change. It
finds each column's role (`recognise`), brings every layout to one row a decision (`wide`, `pairs`,
`entries`), and builds the games from that (`assemble`, `people`, `earnings`, `payoffs`).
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
from vod_engine.data.sequence import read_sequence
from vod_engine.data.table import Table
from vod_engine.data.text import read_text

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
