"""A chapter's cells on the built site: run, edited, stopped, reset and handed in."""

import gzip
import re

import nbformat
from playwright.sync_api import expect
from reader import PHONE, drag, expect_a_point_at, find, wake
from student import box_of, check, download, grade, remember, type_code

import kernelbook as kb
from kernelbook.exercises import chapter_exercises

MARGIN = kb.exercise("max-margin/margin")
BYTES_WITHOUT_CELLS = 10_157_000  # What the appendix on duality cost while its code could not run.
NARROW = {"viewport": {"width": 500, "height": 900}}  # The figures stay stills.


def cell_with(page, code):
    """The first cell that has this code in the book, whatever is typed into it later."""
    key = page.locator(".kb-cell", has_text=code).first.get_attribute("data-key")
    return page.locator(f'.kb-cell[data-key="{key}"]')


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def source(cell):
    return cell.get_by_role("textbox").inner_text().rstrip()


def edit(cell, code):
    cell.get_by_role("textbox").click()
    type_code(cell, code)


def output(cell):
    return re.sub("\n+", "\n", cell.locator(".kb-cell-output").inner_text().strip())


def run(cell, state="done"):
    press(cell, "Run")
    expect(cell).to_have_attribute("data-state", re.compile("done|failed"))
    assert cell.get_attribute("data-state") == state, output(cell)
    return output(cell)


def test_four_cells_in_five_run_for_real(site):
    pages = "".join(path.read_text(encoding="utf-8") for path in site.folder.glob("book/*.html"))
    states = re.findall(r'<div class="kb-cell"[^>]* data-state="(\w+)"', pages)
    assert set(states) == {"still", "recorded"}
    assert states.count("still") >= 0.8 * len(states)


def test_reading_does_not_pay_for_cells(site, page):
    asked = set()
    page.context.on("request", lambda request: asked.add(request.url.partition("?")[0]))
    page.goto(site.page_url("duality"))
    wake(find(page, "price_floor"))
    names = {url.removeprefix(site.url) for url in asked if url.startswith(site.url)}
    assert [
        each for each in names if re.search("/cells/|chapter|codemirror|browser.cells", each)
    ] == []
    size = sum(len(gzip.compress((site.folder / each).read_bytes())) for each in names)
    assert 8e6 < size <= BYTES_WITHOUT_CELLS


def test_a_reader_edits_runs_leaves_returns_and_hands_in(site, open_page, tmp_path, findings):
    page = open_page(**NARROW)
    page.goto(site.page_url("bibliography"))
    remember(page, MARGIN.id, MARGIN.solution().code)
    page.goto(site.page_url("max-margin"))
    first, last = cell_with(page, "circles = "), cell_with(page, "corners = ")
    birds, book = cell_with(page, "penguins = "), output(last)
    assert run(last) == book
    expect(first).to_have_attribute("data-state", "still")

    edit(last, "print('<b>rows</b>', len(X))\nlen(birds)")
    assert run(last) == "<b>rows</b> 12\n274"
    expect(birds).to_have_attribute("data-state", "done")
    edit(first, "X = np.ones((5, 2))\ny = X[:, 0]")
    expect(last).to_contain_text("may be stale")
    assert run(last) == "<b>rows</b> 5\n274"
    expect(last).not_to_contain_text("stale")
    expect(birds).not_to_contain_text("stale")

    edit(first, "def rows():\n    return 1 / 0\nX = rows()")
    assert run(last, "failed").startswith("This needs cell 1, above, which failed")
    assert output(first).splitlines() == [
        "Line 3:  X = rows()",
        "Line 2, in rows:  return 1 / 0",
        "ZeroDivisionError: division by zero",
    ]
    edit(first, "import scipy")
    assert "This needs SciPy" in run(first, "failed")
    assert findings(page) == ""
    press(first, "Reset")
    assert source(first).startswith("circles = ") and output(first) == ""
    mine = f"{MARGIN.name} = None  # ```\nkb.plot.gram(kb.Linear(), X)"
    edit(last, mine)
    run(last)
    expect(last.frame_locator("iframe").locator("svg").first).to_be_visible()

    page.reload()
    expect(last.get_by_role("textbox")).to_contain_text("kb.plot.gram")
    expect(last).to_contain_text("may be stale")
    path = download(page, tmp_path / "class")
    assert any(mine in cell.source for cell in nbformat.read(path, 4).cells)
    assert grade(path.parent)[0]["score"] == "1"

    press(page, "Reset chapter")
    assert source(last).startswith("corners = ") and output(last) == book
    press(page.locator(".kb-cells-intro"), "Undo")
    expect(last).to_contain_text("kb.plot.gram")
    press(page, "Reset chapter")
    page.reload()
    assert source(last).startswith("corners = ")
    assert check(box_of(page, MARGIN.id)).startswith("Correct")
    assert (page.errors, page.blocked) == ([], [])


