import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
# Tests keep their compiled code between runs, and never touch the user's own folders.
os.environ["VOD_LAB_HOME"] = str(ROOT / "build" / f"test-home-{sys.platform}")
# Offscreen, Qt has no fonts on Windows.
os.environ.setdefault("QT_QPA_PLATFORM", "windows" if os.name == "nt" else "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared, which is not part of the project")
    return folder


@pytest.fixture
def vod(capsys):
    """Runs the command in this process, and returns its exit code and all that it printed."""
    from vod_engine.cli import main

    def run(*words):
        code = main([str(word) for word in words])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return run


# A shell starts a background job with Ctrl-C ignored, and the tests that send one would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
