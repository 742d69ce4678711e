"""In a real JupyterLab, no picture passes for the result of controls that it has not answered."""

from jupyter_steps import run_in_a_new_notebook
from playwright.sync_api import expect

SOURCE = """\
import functools, pathlib, time
from kernelbook.drawing import Axis, Dots, Panel, Scene
from kernelbook.explorers import Checks, Choice, Explorer, Slider
from kernelbook.explorers.controls import Word
from kernelbook.explorers.steps import WORKING, Step, ready

def wait_for(name):
    while not pathlib.Path(name).exists():
        time.sleep(0.02)
    return name

step = functools.cache(lambda n: Step(wait_for, "step") if n == 3 else Step(str, n))

def draw(n, mood, word, ticks):
    if n == 2:
        wait_for("draw")
    if mood == "very bad":
        raise RuntimeError(mood)
    value = step(n).result() if ready([step(n)]) else WORKING
    axis = Axis("n", 0, 4)
    return Scene([Panel(axis, axis, [Dots(n, n)])], alt="n", readout={"value": value})

controls = {"n": Slider("n", [1, 2, 3], 1), "mood": Choice("mood", ["good", "very bad"])}
controls |= {"word": Word("word", "a"), "ticks": Checks("ticks", ["p", "q"], ["q"])}
Explorer(draw, controls, title="Slow", caption="")()"""


def test_a_late_a_drafted_and_a_failed_picture_each_say_so(lab, open_page):
    page = open_page(viewport={"width": 1280, "height": 1700})
    run_in_a_new_notebook(page, lab, "slow", SOURCE)
    card = page.locator(".kb-card.jupyter-widgets")
    plot, value = card.locator(".kb-plot"), card.locator(".kb-readout b")
    expect(value).to_have_text("1")

    card.get_by_role("slider").press("ArrowRight")
    expect(plot).to_have_css("opacity", "0.35")
    (lab.folder / "draw").touch()
    expect(value).to_have_text("2")
    expect(plot).to_have_css("opacity", "1")

    card.get_by_role("slider").press("ArrowRight")
    expect(value).to_have_text("working…")
    expect(plot).to_have_css("opacity", "1")
    card.get_by_role("checkbox").first.press("Space")  # while the kernel is busy
    expect(plot).to_have_css("opacity", "0.35")
    (lab.folder / "step").touch()
    expect(value).to_have_text("step")
    expect(plot).to_have_css("opacity", "1")

    card.get_by_role("combobox").select_option(index=1)
    expect(plot).to_have_css("opacity", "0.25")
    expect(value).to_be_hidden()
    card.get_by_role("button", name="Reset").click()
    expect(value).to_have_text("1")
    expect(plot).to_have_css("opacity", "1")
