"""Programs written against the release still run, and the models that it pickled still load."""

import pickle
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import kernelbook as kb
from kernelbook.models.wrapper import clone
from kernelbook.moved import MOVED, PICKLE_FORMAT

SAVED, SAVED_2 = (
    pickle.loads((Path(__file__).parent / folder / "models.pickle").read_bytes())
    for folder in ("format-1", "format-2")
)


def assert_same(actual, expected, tolerance):
    if np.asarray(expected).dtype.kind == "f":
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved[1])
def test_a_model_of_format_1_loads_whole_and_can_be_saved_and_fitted_again(saved):
    assert b"_format" not in saved[0]
    assert_whole(*saved)


@pytest.mark.parametrize("saved", SAVED_2, ids=lambda saved: saved[1])
def test_a_model_of_format_2_loads_whole_and_can_be_saved_and_fitted_again(saved):
    assert b"_format" in saved[0]
    assert_whole(*saved)


def assert_whole(stored, _, data, X, calls, values):
    loaded = pickle.loads(stored)
    refitted = clone(loaded).fit(*data)
    for name, expected in calls.items():
        assert_same(getattr(loaded, name)(X), expected, 1e-10)
        assert_same(getattr(pickle.loads(pickle.dumps(loaded)), name)(X), expected, 1e-10)
        assert_same(getattr(refitted, name)(X), expected, 1e-6 if len(data[0]) < 1000 else 0.01)
    for name, expected in values.items():
        assert_same(getattr(loaded, name), expected, 1e-12)


def test_a_model_from_a_later_release_is_refused(monkeypatch):
    monkeypatch.setattr("kernelbook.moved.PICKLE_FORMAT", PICKLE_FORMAT + 1)
    stored = pickle.dumps(kb.SVC())
    monkeypatch.undo()
    with pytest.raises(ValueError, match="upgrade kernelbook"):
        pickle.loads(stored)


@pytest.mark.parametrize("old", [old for old in MOVED if not old.startswith(".")])
def test_each_moved_name_is_the_same_object(old):
    (module, _, name), (home, _, new) = old.partition(":"), MOVED[old].partition(":")
    before, after = (vars(import_module(f"kernelbook.{each}")) for each in (module, home))
    names = [(name, new)] if name else [(n, n) for n in after if not n.startswith("_")]
    names = [pair for pair in names if f"{module}.{pair[0]}" not in MOVED]  # old submodules
    assert names
    assert all(before[first] is after[second] for first, second in names)


def test_old_imports():
    from kernelbook.models.folds import make_folds
    from kernelbook.models.svc import SVC

    from kernelbook.models.ridge import Ridge

    assert (SVC, Ridge) == (kb.SVC, kb.Ridge)
    assert len(make_folds(2, None, np.arange(4))) == 2
