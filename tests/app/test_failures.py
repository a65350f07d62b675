"""Only a Refusal's message is shown to a visitor. Any other error is a fault."""

import pytest
from streamlit.testing.v1 import AppTest

from nn_core.live.running import own_table
from nn_core.refusal import Refusal
from ui.shell import browser


def table_page():
    from nn_core.live.address.place import read_place
    from ui.shell.frame import show_failure
    from ui.train.table_panel import table_panel

    try:
        table_panel(read_place("dataset=table"))
    except Exception as error:  # app.py has Streamlit do this
        show_failure(error)


@pytest.mark.parametrize(
    ("error", "said", "buttons"),
    [
        (Refusal("this file is empty"), "This file is empty", []),
        (ValueError("shapes do not match"), "The server failed", ["Try again"]),
    ],
)
def test_an_error_in_reading_a_table_is_advice_only_if_it_is_a_refusal(
    monkeypatch, error, said, buttons
):
    async def read(*_):
        raise error

    monkeypatch.setattr(own_table, "read", read)
    monkeypatch.setattr(browser, "token", lambda: "me")
    page = AppTest.from_function(table_page, default_timeout=60).run()
    (shown,) = page.error
    assert shown.value.startswith(said) and "shapes" not in shown.value
    assert [button.label for button in page.button] == buttons
