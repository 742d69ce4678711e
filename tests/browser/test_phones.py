"""Explorers on a small phone, and the ways in which a reader leaves one and comes back."""

import json
from urllib.parse import quote

from playwright.sync_api import expect
from reader import find, native, pixel, wake

from kernelbook import explorers

SMALL = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
UPRIGHT, SIDEWAYS = SMALL["viewport"], {"width": 667, "height": 375}

# What is wrong with an explorer. A part is seen if a finger on its corners would touch it.
FAULTS = """(explorer) => {
  const seen = (part, box = part.getBoundingClientRect()) =>
    [box.left + 3, box.right - 3].every((x) => [box.top + 3, box.bottom - 3].every((y) =>
      (part.closest(".kb-panel") ?? part).contains(document.elementFromPoint(x, y))));
  const all = (selector) => [...explorer.querySelectorAll(selector)];
  const faults = [];
  explorer.scrollIntoView({ block: "start", behavior: "instant" });
  const top = (selector) => all(selector)[0].getBoundingClientRect().top;
  if (top(".kb-panels") > top(".kb-card") + 20) faults.push("the picture is out of its place");
  for (const control of all(".kb-control:not(.kb-checks), .kb-tools:has(.kb-tool)")) {
    control.scrollIntoView({ block: "end", behavior: "instant" });
    const lowest = all(".kb-plot").at(-1); // Sideways, it can end below the first controls.
    if (lowest.getBoundingClientRect().bottom > innerHeight) {
      lowest.scrollIntoView({ block: "end", behavior: "instant" });
    }
    if (!seen(control)) faults.push(`${control.textContent} is hidden`);
    if (all(".kb-plot").some((plot) => !seen(plot))) faults.push(`${control.textContent} is alone`);
  }
  if (all(".kb-plot").some((plot) => plot.offsetWidth < 100)) faults.push("a panel is too small");
  for (const caption of all(".kb-caption")) {
    caption.scrollIntoView({ block: "center", behavior: "instant" });
    if (!seen(caption)) faults.push("the caption is covered");
  }
  if (document.documentElement.scrollWidth > screen.width) faults.push("the page is too wide");
  return faults;
}"""
IN_BOTH_SIZES = f"""(all) => all.map((explorer) => [
  explorer.dataset.explorer,
  ...["in the page", "full screen"].map(() => {{
    const faults = ({FAULTS})(explorer);
    explorer.querySelector(".kb-lecture > :last-child").click();
    return faults;
  }}),
])"""


def linked(site, page, name, state):
    return f"{site.page_url(page)}?state={quote(state)}#explorer-{name}"


def tap_awake(explorer):
    explorer.get_by_role("button", name="Make it live").tap()
    return wake(explorer)


def test_every_control_shares_the_screen_with_its_figure(site, open_page):
    """A still has the boxes of its live view, which test_live.py holds it to."""
    page = open_page(**SMALL)
    page.context.route("**/_static/python/**", lambda route: route.abort())
    page.add_init_script("Element.prototype.requestFullscreen = undefined")  # As on an iPhone.
    faults, names = [], set()
    for path in sorted((site.folder / "book").glob("*.html")):
        if "data-explorer=" not in path.read_text(encoding="utf-8"):
            continue
        page.goto(site.page_url(path.stem))
        for screen in (UPRIGHT, SIDEWAYS):
            page.set_viewport_size(screen)
            found = page.locator(".kb-explorer:visible").evaluate_all(IN_BOTH_SIZES)
            names |= {name for name, *_ in found}
            faults += [f"{name} at {screen}: {both}" for name, *both in found if any(both)]
    assert not faults, "In the page, and in full screen:\n" + "\n".join(faults)
    assert names >= set(explorers.names())


def test_a_link_says_that_its_state_is_to_come_and_back_keeps_a_setting(site, open_page):
    page = open_page(**SMALL)
    page.goto(linked(site, "kernel-trick", "lifted_rings", '{"lift": 0.5}'))
    rings = find(page, "lifted_rings")
    expect(rings.get_by_text("not yet the link's setting")).to_be_in_viewport(ratio=1)
    assert native(tap_awake(rings)).state["lift"] == 0.5
    for screen in (SIDEWAYS, UPRIGHT):
        page.set_viewport_size(screen)
        assert rings.evaluate(FAULTS) == []
    rings.get_by_role("slider", name="tilt").press("End")
    expect(rings.locator(".widget-readout").nth(2)).to_have_text("90")
    page.wait_for_function("e => e.dataset.current.includes(':90')", arg=rings.element_handle())

    page.locator("article a[href*='bibliography']").first.tap()
    page.wait_for_url("**/bibliography.html*")
    page.go_back()
    expect(rings).to_contain_text("not yet your setting")
    assert native(tap_awake(rings)).state == explorers.lifted_rings(lift=0.5, tilt=90).state

    page.goto(site.page_url("kernel-trick"))  # A new visit starts from the book's setting.
    assert native(rings).state == explorers.lifted_rings().state
    expect(rings).not_to_contain_text("not yet")
    assert page.errors == []


def test_a_bad_link_is_named_where_the_reader_arrives(site, open_page):
    page = open_page(**SMALL)
    whole = linked(site, "kernel-trick", "lifted_rings", json.dumps({"lift": 7}))
    for url in (
        whole[:-30],
        whole.replace("%7D", ""),
        whole.replace("%7B%22lift%22%3A%207%7D", "7"),
    ):
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("damaged or cut short")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    page.goto(whole)
    tap_awake(find(page, "lifted_rings"))
    expect(page.get_by_role("alert")).to_contain_text("lift must be a number from 0 to 1, not 7")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_after_reset_a_tap_removes_nothing(site, open_page):
    page = open_page(**SMALL)
    page.goto(site.page_url("max-margin"))
    explorer = tap_awake(find(page, "max_margin"))
    remove = explorer.get_by_role("button", name="Remove")
    remove.tap()
    expect(remove).to_have_attribute("aria-pressed", "true")
    explorer.get_by_role("button", name="Reset").tap()
    expect(remove).to_have_attribute("aria-pressed", "false")
    page.touchscreen.tap(*pixel(explorer, 5, 3))
    # Python answers in order, so once this point has been added it has also seen that tap.
    explorer.get_by_role("button", name="Add ●").tap()
    page.touchscreen.tap(*pixel(explorer, 0.5, 5))
    start = explorers.max_margin().state["points"]
    page.wait_for_function(
        "e => JSON.parse(e.dataset.current).points.at(-1)[0] < 0.8", arg=explorer.element_handle()
    )
    assert native(explorer).state["points"][:-1] == start
