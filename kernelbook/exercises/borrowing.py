"""Noticing when an answer hands its work to something that the exercise forbids."""

import sys
from collections.abc import Sequence
from functools import cache
from types import FrameType
from typing import Any, Self

from kernelbook import course

SOLUTIONS = tuple(f"kernelbook.exercises.{each}" for each in ("builds", "chapters", "variants"))


def solutions() -> tuple[str, ...]:
    """The packages that hold solutions."""
    return (*SOLUTIONS, "course.exercises") if course.folder() else SOLUTIONS


class Watch:
    """While it is entered, `borrowed` becomes the name of the first forbidden thing called.

    `forbids` holds dotted names, as a reader would import them, of packages, classes and
    functions. `allowed` holds classes and functions that are exempt, with all that they call.
    `programs` gets the number of scalar variables in each problem that cvxpy is asked to solve.
    """

    def __init__(self, forbids: Sequence[str], allowed: Sequence[Any] = ()) -> None:
        self.borrowed = ""
        self.programs: list[int] = []
        self._forbids, self._solutions = tuple(forbids), solutions()
        self._packages = {name.partition(".")[0] for name in (*forbids, *self._solutions, "cvxpy")}
        self._classes = tuple(each for each in allowed if isinstance(each, type))
        self._codes = {each.__code__ for each in allowed if not isinstance(each, type)}
        self._exempt: FrameType | None = None

    def __enter__(self) -> Self:
        self._previous = sys.getprofile()
        sys.setprofile(self._see)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self._previous)

    def _see(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            if self._exempt is None and not self.borrowed:
                self._see_call(frame)
        elif frame is self._exempt and event == "return":
            self._exempt = None

    def _see_call(self, frame: FrameType) -> None:
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if module.partition(".")[0] not in self._packages:
            return
        variables = frame.f_locals
        owner = variables.get("self", variables.get("cls"))
        owner = owner if owner is None or isinstance(owner, type) else type(owner)
        name = owner.__name__ if owner else code.co_name
        importing = code.co_name == "<module>" or code.co_qualname == "__getattr__"
        if importing or code in self._codes or (owner and issubclass(owner, self._classes)):
            self._exempt = frame
        elif _within(module, self._solutions):
            self.borrowed = "the book's solution"
        elif _forbidden(module, name, self._forbids):
            self.borrowed = f"{module.partition('.')[0]}'s {name}"
        elif code.co_qualname == "Problem.solve" and _within(module, ("cvxpy",)):
            self.programs.append(sum(each.size for each in variables["self"].variables()))


# These two are asked about each of the thousands of calls that cvxpy makes in one solve.
@cache
def _forbidden(module: str, name: str, forbids: tuple[str, ...]) -> bool:
    if name.startswith("<") or name == "wrapper":  # The call within names it better.
        return False
    homes = [each.rpartition(".")[0] for each in forbids if each.endswith(f".{name}")]
    return _within(module, (*forbids, *homes))


@cache
def _within(module: str, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)
