"""The live view's answers: a run's frames as the browser asks for them, and previews."""

import math
from bisect import bisect_right
from typing import Any, TypedDict

from nn_core.config import SETTINGS, Config, ceilings
from nn_core.config.controls import number_text, recipe_line, stops_for, summary
from nn_core.config.kinds import Number
from nn_core.config.links import preset_name
from nn_core.config.presets import DEFAULTS, PRESET_TITLES
from nn_core.lessons.measures import check
from nn_core.live.address.place import EDIT, Place, query
from nn_core.live.address.visible_controls import is_editable
from nn_core.live.protocol.progress import LONG_SECONDS
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.running.frames import Picture
from nn_core.live.running.live_run import Frame, LiveRun
from nn_core.live.running.scenes import PACE, looking, stacked_by_name
from nn_core.live.running.shown import is_raw, without_test_points
from nn_core.live.running.stacked_runs import stacked_stills
from nn_core.live.work.host import REPLY_SECONDS
from nn_core.live.work.scheduler import BULK, NOW, PLAYBACK, SPARE
from nn_core.live.work.underway import Queued
from nn_core.runs import Run
from nn_core.runs.diagnosis import HEALTHY, Finding
from nn_core.runs.narration import initial_weights, narrate
from nn_core.runs.scoring import Scores, best_step, starts_at_chance

MOST_FRAMES = 48  # in one answer
# A new run is sent with this much to play, if one slice makes it. Someone who tries one setting
# after another then seldom needs a second answer.
OPENING_SECONDS = 6
STACKED = ("learning_rate", "l2")  # the sliders that leave the network's shape as it is


class _Asked(Parts):
    film: str = part(Text(40), "")
    have: int = part(STEP, -1)
    want: int = part(Number(0, MOST_FRAMES, whole=True), 0)
    step: int | None = part(STEP)  # of a preview
    slider: str = part(Text(40), "")  # the edit that a held slider makes


class Film(TypedDict, total=False):
    scene: dict[str, Any]  # only if the browser does not hold this film
    run: str
    film: str
    first: int
    options: dict[str, Any]
    frames: list[dict[str, Any]]
    trained: int
    end: dict[str, Any]


class Preview(Film, total=False):
    share: float  # alone, until the rest is ready
    off: tuple[tuple[int, int], ...]
    divergedAt: int | None
    values: list["Preview"]  # for a `slider`: one for each stop, with what differs in the scene
    value: str


def _figures(scores: Scores, place: Place) -> dict[str, Any]:
    """What is sealed is never sent, so no view can show it by mistake."""
    return vars(scores.sealed() if place.is_sealed else scores)


def _label(config: Config) -> str:
    changes = (
        f", then rate {number_text(rate)}, λ {number_text(l2)} from step {step:,}"
        for step, rate, l2 in config.changes[-1:]
    )
    return summary(config) + "".join(changes)


def _names(config: Config, scene: dict[str, Any]) -> dict[str, Any]:
    """The parts of a scene that the learning rate or lambda changes."""
    line, preset = recipe_line(config, scene["sizes"], scene["rows"][0]), preset_name(config)
    if preset and preset not in DEFAULTS:
        line = f"{PRESET_TITLES[preset][0]} · {line}"
    return {"label": _label(config), "line": line, "preset": preset}


def _scene(live: LiveRun, place: Place) -> Answer[Film]:
    config, (scene, arrays) = live.run.config, live.scene
    scene = scene | {
        "steps": config.steps,
        "batch": min(config.batch_size, scene["rows"][0]),
        "changes": config.changes,
        "added": config.added,
        "removed": config.removed,
        "raw": is_raw(place),
        "readsDigits": config.source.classes == tuple("0123456789"),
        "sealed": place.is_sealed,
        **_names(config, scene),
        # Curves on one subject can be compared, so the last is left as a ghost.
        "subject": repr((config.dataset, config.loss, live.recipe.table)),
    }
    if place.is_sealed:
        arrays = without_test_points(arrays)
    if live.is_replayed:
        scene["line"] += " · a recording"
    elif (seconds := live.seconds_for(config.steps)) > LONG_SECONDS:
        scene["seconds"] = seconds
    if config.loss == "softmax" and not live.is_empty:
        first = live.run.history[0].train_loss
        scene["atChance"] = starts_at_chance(first, len(scene["classes"]))
    return Answer({"scene": scene}, {f"scene.{name}": array for name, array in arrays.items()})


