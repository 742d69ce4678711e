"""Explorers on the built site, with the real Python in the real browser."""

import re

import pytest
from playwright.sync_api import expect
from reader import (
    PHONE,
    appear,
    drag,
    expect_a_point_at,
    expect_native_numbers,
    find,
    native,
    pixel,
    unfold,
    wake,
)

from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import page_paths

PAGES = [path.stem for path in page_paths(find_root())]


def python_requests(page):
    urls = []
    page.context.on("request", lambda r: urls.append(r.url) if "/python/" in r.url else None)
    return urls


def heights(page):
    return page.locator(".kb-explorer").evaluate_all("all => all.map(e => e.offsetHeight)")


def work_every_control(explorer):
    """Change each slider, list and word, move a point, and see Python take it up; then reset."""
    first = explorer.get_attribute("data-current")
    picture = explorer.locator(".kb-panels")
    actions = []
    for slider in explorer.locator(".noUi-handle").all():
        at_end = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
        actions.append(lambda s=slider, key="Home" if at_end else "End": s.press(key))
    for select in explorer.locator("select").all():
        other = int(select.evaluate("e => e.selectedIndex") == 0)
        actions.append(lambda s=select, index=other: s.select_option(index=index))
    for word in explorer.locator(".widget-text input[type=text]:visible").all():
        actions.append(lambda w=word: w.press_sequentially("A"))
    if explorer.locator(".object_grp").count():

        def move_a_point():
            grip = explorer.locator(".object_grp").last
            grip.evaluate("e => e.scrollIntoView({block: 'center'})")
            grip.hover(force=True)
            plane = grip.locator(
                "xpath=ancestor::*[contains(@class, 'kb-panel')][1]"
            ).bounding_box()
            explorer.page.mouse.down()
            x, y = plane["x"] + 0.43 * plane["width"], plane["y"] + 0.33 * plane["height"]
            explorer.page.mouse.move(x, y, steps=2)
            explorer.page.mouse.up()

        actions.insert(0, move_a_point)
    assert actions
    before = picture.text_content()
    for action in actions:
        state = explorer.get_attribute("data-current")
        action()
        expect(explorer).not_to_have_attribute("data-current", state, timeout=20_000)
    explorer.get_by_role("button", name="Reset").click()
    explorer.page.wait_for_function(
        "([e, first]) => e.dataset.current === JSON.stringify(JSON.parse(first))",
        arg=[explorer.element_handle(), first],
    )
    expect(explorer.locator(".kb-error")).to_have_count(0)
    expect(picture).to_have_text(before)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_goes_live_in_place_is_accessible_and_answers_its_controls(
    site, page, findings, name
):
    """These share one visit, because starting Python is most of the cost."""
    fetched = python_requests(page)
    page.goto(site.page_url(name))
    stills = heights(page)
    for explorer in page.locator(".kb-explorer").all():
        wake(explorer)
    assert heights(page) == pytest.approx(stills, abs=1)
    assert sum(url.endswith("wasm.bin") for url in fetched) == bool(stills)

    unfold(page)
    for editor in page.locator(".kb-code").all():
        editor.scroll_into_view_if_needed()
        appear(editor.locator(".cm-content"))
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}  # All that a theme changes.
    for theme, rules in (("dark", colours), ("light", {})):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert not (found := findings(page, **rules)), f"{theme}: {found}"

    for explorer in page.locator(".kb-explorer").all():
        work_every_control(explorer)
    assert bool(fetched) == bool(stills)
    assert (page.errors, page.blocked) == ([], [])


def test_an_svm_and_a_ridge_show_the_numbers_of_native_python(site, page):
    page.goto(site.page_url("max-margin"))
    svm = wake(find(page, "max_margin"))
    before = svm.locator(".kb-readout").inner_text()
    drag(svm, (5, 3), (4.3, 2.2))
    expect_a_point_at(svm, "points", (4.3, 2.2), within=0.04)
    expect_native_numbers(svm)
    assert svm.locator(".kb-readout").inner_text() != before

    page.goto(site.page_url("case-study"))
    ridge = wake(find(page, "person_weights"))
    drag(ridge, (30, 9), (50, 4))
    expect_a_point_at(ridge, "person", (50, 4), within=0.5)
    expect_native_numbers(ridge)


