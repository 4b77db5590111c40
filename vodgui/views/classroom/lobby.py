"""What the room sees while it joins: the QR code, the address, the count, and help if none can."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from vod_engine.classroom.network import LOOPBACK
from vodgui.core.theme import theme
from vodgui.views.classroom.steering import Steering
from vodgui.widgets.basics import STRETCH, card, column, label, row, squeezable
from vodgui.widgets.plot import Canvas, copyable, sized

NOBODY_YET = "No phone has got through yet. If yours cannot:\n"
HERE = (
    "1.  Put it on the same Wi-Fi as this computer, with no VPN on either, or pick another "
    "Network.\n"
    "2.  Allow VOD Lab through this computer's firewall, on public networks too.\n"
    "3.  Campus Wi-Fi often keeps devices apart. Use a hotspot, or run the class on a server."
)
LOOPBACK_ONLY = "Only this computer can join. For phones, connect to Wi-Fi and pick that Network."
ELSEWHERE = (
    "1.  Check that it is online, and that the server can be reached from the students' network.\n"
    "2.  Open the server's port in its firewall."
)


class QrCode(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.image = "", QImage()
        copyable(self, "QR code to join the class")

    def show_text(self, text: str) -> None:
        if text != self.text:
            import segno

            rows = list(segno.make_qr(text).matrix_iter(border=3))
            # Black on white in any theme, since some cameras cannot read the reverse.
            pixels, side = bytes(0 if dark else 255 for line in rows for dark in line), len(rows)
            image = QImage(pixels, side, side, side, QImage.Format.Format_Grayscale8)
            self.text, self.image = text, image.copy()
            self.update()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if modules := self.image.width():
            side = min(box.width(), box.height()) // modules * modules
            left, top = (box.width() - side) // 2, (box.height() - side) // 2
            painter.drawImage(QRectF(left, top, side, side), self.image)


class Large(QLabel):
    """One line, as large as fits, up to some times the usual size."""

    def __init__(self, most: float) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.most = most
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        squeezable(self)
        theme.changed.connect(self._fit)

    def put(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFont(sized(QApplication.font(), self.most, bold=True))
        share = 0.96 * self.width() / max(self.fontMetrics().horizontalAdvance(self.text()), 1)
        self.setFont(sized(self.font(), min(share, 1)))


class Lobby(QWidget):
    def __init__(self, steering: Steering) -> None:
        super().__init__()
        self.steering = steering
        self.code, self.address, self.count = QrCode(), Large(4.2), Large(4.2)
        self.through, self.advice = label(style="title", wrap=True), label(style="muted", wrap=True)
        news = column(STRETCH, self.count, self.through, squeezable(self.advice), STRETCH)
        middle = row((self.code, 1), (news, 1), spacing=20)
        invitation = label("Scan the code with your phone's camera, or type this into its browser:")
        self.setLayout(column(card((middle, 1), squeezable(invitation), self.address, margin=18)))

    def follow(self) -> None:
        steering = self.steering
        address, screen, host = steering.address, steering.screen, steering.host
        self.code.show_text(f"{address}#{screen['ticket']}")
        self.address.put(address.removeprefix("http://"))
        self.count.put(f"{steering.students:,} joined")
        # Behind a proxy every phone seems to be the server's own machine.
        through = screen["reached"] or (not host and steering.students > 0)
        self.through.setText("✓ Phones are getting through." if through else "")
        advice = NOBODY_YET + (HERE if host else ELSEWHERE)
        if host and host.listen == LOOPBACK:
            advice = LOOPBACK_ONLY
        self.advice.setText("" if through and advice != LOOPBACK_ONLY else advice)
