"""The full screen, links to a state, the gallery, and a chapter on paper."""

import json
from urllib.parse import quote

import nbformat
import pytest
from playwright.sync_api import expect
from reader import drag, expect_a_point_at, expect_native_numbers, find, native, wake

from kernelbook import explorers


def test_the_full_screen_has_large_type_and_still_drags_true(site, open_page):
    page = open_page(viewport={"width": 1920, "height": 1080})
    page.goto(site.page_url("max-margin"))
    explorer = wake(find(page, "max_margin"))
    small = explorer.locator(".kb-x-label").bounding_box()["height"]
    explorer.get_by_role("button", name="Full screen").click()
    expect(explorer).to_contain_text("Leave full screen")
    page.wait_for_timeout(1000)
    assert explorer.locator(".kb-x-label").bounding_box()["height"] >= 2 * small
    plot, plane = (explorer.locator(part).bounding_box() for part in (".kb-plot", ".bqplot"))
    assert plane == pytest.approx(plot, abs=2)
    drag(explorer, (5, 3), (4.3, 2.2))
    expect_a_point_at(explorer, "points", (4.3, 2.2), within=0.04)
    page.keyboard.press("Escape")
    expect(explorer).not_to_contain_class("kb-large")
    assert page.errors == []


@pytest.mark.parametrize("presses", [2, 4])
def test_leaving_before_the_screen_is_granted_gives_it_back(site, page, presses):
    page.context.route("**/_static/python/**", lambda route: route.abort())
    page.goto(site.page_url("max-margin"))
    explorer = find(page, "max_margin")
    explorer.get_by_role("button", name="Full screen").evaluate(
        """(button, presses) => new Promise((granted) => {
          document.addEventListener("fullscreenchange", () => granted());
          while (presses--) button.click();
        })""",
        presses,
    )
    page.wait_for_function("!document.fullscreenElement")
    expect(explorer).not_to_contain_class("kb-large")


def test_every_picture_fits_a_projector_in_large_type(site, open_page):
    page = open_page(viewport={"width": 1920, "height": 1080})
    page.context.route("**/_static/python/**", lambda route: route.abort())  # The stills will do.
    page.goto(site.page_url("gallery"))
    faults = []
    for url in page.locator(".kb-gallery > a").evaluate_all("as => as.map(a => a.href)"):
        page.goto(url)
        explorer = page.locator(url[url.index("#") :])
        explorer.get_by_role("button", name="Full screen").click()
        page.wait_for_function("document.fullscreenElement?.matches('.kb-large')")
        legend = explorer.locator(".kb-legend").first
        bottom, zoom = legend.evaluate("e => [e.getBoundingClientRect().bottom, e.currentCSSZoom]")
        if bottom > 1080 or zoom < 1.8:
            faults.append((url, bottom, zoom))
        explorer.get_by_role("button", name="Leave full screen").click()
        page.wait_for_function("!document.fullscreenElement")
    assert faults == []


def test_a_link_restores_the_state_and_reset_returns_to_the_books(site, page, open_page):
    page.goto(site.page_url("max-margin"))
    explorer = wake(find(page, "max_margin"))
    drag(explorer, (5, 3), (4.3, 2.2))
    expect_a_point_at(explorer, "points", (4.3, 2.2), within=0.04)
    explorer.get_by_role("link", name="Link to this state").click()

    other = open_page()
    other.goto(page.url)
    again = find(other, "max_margin")
    expect(again).to_be_in_viewport()
    assert native(wake(again)).state == native(explorer).state
    expect_native_numbers(again)
    again.get_by_role("button", name="Reset").click()
    expect(again.locator(".kb-readout")).to_contain_text("1.789")


@pytest.mark.parametrize(
    "state",
    [
        '{"points": [[1, 1, -1], [2,',
        json.dumps({"points": "<img src=x onerror=\"throw 'ran'\">", "__import__('os')": [1e999]}),
        json.dumps({"points": "__import__('js').eval('throw 1')"}),
    ],
)
def test_a_damaged_link_falls_back_to_the_default(site, page, state):
    page.goto(f"{site.page_url('index')}?state={quote(state)}#explorer-max_margin")
    explorer = wake(find(page, "max_margin"))
    assert native(explorer).state == explorers.max_margin().state
    expect_native_numbers(explorer)
    assert page.errors == []


def test_the_gallery_shows_every_explorer(site, page):
    page.goto(site.page_url("gallery"))
    links = page.locator(".kb-gallery > a:has(.kb-plot)").evaluate_all("as => as.map(a => a.hash)")
    assert sorted(links) == [f"#explorer-{name}" for name in explorers.names()]


def test_a_chapter_offers_its_notebook_and_prints_without_its_buttons(site, open_page):
    page = open_page(color_scheme="dark")
    page.goto(site.page_url("max-margin"))
    with page.expect_download() as event:
        page.get_by_role("link", name="Download as a notebook").click()
    assert nbformat.read(event.value.path(), 4).cells[0].source.startswith("# 6 The maximum margin")
    wake(find(page, "max_margin"))
    page.emulate_media(media="print")
    expect(page.locator("article button:visible, .bd-sidebar-primary:visible")).to_have_count(0)
    expect(find(page, "max_margin").locator(".kb-plot")).to_be_visible()
    expect(page.locator("article p").nth(1)).to_have_css("color", "rgb(31, 35, 40)")
