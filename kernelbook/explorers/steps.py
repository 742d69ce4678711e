"""Slow work that a live view may put off, so that it can show a draft at once.

A drawing function asks whether its steps are `ready`. They always are, except within `draft`. So a
scene, a still and an exercise's check are complete, and only a live view sees anything less.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, TypeVar

T = TypeVar("T")

WORKING = "working…"
"""What a draft shows in place of anything that it does not know yet."""

_put_off: ContextVar["list[Step[Any]] | None"] = ContextVar("put_off", default=None)


class Step(Generic[T]):
    """A call that is made when its result is first wanted, and only once."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self._call, self.done = partial(function, *arguments), False

    def result(self) -> T:
        if not self.done:
            self._result, self.done = self._call(), True
        return self._result


def ready(steps: Iterable[Step[Any]]) -> bool:
    """Whether to use these steps' results. If not, the view will take them and draw again."""
    put_off, left = _put_off.get(), [step for step in steps if not step.done]
    if put_off is None:
        return True
    put_off += left
    return not left


def draft(draw: Callable[[], T]) -> tuple[T, list[Step[Any]]]:
    """What `draw` gives without taking a step, and the steps that it lacks.

    >>> total = Step(sum, range(101))
    >>> def draw():
    ...     return total.result() if ready([total]) else WORKING
    >>> draft(draw)[0], draw(), draft(draw)
    ('working…', 5050, (5050, []))
    """
    put_off: list[Step[Any]] = []
    token = _put_off.set(put_off)
    try:
        return draw(), put_off
    finally:
        _put_off.reset(token)
