import numpy as np
import pandas as pd
import pytest

from vod_engine.data import OpenQuestion, Roles, interpret, read_text


class Lab:
    """Random games as a long table, in which every subject has a number of their own."""

    def __init__(self, games=4, rounds=10, players=3, seed=1):
        self.actions = np.random.default_rng(seed).integers(2, size=(games, rounds, players))
        game, round, seat = (index.ravel() for index in np.indices(self.actions.shape))
        subject = game * players + seat + 1
        columns = {"group": game + 1, "round": round + 1, "subject": subject}
        self.long = pd.DataFrame(columns | {"choice": self.actions.ravel()})
        self.seat = seat + 1

    def wide(self, names):
        table = self.long.assign(subject=self.seat)
        wide = table.pivot(index=["group", "round"], columns="subject", values="choice")
        return wide.set_axis(list(names), axis=1).reset_index()

    @staticmethod
    def read(table, **roles):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        return interpret([read_text(text)], Roles(**roles))

    def asked(self, table, **roles):
        with pytest.raises(OpenQuestion) as caught:
            self.read(table, **roles)
        return caught.value

    def holds(self, data):
        return [game.actions.tolist() for game in data.games] == self.actions.tolist()

    def reads(self, table, **roles):
        """Whether the table gives these games, and gives them again with the roles as taken."""
        first = self.read(table, **roles)
        return self.holds(first.data) and self.holds(self.read(table, **vars(first.roles[0])).data)


@pytest.fixture
def make_lab():
    return Lab


@pytest.fixture
def lab():
    return Lab()
