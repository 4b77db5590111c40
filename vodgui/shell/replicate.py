"""Replicates the thesis in the background, and opens the report."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from vod_engine.base.files import free_path
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.exports import Export, Exporter
from vodgui.core.worker import Job


def _write(show: bool, report: Path, job: Job) -> None:
    from vod_engine.replication import replicate

    for preset in ("Random", "CQ.362", "CX.1983"):
        warm_up.wait(job, Study.of(preset))
    replicate(report.parent, progress=job.progress)
    if show:
        job.send(QDesktopServices.openUrl, QUrl.fromLocalFile(report))


def replicate_into(exporter: Exporter, parent: Path, *, show: bool = True) -> None:
    """Into a new folder, so that nothing is overwritten."""
    folder = free_path(parent / "replication")
    exporter.write(Export(("html",), partial(_write, show)), folder / "report.html")
