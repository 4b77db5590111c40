"""Whatever the readers are given, they answer with games or with an InputError."""

import io
import random
import tomllib
from contextlib import suppress

import pandas as pd
import pyreadstat
import pytest

from vod_engine import InputError, Study
from vod_engine.data import (
    OpenQuestion,
    decisions_table,
    interpret,
    lni_table,
    read_bytes,
    read_text,
    with_target,
)
from vod_engine.studies.study_file import study_from_table, study_text

TRIES = 150
TURNS = [(g, r, s, int(r % 3 == s - 1)) for g in (1, 2) for r in range(1, 5) for s in (1, 2, 3)]
TEXTS = {
    "long": "treatment,game,round,player,strong,choice\n"
    + "".join(f"t{g},{g},{r},{s},{int(s == 1)},{c}\n" for g, r, s, c in TURNS),
    "wide": "Title\n\nGroup;Round;Al;Bo;Cy\n"
    "1;1;C;D;D\n1;2;D;C;D\n1;3;D;D;C\n2;1;C;C;D\n2;2;D;C;D\n",
    "otree": "participant.code,player.id_in_group,player.move,group.id_in_subsession,"
    "subsession.round_number,session.code,session.is_demo\n"
    + "".join(f"p{g}{s},{s},{c},{g},{r},s,0\n" for g, r, s, c in TURNS),
    "all apps": "participant.code,session.code,a.1.player.move,a.1.group.id_in_subsession,"
    "a.2.player.move,a.2.group.id_in_subsession\np,s,1,1,0,1\nq,s,0,1,1,1\n",
    "ztree": "s\t1\tsubjects\tPeriod\tSubject\tGroup\tMove\t\n"
    + "".join(f"s\t1\tsubjects\t{r}\t{3 * g + s}\t{g}\t{c}\t\n" for g, r, s, c in TURNS),
    "own": "round,player,action,payoff,cost,strong,condition\n"
    + "".join(f"{r},{s},{'DC'[c]},30,50,0,own\n" for _, r, s, c in TURNS[:12]),
    "hosted": "game,round,player,volunteer,by,session,part,person\n"
    + "".join(
        f"{g},{r},{s},{c},{'bot' if r * s == 4 else 'person'},x,{g},{s}\n" for g, r, s, c in TURNS
    ),
    "paid": "session,part,group,round,subject,choice,payoff\n"
    + "".join(f"1,{g},1,{r},{s},{c},{9 - c * s}\n" for g, r, s, c in TURNS),
    "partners": "round,subject,choice,partner,other_choice\n"
    + "".join(
        f"{r},{s},{(r + s) % 2},{s ^ 1},{(r + s + 1) % 2}\n" for r in (1, 2, 3) for s in range(4)
    ),
    "rounds": "Group,r1,r2,r3\n1,C,D,C\n,D,C,D\n2,C,C,C\n,D,D,D\n",
    "aligned": "Round no   A   B\n       1   C   D\n       2   D   C\n       3   C   D\n",
    "sequence": "1112312123\n12-?3\n",
}
SCRAPS = [*'\n\r\t,;" -?012C²٣é\0', "", "1e99", "-5", "9" * 30, "round", "combined", "nan", "=x"]


def binary(kind, folder):
    file, table = io.BytesIO(), pd.read_csv(io.StringIO(TEXTS["long"]))
    if kind == "sav":
        pyreadstat.write_sav(table, folder / "file.sav")
        return (folder / "file.sav").read_bytes()
    if kind == "xlsx":
        table.to_excel(file, index=False)
    else:
        table.to_stata(file, write_index=False, version=int(kind))
    return file.getvalue()


def spoil(text, dice):
    for _ in range(dice.randint(1, 4)):
        lines, at = text.splitlines(keepends=True) or [""], dice.randint(0, len(text))
        separator = max(",;\t", key=text.count)
        cells, line = (
            [own.rstrip("\n").split(separator) for own in lines],
            dice.randrange(len(lines)),
        )
        column, scrap = dice.randrange(len(cells[line])), dice.choice(SCRAPS)
        match dice.randrange(6):
            case 0:
                text = text[:at] + scrap + text[at + dice.randint(0, 3) :]
            case 1:
                text = "".join(lines[:line] + lines[line + dice.choice([-1, 1, 5, 99]) :])
            case change:
                for row in {2: cells, 3: cells[1:]}.get(change, [cells[line]]):
                    row[column : column + 1] = [] if change == 2 else [scrap]
                text = "".join(separator.join(row) + "\n" for row in cells)
    return text


def analyse(data, dice):
    """The number of games, after answering any questions at random."""
    tables, roles = read_bytes(data, "file"), []
    for _ in range(6):
        try:
            found = interpret(tables, roles).data
        except OpenQuestion as question:
            choice = dice.choice(
                [*question.candidates, *question.candidates, *question.table.names]
            )
            roles = question.answer(choice, tables, roles)
            continue
        assert lni_table(found).value.between(0, 100).all()
        try:
            saved = study_from_table(
                tomllib.loads(study_text(with_target(Study.of("Random"), found)))
            )
            again = interpret([read_text(decisions_table(found).to_csv(index=False))]).data
        except InputError as error:
            pytest.fail(f"What was imported cannot be read back: {error}")
        for copy in (saved.data, again):
            assert [g.actions.tolist() for g in copy.games] == [
                g.actions.tolist() for g in found.games
            ]
        return len(found.games)
    return 0


@pytest.mark.parametrize("layout", TEXTS)
def test_spoiled_text(layout):
    assert analyse(TEXTS[layout].encode(), random.Random(0))
    for seed in range(TRIES):
        dice = random.Random(seed)
        with suppress(InputError):
            analyse(spoil(TEXTS[layout], dice).encode(dice.choice(["utf-8", "utf-16"])), dice)


@pytest.mark.parametrize("kind", ["xlsx", "114", "118", "sav"])
def test_damaged_binary_files(kind, tmp_path):
    whole = binary(kind, tmp_path)
    assert analyse(whole, random.Random(0)) == 2
    for seed in range(TRIES):
        dice, data = random.Random(seed), bytearray(whole)
        for _ in range(dice.randint(1, 3)):
            data[dice.randrange(len(data))] = dice.randrange(256)
        with suppress(InputError):
            analyse(bytes(data[: dice.choice([None, None, dice.randrange(len(data))])]), dice)
