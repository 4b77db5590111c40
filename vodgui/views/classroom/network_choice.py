"""Picks the network that phones reach this computer on, and notices when another appears."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from vod_engine.classroom import network
from vod_engine.classroom.network import Network
from vodgui.core.worker import Worker
from vodgui.widgets.basics import Choice, column, label

REFRESH_MS = 3000


class NetworkChoice(QWidget):
    def __init__(self, picked: Callable[[str], object]) -> None:
        super().__init__()
        self.picked = picked
        self.wanted = ""
        """The address that the teacher picked, if any."""
        self.listening = ""
        self.networks: list[Network] = []
        self.choice = Choice("Network", self._pick)
        self.worker = Worker(self, lambda _: None)
        self.setLayout(column(label("Network", "heading"), self.choice, spacing=4))
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(self._refresh)
        timer.start()
        self.look(lambda _: None)

    @property
    def address(self) -> str:
        """The teacher's pick while this computer still has it, and otherwise the best."""
        addresses = [each.address for each in self.networks]
        return self.wanted if self.wanted in addresses else addresses[0]

    def look(self, then: Callable[[str], object]) -> None:
        """Look at the networks again, which can take a while, and call `then` with `address`."""

        def found(networks: list[Network]) -> None:
            self.networks = networks
            self.show_listening(self.listening)
            then(self.address)

        self.worker.submit(lambda _: network.networks(), found)

    def show_listening(self, address: str) -> None:
        """Where a class listens now, or empty if none does."""
        self.listening = address
        if self.networks and not self.choice.view().isVisible():
            entries = [(f"{each.address}  {each.name}", each.address) for each in self.networks]
            if address and address not in [each.address for each in self.networks]:
                entries.append((f"{address}  Disconnected", address))
            self.choice.offer(entries, address or self.address)

    def _refresh(self) -> None:
        if self.isVisible() and not self.worker.busy:
            self.look(lambda _: None)

    def _pick(self, address: str) -> None:
        self.wanted = address
        self.picked(address)
