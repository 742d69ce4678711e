"""Code exercises: write a function, which is tried on inputs of several kinds."""

import inspect
import textwrap
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from kernelbook.exercises.compare import agrees, difference, show
from kernelbook.exercises.core import Exercise
from kernelbook.exercises.feedback import Result
from kernelbook.exercises.plain import Raised
from kernelbook.exercises.questions import Arguments, Function, FunctionQuestion, call
from kernelbook.kernels import Kernel

Draw = Callable[[np.random.Generator, int], Arguments]

FIXED_SEED = 0
FIXED_SIZES = (1, 1, 2, 2, 3, 4, 6, 8)
"""Every check tries the same inputs of these sizes, so that the same work gets the same mark."""
SEEDED_SIZES = (2, 8)
"""Inputs of these sizes follow the check's seed, so that outputs cannot be memorised."""
UNMENDED = "The function is not mended yet: the bug is still there."
NO_RETURN = "It returns None. Is a return missing?"
FINISHED_METHODS = (
    *(f"kernelbook.{each}" for each in ("kernels", "metrics", "models", "solvers")),
    "sklearn",
)


@dataclass(eq=False)
class Input:
    """The `arguments` of one call, and the `case` that drew them."""

    case: str
    arguments: Arguments
    _outputs: dict[Function, Any] = field(default_factory=dict)

    def output_of(self, function: Function) -> Any:
        """What the reference or a listed mistake returns. It is worked out once."""
        if function not in self._outputs:
            self._outputs[function] = call(function, self.arguments)
        return self._outputs[function]


@dataclass(frozen=True)
class Trial:
    """An answer's `output` on an `input`. `programs` is as `Watch` saw it, on the largest alone."""

    input: Input
    output: Any
    programs: Sequence[int] = ()


