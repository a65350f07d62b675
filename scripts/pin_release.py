"""Record what a release gives, for tests/test_release.py to hold every later one to.

Run it from a checkout of that release: `PYTHONPATH=. python pin_release.py FOLDER`.
It uses released import paths, and leaves out whatever the first release did not have yet.
"""

import asyncio
import base64
import contextlib
import csv
import dataclasses
import importlib
import inspect
import io
import json
import pickle
import pkgutil
import shutil
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qsl

import numpy as np

import nn_core
from nn_core import Network, activations, backward, forward, losses, optimizers, step, training
from nn_core.by_hand.problem import pencil_problem
from nn_core.by_hand.stages import stages
from nn_core.cli import main
from nn_core.estimator import NetworkClassifier
from nn_core.model import load_model

IS_FIRST = find_spec("nn_core.live") is None

LINKS = [
    "",
    "dataset=circles&steps=300",
    "dataset=circles&points=101&noise=0.3&data_seed=9&steps=100",
    "dataset=xor&hidden=4,3&activation=tanh&steps=300&seed=5",
    "dataset=spiral&steps=200&decay=cosine",
    "dataset=blobs&classes=5&points=203&loss=hinge&steps=200",
    "dataset=slope&hidden=0&steps=200&batch_order=ordered",
    "dataset=hills&steps=200&l1=0.001&l2=0.01",
    "dataset=painted&classes=3&added=1:1:0,-1:1:1,0:-1:2,2:2:0,-2:1:1,0:-2:2&steps=100",
    "points=77&noise=0&train_share=0.7&data_seed=3&removed=0,60&added=0.5:1:0&steps=200",
    "features=x1_squared,x1_x2,sin_x2&init=large&bias=false&activation=sigmoid&steps=200",
    "changes=50:0.05:0.01,120:0.5:0&off=1:2&optimizer=momentum&learning_rate=0.02&steps=150",
    "activation=leaky_relu&init=small&loss=squared&decay=linear&steps=200",
    "preset=moons-hinge&steps=500",
    "preset=moons-hinge&dataset=xor&steps=200",
    "preset=softmax-plain&steps=60",
    "preset=softmax-l2&steps=30",
    "preset=mnist-best&hidden=32&steps=15",
    "dataset=mnist&hidden=32&learning_rate=0.1&l2=0.001&steps=100",
    "dataset=mnist&train_size=200&steps=50",
    "dataset=slope&learning_rate=9",
    "hidden=999&learning_rate=fast&seed=7&steps=100",
]
TABLE = "size,town,price,kind\n" + "".join(
    f"{n % 17}.5,{['Bonn', 'Köln', ''][n % 3]},{90 + 7 * (n % 17) + n % 5},{'ab'[n % 17 > 8]}\n"
    for n in range(90)
)
FLAGS = {
    "moons": "--hidden 6,4 --steps 200 --seed 3 --off 1:2",
    "hills": "--dataset hills --steps 100 --features x1,x2,sin_x1",
    "digits": "--dataset mnist --hidden 4 --steps 40 --train-size 300",
    "classes": "--csv table.csv --target kind --steps 100 --data-seed 2",
    "values": "--csv table.csv --target price --columns town,size --task values --steps 100",
}
SWEEP = "--sweep hidden=0,4 --sweep learning_rate=0.01,0.1 --steps 100"

if not IS_FIRST:
    LINKS += [
        "dataset=line&steps=100",
        "dataset=line&scaled=false&learning_rate=0.0001&steps=100",
        "dataset=wave&activation=tanh&steps=100",
        "validation_share=0.3&steps=200",
        "points=60&noise=0.4&validation_share=0.4&keep=best&activation=tanh&steps=400",
        "hidden=6,5&dropout=0.3&activation=tanh&steps=150",
        "optimizer=momentum&momentum=0.5&learning_rate=0.05&steps=150",
        "optimizer=adam&learning_rate=0.01&activation=linear&steps=100",
        "hidden=3&hand=0:1:1:2:0.5,40:2:0:1:-1&steps=100",
        "dataset=fashion&train_size=300&steps=30",
        "dataset=mnist&train_size=100&distortion=1&styles=0.5&batch_size=20&steps=10",
        "dataset=mnist&conv=2&hidden=0&activation=tanh&train_size=200&batch_size=20&steps=10",
        "preset=mnist-conv&conv=2,3&hidden=8&dropout=0.2&train_size=200&batch_size=16&steps=8",
        "keep=best&dropout=2&steps=50",
    ]
    FLAGS |= {
        "filters": "--dataset fashion --conv 2,2 --hidden 4 --activation tanh --steps 8"
        " --train-size 100 --batch-size 10",
        "dropout": "--hidden 5,5 --dropout 0.2 --optimizer momentum --momentum 0.6 --steps 100",
        "validated": "--points 60 --noise 0.4 --validation-share 0.4 --keep best --steps 400"
        " --activation tanh",
        "wave": "--dataset wave --scaled true --hand 0:1:1:1:0.5 --activation tanh --steps 100",
    }
