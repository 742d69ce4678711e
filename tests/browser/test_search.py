"""The search page, on a small phone."""

import re
from urllib.parse import quote

from playwright.sync_api import expect


def search(page, site, query):
    page.goto(f"{site.url}search.html?q={quote(query)}")
    expect(page.locator("#search-results [role=status]")).to_contain_text(f"“{query}”")
    return page.locator("#search-results li")


def test_each_result_is_a_section_with_the_word_in_a_page_that_fits(site, open_page, findings):
    page = open_page(viewport={"width": 375, "height": 667}, has_touch=True)
    for query, word in [
        ("eigenvalues", "eigenvalu"),
        ("Nystrom", "nystr[öo]m"),
        ("quad_form", "quad_form"),
        ("the dual of a soft margin", "dual|soft|margin"),
        ("Platt", "platt"),
    ]:
        results = search(page, site, query)
        assert results.count() > 0
        for text in results.all_inner_texts():
            assert re.search(word, text, re.I)
            assert "\\" not in text
        for href in results.locator("> a").evaluate_all("as => as.map(a => a.href)"):
            path, anchor = href.removeprefix(site.url).split("#")
            assert f'id="{anchor}"' in (site.folder / path).read_text(encoding="utf-8")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert results.locator("mjx-container").count() > 0
    assert results.locator("mjx-merror").count() == 0
    icon, field = (page.locator(f"article form {part}").bounding_box() for part in ("i", "input"))
    assert icon["x"] + icon["width"] <= field["x"]
    assert not (found := findings(page)), found

    results.locator("> a[href*=calibration]").first.tap()
    page.wait_for_url("**/calibration.html#*")
    heading = page.locator(":target > :is(h2, h3)")
    expect(heading).to_contain_text("Platt")
    expect(heading).to_be_in_viewport()

    for query in ("<img src=x onerror=alert(1)>", "\\(", "xylophone"):
        assert search(page, site, query).count() == 0
    assert (page.errors, page.blocked) == ([], [])
