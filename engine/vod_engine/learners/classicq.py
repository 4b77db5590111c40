"""ClassicQ learns which action pays after each recent history (Nunner 2017, 5.3.2.1)."""

from dataclasses import replace
from functools import cache

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter
from vod_engine.learners import random
from vod_engine.learners.learner import Explanation, Learner, Moment, Values
from vod_engine.learners.random import USUAL_RATIO
from vod_engine.learners.reasons import explain_pick
from vod_engine.learners.reinforcement import SCHEME, Reinforcer, pick, reinforce, start
from vod_engine.rules.lanes import Note, Real, Whole
from vod_engine.rules.seat import uniform, volunteered

ALL = 1
MEMORY = Parameter(
    "memory", "Memory", 3, "How many past rounds make up the state that a player reacts to.", "A",
    low=1, high=15, usual=(1, 8),
)  # fmt: skip
OBSERVE = Parameter(
    "observe", "Remembers", "self", "Whose past actions make up the state: its own or everyone's.",
    "Φ", choices=("self", "all"),
)  # fmt: skip


class ClassicQ(Reinforcer):
    memory: int
    observe: int
    state: Whole
    """The remembered actions, one bit each, the latest round lowest."""
    worth_defect: Real
    worth_volunteer: Real
    seen: Note


def _bits_a_round(values: Values, players: int) -> int:
    return players if values["observe"] == "all" else 1


def table_rows(values: Values, players: int) -> int:
    return 2 << (int(values["memory"]) * _bits_a_round(values, players))


def _has_state(me: ClassicQ) -> bool:
    return me.round - me.joined >= me.memory


def choose(me: ClassicQ) -> bool:
    if not _has_state(me):
        me.dice = dice = uniform(me, 0)
        return dice < USUAL_RATIO
    defect, volunteer = me.q[2 * me.state], me.q[2 * me.state + 1]
    me.worth_defect, me.worth_volunteer = defect, volunteer
    me.weights[0], me.weights[1], me.seen = defect, volunteer, me.state
    return pick(me, (defect, volunteer)) > 0


def learn(me: ClassicQ, volunteers: int) -> None:
    acted = volunteered(volunteers, me.seat)
    if _has_state(me):
        me.choice = acted
        before = me.worth_volunteer if acted else me.worth_defect
        me.q[2 * me.state + acted] = reinforce(me, volunteers, before, share=1.0 if acted else 0.0)
    # The latest round joins the state, and the oldest drops out.
    longer = (me.state << me.players) | volunteers if me.observe == ALL else 2 * me.state + acted
    me.state = longer & (me.rows // 2 - 1)


@cache
def state_name(state: int, memory: int, width: int) -> str:
    """Oldest round first; with everyone observed, a group of letters a round."""
    rounds = [state >> (width * back) for back in reversed(range(memory))]
    words = ["".join("DC"[bits >> seat & 1] for seat in range(width)) for bits in rounds]
    return (" " if width > 1 else "").join(words)


def _state_names(moment: Moment, states: Array) -> list[str]:
    shape = int(moment.values["memory"]), _bits_a_round(moment.values, moment.players)
    return [state_name(state, *shape) for state in states.astype(int).tolist()]


def explain(moment: Moment) -> Explanation:
    if not moment.has("seen"):
        notes = {
            "own_dice": moment.history["dice"],
            "own_chance": np.array([USUAL_RATIO], np.float32),
        }
        told = random.explain(replace(moment, history={**moment.history, **notes}))
        return replace(told, facts=("no state yet",), update="It is still filling its memory.")
    (state,) = _state_names(moment, moment.history["seen"][-1:])
    return explain_pick(moment, int(moment["intended"]), f"state {state}")


def table(moment: Moment) -> tuple[list[str], Array]:
    """The states met so far, the latest first, each with its propensities after this round."""
    seen, warm_up = moment.history["seen"], int(moment.values["memory"])
    last_met = np.full(table_rows(moment.values, moment.players) // 2, -1)
    np.maximum.at(last_met, seen[warm_up:].astype(int), np.arange(warm_up, len(seen)))
    latest = np.sort(last_met[last_met >= 0])[::-1]
    worth = moment.history["weights"][latest]
    actions = moment.history["choice"][latest].astype(int)
    worth[np.arange(len(latest)), actions] = moment.history["q_after"][latest]
    return _state_names(moment, seen[latest]), worth


LEARNER = Learner(
    name="classicq",
    title="ClassicQ",
    summary="Learns which action pays after each recent history.",
    parameters=(MEMORY, OBSERVE, *SCHEME),
    memory=ClassicQ,
    start=start,
    choose=choose,
    learn=learn,
    rows=table_rows,
    explain=explain,
    table=table,
)
