"""A stand-in for one student's browser, speaking Streamlit's own websocket protocol.

It asks for frames by the rules of static/playback.js, and keeps the same cursor.
"""

import asyncio
import json
import math
import random
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.harness import UNANSWERED_MS
from nn_core.live.wire import unpack

TICK = 0.05
LOW_SECONDS, FULL_SECONDS = 1, 3


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)  # ms from a slider to its first frame
    playing: float = 0.0  # seconds, stalls included
    stalled: float = 0.0
    errors: int = 0


class Student:
    def __init__(self, url: str, link: str, tally: Tally, seed: int, moves: bool = True) -> None:
        self.url, self.link, self.tally, self.moves = url, link, tally, moves
        self.random = random.Random(seed)
        self.sliders: dict[str, Any] = {}
        self.states: dict[str, WidgetState] = {}
        self.page = self.player = self.fragment = self.run = ""
        self.steps: list[int] = []
        self.cursor, self.pace, self.last_step = 0.0, 1.0, math.inf
        self.asked_at = -math.inf
        self.moved_at: float | None = None

    async def attend(self, seconds: float) -> None:
        """Watch for a time, or until the run ends for one who moves no sliders."""
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        try:
            async with connect(
                address,
                subprotocols=["streamlit"],
                max_size=None,
                proxy=None,
                compression=None,
                open_timeout=60,
            ) as socket:
                listening = asyncio.create_task(self._listen(socket))
                await self._rerun(socket)
                await self._play(socket, time.monotonic() + seconds)
                self.tally.errors += listening.done() or not self.run
                listening.cancel()
        except (OSError, WebSocketException):
            self.tally.errors += 1

    async def _rerun(self, socket: ClientConnection, need: dict[str, Any] | None = None) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_script_hash = self.link, self.page
        state.widget_states.widgets.extend(self.states.values())
        if need:
            trigger = json.dumps([{"event": "need", "value": need}])
            identity = _make_trigger_id(self.player, "events")
            state.widget_states.widgets.add(id=identity, json_trigger_value=trigger)
            state.fragment_id = self.fragment
        await socket.send(message.SerializeToString())

    async def _listen(self, socket: ClientConnection) -> None:
        async for content in socket:
            message = ForwardMsg.FromString(content)
            element = message.delta.new_element
            if message.HasField("page_info_changed"):
                self.link = message.page_info_changed.query_string
            elif message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
            elif element.HasField("exception"):
                self.tally.errors += 1
            elif element.HasField("slider"):
                self.sliders[element.slider.label] = element.slider
            elif element.HasField("bidi_component"):
                self.player, self.fragment = element.bidi_component.id, message.delta.fragment_id
                self._receive(unpack(element.bidi_component.bytes)[0])

    def _receive(self, header: dict[str, Any]) -> None:
        self.asked_at = -math.inf
        if header["run"] != self.run:
            if not header["frames"] or "scene" not in header:
                return
            self.run, self.steps, self.cursor, self.last_step = header["run"], [], 0.0, math.inf
            self.pace = header["scene"]["pace"]
            if self.moved_at:
                self.tally.latencies.append(1000 * (time.monotonic() - self.moved_at))
                self.moved_at = None
        have = self.steps[-1] if self.steps else -1
        if header["after"] <= have:
            self.steps += [frame["step"] for frame in header["frames"] if frame["step"] > have]
        if "end" in header:
            self.last_step = header["end"]["final"]["step"]

    def _move_a_slider(self) -> None:
        """To a new value. One who began with no hidden nodes on MNIST stays without."""
        may_widen = "hidden=0&" not in self.link
        label = self.random.choice(
            [name for name in self.sliders if may_widen or "Hidden" not in name]
        )
        slider = self.sliders[label]
        state = WidgetState(id=slider.id)
        name = "hidden" if "Hidden" in label else "l2" if "Lambda" in label else "learning_rate"
        now = float(dict(pair.split("=") for pair in self.link.split("&"))[name])
        if name == "hidden":
            widths = [width for width in range(1, int(slider.max) + 1) if width != now]
            state.double_array_value.data.append(self.random.choice(widths))
        else:
            low, high = (0, 0.01) if name == "l2" else (0.002, 1)
            stops = [
                text for text in slider.options if low <= float(text) <= high and float(text) != now
            ]
            state.string_array_value.data.append(self.random.choice(stops))
        self.states[slider.id] = state
        self.moved_at = time.monotonic()

    async def _play(self, socket: ClientConnection, until: float) -> None:
        before = time.monotonic()
        next_move = before + self.random.uniform(3, 7)
        while (now := time.monotonic()) < until or self.moved_at:
            if self.moved_at and 1000 * (now - self.moved_at) > UNANSWERED_MS:
                self.tally.errors += 1
                return
            if self.steps:
                complete = self.steps[-1] >= self.last_step
                wanted = self.cursor + (now - before) * self.pace
                self.cursor = min(wanted, len(self.steps) - 1)
                ahead = len(self.steps) - 1 - self.cursor
                if not complete or ahead:
                    self.tally.playing += now - before
                    self.tally.stalled += (wanted - self.cursor) / self.pace
                elif not self.moves:
                    return
                if self.moves and now > next_move and not self.moved_at:
                    next_move = now + self.random.uniform(3, 7)
                    self._move_a_slider()
                    await self._rerun(socket)
                elif not complete and ahead < LOW_SECONDS * self.pace and now - self.asked_at > 2:
                    self.asked_at, want = now, math.ceil(FULL_SECONDS * self.pace - ahead)
                    await self._rerun(
                        socket, {"run": self.run, "have": self.steps[-1], "want": want}
                    )
            before = now
            await asyncio.sleep(TICK)
