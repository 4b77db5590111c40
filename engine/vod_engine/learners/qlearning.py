"""Textbook Q-learning with a softmax choice. The state is what happened in the last round."""

import math

from vod_engine.learners import kit


class QLearner(kit.Seat):
    alpha: kit.Real
    gamma: kit.Real
    temperature: kit.Real
    state: kit.Whole  # 0 nobody went, 1 only this player, 2 only others, 3 both
    q = kit.table(4, 2)  # by state and action, where 0 holds back and 1 volunteers
    weights: kit.Notes
    reward: kit.Note
    q_before: kit.Note
    q_after: kit.Note


def choose(me: QLearner) -> float:
    hold_back, volunteer = me.q[me.state]
    me.weights[0], me.weights[1] = hold_back, volunteer
    return 1 / (1 + math.exp((hold_back - volunteer) / me.temperature))


def learn(me: QLearner, volunteers: int) -> None:
    action = int(kit.volunteered(volunteers, me.seat))
    others_went = kit.count_bits(volunteers) > action
    next_state = action + 2 if others_went else action
    reward = kit.payoff(me, volunteers, me.seat)
    before = me.q[me.state, action]
    after = before + me.alpha * (reward + me.gamma * max(me.q[next_state]) - before)
    me.q[me.state, action] = after
    me.state = next_state
    me.reward, me.q_before, me.q_after = reward, before, after


LEARNER = kit.Learner(
    name="qlearning",
    title="Q-learning",
    summary="Learns what each action is worth after each kind of round, looking ahead.",
    parameters=(
        kit.Parameter(
            "alpha", "Learning rate", 0.3, "How far one round moves a value.", "α", above_low=True
        ),
        kit.Parameter(
            "gamma", "Discount rate", 0.5, "The weight on the next state.", "γ", usual=(0, 0.95)
        ),
        kit.Parameter(
            "temperature", "Temperature", 10.0, "The higher, the more a choice is left to chance.",
            "τ", low=0.01, high=1_000_000, usual=(1, 60),
        ),
    ),
    memory=QLearner,
    choose=choose,
    learn=learn,
)  # fmt: skip