@dataclass(eq=False, repr=False)
class Code(Exercise):
    """An exercise whose answer is a function like `reference`, and of the same name.

    Each of `cases` is worth an equal share of the points. It draws the arguments from a random
    generator and a size, 1 to 8; small sizes are tried first, so a failure shows a small input.

    An output must equal the reference's, unless there are several right ones. Then
    `verify(output, *arguments)` judges it by its properties and returns what is wrong, if anything.
    `together(calls)` does so for what must hold between the ``(arguments, output)`` of one case.

    `mistakes` maps a message to a function that makes that mistake. A wrong answer gets the
    message if it behaves as that function does.

    With a `bug`, the starter is a whole function that behaves as `bug` does, and the task is to
    mend it. An answer that still behaves so is not attempted.

    `forbids` has the dotted names of the packages, classes and functions that would do the
    exercise for the student. An answer `may_use` the classes and functions listed even so. One
    that `needs_cvxpy` cannot be tried in a browser.
    """

    reference: Function
    _: KW_ONLY
    cases: Mapping[str, Draw]
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    bug: Function | None = None
    verify: Callable[..., str | None] | None = None
    together: Callable[[Sequence[tuple[Arguments, Any]]], str | None] | None = None
    tolerance: float = 1e-6
    imports: str = "import numpy as np"
    forbids: Sequence[str] = FINISHED_METHODS
    may_use: Sequence[Any] = (Kernel,)
    needs_cvxpy: bool = False
    _latest: tuple[int, list[Input]] | None = field(default=None, init=False)

    kind: ClassVar[str] = "code"
    untouched: ClassVar[str] = "Replace the ... with code that returns the answer."

    @property
    def name(self) -> str:
        return self.reference.__name__

    def inputs(self, seed: int) -> list[Input]:
        """What an answer is tried on, case by case."""
        if self._latest is None or self._latest[0] != seed:
            both = self._fixed + self._draw([1, seed], SEEDED_SIZES)
            self._latest = seed, [each for case in self.cases for each in both if each.case == case]
        return self._latest[1]

    def question(self, seed: int) -> FunctionQuestion:
        inputs = self.inputs(seed)
        last = {each.case: index for index, each in enumerate(inputs)}
        arguments = [each.arguments for each in inputs]
        return FunctionQuestion(
            self.id, self.name, arguments, list(last.values()), self.forbids, self.may_use
        )

    def check(self, answer: Any = None, seed: int | None = None) -> Result:
        if any(answer is wrong for wrong in self.mistakes.values()):
            # It is the book's own function, which would otherwise count as borrowed.
            return self._score(
                [Trial(each, each.output_of(answer)) for each in self.inputs(seed or 0)]
            )
        return super().check(answer, seed)

    @cached_property
    def _fixed(self) -> list[Input]:
        return self._draw([0, FIXED_SEED], FIXED_SIZES)

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def _draw(self, entropy: list[int], sizes: Sequence[int]) -> list[Input]:
        rng = np.random.default_rng([zlib.crc32(self.id.encode()), *entropy])
        return [Input(case, draw(rng, size)) for case, draw in self.cases.items() for size in sizes]

    def _solution_code(self) -> str:
        # A variant's reference closes over the numbers that were drawn.
        drawn = inspect.getclosurevars(self.reference).nonlocals
        given = "\n".join(f"{name} = {np.asarray(drawn[name]).tolist()!r}" for name in drawn)
        head = f"{self.imports}\n\n{given}".strip()
        return f"{head}\n\n\n{textwrap.dedent(inspect.getsource(self.reference))}".strip()

    def _judge(self, answer: Any, seed: int) -> Result:
        if not isinstance(answer, dict):
            return self._failed(f"Pass the function itself, as in check({self.name}).")
        if answer["borrowed"]:
            message = (
                f"This calls {answer['borrowed']}, which this exercise forbids: "
                "it asks you to write that step yourself."
            )
            return self._failed(message, mistake=message)
        if all(_is_placeholder(output) for output in answer["outputs"]):
            return self._not_attempted()
        calls = zip(self.inputs(seed), answer["outputs"], answer["programs"], strict=True)
        trials = [Trial(*each) for each in calls]
        if self.bug and self._behaves_as(self.bug, trials):
            return self._not_attempted()
        return self._score(trials)

    def _not_attempted(self) -> Result:
        result = super()._not_attempted()
        return replace(result, message=UNMENDED) if self.bug else result

    def _score(self, trials: Sequence[Trial]) -> Result:
        faults = {
            case: fault
            for case in self.cases
            if (fault := self._case_fault([each for each in trials if each.input.case == case]))
        }
        if not faults:
            return self._passed(f"It was right on {len(trials)} inputs.")
        if all(trial.output is None for trial in trials):
            return self._failed(NO_RETURN, mistake=NO_RETURN)
        right = [case for case in self.cases if case not in faults]
        mistake = self._recognise(trials)
        case, fault = next(iter(faults.items()))
        failure = f"It fails on {case}.\n{fault}"
        message = mistake or failure
        if right:
            message += f"\nIt is right on {' and on '.join(right)}."
        result = self._failed(message, share=len(right) / len(self.cases), mistake=mistake)
        return replace(result, failure=failure if mistake else "")

    def _case_fault(self, trials: Sequence[Trial]) -> str | None:
        for trial in trials:
            if isinstance(trial.output, Raised):
                fault: str | None = f"it {trial.output}"
            elif trial.output is None:
                fault = "it returned None. Is a return missing?"
            else:
                fault = self._fault(trial, trial.input.output_of(self.reference))
            if fault:
                given = zip(self._parameters, trial.input.arguments, strict=False)
                return "\n".join(["With", *(f"  {k} = {show(v)}" for k, v in given), fault])
        calls = [(trial.input.arguments, trial.output) for trial in trials]
        return self.together(calls) if self.together else None

    def _fault(self, trial: Trial, expected: Any) -> str | None:
        """What is wrong with one output, given the reference's."""
        if isinstance(expected, Raised):
            raise ValueError(f"The reference of {self.id} {expected}")
        if self.verify is None:
            return difference(expected, trial.output, self.tolerance)
        form = difference(expected, trial.output, np.inf)
        return form or self.verify(trial.output, *trial.input.arguments)

    def _recognise(self, trials: Sequence[Trial]) -> str:
        if all(isinstance(trial.output, Raised) for trial in trials):
            return ""  # the exception says more than a guess would
        for message, wrong in self.mistakes.items():
            if self._behaves_as(wrong, trials):
                return message
        return ""

    def _behaves_as(self, function: Function, trials: Sequence[Trial]) -> bool:
        def alike(theirs: Any, output: Any) -> bool:
            if isinstance(theirs, Raised) or isinstance(output, Raised):
                return getattr(theirs, "kind", None) == getattr(output, "kind", None)
            return agrees(theirs, output, self.tolerance, finite=False)

        return all(alike(trial.input.output_of(function), trial.output) for trial in trials)


def _is_placeholder(output: Any) -> bool:
    return output is ... or (isinstance(output, Raised) and output.kind == "NotImplementedError")
