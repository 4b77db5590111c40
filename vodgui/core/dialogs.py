"""The few questions that the window has to stop and ask."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from vod_engine.base.folders import data_folder

KINDS = {"vodlab": "VOD Lab file", "toml": "Study as TOML", "csv": "Table",
         "xlsx": "Excel workbook", "png": "Picture", "svg": "Drawing", "pdf": "Document",
         "gif": "Animation"}  # fmt: skip
Answer = QMessageBox.StandardButton


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[str]:
    return str(preferences().value("recent", "")).splitlines()


def _run(dialog: QFileDialog) -> list[Path]:
    dialog.setDirectory(str(preferences().value("folder", str(Path.home()))))
    chosen = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if chosen:
        preferences().setValue("folder", str(chosen[0].parent))
    dialog.deleteLater()
    return chosen


def ask_where_to_save(
    parent: QWidget, name: str, suffixes: Sequence[str], title: str
) -> Path | None:
    filters = {f"{KINDS[suffix]} (*.{suffix})": suffix for suffix in suffixes}
    dialog = QFileDialog(parent, title, filter=";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so its question about overwriting is about the real name.
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(name + f".{suffixes[0]}" * ("." in name))
    return next(iter(_run(dialog)), None)


def ask_for_files(parent: QWidget, title: str, kinds: str, *, several: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, filter=f"{kinds};;All files (*)")
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
    return _run(dialog)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_run(dialog)), None)


def ask(parent: QWidget, question: str, answers: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "VOD Lab", question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer
