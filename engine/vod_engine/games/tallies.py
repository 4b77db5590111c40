"""What a game shows besides its patterns: failures, who did the work, and what each earned.

A game's tallies are the rounds without a volunteer, then how often each seat volunteered, and then
what each seat earned.
"""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import SEVERAL, Condition
from vod_engine.games.game import VOLUNTEER, Game
from vod_engine.games.measures import complete_rounds, earnings_end_to_end, end_to_end
from vod_engine.rules.seat import payoff_rule

DECIMALS = 8
"""More would only lengthen a table, and show the order in which payoffs were added."""


def tally_games(games: Sequence[Game], condition: Condition | None, skipped: int = 0) -> Array:
    """By kind and game, over complete rounds. Without their one `condition`, payoffs are NaN.

    `skipped` rounds have been cut from the start of each.
    """
    actions, lengths = end_to_end(games)
    complete = complete_rounds(actions)[:, None]
    went = (actions == VOLUNTEER) & complete
    nobody = complete & ~went.any(axis=1, keepdims=True)
    earned = np.full(went.shape, np.nan)
    if condition:
        earned = earnings_end_to_end(games, condition, skipped)
    by_round = np.hstack([nobody, went, earned])
    return np.add.reduceat(by_round, np.cumsum(lengths) - lengths).T


def _as_words(flags: Array) -> Array:
    padded = np.pad(flags, (0, -len(flags) % 32))
    return np.packbits(padded, bitorder="little").view("<u4")[:, None]


def _count(words: Array) -> Array:
    return np.asarray(np.bitwise_count(words).sum(axis=-2, dtype=np.int32))


def tally_words(
    played: Array, skipped: int, ends: Array, condition: Condition, benefit: Array, costs: Array
) -> Array:
    """`tally_games` for the kernel's actions, by seat, word and game, from `skipped` to `ends`.

    `benefit` and `costs` have a row a game, and take the place of the condition's own.
    """
    played, players = played.view(np.uint32), len(played)
    rounds = np.arange(32 * played.shape[1])
    left = np.clip(ends - rounds[::32, None], 0, 32)
    scored = ((1 << left) - 1).astype(np.uint32) & _as_words(rounds >= skipped)
    exactly = [scored]  # the rounds with 0, 1, 2… volunteers
    for own in played:
        stay, join = [each & ~own for each in exactly], [each & own for each in exactly]
        exactly = [stay[0], *map(np.bitwise_or, stay[1:], join), join[-1]]
    # A round's payoffs depend only on its number of volunteers, and mostly on whether it has any.
    rule, earned = SEVERAL.choices.index(condition.several), np.zeros((players, len(ends)))
    sizes = list(enumerate(exactly))[1:] if rule else [(1, scored & ~exactly[0])]
    schedule = condition.schedule(len(rounds))
    spells = schedule.version * players + schedule.shift
    for spell in np.unique(spells).tolist():
        version, shift = divmod(spell, players)
        paid = np.roll(schedule.new_costs[[version - 1]] if version else costs, shift, axis=1).T
        during = _as_words(spells == spell)
        for size, these in ((size, these & during) for size, these in sizes):
            went, volunteers = _count(played & these), np.array([2**size - 1])
            earned += went * payoff_rule(rule, volunteers, True, benefit, paid)
            earned += (_count(these) - went) * payoff_rule(rule, volunteers, False, benefit, 0.0)
    return np.vstack([_count(exactly[0]), _count(played & scored), earned])


def tally_names(players: int) -> list[str]:
    """The columns of games.csv that come from the tallies."""
    seats = range(1, players + 1)
    return ["nobody", "payoff", *(f"payoff_{n}" for n in seats), *(f"share_{n}" for n in seats)]


def tally_measures(tallies: Array, rounds: Array) -> dict[str, Array]:
    """Each of `tally_names` for each game. A game without a volunteer has no shares."""
    players = len(tallies) // 2
    played = np.where(rounds > 0, rounds, np.nan)
    went, earned = tallies[1 : 1 + players], tallies[1 + players :]
    shares = 100.0 * went / np.where(went.any(axis=0), went.sum(axis=0), np.nan)
    mean = earned.sum(axis=0) / (players * played)
    values = [100.0 * tallies[0] / played, mean, *(earned / played), *shares]
    return {n: own.round(DECIMALS) for n, own in zip(tally_names(players), values, strict=True)}
