"""Sweeps on a real Dask cluster, which these tests start on loopback."""

import os

import numpy as np
import pytest

from vod_engine import InputError, Study
from vod_engine.sweep import batches, open_sweep, pools, run_sweep, study_grid

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

AXES = {"alpha": "0.1 to 1 in 10", "gamma": "0 to 1 in 20"}


@pytest.fixture(autouse=True)
def _impatience():
    """Dask would otherwise try a dead worker for half a minute."""
    with dask.config.set({"distributed.comm.timeouts.connect": "5s"}):
        yield


@pytest.fixture
def grid(monkeypatch):
    monkeypatch.setattr(batches, "DECISIONS_A_BATCH", 1)  # a batch a row
    return study_grid(Study.of("CX.1983", seed=2, games=60, sweep=AXES))


def local_cluster(**options):
    return distributed.LocalCluster(
        host="127.0.0.1", protocol="tcp", scheduler_port=0, threads_per_worker=1,
        dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}, **options,
    )  # fmt: skip


def test_a_cluster_that_loses_a_worker_gives_the_same_table(grid, tmp_path):
    with local_cluster(n_workers=2) as cluster:
        victim, lost = cluster.workers[0], []

        def kill_a_worker(sweep, rows):
            if sweep.done.sum() == 20:
                lost.append(victim.pid)
                os.kill(victim.pid, 9)

        address = cluster.scheduler_address
        run_sweep(grid, tmp_path / "cluster", scheduler=address, on_rows=kill_a_worker)
        assert len(lost) == 1
        assert victim.pid != lost[0]
    run_sweep(grid, tmp_path / "here")
    for name in ("fits.csv", "leaders.csv"):
        assert (tmp_path / "cluster" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


def test_a_lost_scheduler_gets_a_message_and_the_sweep_resumes(grid, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 1)
    with local_cluster(n_workers=1, processes=False) as cluster:

        def close(sweep, rows):
            if sweep.done.sum() == 20:
                cluster.close()

        with pytest.raises(InputError, match="repeat the sweep to resume"):
            run_sweep(grid, tmp_path, scheduler=cluster.scheduler_address, on_rows=close)
    assert 20 <= open_sweep(tmp_path).done.sum() < grid.size
    assert np.array_equal(
        run_sweep(grid, tmp_path).figures, run_sweep(grid).figures, equal_nan=True
    )


def test_an_empty_address_is_refused_before_anything_is_written(grid, tmp_path):
    with pytest.raises(InputError, match="Cannot reach"):
        run_sweep(grid, tmp_path / "out", scheduler="")
    assert not (tmp_path / "out").exists()


def test_a_scheduler_without_workers_gets_a_message(grid, monkeypatch):
    monkeypatch.setattr(pools, "NO_WORKER_SECONDS", 0.3)
    with local_cluster(n_workers=0) as cluster, pytest.raises(InputError, match="no worker"):
        run_sweep(grid, scheduler=cluster.scheduler_address)


def test_a_worker_without_vod_lab_gets_a_message(grid):
    with local_cluster(n_workers=1) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            client.run(exec, "import sys; sys.modules['vod_engine'] = None", {})
        with pytest.raises(InputError, match="A worker lacks this version of VOD Lab"):
            run_sweep(grid, scheduler=cluster.scheduler_address)