MOST_TRIES = 200  # of a request whose work goes on
JUNK = [[[{}]]]  # which no key of a request takes


def command(words: str) -> Any:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main([*words.split(), "--json"]) == 0
    return json.loads(output.getvalue())


def public_names(module_name: str) -> dict[str, list[str] | None]:
    """Each public name that a module defines, with its arguments if it has any."""
    module, names = importlib.import_module(module_name), {}
    for name, value in vars(module).items():
        if callable(value):
            home = getattr(value, "__module__", "")
            is_own = home == module_name or name in getattr(module, "__all__", ())
        else:
            is_own = name.isupper() and f"\n{name}" in inspect.getsource(module)
        if name.startswith("_") or not is_own:
            continue
        members = vars(value) if inspect.isclass(value) else {}
        parts = {name: value} | {f"{name}.{k}": v for k, v in members.items() if k[0] != "_"}
        for path, part in parts.items():
            names[path] = None
            with contextlib.suppress(TypeError, ValueError):  # not callable, or built in
                names[path] = list(inspect.signature(part).parameters)
    return names


def engine_calls() -> dict[str, list[float]]:
    """The results of the calls that people's own scripts make on the engine."""
    from nn_core.layers import DENSE, Layer

    random, found = np.random.default_rng(0), {}

    def note(name: str, *arrays: Any) -> None:
        """Each array's shape, and a sum in which every place counts differently."""
        found[name] = []
        for array in map(np.asarray, arrays):
            found[name] += [*array.shape, float(array.ravel() @ np.cos(np.arange(array.size)))]

    def network(shapes: list[tuple[int, int]], *more: Any) -> Network:
        weights = tuple(random.normal(0, 0.3, shape) for shape in shapes)
        return Network(weights, tuple(random.normal(0, 0.3, (1, n)) for _, n in shapes), *more)

    def learn(name: str, net: Network, inputs: Any, masks: Any = (), **rule: Any) -> None:
        targets, memory = np.eye(2)[[0, 1, 1, 0]], ()
        values = forward(net, inputs, masks)
        note(f"{name}: forward", *values)
        for_weights, for_biases, for_sums = backward(net, values, values[-1] - targets, masks)
        note(f"{name}: backward", *for_weights, *for_biases, *for_sums)
        how = training.Rule(**{"optimizer": "momentum", "l1": 0.01, "momentum": 0.7} | rule)
        for number in (1, 2, 3):
            net, loss, memory = step(net, inputs, targets, 0.1, 0.02, how, memory, number, masks)
        remembered = [array for arrays in memory for array in arrays]
        note(f"{name}: step", loss, *net.weights, *net.biases, *remembered)
        found[f"{name}: sizes"] = [*net.copy().sizes, net.convolutions]

    doubling = Layer(
        lambda inputs, weights, biases: 2 * inputs @ weights + biases,
        lambda inputs, weights, slope: (2 * inputs.T @ slope, slope.sum(axis=0, keepdims=True)),
        lambda inputs, weights, slope: 2 * slope @ weights.T,
    )
    dense, points, images = [(3, 5), (5, 4), (4, 2)], random.random((4, 3)), random.random((4, 784))
    masks = [2.0 * (random.random((4, width)) < 0.5) for width in (5, 4)]
    learn("dense", network(dense), points)
    learn("adam", network(dense, "sigmoid"), points, optimizer="adam", bias=False)
    learn("masks", network(dense, "tanh"), points, masks)
    learn("the last mask", network(dense, "tanh"), points, masks[1:])
    learn("own layer", network(dense, "tanh", (DENSE, doubling, DENSE), 0), points)
    learn("own layer with masks", network(dense, "relu", (doubling,) * 3), points, masks)
    filters = [(25, 2), (50, 3), (48, 4), (4, 2)]
    learn("filters", network(filters, "tanh", (), 2), images)
    wide = 2.0 * (random.random((4, 48)) < 0.5)
    learn("filters with masks", network(filters, "relu", (), 2), images, [wide, masks[1]])

    sums, signs = random.normal(size=(4, 2)), np.eye(2)[[0, 1, 1, 0]]
    for name in ("relu", "leaky_relu", "tanh", "sigmoid", "linear"):
        apply, slope = activations.ACTIVATIONS[name]
        note(f"activation {name}", apply(sums), slope(apply(sums)))
    for name in ("softmax", "hinge", "squared"):
        note(f"loss {name}", *losses.LOSSES[name](sums, signs))
    for name in ("sgd", "momentum", "adam"):
        _, memory = optimizers.OPTIMIZERS[name](sums, (), 1)
        direction, memory = optimizers.OPTIMIZERS[name](sums + 1, memory, 2, 0.5)
        note(f"optimizer {name}", direction, *memory)

    softplus = activations.Activation(lambda z: np.logaddexp(0, z), lambda out: 1 - np.exp(-out))

    def absolute(scores: Any, targets: Any) -> Any:
        return np.abs(scores - targets).mean(), np.sign(scores - targets) / scores.size

    def shrinking(gradient: Any, memory: Any, number: int, kept: float) -> Any:
        return kept * gradient / number, (gradient,)

    with (
        patch.dict(activations.ACTIVATIONS, own=softplus),
        patch.dict(losses.LOSSES, own=absolute),
        patch.dict(optimizers.OPTIMIZERS, own=shrinking),
    ):
        learn("added entries", network(dense, "own"), points, loss="own", optimizer="own")
    return found


