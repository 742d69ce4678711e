"""Comparing a learner's output with the right one, and saying how they differ."""

from collections.abc import Callable
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np

_LARGEST_REMEMBERED = 10_000
"""Bytes of an array whose text is worth keeping. An answer may return one of any size."""


def show(value: Any) -> str:
    """A value as a learner would type it, shortened if it is large."""
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))})"
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        if array.dtype.kind not in "biufc" or array.nbytes > _LARGEST_REMEMBERED:
            return _text(array)
        return _remembered(array.tobytes(), array.dtype, array.shape, repr(np.get_printoptions()))
    return value.__name__ if isinstance(value, FunctionType) else repr(value)[:300]


def _text(array: Any) -> str:
    return " ".join(np.array2string(array, precision=6, threshold=40, separator=", ").split())


@lru_cache(maxsize=512)
def _remembered(data: bytes, dtype: Any, shape: tuple[int, ...], _print_options: str) -> str:
    """Printing an array takes longer than most checks, and the same few are shown every time."""
    return _text(np.frombuffer(data, dtype).reshape(shape))


def difference(expected: Any, actual: Any, tolerance: float, *, finite: bool = True) -> str | None:
    """What is wrong with `actual`, or None. A tuple is compared part by part.

    The tolerance is relative to the largest expected entry, or to 1 if that is smaller. An
    infinite one checks the form alone. With `finite=False`, NaN matches NaN.
    """
    wording = _mismatch(expected, actual, tolerance, finite)
    return wording() if wording else None


def agrees(expected: Any, actual: Any, tolerance: float, *, finite: bool = True) -> bool:
    """Whether there is no `difference`, without the work of putting one into words."""
    return _mismatch(expected, actual, tolerance, finite) is None


def _mismatch(
    expected: Any, actual: Any, tolerance: float, finite: bool
) -> Callable[[], str] | None:
    """A function that says what is wrong, if anything is."""
    if isinstance(expected, tuple):
        count = len(expected)
        if not isinstance(actual, tuple | list | np.ndarray) or _length(actual) != count:
            return lambda: f"expected {count} values, {show(expected)}\nbut got {show(actual)}"
        for k, parts in enumerate(zip(expected, actual, strict=True), start=1):
            if wording := _mismatch(*parts, tolerance, finite):
                return lambda: f"in returned value {k} of {count}, {wording()}"
        return None
    right = np.asarray(expected, dtype=float)
    try:
        given = np.asarray(actual, dtype=complex)
    except (TypeError, ValueError, OverflowError):
        return lambda: f"expected {show(expected)}\nbut got {show(actual)}, which is not numbers"
    if given.shape != right.shape and not given.size == right.size == 1:
        return lambda: f"expected {_form(right)}\nbut got {_form(given)}"
    if _close(right, given, tolerance, finite):
        return None
    return lambda: f"expected {show(expected)}\nbut got  {show(actual)}"


def _close(right: Any, given: Any, tolerance: float, finite: bool) -> bool:
    largest = np.abs(right).max(initial=1.0)
    if largest < np.inf and (gap := np.abs(given - right).max(initial=0.0)) < np.inf:
        return bool(gap <= tolerance * largest)
    # Some entry is infinite or NaN.
    slack = tolerance * np.abs(right[np.isfinite(right)]).max(initial=1.0)
    with np.errstate(invalid="ignore"):
        close = (given == right) | (np.isfinite(given) & (np.abs(given - right) <= slack))
    return bool((close | (np.isnan(given) & np.isnan(right) & (not finite))).all())


def _length(values: Any) -> int:
    return len(values) if getattr(values, "ndim", 1) else 0


def _form(array: Any) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
