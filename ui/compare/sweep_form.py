"""What a sweep varies down its rows and across its columns. The grid follows the address."""

from typing import Any

import streamlit as st

from nn_core.config import ceilings
from nn_core.config.controls import WITH_CONTROLS
from nn_core.live.address.place import Place
from nn_core.live.address.visible_controls import has_control
from nn_core.live.views.compare.sweep import USUAL_AXES, method, sweep_texts, usual_values
from nn_core.runs.sweeps import AXES, MOST_REPEATS

from ..shell import browser
from ..shell.widgets import bound, for_list

_NOTHING = "none"
_LABELS = {_NOTHING: "Nothing"} | {name: setting.label for name, setting in AXES.items()}
_FIRST = ("hidden", "depth", "learning_rate", "l2", "activation", "optimizer", "init", "batch_size")


def _offered(place: Place) -> list[str]:
    """Whatever has a control on the Train page. A table's rows are split only once."""
    config = place.config
    rest = [name for name in WITH_CONTROLS if has_control(config, name)]
    rest = [name for name in rest if config.source.kind != "table" or not AXES[name].datasets]
    return [_NOTHING, *_FIRST, *rest]


def _judging(place: Place, names: list[str]) -> None:
    validates, repeats = method(place)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.toggle(
            "Validate",
            help="Hold out some training examples to choose by, so that the test stays unseen.",
            disabled=place.config.validation_share > 0,
            **bound("sweep-validate", validates, lambda on: browser.edit(validate=str(int(on)))),
        )
        binding = bound("sweep-repeats", repeats, lambda count: browser.edit(repeats=str(count)))
        st.selectbox(
            "Seeds for each cell",
            format_func=lambda count: f"{count} seed{'s' * (count > 1)} each",
            filter_mode=None,
            disabled="seed" in names,
            label_visibility="collapsed",
            **for_list(range(1, MOST_REPEATS + 1), binding),
        )


def sweep_form(place: Place) -> list[str]:
    """Returns the names of the settings that are swept."""
    parts = (text.partition("=") for text in sweep_texts(place))
    given = {name.replace("-", "_"): values for name, _, values in parts}
    names = [name for name in given if name in AXES][:2] or list(USUAL_AXES)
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
        validates = method(browser.place()).validates
        browser.edit(sweep=texts, stopped=None, validate="1" if validates else None)

    for side, name in axes.items():
        taken = {*axes.values()} - {name} | ({_NOTHING} if side == "Columns" else set())
        binding = for_list(
            [n for n in dict.fromkeys([*_offered(place), name]) if n not in taken],
            bound(f"sweep-{side}", name, send),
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
    _judging(place, names)
    st.button(
        "Run the sweep", key="run-sweep", type="primary", icon=":material/grid_view:", on_click=send
    )
    return names
