"""A reader's page, and what the reader does to an explorer on it."""

import json
import re
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from kernelbook.site.browser import bridge

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextmanager
def watched_page(browser, **options):
    """``page.blocked`` lists the requests to other hosts, and ``page.errors`` the logged errors."""
    defaults = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
    with browser.new_context(**defaults | options) as context:
        page = context.new_page()
        page.blocked, page.errors = [], []

        def block(route):
            page.blocked.append(route.request.url)
            route.abort()

        def log(message):
            if message.type == "error":
                page.errors.append(f"{message.text} ({message.location['url']})")

        # Playwright matches a pattern by itself. A function would bring every request to Python.
        context.route(re.compile(r"^(?!\w+://127\.0\.0\.1[:/])"), block)
        page.on("console", log)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        yield page


def appear(locator):
    """Wait until it is visible. Until then, `expect` would describe the whole page at each look."""
    locator.wait_for(timeout=60_000)


def find(page, name):
    return page.locator(f'.kb-explorer[data-explorer="{name}"]').first


def wake(explorer):
    explorer.scroll_into_view_if_needed()
    expect(explorer).to_have_attribute("data-state", re.compile("live|failed"))
    assert explorer.get_attribute("data-state") == "live"
    return explorer


def native(explorer):
    """The same explorer in this Python, in the state that the page has reached."""
    state = json.loads(explorer.get_attribute("data-current"))
    return bridge.find(explorer.get_attribute("data-explorer"))(**state)


def pixel(explorer, x, y):
    panel, box = native(explorer).scene.panels[0], explorer.locator(".bqplot").first.bounding_box()
    across, up = float(panel.x.fraction(x)), float(panel.y.fraction(y))
    return box["x"] + box["width"] * across, box["y"] + box["height"] * (1 - up)


def drag(explorer, start, end, steps=5):
    mouse = explorer.page.mouse
    explorer.locator(".kb-plot").first.evaluate("e => e.scrollIntoView({block: 'center'})")
    explorer.locator(".kb-plot").first.hover(force=True)
    start, end = pixel(explorer, *start), pixel(explorer, *end)
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=steps)
    mouse.up()


def expect_a_point_at(explorer, control, place, within):
    for _ in range(300):
        rows = np.array(native(explorer).state[control])[:, :2]
        if np.abs(rows - place).max(axis=1).min() < within:
            return
        explorer.page.wait_for_timeout(50)
    pytest.fail(f"No point of {rows} came to {place}")


def expect_native_numbers(explorer):
    expect(explorer.locator(".kb-readout b")).to_have_text(
        list(native(explorer).scene.readout.values())
    )


def unfold(page):
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    page.add_style_tag(content="* { transition: none !important; }")