def to_pickle() -> dict[str, Any]:
    from nn_core.layers import DENSE

    config = nn_core.Config(points=20, hidden=3, optimizer="adam", learning_rate=0.01, steps=20)
    *_, snapshot = nn_core.train(config, nn_core.load_dataset(config), stops=[10])
    return {
        "config": config,
        "snapshot": snapshot,
        "run": nn_core.fit(config),
        "layers": Network(snapshot.network.weights, snapshot.network.biases, "tanh", (DENSE,) * 2),
        "filters": load_model("filters.npz").network,
    }


def use_pickled(kept: dict[str, Any]) -> list[float]:
    """The scores of unpickled networks, and of a snapshot that has been trained further."""
    *_, end = nn_core.train(kept["config"], kept["run"].data, start=kept["snapshot"])
    networks = [end.network, kept["run"].network, kept["layers"].copy(), kept["filters"]]
    random = np.random.default_rng(0)
    scores = [forward(each, random.random((1, each.sizes[0])))[-1].ravel() for each in networks]
    return [end.step, kept["run"].final.test_loss, *np.concatenate(scores).tolist()]


def marks(hand_ins: Path, gradebook: Path) -> dict[str, dict[str, str]]:
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(["grade", str(hand_ins), "--csv", str(gradebook)]) == 0
    with gradebook.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    marked = [name for name in rows[0] if not name.endswith(("file", "notes", "replay"))]
    return {row["student"]: {name: row[name] for name in marked} for row in rows}


def write_hand_ins(host: Any) -> dict[str, Any]:
    """One student gets all right, and one does not. Returns what the first one's browser sent."""
    from benchmarks.grading import handed_in, solved
    from nn_core.homework.assignment import Assignment

    week = Assignment("Week 1", ("learning-rate", "momentum"), True)
    right, wrong = solved(host, week, "a1"), solved(host, week, "B 2")
    wrong["runs"]["learning-rate"] = "lesson=learning-rate&my_learning_rate=0.000001"
    wrong["answers"] = wrong["firstAnswers"] = dict(list(wrong["answers"].items())[:5])
    wrong["guesses"] = {}
    Path("hand-ins").mkdir(exist_ok=True)
    for name, work in {"right": right, "wrong": wrong}.items():
        Path("hand-ins", f"{name}.json").write_bytes(asyncio.run(handed_in(host, work)))
    return right


