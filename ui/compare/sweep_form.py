"""What a sweep varies down its rows and across its columns. The grid follows the address."""

from typing import Any

import streamlit as st

from nn_core.config import SETTINGS, ceilings
from nn_core.live.grid import USUAL_AXES, sweep_texts, usual_values
from nn_core.live.place import Place
from nn_core.runs.sweeps import SWEEPABLE

from ..shell import browser
from ..shell.widgets import bound, for_list

_NOTHING = "none"
_LABELS = {_NOTHING: "Nothing"} | {name: SETTINGS[name].label for name in SWEEPABLE}


def sweep_form(place: Place) -> list[str]:
    """Returns the names of the settings that are swept."""
    parts = (text.partition("=") for text in sweep_texts(place))
    given = {name.replace("-", "_"): values for name, _, values in parts}
    names = [name for name in given if name in SWEEPABLE][:2] or list(USUAL_AXES)
    axes = dict(zip(("Rows", "Columns"), [_NOTHING, *names][-2:], strict=True))
    name_keys: list[str] = []
    value_keys: dict[str, str] = {}

    def send(_: Any = None) -> None:
        """All as the widgets have it: the address may not yet show the last thing typed."""
        chosen = [st.session_state[key] for key in name_keys]
        typed = {name: st.session_state[key] for name, key in value_keys.items()}
        texts = [
            f"{name}={typed.get(name, usual_values(place.config, name))}"
            for name in chosen
            if name != _NOTHING
        ]
        browser.edit(sweep=texts, stopped=None)

    for side, name in axes.items():
        taken = {*axes.values()} - {name} | ({_NOTHING} if side == "Columns" else set())
        binding = for_list(
            [n for n in _LABELS if n not in taken], bound(f"sweep-{side}", name, send)
        )
        name_keys.append(binding["key"])
        axis = st.container(key=f"axis-{side}", gap="xsmall")
        axis.selectbox(side, format_func=_LABELS.__getitem__, filter_mode=None, **binding)
        if name != _NOTHING:
            values = given.get(name, usual_values(place.config, name))
            binding = bound(f"sweep-values-{name}", values, send)
            value_keys[name] = binding["key"]
            axis.text_input(
                f"Values for the {side.lower()}",
                placeholder=f"Up to {ceilings.MOST_SWEEP_VALUES} values, with commas between",
                label_visibility="collapsed",
                **binding,
            )
    st.button(
        "Run the sweep", key="run-sweep", type="primary", icon=":material/grid_view:", on_click=send
    )
    return names
