"""The teacher's end of a class, whether it runs in this program or on another machine."""

import json
import sys
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from vod_engine.base.errors import InputError
from vod_engine.classroom.network import LOOPBACK

if TYPE_CHECKING:
    from urllib.request import OpenerDirector

TIMEOUT_SECONDS = 5


class UnreachableError(InputError):
    """The class did not answer, though it may when it is asked again."""


def checked_url(text: str) -> str:
    try:
        parts = urlsplit(text := text.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not (usable and text.isascii() and text.isprintable()) or " " in text:
        raise InputError(
            f"{text!r} is not a web address. Give all of it, from http:// or https:// on."
        )
    return text


@dataclass(frozen=True)
class Remote:
    address: str
    """The one that students join at."""
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "address", checked_url(self.address))
        object.__setattr__(self, "key", self.key.strip())
        if not (self.key.isascii() and self.key.isalnum()):
            raise InputError("The key has only letters and digits. Copy it from `vod host`.")

    @property
    def root(self) -> str:
        return urljoin(self.address, ".")

    @cached_property
    def _opener(self) -> "OpenerDirector":
        import ssl
        from urllib.request import HTTPSHandler, ProxyHandler, build_opener

        trusted = ssl.create_default_context()
        if sys.platform == "darwin":  # where a packaged Python finds no certificates of its own
            trusted.load_verify_locations("/etc/ssl/cert.pem")
        # A campus proxy cannot reach this computer's own server.
        is_here = urlsplit(self.address).hostname in (LOOPBACK, "localhost")
        return build_opener(ProxyHandler({} if is_here else None), HTTPSHandler(context=trusted))

    def order(self, do: str, **details: object) -> dict[str, Any]:
        """Give an order, or just "look", and get the teacher's screen."""
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import Request

        message = json.dumps({"do": do, **details}).encode()
        request = Request(f"{self.root}api/teacher", message, {"Content-Type": "application/json"})
        request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        try:
            try:
                with self._opener.open(request, timeout=TIMEOUT_SECONDS) as answer:
                    screen: dict[str, Any] = json.load(answer)
            except HTTPError as error:
                with error:
                    if error.code == 401:
                        raise InputError(
                            "The class refused the key. Copy it again from `vod host`."
                        ) from error
                    if error.code == 400:
                        raise InputError(json.load(error)["problem"]) from error
                    raise
            screen["stage"]
        except InputError:
            raise
        except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
            raise UnreachableError(
                f"No class answers at {self.root} ({getattr(error, 'reason', error)}). "
                "Check the address, and that `vod host` is running."
            ) from error
        return screen
