"""Win-stay lose-shift: repeat an action that paid enough, and otherwise perhaps try the other."""

from vod_engine.learners import kit


class WinStay(kit.Seat):
    aspiration: kit.Real
    shift: kit.Real
    slip: kit.Real
    chance: kit.Real
    reward: kit.Note


def start(me: WinStay) -> None:
    me.chance = 1 / me.players


def choose(me: WinStay) -> float:
    return me.chance


def learn(me: WinStay, volunteers: int) -> None:
    reward = kit.payoff(me, volunteers, me.seat)
    won = reward >= me.aspiration * me.benefit
    switch = me.slip if won else me.shift
    if kit.volunteered(volunteers, me.seat):
        me.chance = 1 - switch
    else:
        me.chance = switch
    me.reward = reward


LEARNER = kit.Learner(
    name="winstay",
    title="Win-stay lose-shift",
    summary="Repeats an action that paid enough, and otherwise tends to switch.",
    parameters=(
        kit.Parameter("aspiration", "Aspiration", 0.5, "The share of the benefit that is a win."),
        kit.Parameter("shift", "Shift on a loss", 0.5, "The chance of switching after a loss."),
        kit.Parameter(
            "slip", "Shift on a win", 0.02, "The chance of switching after a win.", usual=(0, 0.3)
        ),
    ),
    memory=WinStay,
    start=start,
    choose=choose,
    learn=learn,
)
