"""Bounds the memory of uploads on their way in: Streamlit holds all of one before a page sees it.

Only bytes that have arrived count, so a slow or sleeping visitor holds up nobody.
"""

import asyncio
import time
from collections import Counter

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .private import is_upload

ARRIVING_BYTES = 20_000_000  # past this, one upload at a time goes on to its end
TURN_SECONDS = 1.0  # of silence, after which the turn passes to another
SILENT_SECONDS = 30  # an upload that sends nothing for so long is dropped


class UploadQueue:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self._arrived = app, Counter[object]()
        self._turn: object = None
        self._turn_ends = 0.0

    def _may_read(self, upload: object) -> bool:
        """Whether there is room, or else it has the turn, which lasts while bytes keep coming."""
        is_full = self._arrived.total() - self._arrived[self._turn] >= ARRIVING_BYTES
        is_free = self._turn not in self._arrived or time.monotonic() > self._turn_ends
        if upload is self._turn or (is_full and is_free):
            self._turn, self._turn_ends = upload, time.monotonic() + TURN_SECONDS
            return True
        return not is_full

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_upload(scope):
            return await self.app(scope, receive, send)
        upload = object()
        self._arrived[upload] = 0

        async def in_turn() -> Message:
            while not self._may_read(upload):
                await asyncio.sleep(TURN_SECONDS / 20)
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The upload stopped part-way.") from None
            self._arrived[upload] += len(message.get("body", b""))
            return message

        try:
            await self.app(scope, in_turn, send)
        finally:
            del self._arrived[upload]
