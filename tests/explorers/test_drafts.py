"""A slow picture comes first as a draft, which shows nothing of any other setting."""

import asyncio
import html
import json
import re
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import kernelbook as kb
from kernelbook import explorers
from kernelbook.drawing import Axis, Dots, Panel, Scene
from kernelbook.explorers import Checks, Choice, Explorer, Points, Slider, jupyter
from kernelbook.explorers.controls import Word
from kernelbook.explorers.gallery import risk_surface, selection_leak
from kernelbook.explorers.gallery.penguin_workbench import FRAME
from kernelbook.explorers.steps import WORKING, Step, draft, ready
from kernelbook.site.browser import bridge

AXIS = Axis("x", 0, 10)


def powers():
    """An explorer of n + n², which takes a step a term, and the list of the steps taken."""
    taken = []

    def power(n, k):
        taken.append((n, k))
        if n == 9:
            raise RuntimeError("nine")
        return n**k

    steps = cache(lambda n: [Step(power, n, k) for k in (1, 2)])

    def draw(n):
        total = sum(step.result() for step in steps(n)) if ready(steps(n)) else WORKING
        return Scene([Panel(AXIS, AXIS, [Dots(n, n)])], alt="n", readout={"sum": str(total)})

    return Explorer(draw, {"n": Slider("n", range(10), 1)}, title="Powers", caption=""), taken


def live(exhibit):
    """The view, and the turns that it has asked for."""
    turns = []
    exhibit.widget.schedule = turns.append
    return exhibit.widget, turns


def finish(turns):
    while turns:
        turns.pop(0)()


def test_a_draft_comes_before_any_step_and_a_newer_input_cancels_the_rest():
    explorer, taken = powers()
    exhibit = explorer()
    view, turns = live(exhibit)
    taken.clear()
    exhibit.set(n=3)
    assert taken == [] and WORKING in view.readout.value and "kb-draft" in view._dom_classes
    assert 'cx="30.00%"' in view.plots[0].value
    turns.pop()()
    exhibit.set(n=4)
    finish(turns)
    assert taken == [(3, 1), (4, 1), (4, 2)]
    assert "<b>20</b>" in view.readout.value and "kb-draft" not in view._dom_classes
    exhibit.set(n=3)
    finish(turns)
    assert taken[3:] == [(3, 2)] and "<b>12</b>" in view.readout.value
    exhibit.set(n=4)
    assert turns == [] and "<b>20</b>" in view.readout.value


def test_all_but_a_scheduled_view_is_complete_at_once():
    exhibit = powers()[0]()
    view = exhibit.widget
    exhibit.set(n=2)
    assert "<b>6</b>" in view.readout.value
    live(exhibit)
    exhibit.set(n=3)
    assert exhibit.scene.readout == {"sum": "12"}
    exhibit.set(n=4)
    assert "<b>20</b>" in exhibit.still()


def test_a_step_that_raises_marks_the_picture_until_the_next_good_state():
    exhibit = powers()[0]()
    view, turns = live(exhibit)
    exhibit.set(n=9)
    finish(turns)
    assert "not its result. RuntimeError: nine" in view.error.value
    assert {"kb-failed", "kb-draft"} & set(view._dom_classes) == {"kb-failed"}
    exhibit.set(n=1)
    assert view.error.value == "" and "kb-failed" not in view._dom_classes


