"""A class's secrets, and the limit on guessing the one that is short enough to type."""

import asyncio
import secrets
import time

# No vowels, so that a code spells no word, and nothing that looks like something else.
ALPHABET = "BCDFGHJKMNPQRTVWXZ234679"
CODE_LENGTH = 5
FREE_GUESSES, GUESSES_A_SECOND, MOST_WAITING = 50, 10, 50


class BusyError(Exception):
    """Too many wrong codes have been tried. A phone tries again by itself."""


def new_secrets() -> dict[str, str]:
    """The code to type, the longer ticket that the QR code adds to it, and the teacher's key."""
    code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    return {"code": code, "ticket": secrets.token_hex(6), "key": secrets.token_hex(16)}


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Door:
    """Typed codes are checked in one queue, which wrong ones slow down.

    A whole room may share one address, so addresses play no part. A right code waits its turn too,
    or its quick answer would tell a guesser as much as before. A ticket is too long to guess, and
    never waits.
    """

    def __init__(self, code: str, ticket: str) -> None:
        self._code, self._ticket = code, ticket
        self._turn, self._waiting = asyncio.Lock(), 0
        self._paid_off_at = 0.0

    async def admits(self, code: str, ticket: str) -> bool:
        if matches(ticket, self._ticket):
            return True
        if self._waiting >= MOST_WAITING:
            raise BusyError
        self._waiting += 1
        try:
            async with self._turn:
                wait = self._paid_off_at - time.monotonic() - FREE_GUESSES / GUESSES_A_SECOND
                if wait > 0:
                    await asyncio.sleep(wait)
                if matches(code.strip().upper(), self._code):
                    return True
                self._paid_off_at = max(self._paid_off_at, time.monotonic()) + 1 / GUESSES_A_SECOND
                return False
        finally:
            self._waiting -= 1
