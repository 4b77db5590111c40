"""Shows which column was taken for what, and lets the user say otherwise."""

from functools import partial

from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.data import ROLE_HELP, OpenQuestion, Roles, Table
from vod_engine.data.roles import SEVERAL, SINGLE
from vod_engine.games.condition import SEVERAL as SEVERAL_VOLUNTEERS
from vod_engine.games.payoffs import BENEFIT, read_named_costs
from vodgui.panel.fields import PLAIN, Field
from vodgui.views.data.importer import Importer
from vodgui.widgets.basics import Choice, Entry, column, label

COSTS_HELP = (
    "A cost a player, as in 20, 40, 40. For several conditions: cheap = 10, 40; dear = 30, 40."
)
TITLES = {
    "strong": "Strong player",
    "volunteer": "Volunteer means",
    "players": "Player columns",
    "session": "Session columns",
    "rounds": "Round columns",
}


class RolesForm(QWidget):
    def __init__(self, importer: Importer) -> None:
        super().__init__()
        self.importer = importer
        self.picker = Choice("Table", lambda _: self.refresh())
        self.picker_field = Field("Table", "Which of the tables these roles are for.", self.picker)
        self.sheet = Choice("Sheet", partial(importer.set_option, "sheets"))
        self.sheet_field = Field("Sheet", "Which of the workbook's sheets to read.", self.sheet)
        self.choices = {
            role: Choice(TITLES.get(role, role.capitalize()), partial(self._assign, role))
            for role in (*SINGLE[:4], "volunteer", *SINGLE[4:])
        }
        self.entries = {role: Entry(TITLES[role], partial(self._enter, role)) for role in SEVERAL}
        for entry in self.entries.values():
            entry.setPlaceholderText("none")
        controls: dict[str, QWidget] = {**self.choices, **self.entries}
        fields = [
            Field(each.accessibleName(), ROLE_HELP[role], each) for role, each in controls.items()
        ]
        self.costs = Entry("Costs in the lab", self._enter_costs)
        self.costs.setPlaceholderText("not stated")
        self.benefit = Entry(
            "Benefit in the lab", lambda t: importer.set_option("benefit", t or None)
        )
        self.benefit.setPlaceholderText("not stated")
        self.several = Choice("Several volunteers", partial(importer.set_option, "several"))
        fields += [
            Field("Costs K", COSTS_HELP, self.costs),
            Field("Benefit U", BENEFIT.help, self.benefit),
            Field(SEVERAL_VOLUNTEERS.label, SEVERAL_VOLUNTEERS.help, self.several),
        ]
        self.setLayout(
            column(
                label("How to read it", "heading"),
                self.sheet_field,
                self.picker_field,
                *fields,
                spacing=2,
            )
        )

    @property
    def table(self) -> Table:
        return self.importer.reading.tables[self.picker.currentIndex()]

    def _assign(self, role: str, value: str) -> None:
        self.importer.assign(self.table, role, value)

    def _enter(self, role: str, text: str) -> None:
        self.importer.assign(self.table, role, tuple(name.strip() for name in text.split(",")))

    def _enter_costs(self, text: str) -> None:
        try:
            self.importer.set_option("costs", read_named_costs([text]))
        except InputError as error:
            self.importer.document.complain(error)

    def show_reading(self) -> None:
        reading = self.importer.reading
        self.setVisible(bool(reading.tables))
        if not reading.options.keys() & {"costs", "benefit"}:
            self.costs.clear()
            self.benefit.clear()
        rules = [("not stated", None), *((text, name) for name, text in PLAIN["several"].items())]
        self.several.offer(rules, reading.options.get("several"))
        sheets = dict.fromkeys(table.sheet for table in reading.tables if table.book)
        self.sheet_field.setVisible(len(sheets) > 1)
        offered = [("all with choices", ()), *((name, (name,)) for name in sheets)]
        self.sheet.offer(offered, reading.options.get("sheets", ()))
        self.picker_field.setVisible(len(reading.tables) > 1)
        self.picker.offer([(table.name, number) for number, table in enumerate(reading.tables)])
        if reading.problem and reading.problem.table in reading.tables:
            self.picker.setCurrentIndex(reading.tables.index(reading.problem.table))
        elif reading.tables and not reading.taken[self.picker.currentIndex()].columns:
            # That sheet was left out.
            read = (number for number, roles in enumerate(reading.taken) if roles.columns)
            self.picker.setCurrentIndex(next(read, 0))
        if reading.tables:
            self.refresh()

    def refresh(self) -> None:
        reading, table = self.importer.reading, self.table
        roles = reading.taken[self.picker.currentIndex()]
        asked = reading.problem.role if isinstance(reading.problem, OpenQuestion) else ""
        for role, choice in self.choices.items():
            names = _values(table, roles) if role == "volunteer" else table.names
            entries = [("none", "")] * (role != "volunteer") + [(name, name) for name in names]
            choice.setPlaceholderText("choose…" if role == asked else "none")
            choice.offer(entries, None if role == asked else getattr(roles, role) or "")
        for role, entry in self.entries.items():
            entry.put(", ".join(roles.columns_of(role)))


def _values(table: Table, roles: Roles) -> list[str]:
    columns = [name for name in roles.rounds or roles.choices if name in table.columns]
    return list(dict.fromkeys(value for name in columns for value in table.distinct(name, 20)))
