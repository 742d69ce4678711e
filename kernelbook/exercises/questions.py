"""Putting a question to an answer. This half of a check runs beside the student's code.

It holds inputs and no solution, and gives back plain data for `Exercise.mark` to judge.
"""

import dis
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from kernelbook.exercises.borrowing import Watch
from kernelbook.exercises.plain import Raised, plain

Function = Callable[..., Any]
Arguments = tuple[Any, ...]

_READS = ("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME")


@dataclass(frozen=True)
class Question:
    """A request for the value of the answer to exercise `id`, whose variable is `name`."""

    id: str
    name: str

    def ask(self, answer: Any) -> Any:
        return plain(answer)


@dataclass(frozen=True)
class FunctionQuestion(Question):
    """A request for a function's outputs on `inputs`. The `watched` calls may not borrow."""

    inputs: Sequence[Arguments]
    watched: Sequence[int]
    forbids: Sequence[str]
    may_use: Sequence[Any]

    def ask(self, answer: Any) -> Any:
        """A dict of `outputs`, and of what was seen of the calls; for a non-function, its value."""
        if is_blank(answer):
            return None
        if not callable(answer):
            return plain([answer])
        outputs, programs, borrowed = [], [], ""
        for index, arguments in enumerate(self.inputs):
            watch = Watch(self.forbids, self.may_use) if index in self.watched else None
            outputs.append(call(answer, arguments, watch))
            programs.append(watch.programs if watch else [])
            borrowed = borrowed or (watch.borrowed if watch else "")
        return {"outputs": outputs, "programs": programs, "borrowed": borrowed}


def call(function: Function, arguments: Arguments, watch: Watch | None = None) -> Any:
    """The function's output on a copy of the arguments, as plain data, or what it `Raised`."""
    arguments = deepcopy(arguments)
    try:
        with np.errstate(all="ignore"), watch or nullcontext():
            output = function(*arguments)
        return plain(output)
    except (Exception, SystemExit) as error:
        return Raised.of(error)


def is_blank(answer: Any) -> bool:
    """Whether it is still a starter: None, ``...``, no text, or a function that does nothing."""
    if isinstance(answer, FunctionType):
        nothing = (None,) * answer.__code__.co_argcount
        return _only_imports(answer) and call(answer, nothing) in (None, ...)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def _only_imports(function: FunctionType) -> bool:
    """Whether it reads no variable, so that it can at most import and return a constant."""
    steps = (each.opname for each in dis.get_instructions(function))
    return not any(step.startswith(_READS) or step == "STORE_FAST_LOAD_FAST" for step in steps)
