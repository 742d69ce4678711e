"""Every page of the built site, in Chromium, under a subpath and with other hosts blocked."""

import json
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

import kernelbook as kb
from kernelbook.classroom.chapters import Directive, is_chapter, read_chapter
from kernelbook.classroom.numbering import chapter_number
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import page_paths

PAGES = {path.stem: path for path in page_paths(find_root())}
CHAPTERS = [name for name, path in PAGES.items() if is_chapter(path)]
RELEASED = json.loads((Path(__file__).parents[1] / "site" / "released-anchors.json").read_bytes())
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
FIGURES = ".kb-figure, .kb-explorer"


def visit(page, site, name):
    page.goto(site.page_url(name))
    page.evaluate("document.fonts.ready")


def test_the_build_gives_no_warning(site):
    assert "warning" not in site.log.lower()


def test_the_root_leads_to_the_front_page(page, site):
    page.goto(site.url)
    page.wait_for_url(site.page_url("index"))
    expect(page.locator("article h1")).to_be_visible()


@pytest.mark.parametrize("name", PAGES)
def test_page_shows_its_mathematics_with_no_other_host_and_no_dead_link(page, site, name):
    visit(page, site, name)
    assert page.locator("article .math:not(:has(mjx-container))").all_text_contents() == []
    # MathJax shows a macro that it does not know in red, and does not call it an error.
    faults = page.locator("mjx-merror, mjx-assistive-mml [mathcolor=red]")
    assert faults.all_text_contents() == []
    prose = " ".join(page.locator("article p").all_text_contents())
    assert re.findall(r"\$\$|:::|\{(?:eq|cite:\w)\}", prose) == []
    assert page.blocked == []
    assert page.errors == []

    links = page.eval_on_selector_all("article a[href], nav a[href]", "as => as.map(a => a.href)")
    internal = [link for link in links if urlsplit(link).hostname == "127.0.0.1"]
    assert internal
    for link in set(internal):
        assert link.startswith(site.url)
        path, _, anchor = link.removeprefix(site.url).partition("#")
        html = (site.folder / path).read_text(encoding="utf-8")
        assert not anchor or f'id="{unquote(anchor)}"' in html, link


@pytest.mark.parametrize("name", RELEASED)
def test_each_released_anchor_is_on_its_page_once(site, name):
    html = (site.folder / "book" / f"{name}.html").read_text(encoding="utf-8")
    assert [anchor for anchor in RELEASED[name] if html.count(f' id="{anchor}"') != 1] == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_fits_a_dark_phone(open_page, site, name):
    page = open_page(**PHONE, color_scheme="dark")
    visit(page, site, name)
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    # The theme clips or scrolls the column, so the window's width alone would prove nothing.
    for selector in ("html", ".bd-article-container", "article"):
        assert page.locator(selector).evaluate("e => e.scrollWidth - e.clientWidth") == 0, selector
    for output in page.locator(".text_html", has=page.locator(FIGURES)).all():
        expect(output).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(output).to_have_css("filter", "none")
        assert output.locator(FIGURES).first.bounding_box()["width"] >= 350


@pytest.mark.parametrize("name", CHAPTERS)
def test_formulas_show_and_exercises_unfold_without_javascript(open_page, site, name):
    blocks = read_chapter(PAGES[name]).blocks
    ids = [b.argument for b in blocks if isinstance(b, Directive) and b.name == "exercise"]
    page = open_page(java_script_enabled=False)
    page.goto(site.page_url(name))
    assert page.locator("article .math:not(:has(mjx-math))").count() == 0
    boxes = page.locator(".kb-exercise").all()
    assert [box.get_attribute("data-id") for box in boxes] == ids
    for box, exercise_id in zip(boxes, ids, strict=True):
        if kb.exercise(exercise_id).kind == "code":
            expect(box.locator(".cell_input")).to_contain_text(kb.exercise(exercise_id).name)
        solution = box.locator(".kb-solution > :not(summary)").first
        expect(solution).to_be_hidden()
        box.locator(".kb-solution > summary").press("Enter")
        expect(solution).to_be_visible()


@pytest.mark.parametrize("name", [name for name in CHAPTERS if chapter_number(PAGES[name])])
def test_the_page_and_its_notebook_have_the_same_numbers(open_page, site, name):
    page = open_page(java_script_enabled=False)
    page.goto(site.page_url(name))
    marks = "article :is(.section-number, .kb-figure-label, .kb-task-title > strong:first-child)"
    shown = [text.strip(" .") for text in page.locator(marks).all_text_contents()]
    cells = nbformat.read(site.folder / "_static" / "notebooks" / f"{name}.ipynb", 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    numbers = r"(?m)^(?:#+ |<b id=.*?>)((?:Figure |Exercise |Problem )?\d+(?:\.\d+)*)"
    assert shown == re.findall(numbers, text)
    assert shown[0] == str(chapter_number(PAGES[name]))
    expect(page.locator(".bd-sidenav a.current")).to_contain_text(f"{shown[0]} ")


def test_the_menu_opens_on_a_phone(open_page, site):
    page = open_page(**PHONE)
    visit(page, site, "index")
    page.locator(".primary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="Bibliography").tap()
    page.wait_for_url(site.page_url("bibliography"))


def test_search_finds_a_chapter(page, site):
    page.goto(f"{site.url}search.html?q=margin")
    expect(page.locator("#search-results a[href*='max-margin']").first).to_be_visible()
    assert page.blocked == []
    assert page.errors == []