def _pictures(pictures: list[Picture], raw: bool) -> dict[str, Any]:
    return stacked_by_name([looking(picture, raw) for picture in pictures])


def _options(place: Place) -> dict[str, Any]:
    """What the address says of the run, besides its recipe."""
    config = place.config
    longer = min(2 * config.steps, ceilings.most_steps(config))
    shelved = len(place.marks.get("shelved", ()))
    return {
        "off": config.off,
        "looks": place.lesson.looks if place.lesson else {},
        "hand": "hand" in place.lesson.controls if place.lesson else is_editable(place),
        "at": place.marks.get("at"),
        "from": place.marks.get("from"),
        "longer": longer if longer > config.steps else None,
        "sameStart": config.decay == "none",  # or more steps would change every one of them
        "defaults": config.source.label if place.has_own_network else None,
        "paint": config.source.kind == "points"
        and {
            "added": SETTINGS["added"].kind.most - shelved,  # type: ignore[union-attr]
            "removed": SETTINGS["removed"].kind.most,  # type: ignore[union-attr]
        },
    }


def _final(run: Run) -> Scores:
    return run.final


def _fixed(finding: Finding, config: Config) -> Config:
    fixed = finding.apply(config)
    return fixed.replace(steps=min(fixed.steps, ceilings.most_steps(fixed)))


async def _end(live: LiveRun, place: Place) -> dict[str, Any]:
    end: dict[str, Any] = {
        "final": _figures(live.run.final, place),
        "divergedAt": live.run.diverged_at,
    }
    end["final"] = end["final"] | {"step": live.run.snapshot.step}  # even if an earlier one is kept
    if (best := best_step(live.run.history)) is not None and live.run.diverged_at is None:
        end["best"] = {"step": best, "isKept": place.config.keep == "best"}
        end["best"]["inLesson"] = bool(place.lesson and "keep" in place.lesson.controls)
    if live.is_empty:
        return end
    if place.config.off:
        end["withOff"] = _figures(await live.inspect(_final), place)
    if place.lesson:
        end["check"] = await live.inspect(check, place.lesson.goal) | {"lesson": place.lesson.name}
        end["check"]["isOfStart"] = place.lesson.is_paused
    elif isinstance(finding := live.verdict, Finding):
        end["verdict"] = {"title": finding.title, "text": finding.evidence, "tone": "warns"}
        if finding.fix:
            fixed = _fixed(finding, place.config)
            edits = {EDIT + name: [fixed.text(name)] for name in finding.fix}
            link = query(place.opening(place.config).run_parameters() | edits)
            end["verdict"] |= {"advice": finding.advice, "link": link}
    else:
        title, text = finding
        end["verdict"] = {"title": title, "text": text, "tone": "good" * (title == HEALTHY)}
    if place.config.off and "verdict" in end:  # it judges the training, which they had no part in
        end["verdict"]["title"] += ", with all nodes on"
    return end


async def _frames(
    live: LiveRun, first: int, last: int, patience: float, seconds: float
) -> list[Frame]:
    frames = await live.pictured(first, last, patience, seconds)
    if live.position and not frames:
        raise Queued(live.position)
    return frames


