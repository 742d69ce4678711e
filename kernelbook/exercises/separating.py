"""Drawing inputs on which an exercise's mistakes are certain to show."""

from typing import Any

import numpy as np

from kernelbook.exercises.code import Draw
from kernelbook.exercises.compare import agrees
from kernelbook.exercises.questions import Arguments, Function, call

_SIZES = (6, 4, 3)
"""Only the fixed inputs have these sizes, so the redrawing is done once and not for each check."""


def separating(draw: Draw, reference: Function, *mistakes: Function, by: float = 1e-3) -> Draw:
    """The same draw, repeated at some sizes until each mistake is wrong `by` so much on one."""

    def shows(wrong: Function, given: Arguments) -> bool:
        return not agrees(reference(*given), call(wrong, given), by)

    def redraw(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
        due = mistakes[_SIZES.index(size) :: len(_SIZES)] if size in _SIZES else ()
        for _ in range(10_000):
            given = draw(rng, size)
            if all(shows(wrong, given) for wrong in due):
                return given
        raise ValueError(f"No input of size {size} separates {reference.__name__} from {due}.")

    return redraw