def test_recorded_values_are_restored_and_go_stale(site, open_page, tmp_path):
    page = open_page(**PHONE)
    page.goto(site.page_url("duality"))
    data, solver, bound = (cell_with(page, code) for code in ("A = ", "cvxpy", "lower bound"))
    expect(solver).to_have_attribute("data-state", "recorded")
    expect(solver).to_contain_text("needs cvxpy")
    with page.expect_download() as event:
        solver.get_by_role("link", name="notebook").click()
    assert "def nearest" in event.value.path().read_text(encoding="utf-8")
    # The nearest point is (1.5, 0.5), and half its squared length is the optimum.
    assert run(bound) == "lower bound = 1.2500"
    expect(page.locator("[data-stale]")).to_have_count(0)

    mine = source(data).replace("[2, ", "[3, ")
    edit(data, mine)
    assert run(bound) == "lower bound = 1.7500"  # The old multiplier of that constraint is 0.5.
    expect(solver).to_contain_text("stale")
    expect(bound).to_contain_text("recorded values that are stale")
    cells = nbformat.read(download(page, tmp_path), 4).cells
    assert mine in [cell.source for cell in cells if cell.cell_type == "code"]
    press(data, "Reset")
    expect(page.locator("[data-stale]")).to_have_count(0)
    assert output(bound) == "lower bound = 1.2500"
    assert page.errors == []


def test_an_endless_loop_spares_the_figures_and_can_be_stopped(site, page):
    page.goto(site.page_url("max-margin"))
    figure = wake(find(page, "max_margin"))
    loop, birds = cell_with(page, "circles = "), cell_with(page, "penguins = ")
    book, code = output(birds), source(birds)
    edit(loop, "while True: print(np.pi)")
    page.keyboard.press("Shift+Enter")
    expect(loop).to_contain_text("the rest is not shown")
    drag(figure, (5, 3), (6, 3))
    expect_a_point_at(figure, "points", (6, 3), within=0.04)
    press(birds, "Run")
    expect(birds).to_contain_text("Waiting")
    press(loop, "Stop")
    for cell in (loop, birds):
        expect(cell).to_have_attribute("data-state", "failed")
        assert output(cell).endswith("Stopped.")
    assert run(birds) == book

    edit(birds, code.replace("[1, 3]", "[2, 1]"))
    drawn = page.locator(".kb-cell-figure").first
    press(drawn, "Redraw")
    expect(drawn).to_have_attribute("data-state", "done")
    expect(drawn.frame_locator("iframe").locator("svg").first).to_be_visible()
    assert output(birds) != book
    assert page.errors == []


def test_an_exercise_runs_without_being_judged(site, open_page):
    page = open_page(**NARROW)
    page.goto(site.page_url("max-margin"))
    box = box_of(page, MARGIN.id)
    shown = box.locator(".kb-answer-output")
    press(box, "Run")
    expect(shown).to_contain_text("printed nothing")
    type_code(box_of(page, "max-margin/recover"), "def double(x):\n    return 2 * x")
    type_code(box, "print(double(np.arange(3)))\ndouble(21)")
    press(box, "Run")
    expect(shown.locator("pre")).to_have_text(["[0 2 4]", "42"])
    expect(box.locator(".kb-verdict")).to_be_empty()
    type_code(box, "print('going')\nwhile True: pass")
    press(box, "Run")
    expect(shown).to_have_text("going")
    other = box_of(page, "max-margin/recover")
    press(other, "Check")
    press(other, "Stop")  # It was waiting for its turn, so the loop goes on.
    expect(other.locator(".kb-verdict")).to_have_text("Stopped.")
    press(box, "Stop")
    expect(box).to_contain_text(re.compile(r"going\s*Stopped\."))
    assert page.errors == []


def test_a_bug_to_find_has_its_level_and_counts_once_it_is_mended(site, open_page):
    page, found = open_page(**NARROW), kb.exercise("rkhs/slope-limit")
    page.goto(site.page_url("rkhs"))
    levels = [each.level for each in chapter_exercises("rkhs") if each.level]
    assert sorted(page.locator("span.kb-level").all_text_contents()) == sorted(levels)
    box = box_of(page, found.id)
    expect(box.locator("span.kb-level")).to_have_text("Difficulty 2 of 3")
    assert re.match("Not attempted.*the bug is still there", check(box))
    starter = "\n".join(box.locator(".cm-line").all_text_contents())
    type_code(box, starter.replace("y @ alpha", "alpha @ K @ alpha"))
    assert check(box).startswith("Correct")


def test_no_key_is_misplaced_when_the_editor_arrives_during_typing(site, open_page):
    page, held = open_page(**NARROW), []
    page.route("**/editor.js", lambda route: held.append(route))
    page.goto(site.page_url("duality"))
    cell = cell_with(page, "A = ")
    book = source(cell)
    cell.get_by_role("textbox").click()
    page.keyboard.press("Control+Home")
    page.keyboard.type("a = 1\n\nb = ")
    held.pop().continue_()
    expect(cell.locator(".cm-content")).to_be_focused()
    page.keyboard.type("2\n")
    assert cell.locator(".cm-line").all_text_contents() == ["a = 1", "", "b = 2", *book.split("\n")]
