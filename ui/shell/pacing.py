"""Lets the views' requests overtake downloads.

A class that arrives together has a thousand downloads open. If each could send a piece in every
round of the event loop, a report to the live board would wait for all of them, several times over.
"""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

PIECES = 4  # of files, that are sent in one round of the loop


class PacedFiles:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self._turns = app, asyncio.Semaphore(PIECES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def in_turn(message: Message) -> None:
            if message["type"] == "http.response.body":
                async with self._turns:  # not held while sending, as a connection may be slow
                    await asyncio.sleep(0)
            await send(message)

        await self.app(scope, receive, in_turn if scope.get("method") == "GET" else send)
