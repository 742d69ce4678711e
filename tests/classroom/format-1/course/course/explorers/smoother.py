"""A page shows this as ``explorers.smoother()``, after the name of the file."""

import numpy as np

from course.smoothing import CELSIUS, HOUR, errors, weights
from kernelbook import palette
from kernelbook.drawing import Axis, Dots, Line, Panel, Scene
from kernelbook.explorers import Explorer, Slider

ACROSS = Axis("time of day (hours)", 0, 24, ticks=[0, 6, 12, 18, 24])
UP = Axis("temperature (°C)", 12, 26)
TIMES = np.linspace(0, 24, 241)


def draw(h):
    training, left_out = errors(h)
    marks = [
        Dots(HOUR, CELSIUS, radius=3, label="readings"),
        Line(TIMES, weights(TIMES, h) @ CELSIUS, color=palette.ORANGE, label="weighted average"),
    ]
    return Scene(
        [Panel(ACROSS, UP, marks, aspect=2)],
        alt=f"A day's temperatures, which peak after noon, and their average with h = {h:g}.",
        readout={"training MSE": f"{training:.2f}", "leave-one-out MSE": f"{left_out:.2f}"},
    )


EXPLORER = Explorer(
    draw,
    {"h": Slider("bandwidth h", [0.1, 0.2, 0.3, 0.5, 0.8, 1.3, 2, 3, 5, 10], start=3)},
    title="A moving average",
    caption="Narrow the bandwidth. Which error keeps falling, and which turns back up?",
)
