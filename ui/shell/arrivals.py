"""Bounds the memory of uploads on their way in: Streamlit holds all of one before a page sees it.

Only bytes that have arrived count, and turns are short, so nobody waits for a sleeping visitor.
"""

import asyncio
import time
from collections import Counter

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .private import is_upload

SMALL_BYTES = 200_000  # so much of any upload is read at once
ARRIVING_BYTES = 20_000_000  # past this in all, uploads take turns of a second each
MOST_BYTES = 80_000_000  # past this, a turn lasts for as long as its bytes keep coming
TURN_SECONDS = 1.0
SILENT_SECONDS = 30  # an upload that sends nothing for so long is dropped


class UploadQueue:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self._arrived = app, Counter[object]()
        self._turn: object = None
        self._turn_ends = 0.0

    def _may_read(self, upload: object) -> bool:
        total, now = self._arrived.total(), time.monotonic()
        if self._arrived[upload] < SMALL_BYTES or total < ARRIVING_BYTES:
            return True
        if upload is self._turn:
            is_renewed = total >= MOST_BYTES
        else:
            is_renewed = self._turn not in self._arrived or now > self._turn_ends
        if is_renewed:
            self._turn, self._turn_ends = upload, now + TURN_SECONDS
        return upload is self._turn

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
