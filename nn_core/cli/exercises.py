"""`glassnet exercises`: write the coding exercises as a notebook that checks itself."""

import argparse
from pathlib import Path

from ..exercises.content import Exercises
from ..exercises.notebook import notebook
from ..exercises.reading import all_exercises
from ..exercises.student_code import StudentCode
from ..refusal import Refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT.ipynb", help="the notebook to write")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="add your own exercise files")
    parser.add_argument("--solutions", action="store_true", help="fill in every solution")
    parser.add_argument("--force", action="store_true", help="replace the notebook if it exists")


def _try_out(exercises: Exercises) -> None:
    """Refuse an exercise whose solution fails, or whose starter or one of whose slips passes."""
    code = StudentCode(exercises, lambda *_: None)
    for name, each in exercises.by_name.items():
        if not (verdict := code.check(name, each.solution)).passed:
            why = [check.error.text if check.error else check.text for check in verdict.checks]
            raise Refusal(f"the solution of {name} does not pass its checks. {' '.join(why)}")
        wrong = {"the starter": each.starter}
        wrong |= {f"slip {at}": slip for at, (slip, _) in enumerate(each.slips, 1)}
        for what, source in wrong.items():
            if code.check(name, source).passed:
                raise Refusal(f"{what} of {name} passes its checks, but it should fail them")


def run(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    if out.suffix.lower() != ".ipynb":
        raise Refusal(f"the name must end in .ipynb, and {out} does not")
    if arguments.lessons and not arguments.lessons.is_dir():
        raise Refusal(f"--lessons: there is no folder {arguments.lessons}")
    exercises = all_exercises(arguments.lessons)
    if exercises.notes:
        raise Refusal("; ".join(exercises.notes))
    _try_out(exercises)
    content = notebook(list(exercises.by_name.values()), arguments.solutions)
    if out.exists() and out.read_bytes() not in (b"", content) and not arguments.force:
        raise Refusal(f"{out} exists, and may hold someone's answers: add --force to replace it")
    out.write_bytes(content)
    print(f"Wrote {out}, with {len(exercises.by_name)} exercises.")
