"""What the page does while Python works: a late picture, a draft, and the next page's start."""

from playwright.sync_api import expect
from reader import PHONE, drag, expect_a_point_at, expect_native_numbers, find, native, wake
from student import box_of, check

from kernelbook import exercise

TWO_SUPPORTS = "max-margin/two-supports"

# Between `hold()` and `release()`, nothing that the page sends reaches Python.
HOLD = """const post = Worker.prototype.postMessage;
window.hold = () => {
  const held = [];
  Worker.prototype.postMessage = function (message) { held.push(post.bind(this, message)); };
  window.release = () => { Worker.prototype.postMessage = post; held.forEach((send) => send()); };
};"""
WORDS_OVER = "e => getComputedStyle(e.querySelector('.kb-panels'), '::after').content"


def test_a_picture_says_that_it_is_of_an_earlier_setting_until_python_answers(site, page):
    page.add_init_script(HOLD)
    page.goto(site.page_url("kernel-trick"))
    explorer = wake(find(page, "lifted_rings"))
    plot = explorer.locator(".kb-plot").first
    page.evaluate("hold()")
    explorer.get_by_role("slider", name="tilt").press("End")
    expect(plot).to_have_css("opacity", "0.35")
    assert "earlier setting" in explorer.evaluate(WORDS_OVER)
    expect(page.locator("[data-stale]")).to_have_count(1)
    page.evaluate("release()")
    expect(plot).to_have_css("opacity", "1")
    assert explorer.evaluate(WORDS_OVER) == "none"
    expect_native_numbers(explorer)


def test_a_draft_is_finished_for_the_last_of_several_inputs(site, page):
    page.add_init_script(HOLD)
    page.goto(site.page_url("workbench"))
    explorer = wake(find(page, "penguin_workbench"))
    slider = explorer.get_by_role("slider", name="C, or ridge")
    explorer.evaluate("e => e.addEventListener('kb-change', hold, { once: true })")
    slider.press("ArrowLeft")
    expect(explorer.locator(".kb-draft")).to_contain_text("working…")
    for _ in range(2):
        slider.press("ArrowLeft")
    page.evaluate("release()")
    expect(explorer.locator(".kb-draft, [data-stale]")).to_have_count(0)
    expect(explorer).not_to_contain_text("working…")
    expect_native_numbers(explorer)
    assert page.errors == []


def test_python_starts_with_the_page_only_once_it_has_been_downloaded(site, page):
    page.add_init_script("IntersectionObserver.prototype.observe = () => {}")  # Nothing comes near.
    page.goto(site.page_url("max-margin"), wait_until="networkidle")
    assert page.workers == []
    explorer = find(page, "max_margin")
    explorer.get_by_role("button", name="Make it live").click()
    wake(explorer)
    with page.expect_worker():
        page.goto(site.page_url("duality"))
    page.goto(site.page_url("bibliography"), wait_until="networkidle")
    assert page.workers == []

    page.set_viewport_size(PHONE["viewport"])
    page.goto(site.page_url("duality"), wait_until="networkidle")
    assert page.workers == []
    assert page.errors == []


def test_a_live_widget_is_checked_by_its_own_python(site, page):
    page.goto(site.page_url("max-margin"))
    widget, box = wake(find(page, TWO_SUPPORTS)), box_of(page, TWO_SUPPORTS)
    assert check(box).startswith("Not attempted")
    for start, end, heading in [((4, 1), (3.9, 1.1), "Not yet"), ((3.9, 1.1), (2, 1.6), "Correct")]:
        drag(widget, start, end)
        expect_a_point_at(widget, "points", end, within=0.04)
        verdict = check(box)
        assert verdict.startswith(heading)
        assert exercise(TWO_SUPPORTS).check(native(widget).state).message in verdict
    assert (len(page.workers), page.errors) == (1, [])
