"""Puts a reinforcement learner's recorded decision and update into words."""

from dataclasses import replace

import numpy as np

from vod_engine.learners.learner import Explanation, Moment


def shown(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".").replace("-", "−")


def explain_update(moment: Moment, why: str, mode: str, *facts: str) -> Explanation:
    before, reward, expected = (shown(moment[n]) for n in ("q_before", "reward", "expected"))
    alpha, gamma = moment.values["alpha"], moment.values["gamma"]
    return Explanation(
        why=why,
        mode=mode,
        facts=facts,
        weights=moment["weights"],
        chosen=int(moment["choice"]),
        rule="Q + α × (reward + γ × best case − Q)",
        update=f"{before} + {alpha:g} × ({reward} + {gamma:g} × {expected} − {before})"
        f" = {shown(moment['q_after'])}",
    )


def explain_pick(moment: Moment, picked: int, *facts: str) -> Explanation:
    """Why the exploration scheme took plan `picked`."""
    weights, rate = moment["weights"], moment["rate"]
    name, leader = moment.options[picked], moment.options[int(np.argmax(weights))]
    leaders = int((weights == weights.max()).sum())
    tied = "All plans" if leaders == len(weights) else f"{leaders} plans"
    noisy = moment.has("noise")
    if weights[picked] < weights.max():
        mode = "explored"
        if noisy:
            why = f"{leader} was worth more, but noise made {name} look better"
        else:
            why = f"The dice fell below ε, so it passed over {leader} to try {name}"
    elif leaders > 1:
        mode = "broke a tie"
        why = f"{tied} were level, and {'noise' if noisy else 'a draw'} picked {name}"
    else:
        mode, why = "exploited", f"{name} was worth the most"
    chance = f"noise {moment['noise'][picked]:+.1%}" if noisy else f"dice {moment['dice']:.3f}"
    chance = f"{chance.replace('-', '−')}, ε {rate if rate > 1e-9 else 0:.3g}"
    told = explain_update(moment, f"{why}: it {moment.verb}.", mode, *facts, chance)
    return replace(told, felt=weights * (1 + moment["noise"])) if noisy else told
