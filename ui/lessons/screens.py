"""A lesson's screens: predict, then run, explain and challenge beside the live view."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from nn_core.config import SETTINGS
from nn_core.config import ceilings as limits
from nn_core.config.kinds import SettingError
from nn_core.lessons.measures import MEASURES
from nn_core.lessons.reading import Lesson

from .. import controls, frame, gate
from ..live import LiveRun
from ..player import player
from ..workspace import Workspace

PARTS = ("Run", "Explain", "Challenge")


@dataclass
class Progress:
    space: Workspace
    guess: int | None = None  # counted from 1
    part: str = PARTS[0]
    solved: bool = False
    measured: tuple[str, dict[str, float]] = field(default_factory=lambda: ("", {}))


def _open(name: str) -> None:
    st.query_params.from_dict({"lesson": name} if name else {})


def contents(lessons: dict[str, Lesson]) -> None:
    st.header("Lessons", anchor=False)
    st.markdown("About five minutes each: **predict** what will happen, **run** it, then read why.")
    grid = st.grid(4, min_column_width=260, border=True)
    for number, (name, lesson) in enumerate(lessons.items(), 1):
        progress = st.session_state.get(f"progress-{name}")
        with grid.cell():
            done = " :green[:material/check_circle:]" if progress and progress.solved else ""
            st.markdown(f"#### {number}. {frame.plain(lesson.title)}{done}", anchors=False)
            st.markdown(lesson.question)
            st.space("stretch")
            st.button(f"Start lesson {number}", on_click=_open, args=(name,))


def _progress(lesson: Lesson) -> Progress:
    """This visitor's place in a lesson. The link holds it too, so that a reload loses nothing."""
    key, link = f"progress-{lesson.name}", st.query_params
    if key not in st.session_state:
        progress = st.session_state[key] = Progress(Workspace(lesson.config))
        guesses = [str(number) for number in range(1, len(lesson.options) + 1)]
        progress.guess = int(link["guess"]) if link.get("guess") in guesses else None
        progress.part = link["part"] if link.get("part") in PARTS else PARTS[0]
        for name in [name for name in lesson.controls if f"my_{name}" in link]:
            try:
                value = SETTINGS[name].parse(link[f"my_{name}"])
                progress.space.config = limits.check(progress.space.config.replace(**{name: value}))
            except SettingError as error:
                progress.space.notes.append(f"In this link, {error}. The default is used.")
    progress = st.session_state[key]
    if progress.guess:
        config = progress.space.config
        wanted = {"lesson": lesson.name, "guess": str(progress.guess), "part": progress.part}
        wanted |= {f"my_{name}": config.text(name) for name in config.differences(lesson.config)}
        if wanted != link.to_dict():
            link.from_dict(wanted)
    return progress


def _predict(lesson: Lesson, progress: Progress) -> None:
    with st.container(horizontal_alignment="center"), st.container(key="question", width=760):
        st.space("small")
        st.header(frame.plain(lesson.title), anchor=False)
        st.markdown(lesson.intro)
        choice = st.radio(lesson.question, lesson.options, None, key=f"guess-{lesson.name}")
        guess = choice and lesson.options.index(choice) + 1
        st.button(
            "Lock in my guess and run it",
            type="primary",
            size="large",
            disabled=not guess,
            on_click=setattr,
            args=(progress, "guess", guess),
        )


def _check(lesson: Lesson, progress: Progress, run: LiveRun) -> None:
    """The line under the player: the lesson's measures, taken from the student's own run."""
    if not run.done:
        st.caption("Training… Drag the timeline to its end to skip ahead.")
        return
    if run.run.diverged_at is not None:
        st.markdown(f":orange[:material/warning:] **Diverged at step {run.run.diverged_at:,}.**")
        return
    if progress.measured[0] != run.key:
        with gate.turn():
            progress.measured = (
                run.key,
                {name: MEASURES[name].take(run.run) for name in lesson.goal},
            )
    values, is_challenge, parts = progress.measured[1], progress.part == "Challenge", []
    for name, bounds in lesson.goal.items():
        measure = MEASURES[name]
        parts.append(f"{measure.label}: **{values[name]:{measure.style}}**")
        if is_challenge:
            met = bounds.hold(values[name])
            parts[-1] += " ✓" if met else f" ✗ (needs {bounds.describe(measure.style)})"
    lead = ""
    if is_challenge and all(bounds.hold(values[name]) for name, bounds in lesson.goal.items()):
        progress.solved, lead = True, ":green[:material/trophy: **Challenge met.**] "
    elif is_challenge:
        lead = "**Not yet.** "
    st.markdown(lead + " · ".join(parts))


def _text(lesson: Lesson, progress: Progress, following: str) -> None:
    go_to = partial(setattr, progress, "part")
    st.markdown(f"#### {frame.plain(lesson.title)}", anchors=False)
    st.segmented_control(
        "Part of the lesson",
        PARTS,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **controls.for_buttons(controls.bound("lesson-part", progress.part, go_to)),
    )
    guess = lesson.options[(progress.guess or 1) - 1]
    if progress.part == "Run":
        st.markdown(f"You guessed: **{guess}**")
        st.markdown(lesson.watch)
        st.button("Explain what happened", type="primary", on_click=go_to, args=("Explain",))
    elif progress.part == "Explain":
        mark = (
            "You were right"
            if progress.guess == lesson.answer
            else f"You guessed “{guess}”. In fact"
        )
        st.markdown(f"{mark}: **{lesson.options[lesson.answer - 1]}**")
        st.markdown(lesson.explain)
        st.button("Try the challenge", type="primary", on_click=go_to, args=("Challenge",))
    else:
        st.markdown(lesson.challenge)
        st.caption("Each run is checked when it ends, in the line under the pictures.")
        if lesson.hint:
            st.expander("Hint").markdown(lesson.hint)
        st.button("Next lesson" if following else "All lessons", on_click=_open, args=(following,))
    if progress.space.config != lesson.config:
        reset = partial(progress.space.open, lesson.config)
        st.button(
            "Back to the lesson's settings", type="tertiary", icon=":material/undo:", on_click=reset
        )


def show(lesson: Lesson, following: str) -> None:
    progress = _progress(lesson)
    space = progress.space
    frame.show_notes(space.notes)
    if progress.guess is None:
        _predict(lesson, progress)
        return
    with st.container(key="lesson", horizontal=True, gap="medium"):
        with st.container(key="lesson-text", width=310, gap="xsmall"):
            _text(lesson, progress, following)
        with st.container(key="stage", gap="xsmall"):
            controls.control_row(space, lesson.controls, more=False)
            player(space, None, partial(_check, lesson, progress), tools=False)
