"""The errors that carry a table, so that a user can see it and set its roles right."""

from collections.abc import Sequence

from vod_engine.base.errors import InputError
from vod_engine.data.roles import PLACEHOLDERS, Roles, listed
from vod_engine.data.table import Table


class TableError(InputError):
    """A table cannot be read. The error carries what a preview needs.

    Args:
        table: The table at fault.
        roles: The roles that were settled so far.
        problem: What is wrong.
        advice: How to answer on the command line.
    """

    def __init__(self, table: Table, roles: Roles, problem: str, advice: str = "") -> None:
        self.table = table
        """The table at fault."""
        self.roles = roles
        """The roles settled so far."""
        self.problem = f"{table.name}: {problem}"
        """The message without its advice on flags."""
        super().__init__(f"{self.problem} {advice}".strip())


class OpenQuestion(TableError):
    """Only the user can settle a role.

    Args:
        table: The table in question.
        roles: The roles that were settled so far.
        role: The field of `Roles` that is open.
        candidates: The possible answers, of which "" stands for no column.
        problem: The question.
        about: The columns to look at, where they are not the candidates.
    """

    def __init__(
        self, table: Table, roles: Roles, role: str, candidates: Sequence[str], problem: str,
        about: Sequence[str] = (),
    ) -> None:  # fmt: skip
        self.role = role
        """The field of `Roles` that is open."""
        self.candidates = tuple(candidates)
        """The possible answers."""
        self.about = tuple(about or candidates)
        """The columns to look at."""
        named = [each for each in candidates if each]
        ways = [f"--{role} {PLACEHOLDERS.get(role, 'COLUMN')}"] * bool(named)
        if named and role != "regrouped":
            ways[0] += f", choosing from {listed(named, 30)}"
        ways += [f'--{role} "" if there is none'] * ("" in candidates)
        super().__init__(table, roles, problem, f"Answer with {', or with '.join(ways)}.")

    def answer(
        self, choice: str | Sequence[str], tables: Sequence[Table], roles: Sequence[Roles] = ()
    ) -> list[Roles]:
        """The `roles` of each of `tables` for the next try, with `choice` as the answer.

        Tables with the same columns share the answer.
        """
        return [
            own.replace(**{self.role: choice}) if table.names == self.table.names else own
            for table, own in zip(tables, roles or [Roles()] * len(tables), strict=True)
        ]