def test_a_fast_drag_builds_no_backlog(site, page):
    page.goto(site.page_url("index"))
    explorer = wake(page.locator(".kb-explorer").first)
    explorer.evaluate("e => { window.fits = 0; e.addEventListener('kb-change', () => fits++); }")
    start = native(explorer).state["points"][6][:2]
    page.mouse.move(*pixel(explorer, *start))
    page.mouse.down()
    # Five hundred moves in one task: Python cannot have answered any before the last is made.
    page.evaluate(
        """([[x0, y0], [x1, y1]]) => {
          for (let k = 1; k <= 500; k++) {
            const [clientX, clientY] = [x0 + (x1 - x0) * k / 500, y0 + (y1 - y0) * k / 500];
            dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, view: window }));
          }
        }""",
        [pixel(explorer, *start), pixel(explorer, start[0] + 1, start[1] - 1)],
    )
    expect_a_point_at(explorer, "points", (start[0] + 1, start[1] - 1), within=0.04)
    assert page.evaluate("fits") <= 5


def test_a_phone_waits_for_a_tap_and_then_drags_by_touch(site, open_page):
    page = open_page(**PHONE, color_scheme="dark")
    fetched = python_requests(page)
    page.goto(site.page_url("max-margin"), wait_until="networkidle")
    explorer, stills = find(page, "max_margin"), heights(page)
    explorer.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    assert (fetched, explorer.get_attribute("data-state")) == ([], "still")
    explorer.get_by_role("button", name="Make it live").tap()
    wake(explorer)
    assert heights(page) == pytest.approx(stills, abs=1)
    explorer.locator(".kb-plot").tap(force=True, position={"x": 2, "y": 2})
    finger = page.context.new_cdp_session(page)
    for kind, place in [("Start", (5, 3)), ("Move", (4.6, 2.6)), ("Move", (4.3, 2.2)), ("End", ())]:
        points = [dict(zip("xy", pixel(explorer, *place), strict=True))] if place else []
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect_a_point_at(explorer, "points", (4.3, 2.2), within=0.08)
    expect_native_numbers(explorer)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(explorer.locator(".kb-x-label")).to_have_css("color", "rgb(232, 235, 238)")
    assert page.errors == []


def test_a_reader_who_saves_data_is_asked_first(site, page):
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
    fetched = python_requests(page)
    page.goto(site.page_url("index"), wait_until="networkidle")
    expect(page.get_by_role("button", name="Make it live")).to_be_visible()
    assert fetched == []


@pytest.mark.parametrize("lost", ["wasm.bin", "manager.bin", "worker.js"])
def test_a_failed_download_keeps_the_still_and_can_be_tried_again(site, page, lost):
    page.context.route(f"**/{lost}", lambda route: route.fulfill(status=404))
    page.goto(site.page_url("index"))
    explorer = page.locator(".kb-explorer").first
    expect(explorer).to_have_attribute("data-state", "failed")
    expect(explorer.locator(".kb-plot")).to_be_visible()
    expect(explorer).to_contain_text("could not start")
    if lost == "wasm.bin":
        page.context.unroute(f"**/{lost}")
        explorer.get_by_role("button", name="Try again").click()
        expect(explorer).to_have_attribute("data-state", "live")


def test_an_exception_stays_in_its_own_explorer(site, page):
    def break_the_first(route):
        html = route.fetch().text()
        broken = re.sub(r'data-start="[^"]*"', """data-start='{"nothing": 1}'""", html, count=1)
        route.fulfill(body=broken, content_type="text/html")

    page.route("**/max-margin.html", break_the_first)
    page.goto(site.page_url("max-margin"))
    first, second = page.locator(".kb-explorer").all()[:2]
    first.scroll_into_view_if_needed()
    expect(first).to_have_attribute("data-state", "failed")
    expect(first).to_contain_text("no control 'nothing'")
    work_every_control(wake(second))


def test_without_javascript_the_figure_shows_and_nothing_looks_movable(site, open_page):
    page = open_page(java_script_enabled=False)
    page.goto(site.page_url("index"))
    explorer = page.locator(".kb-explorer").first
    assert explorer.locator(".kb-dots circle").first.is_visible()
    assert explorer.locator("button, select, input, .kb-tool:visible").count() == 0
