"""The errors that carry a table, so that a user can see it and set its roles right."""

from collections.abc import Sequence

from vod_engine.base.errors import InputError
from vod_engine.data.roles import SPLIT, Roles, listed
from vod_engine.data.table import Table


class TableError(InputError):
    """A table cannot be read with these roles. It carries what a preview needs."""

    def __init__(self, table: Table, roles: Roles, problem: str, advice: str = "") -> None:
        self.table = table
        self.roles = roles
        """The roles settled so far."""
        self.problem = f"{table.name}: {problem}"
        """The message without its advice on flags."""
        super().__init__(f"{self.problem} {advice}".strip())


class OpenQuestion(TableError):
    """Only the user can settle `role`. A candidate of "" stands for no column."""

    def __init__(
        self, table: Table, roles: Roles, role: str, candidates: Sequence[str], problem: str
    ) -> None:
        self.role, self.candidates = role, tuple(candidates)
        named = [each for each in candidates if each]
        what = {"volunteer": "VALUE", "players": "COLUMN,COLUMN,...", "regrouped": SPLIT}
        advice = f"Answer with --{role} {what.get(role, 'COLUMN')}"
        if named and role != "regrouped":
            advice += f", choosing from {listed(named, 30)}"
        if "" in candidates:
            advice += f', or with --{role} "" if there is none'
        super().__init__(table, roles, problem, f"{advice}.")

    def answer(
        self, choice: str | Sequence[str], tables: Sequence[Table], roles: Sequence[Roles] = ()
    ) -> list[Roles]:
        """Each table's roles for the next try. Tables with the same columns share the answer."""
        return [
            own.replace(**{self.role: choice}) if table.names == self.table.names else own
            for table, own in zip(tables, roles or [Roles()] * len(tables), strict=True)
        ]
