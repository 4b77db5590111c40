"""A class over plain HTTP. Phones hold a request open for news, which any proxy passes on."""

import asyncio
import hashlib
import json
import re
import traceback
import zlib
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from aiohttp import web

from vod_engine.base.errors import InputError
from vod_engine.classroom.door import BusyError, Door, matches
from vod_engine.classroom.journal import Journal
from vod_engine.classroom.messages import Message, field, obey
from vod_engine.classroom.page import Words, nicknames, page
from vod_engine.classroom.room import Room
from vod_engine.classroom.screens import Screen, phone_screen, seconds_left, teacher_screen
from vod_engine.classroom.state import OVER, Student

MAX_MESSAGE = 16_384
HOLD_SECONDS = 8
TOKEN = re.compile(r"[0-9a-f]{32}")
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _token(request: web.Request) -> str:
    """A phone makes up its own token, so that joining twice gives one seat. Its digest is kept."""
    if not TOKEN.fullmatch(_bearer(request)):
        raise web.HTTPUnauthorized
    return hashlib.sha256(_bearer(request).encode()).hexdigest()


class Server:
    def __init__(self, room: Room, journal: Journal, setup: Mapping[str, Any], words: Words):
        self.room, self.journal, self.setup = room, journal, setup
        self.door = Door(setup["code"], setup["ticket"])
        self.page, self.nicknames = page(words), nicknames(words, setup["code"])
        self.public_url = ""
        self.reached = False
        """Whether a phone other than this machine has joined."""
        self.closing = self.stopping = False
        self._steered = False
        self._told_of_end: set[int | str] = set()
        self._news: dict[int, asyncio.Event] = {}

    def application(self, prefix: str = "") -> web.Application:
        """It answers with and without `prefix`, since some proxies strip it and some do not."""
        app = web.Application(client_max_size=MAX_MESSAGE)
        actions = self._join, self._state, self._choose, self._vote, self._teacher
        for root in dict.fromkeys([prefix, ""]):
            app.router.add_get(root + "/", self._page)
            app.router.add_get(root + "/{code}", self._page)
            app.router.add_get(root + "/{code:[A-Za-z0-9]+}/", self._without_slash)
            for action in actions:
                app.router.add_post(f"{root}/api/{action.__name__[1:]}", self._handler(action))
        return app

    def wake(self) -> None:
        """Answer the phones whose screens have changed."""
        while self.room.touched:
            if news := self._news.pop(self.room.touched.pop(), None):
                news.set()

    def has_untold(self) -> bool:
        """Whether somebody who is listening has yet to learn that the class is over."""
        online = {each.number for each in self.room.present if self.room.is_online(each)}
        return not {*online, *["teacher"] * self._steered} <= self._told_of_end

    async def _page(self, request: web.Request) -> web.Response:
        """The same for any code, so that a reload never waits at the door."""
        return web.Response(text=self.page, content_type="text/html", headers=HEADERS)

    async def _without_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"../{request.match_info['code']}")

    def _handler(
        self, action: Callable[[web.Request, Message], Awaitable[Screen]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                message = json.loads(await request.read())
            except (ValueError, RecursionError):
                message = None
            try:
                if not isinstance(message, dict):
                    raise InputError("The message must be a JSON object.")
                text, status = json.dumps(await action(request, message)), 200
            except InputError as error:
                text, status = json.dumps({"problem": str(error)}), 400
            except web.HTTPException:
                raise
            except Exception:
                traceback.print_exc()  # aiohttp's own log is off, since it names addresses
                raise
            self.wake()
            try:
                # Nobody is shown anything that a kill could still take back.
                await self.journal.saved()
            except InputError:
                raise web.HTTPServiceUnavailable from None
            return web.json_response(text=text, status=status, headers=HEADERS)

        return handle

    def _student(self, request: web.Request) -> Student:
        student = self.room.by_token.get(_token(request))
        if student is None:
            raise web.HTTPUnauthorized
        student.seen = self.room.clock()
        return student

    async def _join(self, request: web.Request, message: Message) -> Screen:
        token, own_end = _token(request), request.get_extra_info("sockname")
        if token not in self.room.by_token:
            try:
                code, ticket = field(message, "code", str), field(message, "ticket", str)
                if not await self.door.admits(code, ticket):
                    raise web.HTTPForbidden
            except BusyError:
                raise web.HTTPTooManyRequests(headers={"Retry-After": "1"}) from None
        self.room.join(token)
        self.reached |= bool(own_end) and request.remote != own_end[0]
        return {"nickname": self.nicknames[self._student(request).number]}

    async def _state(self, request: web.Request, message: Message) -> Screen:
        """The phone's screen, once it differs from the one `seen`, or after a while."""
        student = self._student(request)
        screen = self._stamped(student)
        if screen["stamp"] == message.get("seen"):
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD_SECONDS):
                    await self._news.setdefault(student.number, asyncio.Event()).wait()
            screen = self._stamped(student)
        if self.room.stage == OVER:
            self._told_of_end.add(student.number)
        return screen | {"left": seconds_left(self.room, student.group)}

    def _stamped(self, student: Student) -> Screen:
        screen = phone_screen(self.room, student)
        return screen | {"stamp": zlib.crc32(repr(screen).encode())}

    async def _choose(self, request: web.Request, message: Message) -> Screen:
        student, choice = self._student(request), field(message, "choice", str)
        if choice not in ("C", "D"):
            raise InputError("The message's choice must be C or D.")
        part, round = field(message, "part", int), field(message, "round", int)
        return {"stands": self.room.choose(student, part, round, choice)}

    async def _vote(self, request: web.Request, message: Message) -> Screen:
        student, option = self._student(request), field(message, "option", int)
        votes = self.room.votes
        taken = votes.takes(field(message, "question", int), option) and not student.removed
        if taken and votes.current and votes.current.cast.get(student.number) != option:
            self.room.record("voted", student.number, option)
            self.room.touched.add(student.number)
        return {"stands": option if taken else None}

    async def _teacher(self, request: web.Request, message: Message) -> Screen:
        if not matches(_bearer(request), self.setup["key"]):
            raise web.HTTPUnauthorized
        room, order = self.room, field(message, "do", str)
        obey(room, order, message)
        self.closing |= order == "close"
        all_parts = order == "results"
        self._steered = True
        if room.stage == OVER and order in ("results", "close"):
            self._told_of_end.add("teacher")
        known = {name: self.setup[name] for name in ("name", "code", "ticket")}
        known |= {"public_url": self.public_url, "reached": self.reached}
        return teacher_screen(room, self.nicknames, all_parts=all_parts) | known
