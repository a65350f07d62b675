"""The form in which a teacher makes a lesson."""

from nn_core.live.protocol.progress import File
from nn_core.live.protocol.request import Answer, Request
from nn_core.refusal import Refusal


async def draft(request: Request) -> Answer[File]:
    raise Refusal("there is no draft")


async def file(request: Request) -> Answer[File]:
    raise Refusal("there is no draft")
