"""Simulated phones, which ask a class what its page would. It prints when each chose and heard.

python -m benchmarks.phones ADDRESS PHONES SHORTEST_THOUGHT LONGEST_THOUGHT
"""

import asyncio
import json
import random
import sys
import time
from typing import Any
from urllib.parse import urljoin, urlsplit

from aiohttp import ClientSession

from vod_engine.classroom.host import allow_many_connections
from vod_engine.classroom.network import LOOPBACK

JOINING_SECONDS = 3
Times = dict[int, float]


async def phone(address: str, number: int, thought: tuple[float, float]) -> tuple[str, Any]:
    """Its nickname, and by round when it sent its choice and when it had the result."""
    dice, sent, heard = random.Random(number), Times(), Times()
    await asyncio.sleep(dice.uniform(0, JOINING_SECONDS))
    async with ClientSession(headers={"Authorization": f"Bearer {number:032x}"}) as session:

        async def post(action: str, **message: object) -> Any:
            async with session.post(urljoin(address, f"api/{action}"), json=message) as answer:
                answer.raise_for_status()
                return await answer.json()

        async def choose(part: int, round: int, seat: int) -> None:
            await asyncio.sleep(dice.uniform(*thought))
            # They take turns, with slips.
            volunteers = (round % 3 == seat) != (dice.random() < 0.3 / round)
            sent[round] = time.perf_counter()
            await post("choose", part=part, round=round, choice="DC"[volunteers])

        async with session.get(address) as page:
            await page.read()
        joined = await post("join", code=address.rpartition("/")[2], ticket="")
        screen, due = {"stage": "", "stamp": None}, None
        async with asyncio.TaskGroup() as taps:
            while screen["stage"] != "over":
                screen = await post("state", seen=screen["stamp"])
                game: Any = screen.get("game")
                if game and due != (now := (screen["part"], game["played"] + 1)):
                    heard[game["played"]], due = time.perf_counter(), now
                    if not game["over"]:
                        taps.create_task(choose(*now, game["seat"]))
    return joined["nickname"], (sent, heard)


async def main(address: str, phones: str, shortest: str, longest: str) -> None:
    if urlsplit(address).hostname != LOOPBACK:
        sys.exit("Simulated phones play only on this machine.")
    allow_many_connections()
    thought = float(shortest), float(longest)
    played = await asyncio.gather(*(phone(address, n, thought) for n in range(int(phones))))
    print(json.dumps(dict(played)))


if __name__ == "__main__":
    import gc

    gc.disable()  # its pauses would count as the server's
    asyncio.run(main(*sys.argv[1:]))