async def run(request: Request) -> Answer[Film]:
    """`want` frames after step `have` of the `film` that the browser holds; else an opening."""
    place, host = request.place, request.host
    opening = OPENING_SECONDS * PACE["images" if place.config.source.kind == "images" else "plane"]
    asked = _Asked(request)
    film, have = asked.film, asked.have
    live = await LiveRun.watch(host, request.token, place.recipe, opening, film.partition(" ")[0])
    if film != _film(live, place):
        while not (frames := await _frames(live, 0, opening, NOW, 0)):
            pass
        return await _with_frames(_scene(live, place), live, place, 0, frames)
    first = bisect_right(live.stops, have)
    last = first + asked.want
    if last > first or first >= len(live.stops):  # whoever gets the last frame gets the end
        await live.reach(last if last < len(live.stops) else math.inf, PLAYBACK)
    if live.is_trained and last > first and last >= live.count:
        await live.reach(math.inf, PLAYBACK)
    frames = await _frames(live, first, last, PLAYBACK, REPLY_SECONDS)
    return await _with_frames(Answer({}), live, place, first, frames)


async def whole_film(live: LiveRun, place: Place) -> Answer[Film]:
    """An opening with every frame so far."""
    frames = await live.pictured(0, live.count, BULK, math.inf)
    return await _with_frames(_scene(live, place), live, place, 0, frames)


def _film(live: LiveRun, place: Place) -> str:
    return f"{live.key} {is_raw(place)} {place.is_sealed}"


async def _with_frames(
    reply: Answer[Film], live: LiveRun, place: Place, first: int, frames: list[Frame]
) -> Answer[Film]:
    history, weights = live.run.history, initial_weights(live.run.config)
    figures = [
        _figures(frame.scores, place) | {"says": narrate(history, at, len(live.stops), weights)}
        for at, frame in enumerate(frames, first)
    ]
    reply.header.update(
        {
            "run": live.key,
            "film": _film(live, place),
            "first": first,
            "options": _options(place),
            "frames": figures,
            "trained": live.step,
        }
    )
    reply.arrays.update(_pictures([frame.arrays for frame in frames], is_raw(place)))
    if live.done:
        reply.header["end"] = await _end(live, place)
    return reply


async def _all_values(live: LiveRun, place: Place, slider: str, step: int) -> Answer[Preview]:
    """The arrays have a row for each value. There are none if the runs cannot be stacked."""
    stops = stops_for(place.shown, slider).values() if slider in STACKED else ()
    recipes = {text: place.edited(slider, text).recipe for text in stops}
    configs = [recipe.trained.config for recipe in recipes.values()]
    stills = await stacked_stills(live, configs, step)
    if isinstance(stills, float):
        return Answer({"share": stills})
    reply, values = _scene(live, place), list[Preview]()
    for (text, recipe), still in zip(recipes.items(), stills, strict=False):
        config = recipe.trained.config.replace(loss=live.run.config.loss)
        own: Preview = {
            "value": text,
            "scene": _names(config, reply.header["scene"]),
            "run": recipe.trained.key,
            "frames": [_figures(scores, place) for scores in still.history],
            "off": recipe.config.off,
            "divergedAt": still.diverged_at,
        }
        values.append(own)
    pictures = _pictures([still.picture for still in stills], is_raw(place))
    return Answer({"scene": reply.header["scene"], "values": values}, reply.arrays | pictures)


async def preview(request: Request) -> Answer[Preview]:
    """A run's scores up to a `step`, or to its end, and its pictures there. Ask until it comes.

    With a `slider`, it is the same for each of that slider's values.
    """
    place = request.place
    live = await LiveRun.open(request.host, request.token, place.recipe, SPARE)
    count = live.frames_to(_Asked(request).step)
    if slider := _Asked(request).slider:
        return await _all_values(live, place, slider, live.stops[count - 1])
    await live.reach(count, SPARE)
    if live.count < count and not live.is_trained:
        return Answer({"share": live.step / max(live.stops[count - 1], 1)})
    history, reply = live.run.history[:count], _scene(live, place)
    if not (frames := await live.pictured(len(history) - 1, count, SPARE)):
        return Answer({"share": live.share_pictured(count)})
    header: Preview = {
        "scene": reply.header["scene"],
        "run": live.key,
        "frames": [_figures(scores, place) for scores in history],
        "off": place.config.off,
        "divergedAt": live.run.diverged_at if len(history) < count else None,
    }
    return Answer(header, reply.arrays | _pictures([frames[0].arrays], is_raw(place)))
