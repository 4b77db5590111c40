"""A phone without a browser, for classes on loopback."""

import json
import secrets
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

OPENER = build_opener(ProxyHandler({}))


class Phone:
    def __init__(self, address, token=None):
        assert address.startswith("http://127.0.0.1:")
        self.address, self.token = address, token or secrets.token_hex(16)

    def send(self, action, body):
        """The answer, or the status of a refusal."""
        headers = {"Authorization": f"Bearer {self.token}", "User-Agent": "Fruitphone 12"}
        request = Request(urljoin(self.address, f"api/{action}"), body, headers)
        try:
            with OPENER.open(request, timeout=20) as answer:
                return json.load(answer)
        except HTTPError as error:
            with error:
                return error.code

    def post(self, action, **message):
        return self.send(action, json.dumps(message).encode())

    def join(self, code=None, ticket=""):
        return self.post("join", code=code or self.address.rpartition("/")[2], ticket=ticket)

    def look(self):
        return self.post("state")

    def choose(self, choice):
        screen = self.look()
        now = {"part": screen["part"], "round": screen["game"]["played"] + 1}
        return self.post("choose", choice=choice, **now)


def joined(address, count):
    phones = [Phone(address) for _ in range(count)]
    for phone in phones:
        phone.nickname = phone.join()["nickname"]
    return phones


def take_turns(phones, rounds):
    """Each group's players volunteer in turn."""
    for _ in range(rounds):
        games = [phone.look()["game"] for phone in phones]
        for phone, game in zip(phones, games, strict=True):
            phone.choose("DC"[game["played"] % len(game["costs"]) == game["seat"]])
