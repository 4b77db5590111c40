import pytest

from vod_engine import Study
from vod_engine.classroom.host import Host
from vod_engine.classroom.page import ENGLISH, read_words
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.remote import Remote


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Opens the test's class on loopback, or opens it again. `host.teacher` steers it."""
    monkeypatch.setattr("vod_engine.classroom.host.FAREWELL_SECONDS", 0)
    hosts, study = [], Study.of("CX.2807", seed=1)

    def open_class(words=ENGLISH, public_url="", **plan):
        plan = Plan(study.conditions, **plan)
        hosts.append(host := Host(tmp_path / "class.sqlite", read_words(words), study, plan))
        host.start(port=0, public_url=public_url)
        host.teacher = Remote(f"http://127.0.0.1:{host.port}/", host.setup["key"])
        return host

    yield open_class
    for host in hosts:
        host.stop()