def journeys(work: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """Requests for every view, with every key that it reads."""
    from nn_core.live.rooms import code_of

    def on(link: str, view: str, **keys: Any) -> dict[str, Any]:
        return {"view": view, "number": 1, "link": link, "token": "visitor", **keys}

    run, long = "hidden=3&steps=10", "dataset=mnist&hidden=128&steps=100000"
    digits = "dataset=mnist&train_size=50&steps=2"
    pins, sweep = f"{run}&pin=steps%3D10", f"{run}&sweep=hidden%3D1,2&sweep=l2%3D0,0.1"
    strokes, secret, lesson = [[[200, 80], [200, 320]]], "0123456789abcdef" * 2, "lesson=line"
    plan = {"revision": 1, "until": 2**52, "lesson": "line", "moved": 1, "revealed": True}
    plan |= {"names": True, "closed": False, "wall": True, "edition": "", "since": 0}
    seat = {"room": code_of(secret), "age": 0, "name": "Ada", "stamp": "a", "step": 5}
    seat |= {"work": {"line": {"guess": 1, "met": True}}, "accuracy": 0.5, "values": "AAAA"}
    work = work | {"link": "homework=Week+1&tasks=learning-rate&worksheet=1", "deals": {}}
    files = [["a.json", base64.b64encode(Path("hand-ins/wrong.json").read_bytes()).decode()]]
    return {
        "page": [on(run, "place"), on("", "keep"), on("", "qr", text="a"), on(run, "train-page")],
        "player": [
            on(run, "run", film="", have=-1, want=3),
            on(run, "preview", step=5),
            on(f"{run}&tab=landscape", "landscape"),
            on(run, "layers", step=5, run="", have=0),
        ],
        "images": [
            on(digits, "drawing", step=2, strokes=strokes),
            on(f"{digits}&conv=2", "filters", step=1, example=2, map=[1, 2], cell=[3, 4], run=""),
            on(f"{digits}&conv=2", "filters", strokes=strokes),
        ],
        "save": [
            *(on(run, "save", kind=kind, step=5, agreed=True) for kind in ("model", "code")),
            # A long run waits for consent, so these slow files are not made.
            *(
                on(long, "save", kind=kind, agreed=False)
                for kind in ("figures", "animation", "page", "frameworks")
            ),
        ],
        "compare": [
            on(pins, "pins", agreed=True),
            on(pins, "pins-file", kind="csv", agreed=True),
            on(sweep, "sweep", sheet="", have=[0], agreed=True),
            on(sweep, "sweep-file", kind="csv", agreed=True),
        ],
        "draw": [
            on(digits, "reader", agreed=True),
            on(digits, "pad", strokes=strokes),
            on(digits, "mistakes"),
        ],
        "step by step": [
            on("sheet=3", "walk"),
            on(f"{run}&network=run", "walk", shownRun="", shownStep=5),
            on("sheet=3", "worksheet", answers=True),
        ],
        "lessons": [on(lesson, view) for view in ("lessons-page", "lessons", "lesson", "glimpse")],
        "homework": [
            on("", "homework-choices"),
            *(on("", view) | work for view in ("homework", "own-sheet")),
            on("", "hand-in", firstAnswers=work["answers"]) | work,
        ],
        "marking": [
            on("", "give-hand-ins", files=files),
            *(on("files={files}", view) for view in ("marks", "marks-file")),
        ],
        "board": [
            on("", "board-code", secret=secret),
            on("", "board", secret=secret, room=code_of(secret), **plan),
            on(lesson, "backdrop"),
            on(f"{lesson}&guess=1", "seat", leaving=False, **seat),
        ],
    }


def follow(journey: list[dict[str, Any]], ask: Callable[..., Any]) -> list[dict[str, Any]]:
    """For each request, any problem with it, and the keys whose values are checked, and so read."""
    outcomes, files = [], ""
    for request in journey:
        request = request | {"link": request["link"].replace("{files}", files)}
        for _ in range(MOST_TRIES):
            header, _ = ask(**request)
            # A sweep first gives its layout, and trains only for whoever has that.
            if request["view"] == "sweep" or not _is_unfinished(header):
                break
        else:
            raise TimeoutError(f"{request['view']} never finished: {header}")
        files = header["files"] if request["view"] == "give-hand-ins" else files
        read = [key for key in request if ask(**request | {key: JUNK})[0].get("problem")]
        outcomes.append({"problem": header.get("problem"), "read": read})
    return outcomes


def _is_unfinished(header: dict[str, Any]) -> bool:
    values = {key.replace("_", "").lower(): value for key, value in header.items()}
    share = values.get("share")
    return bool(values.get("isworking")) or (isinstance(share, float | int) and share < 1)


def record_live() -> dict[str, Any]:
    from nn_core.live.wire import unpack

    from nn_core.lessons.reading import all_lessons
    from nn_core.live import answer
    from nn_core.live.protocol import VIEWS
    from nn_core.publishing.in_browser import lone_host

    host, views = lone_host(lambda: all_lessons()[0]), {}
    for name, journey in journeys(write_hand_ins(host)).items():
        outcomes = follow(journey, lambda **request: unpack(asyncio.run(answer(request, host))))
        assert not any(outcome["problem"] for outcome in outcomes), outcomes
        views[name] = {"requests": journey, "read": [outcome["read"] for outcome in outcomes]}
    assert {each["view"] for one in views.values() for each in one["requests"]} == set(VIEWS)
    rows = marks(Path("hand-ins"), Path("marks.csv"))
    Path("marks.csv").unlink()
    return {"views": views, "marks": rows}


def record(folder: Path) -> dict[str, Any]:
    if IS_FIRST:
        links, files = map(importlib.import_module, ("ui.links", "ui.lessons.files"))
        modules = [f"nn_core.{path.stem}" for path in Path(nn_core.__path__[0]).glob("[a-z]*.py")]
        modules += ["nn_core", "nn_core.tables", "nn_core.export"]
    else:
        from nn_core.config import links
        from nn_core.lessons import reading as files

        inside = pkgutil.walk_packages(nn_core.__path__, "nn_core.")
        modules = ["nn_core", *(each.name for each in inside if "._" not in each.name)]
    pinned: dict[str, Any] = {"modules": {name: public_names(name) for name in sorted(modules)}}
    pinned |= {"links": {}, "flags": {}, "models": {}, "lessons": {}}

    for link in LINKS:
        config, notes = links.read(dict(parse_qsl(link)))
        run = nn_core.fit(config)
        pinned["links"][link] = {
            "settings": dataclasses.asdict(config),
            "written": links.write(config),
            "notes": len(notes),
            "diverged_at": run.diverged_at,
            "final": [run.final.train_loss, run.final.test_loss, run.final.test_accuracy],
            "weights": [float(np.abs(layer).mean()) for layer in run.network.weights],
        }

    Path("table.csv").write_text(TABLE, "utf-8")
    for name, flags in FLAGS.items():
        pinned["flags"][flags] = command(f"train {flags} --save {name}.npz")
        model = load_model(f"{name}.npz")
        if model.preparation:  # the file's place on the recording computer is of no use
            preparation = model.preparation | {"file": "table.csv"}
            model = dataclasses.replace(model, preparation=preparation)
            nn_core.model.save_model(model, f"{name}.npz")
        rows = np.random.default_rng(0).random((2, model.network.sizes[0]))
        pinned["models"][f"{name}.npz"] = model.scores(rows).tolist()
    pinned["sweep"] = {SWEEP: command(f"train {SWEEP}")["runs"]}
    pinned["predict"] = command("predict values.npz table.csv")[:5]

    x = np.random.default_rng(0).normal(size=(40, 2))
    estimator = NetworkClassifier(3, steps=50).fit(x, x[:, 0] > 0)
    Path("estimator.pickle").write_bytes(pickle.dumps(estimator))
    pinned["estimator"] = estimator.predict_proba(x[:3]).tolist()

    for path in files.lesson_files():
        lesson = files.read_lesson(Path(shutil.copy(path, folder)))
        pinned["lessons"][path.name] = {
            "name": lesson.name,
            "run": links.write(lesson.config),
            "solution": links.write(lesson.solution),
            "goal": {name: list(map(str, vars(b).values())) for name, b in lesson.goal.items()},
            "claims": [links.write(claim.config) for claim in lesson.claims],
        }
    pinned["worksheets"] = {
        sheet: " ".join(
            line.result for stage in stages(pencil_problem(sheet)) for line in stage.lines
        )
        for sheet in (*range(12), 9999)
    }
    if not IS_FIRST:
        Path("engine.pickle").write_bytes(content := pickle.dumps(to_pickle()))
        pinned["pickled"] = use_pickled(pickle.loads(content))
        pinned |= {"engine": engine_calls(), **record_live()}
    return pinned


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with contextlib.chdir(target):
        Path("results.json").write_text(json.dumps(record(target), ensure_ascii=False), "utf-8")
