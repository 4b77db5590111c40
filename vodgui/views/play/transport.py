"""The playback controls and the timeline."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from vodgui.core.commands import Command, Commands
from vodgui.views.play.session import Session
from vodgui.widgets.basics import Button, Choice, Slider, em, framed, label, row, squeezable

STEPS = Command.RESET, Command.EARLIER, Command.BACK, Command.FORWARD, Command.LATER, Command.END
SPEEDS = (1, 3, 12, 60, 500, 5000)


class Transport(QWidget):
    def __init__(self, session: Session, commands: Commands, *, editable: bool) -> None:
        super().__init__()
        self.session = session
        self.play = Button("Play", commands[Command.PLAY].trigger, "play", primary=True)
        self.play.setMinimumWidth(em(self, 4.8))
        self.play.setToolTip(commands[Command.PLAY].toolTip())
        self.buttons = [commands.tool_button(command) for command in STEPS]
        self.timeline = Slider("Timeline")
        self.timeline.valueChanged.connect(session.go)
        self.position = label()
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Choice("Speed", self.set_speed).fitted()
        self.speed.setToolTip("Rounds a second")
        self.set_speed(int(session.speed))
        steps = framed(row(*self.buttons, spacing=0))
        self.controls: list[QWidget] = [self.play, steps, self.speed]
        layout = row(self.play, steps, (self.timeline, 1), self.position, self.speed)
        self.worded: dict[Button, str] = {}
        """Buttons that keep only their icons when room is short."""
        if editable:
            self.new_seed = Button("New seed", commands[Command.NEW_SEED].trigger, "dice")
            self.take_seat = Button(
                "Play it yourself", commands[Command.TAKE_SEAT].trigger, "person"
            )
            self.worded = {each: each.text() for each in (self.new_seed, self.take_seat)}
            for button, text in self.worded.items():
                button.setAccessibleName(text)
                button.setToolTip(text)
            layout.addWidget(self.new_seed)
            layout.addWidget(self.take_seat)
            self.controls += [self.new_seed, self.take_seat]
        self.setLayout(layout)
        self.timeline.setMinimumWidth(em(self, 2))
        squeezable(self)
        session.moved.connect(self._follow)
        session.playing_changed.connect(self._show_playing)
        self._follow()

    def present(self, presenting: bool) -> None:
        for control in self.controls:
            control.setVisible(not presenting)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for (button, text), needed in zip(self.worded.items(), (50, 45), strict=False):
            button.setText(text if self.width() > em(self, needed) else "")

    def set_speed(self, speed: int) -> None:
        self.session.speed = speed
        self.speed.offer([(f"{each:,}/s", each) for each in SPEEDS], speed)

    def set_speed_near(self, speed: float) -> None:
        self.set_speed(min(SPEEDS, key=lambda each: max(each / speed, speed / each)))

    def change_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1)])

    def _show_playing(self, playing: bool) -> None:
        self.play.show_as(*(("Pause", "pause") if playing else ("Play", "play")))

    def _follow(self) -> None:
        round, length = self.session.round, self.session.length
        self.timeline.put(round, length)
        widest = self.position.fontMetrics().horizontalAdvance(f"Round {length:,} of {length:,}")
        # A fixed size spares the whole window a new layout in every frame.
        self.position.setFixedSize(widest + 6, em(self, 1.2))
        self.position.setText(f"Round {round:,} of {length:,}")
