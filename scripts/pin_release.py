"""Record what a release gives, for tests/test_release.py to hold every later one to.

Run it from a checkout of that release: `PYTHONPATH=. python pin_release.py FOLDER`.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import pickle
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

import nn_core
from nn_core.by_hand.problem import pencil_problem
from nn_core.by_hand.stages import stages
from nn_core.cli import main
from nn_core.estimator import NetworkClassifier
from nn_core.model import load_model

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
            names[path] = list(inspect.signature(part).parameters) if callable(part) else None
    return names


def record(folder: Path) -> dict[str, Any]:
    links, files = map(importlib.import_module, ("ui.links", "ui.lessons.files"))
    modules = [f"nn_core.{path.stem}" for path in Path(nn_core.__path__[0]).glob("[a-z]*.py")]
    modules += ["nn_core", "nn_core.tables", "nn_core.export"]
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
    return pinned


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with contextlib.chdir(target):
        Path("results.json").write_text(json.dumps(record(target), ensure_ascii=False), "utf-8")
