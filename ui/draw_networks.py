"""The networks that the Draw page asks: the visitor's own, and the two that come ready trained."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from nn_core import Dataset, preset
from nn_core.arrays import Array
from nn_core.handwriting.answers import read_digit
from nn_core.handwriting.shipped import shipped_model
from nn_core.model import Model
from nn_core.runs.scoring import switch_off

from . import cache, session
from .live import LiveRun
from .models import opened_digits_model

SHIPPED = {"mnist": "Simple network", "mnist-best": "Best network"}
CATCH_UP_SECONDS = 2.0  # a short run that was left unfinished is finished without being asked


@dataclass(frozen=True)
class Reader:
    name: str
    model: Model
    unfinished: LiveRun | None = None  # the run, if it has steps still to go
    note: str = ""

    @property
    def facts(self) -> str:
        network, config = self.model.network, self.model.config
        facts = ["-".join(map(str, network.sizes))]
        if len(network.weights) == 1:
            facts = ["no hidden layer"]
        if config.train_size < 60_000:
            facts.append(f"{config.train_size:,} digits")
        return ", ".join([*facts, self.note] if self.note else facts)


def test_digits() -> Dataset:
    return cache.shared_pictures(preset("mnist")).data


def _own_reader() -> Reader | None:
    if opened := opened_digits_model():
        return Reader("Your network", opened, note="from a file")
    space = session.workspace()
    if space.config.dataset == "mnist":
        space.current_run()  # a link straight to this page names a run too
    live = space.digits_run
    if live is None:
        return None
    if not live.done and st.session_state.get("draw-caught-up") != live.key:
        st.session_state["draw-caught-up"] = live.key
        live.frames_after(0, len(live.stops), CATCH_UP_SECONDS)
    run = live.run
    model = Model.from_run(run)
    if space.config.off and space.config.replace(off=()) == live.config:
        network = switch_off(model.network, space.config.off)
        model = replace(model, config=space.config, network=network)
    if run.diverged_at:
        return Reader("Your network", model, note=f"diverged at step {run.diverged_at:,}")
    if live.done:
        return Reader("Your network", model)
    return Reader(
        "Your network", model, live, f"step {run.snapshot.step:,} of {run.config.steps:,}"
    )


def readers() -> list[Reader]:
    """The visitor's network first. Once trained, it stands in for a shipped one that it equals."""
    shipped = [Reader(title, shipped_model(name)) for name, title in SHIPPED.items()]
    own = _own_reader()
    if own is None:
        return shipped
    return [own, *(each for each in shipped if own.note or each.model.config != own.model.config)]


def reading_message(reader: Reader, pixels: Array | None) -> tuple[dict[str, Any], Array]:
    """What static/draw-reading.js shows: a header, and the evidence as int8."""
    model = reader.model
    header: dict[str, Any] = {
        "name": reader.name,
        "facts": reader.facts,
        "linear": not model.config.hidden,
    }
    nothing = np.zeros(784, np.int8)
    if pixels is None:
        return header, nothing
    try:
        reading = read_digit(model, pixels)
    except ValueError as error:
        return header | {"problem": f"No answer: {error}."}, nothing
    evidence = np.nan_to_num(reading.evidence, posinf=0, neginf=0)
    # A few pixels may run off the scale, so that the rest can be seen.
    limit = float(np.percentile(np.abs(evidence[evidence != 0]), 97)) if evidence.any() else 1.0
    header["answer"] = {
        "probabilities": reading.probabilities,
        "calibrated": model.config.loss == "softmax",
        "winner": reading.winner,
        "rival": reading.rival,
        "lead": reading.lead,
        "forWinner": evidence[evidence > 0].sum(),
        "forRival": -evidence[evidence < 0].sum(),
        "limit": limit,
    }
    return header, np.rint(127 * (evidence / limit).clip(-1, 1)).astype(np.int8)
