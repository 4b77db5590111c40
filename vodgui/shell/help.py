"""The manual, the shortcut list and the credits, all without a network."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from vod_engine.base.version import __version__
from vod_resources import FOLDER
from vodgui.core.commands import MENUS, Command, keys_text
from vodgui.core.theme import theme
from vodgui.widgets.basics import em, row

# A wheel or a bundle carries the pages beside its resources; a checkout has them at its top.
MANUAL = next(
    path for path in (FOLDER.parent / "vod_manual", FOLDER.parents[1] / "docs") if path.is_dir()
)
PAGES = (
    "getting-started", "teaching", "hosting", "research", "sweeps", "replication", "your-data",
    "fitting", "predicting", "models", "roles", "file-formats", "python-api", "reference",
    "adding-a-learner", "performance", "architecture", "building",
)  # fmt: skip
ABOUT = f"""# About VOD Lab

Version {__version__}.

The models are from H. Nunner (2017), *How does one coordinate with others?*, MSc thesis, Utrecht
University, and from Nunner, Przepiorka and Janssen (2022), JASSS 25(1) 7. The Convention learner
is this project's own.

The human figures summarise the experiment of A. Diekmann and W. Przepiorka (2016), Social Forces
94(3).

VOD Lab is built on Qt for Python, pyqtgraph, NumPy, Numba, pandas and Matplotlib, among others.
The packaged app lists their licences in THIRD-PARTY-NOTICES.txt.
"""


def shortcuts() -> str:
    lines = ["# Keyboard shortcuts"]
    for title, commands in MENUS.items():
        lines += ["", f"## {title.replace('&', '')}", "", "| Command | Keys |", "|---|---|"]
        lines += [f"| {each.text} | `{keys_text(each)}` |" for each in commands if each]
    return "\n".join(lines)


class Help(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("VOD Lab manual")
        self.pages = {name: (MANUAL / f"{name}.md").read_text("utf-8") for name in PAGES}
        self.pages |= {"keys": shortcuts(), "about": ABOUT}
        self.contents = QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.addItems(
            [text.partition("\n")[0].lstrip("# ") for text in self.pages.values()]
        )
        self.contents.setFixedWidth(em(self, 12))
        self.browser = QTextBrowser(openLinks=False, searchPaths=[str(MANUAL)])
        self.browser.setAccessibleName("Page of the manual")
        self.browser.anchorClicked.connect(self._follow_link)
        self.contents.currentRowChanged.connect(self._show_page)
        self.setLayout(row(self.contents, (self.browser, 1), margin=8))
        self.resize(window.size() * 0.88)

    def turn_to(self, name: str) -> None:
        self.contents.setCurrentRow(list(self.pages).index(name))

    def _follow_link(self, url: QUrl) -> None:
        if url.scheme() == "https":
            QDesktopServices.openUrl(url)
        elif (name := Path(url.path()).stem) in self.pages:
            self.turn_to(name)

    def _show_page(self, number: int) -> None:
        page = self.browser.document()
        self.browser.setMarkdown(list(self.pages.values())[number])
        page.setDocumentMargin(18)
        _fit_pictures(page, self.width() - self.contents.width() - 100, self.devicePixelRatio())
        for table in page.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(5)
                style.setBorder(1)
                style.setBorderCollapse(True)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(theme.colour("border"))
                table.setFormat(style)


def _fit_pictures(page: QTextDocument, width: int, sharpness: float) -> None:
    cursor = page.find("\ufffc")
    while not cursor.isNull():
        picture = cursor.charFormat().toImageFormat()
        picture.setWidth(width)
        # Qt's own scaling is jagged.
        image = QImage(MANUAL / picture.name())
        smooth = image.scaledToWidth(
            int(width * sharpness), Qt.TransformationMode.SmoothTransformation
        )
        page.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), smooth)
        QTextCursor(cursor).setCharFormat(picture)
        cursor = page.find("\ufffc", cursor)


def show_help(window: QWidget, command: Command) -> None:
    dialog = window.findChild(Help) or Help(window)
    dialog.show()
    dialog.raise_()
    dialog.turn_to({Command.KEYS: "keys", Command.ABOUT: "about"}.get(command, PAGES[0]))
