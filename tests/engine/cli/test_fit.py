import pandas as pd
import pytest

from vod_engine import Study, load_study, sample_games
from vod_engine.learners import BUILT_IN
from vod_engine.simulation.recording import rounds_table

QUICK = ("--effort", 0.01, "--games", 300)


def same_files(first, second):
    names = sorted(path.name for path in first.iterdir())
    return all((first / name).read_bytes() == (second / name).read_bytes() for name in names)


@pytest.fixture
def lab_file(tmp_path):
    games = sample_games(Study.of("Convention", protocol="experiment", games=6, seed=3))[:6]
    table = pd.concat(rounds_table(game).assign(game=game.label) for game in games)
    table.to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "lab.csv"


def test_the_study_repeats_the_fit_and_best_repeats_the_score(vod, tmp_path):
    first, again, rerun = (tmp_path / name for name in "abc")
    code, printed = vod("fit", "--model", "coordinatex", "--alpha", 0.5, *QUICK, "--out", first)
    assert code == 0
    assert "95% interval" in printed
    best = load_study(first / "best.toml")
    assert (best.protocol, best.setting.values["alpha"]) == ("experiment", 0.5)
    assert vod("fit", "--study", first / "study.toml", "--workers", 1, "--out", again)[0] == 0
    assert same_files(first, again)
    assert vod("run", "--study", first / "best.toml", "--out", rerun)[0] == 0
    assert (rerun / "fit.csv").read_text() == (first / "fit.csv").read_text()


def test_a_target_is_cross_validated_and_travels_with_the_study(vod, tmp_path, lab_file):
    first, again = tmp_path / "a", tmp_path / "b"
    code, printed = vod("fit", "--model", "ewa", "--target", lab_file, *QUICK, "--out", first)
    assert code == 0
    assert "Held-out groups, 5 folds" in printed
    assert pd.read_csv(first / "folds.csv").games.sum() == 6
    lab_file.unlink()
    assert vod("fit", "--study", first / "study.toml", "--out", again)[0] == 0
    assert same_files(first, again)
    assert vod("fit", "--model", "ewa", *QUICK, "--out", first)[0] == 2
    assert vod("fit", "--model", "ewa", *QUICK, "--out", first, "--force")[0] == 0
    assert not (first / "folds.csv").exists()


def test_a_fit_to_choices_hands_its_tremble_to_predict(vod, tmp_path, lab_file):
    fitted, first, again = (tmp_path / name for name in "abc")
    seats = [(game, seat, game % 3, 3 * game + seat) for game in range(1, 7) for seat in (1, 2, 3)]
    people = pd.DataFrame(seats, columns=["game", "player", "session", "person"])
    people.to_csv(tmp_path / "people.csv", index=False)
    games = "--target", lab_file, "--people", tmp_path / "people.csv"
    code, printed = vod(
        "fit", "--model", "winstay", "--match", "choices", *games, *QUICK, "--out", fitted
    )
    assert code == 0
    assert "Held-out lab sessions, 3 folds" in printed
    assert vod("predict", "--study", fitted / "best.toml", "--out", first)[0] == 0
    assert (first / "scores.csv").read_text() == (fitted / "scores.csv").read_text()
    assert pd.read_csv(first / "people.csv").person.tolist() == people.person.tolist()
    assert vod("predict", "--study", first / "study.toml", "--out", again)[0] == 0
    assert same_files(first, again)


def test_predict_takes_the_payoffs_that_the_games_were_played_for(vod, tmp_path, lab_file):
    def predicted(name, *flags):
        assert vod("predict", lab_file, "--model", "ewa", *flags, "--out", tmp_path / name)[0] == 0
        return pd.read_csv(tmp_path / name / "scores.csv").log_loss.iloc[-1]

    stated = "--costs", "3,3,3", "--benefit", 4
    assert (
        len(
            {predicted("a"), predicted("b", *stated), predicted("c", *stated, "--several", "spoil")}
        )
        == 3
    )
    (condition,) = load_study(tmp_path / "c" / "study.toml").data.conditions
    assert (condition.costs, condition.benefit, condition.several) == ((3, 3, 3), 4, "spoil")


def test_the_study_repeats_the_recovery(vod, tmp_path):
    first, again = tmp_path / "a", tmp_path / "b"
    chosen = "--model", "random", "--match", "choices", "--sets", 3, "--effort", 0.02
    assert vod("recover", *chosen, "--seed", 1, "--out", first)[0] == 0
    table = pd.read_csv(first / "recovery.csv")
    assert table.fitted.tolist() == pytest.approx(table.true.tolist(), abs=0.3)
    assert vod("recover", "--study", first / "study.toml", "--out", again)[0] == 0
    assert same_files(first, again)


def test_the_thesis_protocol_is_there_on_request(vod, tmp_path):
    assert (
        vod("fit", "--model", "random", "--protocol", "thesis", *QUICK, "--out", tmp_path)[0] == 0
    )
    assert load_study(tmp_path / "best.toml").lengths == ((150,),) * 3


def test_the_leaderboard_ranks_every_model(vod, tmp_path):
    assert vod("leaderboard", *QUICK, "--seed", 1, "--sets", 0, "--out", tmp_path)[0] == 0
    board = pd.read_csv(tmp_path / "leaderboard.csv", index_col="model")
    assert sorted(board.index) == sorted(BUILT_IN)
    assert board.rmse.is_monotonic_increasing
    assert list(board.parameters[["equilibrium", "random", "convention"]]) == [0, 1, 7]


def test_the_study_repeats_the_leaderboard(vod, tmp_path, lab_file):
    first, again = tmp_path / "a", tmp_path / "b"
    chosen = "--models", "Random,ewa", "--target", lab_file, "--folds", 2, "--sets", 1
    assert vod("leaderboard", *chosen, *QUICK, "--out", first)[0] == 0
    board = pd.read_csv(first / "leaderboard.csv")
    assert len(board) == 2
    assert board.held_out_rmse.is_monotonic_increasing
    last = board.iloc[-1]
    assert last.log_loss_gap == pytest.approx(board.held_out_log_loss.diff().iloc[-1])
    assert last.log_loss_gap_low < last.log_loss_gap < last.log_loss_gap_high
    assert pd.read_csv(first / "confusion.csv", index_col=0).sum(axis=1).tolist() == [1, 1]
    assert vod("leaderboard", "--study", first / "study.toml", "--out", again)[0] == 0
    assert same_files(first, again)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit", "No setting given"),
        ("fit --model ewa --players 4", "no games of 4 players"),
        ("fit --model ewa --seat 2:model=random", "every seat"),
        ("fit --model ewa --alpha 0.2", "does not apply"),
        ("fit --model equilibrium --hold ratio", "no parameters"),
        ("fit --model ewa --decision choice", "Add --target"),
        ("fit --model ewa --target absent.csv", "absent.csv"),
        ("fit --model ewa --rounds 0", "rounds is"),
        ("fit --model ewa --match choices", "needs raw games"),
        ("fit --model ewa --tremble 0", "Add --target"),
        ("fit --model ewa --people people.csv", "describes games"),
        ("predict --model ewa", "no games to predict"),
        ("predict games.csv --model ewa --rotate 3", "Leave --rotate out"),
        ("recover --model equilibrium", "no free real parameter"),
        ("recover --model ewa --sets 0", "sets is 0"),
        ("leaderboard --models ewa,convension", "Did you mean 'convention'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(vod, tmp_path, words, message):
    code, printed = vod(*words.split(), "--out", tmp_path / "out")
    assert code == 2
    assert message in printed
    assert not (tmp_path / "out").exists()
