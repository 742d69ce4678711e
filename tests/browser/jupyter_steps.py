"""What the tests do in Jupyter: run a cell, and work the hard-margin explorer."""

import re

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.svm import SVC

from kernelbook.drawing.margins import POINTS


def run_in_a_new_notebook(page, lab, name, source):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    nbformat.write(notebook, lab.folder / f"{name}.ipynb")
    page.goto(lab.notebook_url(name))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    page.locator(".jp-CodeCell .cm-content").press("Control+Enter")


def pixel(card, x, y):
    box = card.locator(".bqplot").bounding_box()  # The picture under it is replaced at each fit.
    return box["x"] + box["width"] * x / 9, box["y"] + box["height"] * (1 - y / 6)


def expect_the_boundary_of(card, rows):
    """The drawn boundary, read back from the SVG, has score 0 under scikit-learn's fit."""
    rows = np.array(rows)
    reference = SVC(kernel="linear", C=1e7, tol=1e-9).fit(rows[:, :2], rows[:, 2])
    w = reference.coef_[0]
    for _ in range(300):
        path = card.locator(".kb-marks .kb-line").last.get_attribute("d")
        ends = np.array(re.findall(r"-?\d+", path)[:4], dtype=float).reshape(2, 2) / 4000
        ends = np.column_stack([9 * ends[:, 0], 6 * (1 - ends[:, 1])])
        inside = np.array([[0.6, 0.4], [0.4, 0.6]]) @ ends
        miss = np.abs(reference.decision_function(inside)).max() / np.linalg.norm(w)
        if miss < 0.03:  # two pixels
            break
        card.page.wait_for_timeout(100)
    assert miss < 0.03
    expect(card.locator(".kb-readout")).to_contain_text(f"{len(reference.support_)} of {len(rows)}")
    shown = float(card.locator(".kb-readout b").first.inner_text())
    assert shown == pytest.approx(2 / np.linalg.norm(w), abs=0.04)


def moved(index, x, y):
    rows = POINTS.copy()
    rows[index, :2] = x, y
    return rows


def drag(card, start, end):
    card.locator(".bqplot").scroll_into_view_if_needed()
    card.page.mouse.move(*pixel(card, *start))
    card.page.mouse.down()
    card.page.mouse.move(*pixel(card, *end), steps=4)
    card.page.mouse.up()


def expect_named_sliders(card):
    """The keyboard's sliders have their axes' names. Return the first, which stands at 5."""
    expect(card.get_by_role("slider", name="x₂", exact=True)).to_be_visible()
    across = card.get_by_role("slider", name="x₁", exact=True)
    expect(across).to_have_attribute("aria-valuetext", re.compile(r"^5(\.0\d*)?$"))
    return across
