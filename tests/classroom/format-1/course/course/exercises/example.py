"""The checks, hints and solutions for ``book/example.md``, which has the questions."""

import numpy as np

from course.explorers.smoother import EXPLORER
from course.smoothing import errors
from kernelbook.exercises import Code, MultipleChoice, Number, Widget


def local_average(x, y, at, h):
    w = np.exp(-((x - at) ** 2) / (2 * h**2))
    return w @ y / w.sum()


def unnormalised(x, y, at, h):
    return np.exp(-((x - at) ** 2) / (2 * h**2)) @ y


def readings(rng, size):
    """The arguments of one call. An answer is tried at sizes from 1 to 8."""
    x, y = rng.uniform(0, 4, size + 1), rng.normal(18, 3, size + 1)
    return x.round(2), y.round(1), round(rng.uniform(0, 4), 2), round(rng.uniform(0.5, 2), 2)


def judge(h):
    """None if the goal is met, and otherwise what is wrong."""
    best = min(EXPLORER.controls["h"].values, key=lambda each: errors(each)[1])
    if h < best:
        return "Too narrow: each estimate rests on too few readings, and follows their noise."
    if h > best:
        return "Too wide: readings from cooler hours pull the afternoon's peak down."
    return None


EXERCISES = [
    MultipleChoice(
        "example/wide-limit",
        "A very wide kernel",
        "b",
        reasons={
            "a": "Kernel ridge with no intercept can shrink to 0, but these weights sum to 1.",
            "b": "Every kernel value tends to 1, so all the readings get the same weight.",
            "c": "A line needs weights that change with t. In the limit they do not.",
        },
        hints=["What does $k(t, x_i)$ tend to?"],
        explanation="Each $k(t, x_i)$ tends to 1, so the estimate tends to $\\sum_i y_i / n$.",
        difficulty=1,
    ),
    Number(
        "example/two-readings",
        "Two readings",
        17.0,
        within=0.05,
        reason="The weights are 3/4 and 1/4.",
        mistakes={
            "That is the weighted sum. Divide it by the sum of the kernel values.": 13.6,
            "That is the plain mean. The nearer reading should count for more.": 18.0,
        },
        hints=["The kernel values sum to 0.8."],
        explanation="$(0.6 \\times 16 + 0.2 \\times 20) / 0.8 = 17$.",
        difficulty=1,
    ),
    Code(
        "example/local-average",
        "Write the smoother",
        local_average,
        cases={"scattered readings": readings},
        mistakes={
            "The weights do not sum to 1. Divide by their sum.": unnormalised,
            "The kernel is too narrow. Is the 2 missing from 2h²?": (
                lambda x, y, at, h: local_average(x, y, at, h / np.sqrt(2))
            ),
        },
        hints=["First make the array of kernel values, one for each reading."],
        explanation="The numerator is an inner product, and the denominator a sum.",
        difficulty=1,
        points=2,
    ),
    Widget(
        "example/best-smoother",
        "Choose the bandwidth",
        EXPLORER,
        judge=judge,
        answer={"h": 1.3},
        mistakes={"Too narrow": {"h": 0.1}, "Too wide": {"h": 10}},
        caption="Find the bandwidth that best predicts a reading from the others.",
        hints=["One of the two errors lets each reading help to predict itself."],
        explanation="The training error is least for the narrowest kernel, where each reading "
        "mostly predicts itself. The leave-one-out error is least at $h = 1.3$.",
        difficulty=2,
    ),
]
