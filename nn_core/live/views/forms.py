"""The pages' forms, for the published site to draw. nn_core/live/address/forms describes them."""

from dataclasses import asdict
from typing import Any

from nn_core.live.address.forms.compare import compare_form
from nn_core.live.address.forms.fields import Field
from nn_core.live.address.forms.lessons import lessons_form
from nn_core.live.address.forms.teach import teach_form
from nn_core.live.address.forms.train import SITE_DATASETS as OFFERED
from nn_core.live.address.forms.train import train_form
from nn_core.live.protocol.request import Answer, Request

__all__ = ["OFFERED", "Field", "compare_page", "lessons_page", "teach_page", "train_page"]


async def train_page(request: Request) -> Answer[dict[str, Any]]:
    return Answer(asdict(train_form(request.place, on_site=True)))


async def compare_page(request: Request) -> Answer[dict[str, Any]]:
    """The browser puts the pins that it keeps in the link."""
    return Answer(asdict(compare_form(request.place, list, on_site=True)))


async def lessons_page(request: Request) -> Answer[dict[str, Any]]:
    return Answer(asdict(lessons_form(request.place)))


async def teach_page(request: Request) -> Answer[dict[str, Any]]:
    return Answer(asdict(teach_form(request.place, on_site=True)))
