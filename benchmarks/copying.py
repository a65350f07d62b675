"""How often one student's answers pass for another: `python -m benchmarks.copying`.

Each student is dealt a homework as on the Homework page, and answers it rightly. Every other
student then hands in those same numbers, which are marked as `glassnet grade` marks them.
"""

import argparse
import asyncio
import itertools
import math

import numpy as np
from threadpoolctl import threadpool_limits

from nn_core.homework.assignment import Assignment, drawn, drawn_share
from nn_core.homework.variants import number_for, unsuitable
from nn_core.lessons.content import Lesson
from nn_core.lessons.numbers import Dealt, Key
from nn_core.lessons.reading import all_lessons
from nn_core.live.views.homework.replaying import Replayer
from nn_core.publishing.in_browser import lone_host

OTHER_PROCESSOR = 1.5e-6  # a change to the learning rate that marking does not try


async def dealt_to(replayer: Replayer, homework: Assignment, student: str, lesson: Lesson) -> Dealt:
    seed = drawn(homework, student, lesson.key, await replayer.deal(homework, student, lesson))
    share = drawn_share(homework, student, lesson.key)
    return number_for(lesson, seed, share)


def typed(dealt: Dealt, key: Key) -> str:
    """The answer, with the digits that the screen shows."""
    return f"{key.answer:.0f}" if dealt.question.ask == "best_step" else f"{key.answer:.3g}"


def copied(answer: str, source: Dealt, own: Dealt) -> str:
    """From a list of rates, a copier takes the one in the same place in their own list."""
    if source.question.ask == "diverging_rate" and float(answer) in source.rates:
        return str(own.rates[source.rates.index(float(answer))])
    return answer


async def measure(lesson: Lesson, title: str, students: int) -> tuple[np.ndarray, int]:
    """For each ordered pair, whether the copy passes; and how many honest answers are refused."""
    replayer = Replayer(lone_host(lambda: {lesson.name: lesson}), math.inf)
    homework = Assignment(title, (lesson.key,), False)
    deals = [await dealt_to(replayer, homework, str(each), lesson) for each in range(students)]
    answers = [typed(one, await replayer.key(one, OTHER_PROCESSOR)) for one in deals]
    passes = np.zeros((students, students), bool)
    for source, own in itertools.product(range(students), repeat=2):
        answer = copied(answers[source], deals[source], deals[own])
        passes[source, own] = (await replayer.mark_number(deals[own], answer)).met
    return passes[~np.eye(students, dtype=bool)], students - passes.trace()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--title", default="Copying", help="another title deals other numbers")
    parser.add_argument("--lessons", help="names, with commas. By default, all that can be set")
    arguments, lessons = parser.parse_args(), all_lessons()[0]
    names = [name for name, lesson in lessons.items() if not unsuitable(lesson)]
    passes, refused = {}, 0
    with threadpool_limits(1):
        for name in arguments.lessons.split(",") if arguments.lessons else names:
            passes[name], own = asyncio.run(
                measure(lessons[name], arguments.title, arguments.students)
            )
            refused += own
            print(
                f"{name}: {passes[name].mean():.1%} of copies pass; {own} honest refused",
                flush=True,
            )
    print(f"Honest answers refused: {refused} of {len(passes) * arguments.students}")
    triples = [
        np.array([passes[name] for name in three]) for three in itertools.combinations(passes, 3)
    ]
    for label, joined in (("all three", np.all), ("at least one", np.any)):
        if shares := [joined(each, axis=0).mean() for each in triples]:
            figures = f"mean {np.mean(shares):.2%}, worst {max(shares):.1%}"
            print(f"Of three lessons, {label} pass: {figures}")


if __name__ == "__main__":
    main()
