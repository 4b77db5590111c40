"""The line above the class: where it stands, and the teacher's buttons."""

import math

from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import counted
from vod_engine.classroom.state import BREAK, LOBBY, OVER, PLAYING
from vodgui.core.commands import Command, Commands
from vodgui.views.classroom.steering import Steering
from vodgui.widgets.basics import Button, column, label, row, squeezable


class Controls(QWidget):
    def __init__(self, steering: Steering, commands: Commands) -> None:
        super().__init__()
        self.steering = steering
        self.headline = squeezable(label(style="title"))
        self.trouble = squeezable(label(style="problem", wrap=True))
        self.code = Button("Join code", commands[Command.JOIN_CODE].trigger)
        self.code.setCheckable(True)
        self.reveal = Button("Reveal the wall", commands[Command.REVEAL].trigger)
        self.pause = Button("Pause", commands[Command.PAUSE_CLASS].trigger)
        self.end = Button("End", commands[Command.END_CLASS].trigger)
        self.start = Button("Start", commands[Command.OPEN_CLASS].trigger, "play", primary=True)
        buttons = self.code, self.reveal, self.pause, self.end, self.start
        self.setLayout(column(row((self.headline, 1), *buttons), self.trouble, spacing=2))

    def follow(self, *, covered: bool, code_shown: bool) -> None:
        steering = self.steering
        screen, stage = steering.screen, steering.stage
        under_way = stage in (PLAYING, BREAK)
        self.headline.setText(self._headline())
        self.trouble.setText(steering.trouble)
        # `vod host --students` stops by itself after the last game.
        self.trouble.setVisible(bool(steering.trouble) and stage != OVER)
        self.code.setVisible(stage != LOBBY)
        self.code.setChecked(code_shown)
        self.reveal.setVisible(under_way)
        self.reveal.setText("Reveal the wall" if covered else "Cover the wall")
        self.pause.setVisible(under_way)
        self.pause.setText("Resume" if screen["paused"] else "Pause")
        self.end.setText("End early" if under_way and not steering.trouble else "Close the class")
        self.start.setVisible(stage in (LOBBY, BREAK))
        self.start.setEnabled(steering.students > 0)
        self.start.setText("Start" if stage == LOBBY else "Start now")

    def _headline(self) -> str:
        screen, stage = self.steering.screen, self.steering.stage
        if stage == LOBBY:
            return "Join the class"
        if stage == OVER:
            return "What the class did"
        if screen["paused"]:
            return "Paused"
        if stage == BREAK:
            return f"Part {screen['part'] + 1} starts in {math.ceil(screen['left'])} s"
        groups, parts = screen["groups"], screen["plan"]["parts"]
        done = f"{sum(group['over'] for group in groups)} of {counted(len(groups), 'group')} done"
        return f"Part {screen['part']} of {parts}: {done}" if parts > 1 else done