@pytest.mark.parametrize("has_loop", [True, False])
def test_a_kernel_finishes_the_draft_by_itself(monkeypatch, has_loop):
    later = []

    def running_loop():
        if not has_loop:
            raise RuntimeError
        return SimpleNamespace(call_later=lambda _, turn: later.append(turn))

    monkeypatch.setattr(jupyter, "shell", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr(asyncio, "get_running_loop", running_loop)
    exhibit = powers()[0]()
    view = exhibit.widget
    exhibit.set(n=3)
    assert (WORKING in view.readout.value) == has_loop
    finish(later)
    assert "<b>12</b>" in view.readout.value


@pytest.mark.parametrize("drafts", [True, False])
def test_a_page_that_takes_drafts_advances_until_they_are_finished(monkeypatch, drafts):
    monkeypatch.setattr(bridge, "find", lambda _: powers()[0])
    request = {"explorer": "", "start": {}, "state": {"n": 2}, "drafts": drafts}
    reply = json.loads(bridge.show(json.dumps(request)))
    model, view = reply["model"], bridge._exhibits[reply["model"]].widget
    assert not reply["unfinished"] and "<b>6</b>" in view.readout.value
    for n in (3, 4, 5):
        reply = json.loads(bridge.restore(json.dumps({"model": model, "state": {"n": n}})))
    for _ in range(3 * drafts):
        assert reply["unfinished"] and WORKING in view.readout.value
        reply = json.loads(bridge.advance("{}"))
    assert not reply["unfinished"] and "<b>30</b>" in view.readout.value


def test_jupyter_is_told_which_controls_were_answered(monkeypatch):
    monkeypatch.delenv("KERNELBOOK_STILL", raising=False)
    controls = {
        "points": Points([[1, 1]], AXIS, AXIS, presets={"one": [[1, 1]]}),
        "size": Slider("size", [-1, 2], 2),
        "shape": Choice("shape", ["a", "b"]),
        "word": Word("word", '"<'),
        "ticks": Checks("ticks", ["p", "q"], ["q"]),
    }
    scene = Scene([Panel(AXIS, AXIS, [])], alt="nothing")
    view = Explorer(lambda **_: scene, controls, title="", caption="")().widget

    def answered():
        return json.loads(html.unescape(re.search('"(.*)"', view.answered.value)[1]))

    assert answered() == [0, "2", 0, '"<', False, True]
    view.inputs["size"].index, view.inputs["shape"].index = 0, 1
    view.checkboxes["ticks"]["p"].value = True
    view.inputs["points"].index = 1  # "your own", which changes no point
    assert answered() == [1, "−1", 1, '"<', True, True]


def assert_true_of(first, last):
    """A draft's read-outs are right or plainly missing, and it takes the room of the whole."""
    assert list(first.readout) == list(last.readout)
    assert all(value in (WORKING, last.readout[name]) for name, value in first.readout.items())
    assert WORKING in first.readout.values() and WORKING not in last.body()
    assert [p.box | {"": p.classes} for p in first.panels] == [
        p.box | {"": p.classes} for p in last.panels
    ]
    assert first.legend() == last.legend()
    assert not re.search(r"\bnan\b", first.body())


@pytest.mark.parametrize("target", ["sex", "species", "body_mass_g"])
def test_the_workbench_first_shows_the_one_fit_to_all_the_rows(target):
    features = ["bill_length_mm", "bill_depth_mm"]
    bench = explorers.workbench(FRAME, target, features=features, rows=50)
    before = bench.scene
    bench.set(C=10)
    first, steps = draft(lambda: bench.scene)
    assert not any(step.done for step in steps)
    assert_true_of(first, bench.scene)
    assert first.panels[0].plot("") == bench.scene.panels[0].plot("") != before.panels[0].plot("")
    assert all(WORKING in plot for plot in first.plots()[1:])
    assert (first.code, first.note) == (bench.scene.code, bench.scene.note)


def toy():
    X = np.random.default_rng(0).normal(size=(40, 4))
    return pd.DataFrame(X).add_prefix("x").assign(y=X[:, 2] + X[:, 3] > 0)


def test_the_workbenchs_draft_keeps_the_axes_that_were_on_show():
    bench = explorers.workbench(toy(), "y")
    assert bench.scene.panels[0].x.label == "x2"
    bench.set(C=10)
    panel = draft(lambda: bench.scene)[0].panels[0]
    assert (panel.x.label, panel.y.label) == ("x2", "x3")


def test_a_control_with_no_bearing_on_the_model_refits_nothing():
    bench = explorers.workbench(toy(), "y", kernel="linear")
    model = bench.scene.analysis.model
    bench.set(h=10, epsilon=1, ranking="RFE's criterion")
    assert bench.scene.analysis.model is model
    bench.set(kernel="Laplacian", task="regression")
    model = bench.scene.analysis.model
    assert (model.kernel, model.epsilon) == (kb.Laplacian(10), 0.5)


def test_a_fold_that_is_refused_leaves_the_workbench_saying_why(monkeypatch):
    def refuse(*_):
        raise ValueError("Too few.")

    bench = explorers.workbench(toy(), "y")
    view, turns = live(bench)
    monkeypatch.setattr(kb.Calibrated, "fit", refuse)
    bench.set(C=10)
    finish(turns)
    assert "No model. Too few." in view.readout.value and view.error.value == ""


def test_the_risk_surface_comes_before_its_errors():
    risk_surface._spectrum.cache_clear()
    risk_surface.errors.cache_clear()
    exhibit = explorers.risk_surface(h=0.5)
    first, _ = draft(lambda: exhibit.scene)
    assert_true_of(first, exhibit.scene)
    assert first.plots()[0] == exhibit.scene.plots()[0]


def test_the_leak_comes_before_the_honest_error():
    selection_leak._steps.cache_clear()
    selection_leak._chosen_on_all.cache_clear()
    exhibits = [explorers.selection_leak(genes=genes) for genes in (2308, 19, 1)]
    drafts = [draft(lambda each=each: each.scene) for each in exhibits]
    drafts[0][1][0].result()  # The genes are chosen, and the reader moves the slider.
    exhibits.append(explorers.selection_leak(genes=73))
    drafts.append(draft(lambda: exhibits[-1].scene))
    assert list(drafts[1][0].readout.values()) == ["7%", WORKING]
    for (first, _), last in zip(drafts, (each.scene for each in exhibits), strict=True):
        assert_true_of(first, last)
        assert first.panels[1].marks[1].x == pytest.approx(last.panels[1].marks[1].x, abs=1e-5)
