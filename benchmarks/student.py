"""A stand-in for one student's browser: Streamlit's websocket for the page, and HTTP for its views.

It asks for frames by the rules of static/running/playback.js, and keeps the same cursor.
"""

import asyncio
import json
import math
import random
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import h11
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.harness import UNANSWERED_MS
from nn_core.arrays import Array
from nn_core.live.protocol.wire import unpack

TICK = 0.05
LOW_SECONDS, FULL_SECONDS = 1, 3
DRAG_SECONDS = 0.3  # a slider is held on another value for this long, with its preview
FAULTS = (OSError, WebSocketException, h11.ProtocolError, TimeoutError, ValueError)


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)  # ms from a slider to its first frame
    playing: float = 0.0  # seconds, stalls included
    stalled: float = 0.0
    errors: int = 0
    restarts: int = 0  # times that the server's training of a watched run went backwards
    queued: int = 0  # requests that were told to wait for room
    previews: list[bool] = field(default_factory=list)  # whether each came before the release


class Browser:
    """Keeps its connections alive, and drops one to cancel its request, as a browser does."""

    def __init__(self, url: str, token: str = "") -> None:
        self.url, self.token = urlsplit(url), token
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter, h11.Connection]] = []

    async def ask(self, **request: Any) -> dict[str, Any]:
        """A view's header. ValueError if it names a problem."""
        return (await self.fetch(**request))[0]

    async def fetch(self, **request: Any) -> tuple[dict[str, Any], dict[str, Array]]:
        """The same, with its arrays."""
        body = json.dumps({"token": self.token, **request}).encode()
        headers = [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
        route = f"?in_room={request['room']}" if "room" in request else ""
        parts: list[bytes] = []
        await self._send("POST", f"{self.url.path}/api/view{route}", headers, body, parts.append)
        header, arrays = unpack(b"".join(parts))
        if header.get("problem") and "queued" not in header:
            raise ValueError(header["problem"])
        return header, arrays

    async def get(self, path: str) -> int:
        """Fetch a file, keep none of it, and return its size as sent."""
        sizes: list[int] = []
        headers = [("Accept", "text/html, */*"), ("Accept-Encoding", "gzip")]
        status = await self._send("GET", path, headers, b"", lambda data: sizes.append(len(data)))
        if status >= 500:
            raise ValueError(f"status {status} for {path}")
        return sum(sizes)

    async def _send(
        self,
        method: str,
        target: str,
        headers: list[tuple[str, str]],
        body: bytes,
        take: Callable[[bytes], None],
    ) -> int:
        """One request. `take` is given each piece of the response, whose status is returned."""
        self._idle = [line for line in self._idle if not line[0].at_eof()]
        kept, status = bool(self._idle), 0
        if not kept:
            streams = await asyncio.open_connection(self.url.hostname, self.url.port)
            self._idle.append((*streams, h11.Connection(h11.CLIENT)))
        reader, writer, http = line = self._idle.pop()
        sent = [("Host", self.url.netloc), *headers]
        opening = h11.Request(method=method, target=target, headers=sent)
        try:
            writer.write(b"".join(map(http.send, [opening, h11.Data(body), h11.EndOfMessage()])))
            while not isinstance(event := http.next_event(), h11.EndOfMessage):
                if event is h11.NEED_DATA:
                    http.receive_data(await reader.read(2**20))
                elif isinstance(event, h11.Data):
                    take(event.data)
                elif isinstance(event, h11.Response):
                    status = event.status_code
        except BaseException as error:
            writer.close()
            if kept and not status and isinstance(error, OSError | h11.ProtocolError):
                # The server had just closed an idle connection.
                return await self._send(method, target, headers, body, take)
            raise
        http.start_next_cycle()
        self._idle.append(line)
        return status

    def close(self) -> None:
        for _, writer, _ in self._idle:
            writer.close()

    async def download(self, **request: Any) -> None:
        while "file" not in await self.ask(**request):
            pass

    @asynccontextmanager
    async def page(
        self, link: str, name: str = ""
    ) -> AsyncIterator[Callable[[str], Awaitable[None]]]:
        """Have Streamlit run a page, and keep its session open. It gives a way to rerun it."""
        address = f"ws://{self.url.netloc}{self.url.path}/_stcore/stream"
        options: dict[str, Any] = {"max_size": None, "proxy": None, "compression": None}
        async with connect(address, subprotocols=["streamlit"], open_timeout=60, **options) as line:

            async def run(link: str) -> None:
                message = BackMsg()
                message.rerun_script.query_string, message.rerun_script.page_name = link, name
                await line.send(message.SerializeToString())
                while not (reply := ForwardMsg.FromString(await line.recv())).HasField(
                    "script_finished"
                ):
                    if reply.delta.new_element.HasField("exception"):
                        raise ValueError("the page failed")

            await run(link)
            try:
                yield run
            finally:
                self.close()


class Student:
    def __init__(self, url: str, link: str, tally: Tally, seed: int, moves: bool = True) -> None:
        self.browser = Browser(url, secrets.token_hex())
        self.link, self.tally, self.moves = link, tally, moves
        self.random = random.Random(seed)
        self.sliders: dict[str, Any] = {}
        self.film, self.trained = "", 0
        self.steps: list[int] = []
        self.cursor, self.pace, self.last_step = 0.0, 1.0, math.inf

    async def attend(self, seconds: float) -> None:
        """Watch for a time, or until the run ends for one who moves no sliders."""
        try:
            async with self.browser.page(self.link):
                await self._go(self.link)
                await self._play(time.monotonic() + seconds)
        except FAULTS:
            self.tally.errors += 1

    async def _go(self, link: str) -> float:
        """Follow a new address. Returns the ms to its run's first frames."""
        started = time.monotonic()
        async with asyncio.timeout(UNANSWERED_MS / 1000):
            placing = asyncio.create_task(self.browser.ask(view="place", link=link))
            await self._ask(link, 0)
            taken, place = 1000 * (time.monotonic() - started), await placing
        self.link, self.sliders = place["link"], place["sliders"]
        return taken

    async def _ask(self, link: str, want: int) -> None:
        have = self.steps[-1] if self.steps else -1
        request = {"link": link, "film": self.film, "have": have, "want": want}
        while "queued" in (header := await self.browser.ask(view="run", **request)):
            self.tally.queued += 1
        if "scene" in header:
            self.film, self.pace = header["film"], header["scene"]["pace"]
            self.steps, self.cursor, self.last_step, self.trained = [], 0.0, math.inf, 0
        self.tally.restarts += header["trained"] < self.trained
        self.trained = header["trained"]
        self.steps += [frame["step"] for frame in header["frames"]]
        if "end" in header:
            self.last_step = header["end"]["final"]["step"]

    def _two_moves(self) -> list[str]:
        """Links for new values of one slider. One with no hidden nodes on MNIST stays without."""
        may_widen = "hidden=0&" not in self.link
        name = self.random.choice([name for name in self.sliders if may_widen or name != "hidden"])
        slider = self.sliders[name]
        low, high = {"hidden": (1, math.inf), "l2": (0, 0.01), "learning_rate": (0.002, 1)}[name]
        stops = [s for s in slider["stops"] if low <= float(s) <= high and s != slider["value"]]
        return [f"{self.link}&set_{slider['edit']}={stop}" for stop in self.random.sample(stops, 2)]

    async def _preview(self, link: str) -> bool:
        step = self.steps[int(self.cursor)]
        while "share" in (header := await self.browser.ask(view="preview", link=link, step=step)):
            pass
        return "scene" in header

    async def _drag(self) -> None:
        """Hold a slider on one value, then let it go on another, which no preview has trained."""
        passed, chosen = self._two_moves()
        preview = asyncio.create_task(self._preview(passed))
        await asyncio.sleep(DRAG_SECONDS)
        self.tally.previews.append(preview.done() and preview.result())
        preview.cancel()
        self.tally.latencies.append(await self._go(chosen))

    async def _play(self, until: float) -> None:
        before, asking = time.monotonic(), None
        next_move = before + self.random.uniform(3, 7)
        while (now := time.monotonic()) < until:
            complete = self.steps[-1] >= self.last_step
            wanted = self.cursor + (now - before) * self.pace
            self.cursor = min(wanted, len(self.steps) - 1)
            ahead = len(self.steps) - 1 - self.cursor
            if not complete or ahead:
                self.tally.playing += now - before
                self.tally.stalled += (wanted - self.cursor) / self.pace
            elif not self.moves:
                return
            if asking and asking.done():
                asking = asking.result()
            if self.moves and now > next_move:
                next_move = now + self.random.uniform(3, 7)
                if asking:
                    asking.cancel()
                asking = None
                await self._drag()
                now = time.monotonic()
            elif not complete and not asking and ahead < LOW_SECONDS * self.pace:
                want = math.ceil(FULL_SECONDS * self.pace - ahead)
                asking = asyncio.create_task(self._ask(self.link, want))
            before = now
            await asyncio.sleep(TICK)
        if asking:
            asking.cancel()
