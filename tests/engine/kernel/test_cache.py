import os
import subprocess
import sys

PLAY = "import vod_engine as v; print(v.play(v.Study.of('Random', seed=1)).payoffs.sum())"


def test_damaged_machine_code_is_never_run_and_sound_code_is_shared(tmp_path):
    def play(first=""):
        home = os.environ | {"VOD_LAB_HOME": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", first + PLAY], env=home)

    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")}

    expected, before = play(), files()
    # As the packaged app's other program would, which numba tells apart by its file.
    assert play(f"import numba, sys; sys.frozen, sys.executable = True, {__file__!r}; ") == expected
    assert files() == before
    assert len(before) == 2
    for path in before:
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(bytes(4096))
    assert play() == expected
    assert all(path.read_bytes()[4096:8192] != bytes(4096) for path in before)
