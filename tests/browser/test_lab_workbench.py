"""The workbench on a wide DataFrame, in a real JupyterLab."""

from jupyter_steps import run_in_a_new_notebook
from playwright.sync_api import expect

NAME = "<b>$a$</b> & \\(b\\)"
SOURCE = f"""\
import numpy as np, pandas as pd
from kernelbook import explorers
frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 200))).add_prefix("x")
frame = frame.rename(columns={{"x0": {NAME!r}}}).assign(y=frame.x199 > 0)
explorers.workbench(frame, target="y", features=[{NAME!r}])"""


def test_ticking_a_feature_refits_and_rewrites_the_code(lab, open_page):
    page = open_page(viewport={"width": 1280, "height": 1700})
    run_in_a_new_notebook(page, lab, "own", SOURCE)
    card = page.locator(".kb-card")
    expect(card.get_by_role("checkbox")).to_have_count(200)
    expect(card.get_by_role("checkbox", name=NAME, exact=True)).to_be_checked()
    assert card.locator(".kb-checks").bounding_box()["height"] < 200
    score = card.locator(".kb-readout b").first
    assert float(score.inner_text()) < 0.7

    card.get_by_role("checkbox", name="x199").press("Space")
    expect(card.locator(".kb-appendix pre")).to_contain_text('"x199"]')
    expect(score).not_to_have_text("working…")
    assert float(score.inner_text()) > 0.9
    expect(card.locator(".kb-boxes code").first).to_have_text(NAME)
    card.get_by_role("button", name="Tick none").click()
    expect(card.locator(".kb-note")).to_contain_text("Choose at least one feature")
    assert page.blocked == []
