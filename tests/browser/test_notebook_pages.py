"""The notebooks read cleanly in a real JupyterLab."""

import re

import nbformat
import pytest
from playwright.sync_api import expect
from reader import watched_page

from kernelbook.classroom.chapters import headings, is_chapter
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import page_paths

CHAPTERS = {path.stem: path for path in page_paths(find_root()) if is_chapter(path)}
PATIENCE = 60_000


def test_lab_opens_on_the_front_page(page, lab):
    page.goto(lab.url)
    title = headings(CHAPTERS["index"])[0].words
    expect(page.locator(".jp-Notebook h1")).to_contain_text(title, timeout=PATIENCE)


@pytest.fixture(scope="module")
def window(browser, lab):
    """One JupyterLab for all the notebooks, since it takes longer to load than they do."""
    with watched_page(browser) as page:
        page.goto(lab.notebook_url("index"))
        expect(page.locator(".jp-Notebook h1")).to_be_visible(timeout=PATIENCE)
        yield page


OPEN_ALONE = """async (path) => {
  for (const open of [...jupyterapp.shell.widgets("main")]) open.dispose();
  const kernelPreference = { shouldStart: false, canStart: false };
  await jupyterapp.commands.execute("docmanager:open", { path, kernelPreference });
}"""


@pytest.mark.parametrize("name", CHAPTERS)
def test_notebook_has_no_raw_markup(window, lab, name):
    cells = nbformat.read(lab.folder / f"{name}.ipynb", 4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "markdown"]
    window.evaluate(OPEN_ALONE, f"{name}.ipynb")
    expect(window.locator(".lm-TabBar-tab.jp-mod-current")).to_have_text(f"{name}.ipynb")
    shown = window.locator(".jp-Notebook .jp-RenderedMarkdown")
    expect(shown).to_have_count(len(sources), timeout=PATIENCE)
    expect(shown.filter(has_text=re.compile(r"\S"))).to_have_count(len(sources), timeout=PATIENCE)
    raw = re.compile(r"\$[^$]+\$|:::|\{(eq|cite:\w)\}|\]\(|<details|\*\*\w+\*\*")
    expect(shown.filter(has_text=raw)).to_have_count(0, timeout=PATIENCE)
    assert shown.locator("mjx-merror").all_text_contents() == []
    assert shown.locator("details").count() == sum(text.count("<details>") for text in sources)
    assert shown.locator("mjx-labels").count() == sum(text.count(r"\tag{") for text in sources)
    assert window.blocked == []


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("workbench", "Platt scaling", r"^16\.\d+ .*: Platt scaling"),
        ("index", "Mercer's theorem", "^Mercer's theorem"),
    ],
)
def test_a_link_reaches_a_heading_in_another_notebook(page, lab, name, text, title):
    page.goto(lab.notebook_url(name))
    page.locator(".jp-Notebook").get_by_role("link", name=text).first.click(timeout=PATIENCE)
    heading = page.get_by_role("heading", name=re.compile(title))
    expect(heading).to_be_in_viewport(timeout=PATIENCE)
