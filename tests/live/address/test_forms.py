"""The forms' descriptions, and what their fields do to an address."""

import re

import pytest

from nn_core import preset
from nn_core.config import DATASETS, SETTINGS
from nn_core.config.kinds import Setting, SettingError, Several
from nn_core.lessons.reading import all_lessons
from nn_core.live.address.forms.compare import compare_form
from nn_core.live.address.forms.lessons import lessons_form
from nn_core.live.address.forms.table import table_form
from nn_core.live.address.forms.train import train_form
from nn_core.live.address.place import changed, read_place
from nn_core.live.address.sweep_choice import usual_values
from nn_core.live.running.own_table import Reading
from nn_core.live.views.train.saving import FILES
from nn_core.optimizers import OPTIMIZERS
from nn_core.refusal import Refusal
from tests.paths import ROOT


def after(link, *edits):
    """The place after some edits, all made before the first is answered."""
    for each in edits:
        link = changed(link, each)
    return read_place(link, lambda: all_lessons()[0])


def sweep_fields(link):
    form = compare_form(read_place(link), list).sweep
    return {field.label: field for row in (*form.axes.values(), form.judging) for field in row}


def test_a_description_needs_no_view_and_no_running_work():
    for path in (ROOT / "nn_core/live/address").rglob("*.py"):
        imports = re.findall(r"^ *(?:from|import) (\S+)", path.read_text("utf-8"), re.MULTILINE)
        assert not [name for name in imports if re.search(r"\.(views|running|protocol)\b", name)]


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_menu_shows_whichever_of_its_options_was_chosen(dataset):
    def fields(place):
        return {field.name: field for menu in train_form(place).menus.values() for field in menu}

    link = f"dataset={dataset}&validation_share=0.2"
    for name, field in fields(read_place(link)).items():
        for value, _ in [*field.options[:1], *field.options[-1:]]:
            place = after(link, field.edits(value))
            assert (fields(place)[name].value, place.notes) == (value, ())


def test_a_choice_explains_its_value_and_an_optimizer_brings_its_own_settings():
    for name, optimizer in OPTIMIZERS.items():
        fields = {f.name: f for f in train_form(read_place(f"optimizer={name}")).menus["Learning"]}
        assert fields["optimizer"].help == f"{SETTINGS['optimizer'].help} {optimizer.help}"
        assert fields["decay"].help == SETTINGS["decay"].help
        assert ("momentum" in fields) == (name == "momentum")


def test_a_lesson_has_a_control_for_each_setting_that_it_names():
    for name, lesson in all_lessons()[0].items():
        form = lessons_form(after(f"lesson={name}&guess=1"))
        sliders = form.views["sliders"].options["names"] if "sliders" in form.views else []
        wanted = {*lesson.controls, *["depth"] * lesson.offers_depth} - {"hand"}
        assert {*sliders, *(field.name for field in form.fields)} == wanted


def test_save_offers_every_file_and_the_site_those_that_a_browser_can_make():
    assert list(train_form(read_place("")).save.files) == ["pictures", *FILES]
    on_site = train_form(read_place(""), on_site=True)
    assert list(on_site.save.files) == ["pictures", "page", "model", "code", "frameworks"]
    assert "pin" in on_site.views
    of_table = train_form(read_place("dataset=table"), on_site=True)
    assert not of_table.save.files and "pin" not in of_table.views


@pytest.mark.parametrize(
    ("controls", "panels", "ending"),
    [
        ("dataset,hidden,learning_rate,l2,more", "network,result,curves", ""),
        ("l2", "result", "&controls=l2&panels=result"),
        ("", "", "&controls=none"),
    ],
)
def test_a_shared_link_names_only_what_is_narrowed(controls, panels, ending):
    share = train_form(read_place("at=5&controls=hidden")).share
    edits = share.fields[0].edits(controls) | share.fields[1].edits(panels)
    assert changed(share.link, edits) == read_place("").link + ending


def test_edits_to_a_sweep_undo_none_that_is_still_unanswered():
    fields = sweep_fields("")
    edits = fields["Values for the rows"].edits("2, 4"), fields["Columns"].edits("seed")
    place = after("stopped=x,1", *edits)
    assert place.own == {"sweep": ["hidden=2, 4", "seed=0,1,2,3,4"], "validate": ["1"]}
    fields = sweep_fields(place.link)
    assert fields["Random seeds for each cell"].disabled
    assert "seed" not in dict(fields["Rows"].options)
    assert not {"none", "hidden"} & set(dict(fields["Columns"].options))
    place = after(place.link, fields["Rows"].edits("none"), fields["Validate"].edits("false"))
    assert place.own == {"sweep": ["seed=0,1,2,3,4"]}


@pytest.mark.parametrize("edit", ["sweep_rows=x", "sweep_columns=none", "sweep_of_l1=1", "sweep="])
def test_a_meaningless_edit_leaves_the_sweep_as_it_is(edit):
    assert read_place(f"sweep=l2=0,1&set_{edit}").own == {"sweep": ["l2=0,1"]}


def test_a_new_target_is_no_longer_a_feature():
    link = "dataset=table&target=a&column=b,c&column=d&column=lost&task=values"
    found = Reading("mine.csv", columns=["a", "b,c", "d"], lacking=["lost"], target="a")
    form = table_form(read_place(link).recipe.table, found)
    choice = after(link, form.target.edits("d")).recipe.table
    assert (choice.target, choice.column, choice.task) == ("d", ("b,c",), "")


def test_a_refused_edit_is_explained_however_the_setting_words_its_error(monkeypatch):
    links = ["set_features=", "set_added=" + ",".join(["0:0:0"] * 301)]
    notes = [read_place(link).notes for link in links]
    assert notes == [
        (f"Not changed: “{SETTINGS['features'].label}” needs at least one.",),
        (f"Not changed: “{SETTINGS['added'].label}” can hold at most 300.",),
    ]
    monkeypatch.setattr(Setting, "_refusal", lambda self, _: SettingError(self.name, "is wrong"))
    monkeypatch.setattr(Several, "wanted", "something else")
    assert [read_place(link).notes for link in links] == notes


def test_a_link_with_too_many_parameters_is_refused():
    with pytest.raises(Refusal, match="at most 5,000 parameters"):
        read_place("a=1&" * 5000)


def test_a_sweep_begins_with_values_that_suit_the_run():
    config = preset(batch_norm=True)
    assert usual_values(config, "batch_size") == "10,30,100,1024"
    assert usual_values(preset(), "batch_size") == "1,10,30,100,1024"
    assert usual_values(preset("mnist", conv=4), "batch_size") == "1,10,30,100"
    assert {"gelu", "sine"} <= set(usual_values(config, "activation").split(","))


@pytest.mark.parametrize("view", ["sweep", "pins"])
def test_compare_on_the_site_offers_no_table_and_no_figure(view):
    form = compare_form(read_place(f"view={view}"), list, on_site=True)
    assert "table" not in dict(form.dataset.options)
    assert list(form.files) == ["csv"]
    # A link from the app may name a table. The visitor can then only choose another data set.
    form = compare_form(read_place(f"view={view}&dataset=table"), list, on_site=True)
    assert form.dataset.value in dict(form.dataset.options)
    assert (form.views, form.sweep, form.files) == ({}, None, {})
