"""Questions whose checks and solutions students never get. Nothing in private/ is published.

    kernelbook assign example --private private/quiz.py --out hw1

These three come with kernelbook, so write your own for work that counts.
"""

import numpy as np

from course.smoothing import CELSIUS, weights
from kernelbook.exercises import Code, Number, Private, Written


def effective_readings(w):
    return w.sum() ** 2 / (w**2).sum()


EXERCISES = [
    Private(
        Code(
            "example/effective-readings",
            "How many readings count?",
            effective_readings,
            cases={"positive weights": lambda rng, size: (rng.uniform(0.1, 1, size + 1),)},
            mistakes={"The weights need not sum to 1.": lambda w: 1 / (w**2).sum()},
            hints=[],
            explanation="The weighted average has the variance "
            "$\\sigma^2 \\sum_i w_i^2 / (\\sum_i w_i)^2$. Set that equal to $\\sigma^2 / m$.",
            points=2,
        ),
        question="Independent readings each have the variance $\\sigma^2$, so the plain mean of "
        "$m$ of them has $\\sigma^2 / m$. Write `effective_readings(w)`: the $m$ at which that "
        "equals the variance of their average with the positive weights `w`, of any sum.",
    ),
    Private(
        Number(
            "example/noon-estimate",
            "The temperature at noon",
            float(np.squeeze(weights(12, h=2) @ CELSIUS)),
            within=0.01,
            reason="It is the weighted average at t = 12.",
            hints=[],
            explanation="Call `local_average(hour, celsius, 12, 2)`.",
        ),
        question="Estimate the temperature at noon with $h = 2$, to two decimal places.",
        starter="""
            hour, celsius = np.loadtxt("data/greenhouse.csv", delimiter=",", skiprows=1).T
            noon_estimate = None
        """,
    ),
    Private(
        Written(
            "example/low-peak",
            "Why the peak is too low",
            rubric={
                "Says that the weights are positive and sum to 1.": 1,
                "Says that near a peak the temperatures on both sides are lower.": 1,
            },
            explanation="The estimate is an average with positive weights. At the peak, the true "
            "temperature at every other time is lower, so the estimate is too low on average.",
        ),
        question="Why does the smoother tend to underestimate the day's highest temperature?",
    ),
]
