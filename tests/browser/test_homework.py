"""The homework page, from `kernelbook assign` to `kernelbook grade`."""

import base64
import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from PIL import Image
from playwright.sync_api import expect
from reader import PHONE, drag, expect_a_point_at, wake
from student import remember

from kernelbook.classroom.grading.finding.written import written_answers
from kernelbook.exercises import exercise

RELEASE = Path(__file__).parents[1] / "classroom" / "grading" / "format-1" / "homework"
OWN = """
from kernelbook.exercises import Number, Private, Varied, Written

words = {"hints": ["Add."], "explanation": "Add.", "reason": "Yes."}

def doubled(rng):
    n = int(rng.integers(100, 10_000))
    return Private(Number("max-margin/twice", "Twice", 2 * n, **words), f"What is twice {n}?")

EXERCISES = [
    Private(Number("max-margin/total", "Total", 6, **words), "Add up `sums.csv`."),
    Varied(doubled),
    Private(Written("max-margin/why", "Why", rubric={"Says why.": 2}), "Why is $w_1 * w_2 * w_3$?"),
]
"""
WITH_SCIPY = """
def recover_line(X, y, alpha):
    w = linalg.blas.dgemv(1, X.T, alpha * y)
    return w, y[alpha.argmax()] - X[alpha.argmax()] @ w
"""
MARGIN = """
def smallest_distance(X, y, w, b):
    return min(y * (X @ w + b)) / np.linalg.norm(w) * sums[0] / 4
"""
BOOK = ["margin", "two-supports", "recover", "through-origin"]
SET = [f"max-margin/{name}" for name in [*BOOK, "total", "twice", "why"]]


@pytest.fixture
def page(open_page):
    """So narrow that no figure starts Python unasked."""
    return open_page(viewport={"width": 600, "height": 900})


def kernelbook(*arguments, cwd):
    subprocess.run([sys.executable, "-m", "kernelbook.cli", *arguments], cwd=cwd, check=True)


def cell_of(page, name):
    return page.locator(f'.kb-notebook-cell[data-id="max-margin/{name}"]').first


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def choose(page, *paths, label="Open a notebook"):
    page.get_by_label(label).set_input_files(paths)


def type_in(cell, code):
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").press("Control+a")
    cell.page.keyboard.insert_text(code)


def add(cell, kind):
    button(cell, f"Add {kind}").click()
    return cell.locator("xpath=following-sibling::*[1]")


def run(cell):
    button(cell, "Run").click()
    expect(cell.locator(".kb-cell")).to_have_attribute("data-state", re.compile("done|failed"))
    return cell.locator(".kb-cell-output").inner_text().strip()


def verdict(cell):
    return cell.locator(".kb-verdict:not(.kb-stale)")


def saved(page):
    expect(page.locator(".kb-saved")).to_have_attribute("data-state", "saved")


def download(page, folder):
    with page.expect_download() as event:
        button(page, "Download").click()
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def write(path, *cells, **metadata):
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
    return path


def test_the_download_grades_as_the_same_answers_from_jupyter(site, open_page, tmp_path, findings):
    (tmp_path / "own.py").write_text(OWN, encoding="utf-8")
    (tmp_path / "sums.csv").write_text("1\n2\n3\n", encoding="utf-8")
    (tmp_path / "roster.csv").write_text("student\nZoë Li\nBo\n", encoding="utf-8")
    options = ["--private", "own.py", "--files", "sums.csv", "--roster", "roster.csv"]
    kernelbook("assign", "max-margin", "--only", *SET, *options, "--out", "hw", cwd=tmp_path)
    (given,) = (tmp_path / "hw").glob("Zo*/max-margin.ipynb")
    page = open_page()
    page.goto(site.page_url("homework"))
    choose(page, given)
    expect(page.locator(".kb-data summary")).to_have_text("Missing data: sums.csv")
    choose(page, given.parent, label="Add their folder")
    expect(page.locator(".kb-data summary")).to_have_text("Data files: 1")
    expect(page.locator(".kb-cells mjx-container").first).to_be_visible()
    expect(cell_of(page, "through-origin")).to_contain_text("needs cvxpy")
    for name in ("through-origin", "total", "twice"):
        expect(button(cell_of(page, name), "Check")).to_have_count(0)

    def solved(name, code=None):
        each = exercise(f"max-margin/{name}")
        return f"{code or each.solution().code}\n\n{each.call}"

    number = int(re.search(r"twice (\d+)", page.locator(".kb-cells").inner_text())[1])
    typed = {
        # It rests on a data file, and on a change that another cell makes in place.
        "margin": "1 / 0\n" + solved("margin", MARGIN),
        "recover": "from scipy import linalg\n" + solved("recover", WITH_SCIPY),
        "through-origin": solved("through-origin"),
        "total": "total = np.loadtxt('sums.csv').sum()\nprint('total', total, sums[0])",
        "twice": f"twice = 2 * {number}",
    }
    extra = ["sums = np.loadtxt('sums.csv')", "sums[0] += 3"]
    cell = page.locator(".kb-notebook-cell:has(.kb-cell)").first
    for code in extra:
        type_in(cell := add(cell, "code"), code)
    for name, code in typed.items():
        type_in(cell_of(page, name), code)
    assert run(cell_of(page, "total")).endswith("total 6.0 4.0")
    type_in(cell, extra[1] + "  # Only once.")
    assert run(cell_of(page, "total")).endswith("total 6.0 4.0")

    figure = cell_of(page, "two-supports")
    drag(explorer := wake(figure.locator(".kb-explorer")), (4, 1), (2, 1.5))
    expect_a_point_at(explorer, "points", (2, 1.5), within=0.04)
    figure.get_by_text("Your answer, as code").click()
    expect(figure.locator(".kb-code")).to_contain_text('two_supports = {"points": [[')

    why = cell_of(page, "why")
    why.get_by_role("textbox").fill("Since $a_1 < b_1$, it is *so*.")
    expect(why.locator(".kb-preview mjx-container")).to_have_count(1)
    expect(why.locator(".kb-preview em")).to_have_text("so")
    exif = Image.Exif()
    exif[274] = 6  # The phone was held upright.
    Image.new("RGB", (4000, 3000), "navy").save(tmp_path / "photo.jpg", exif=exif)
    choose(why, tmp_path / "sums.csv", label="Attach a picture")
    expect(why.get_by_role("alert")).to_contain_text("cannot read sums.csv as a picture")
    choose(why, tmp_path / "photo.jpg", label="Attach a picture")
    expect(why.locator(".kb-preview img")).to_be_visible()
    add(why, "text").get_by_role("textbox").fill("And more.")

    button(page, "Check all").click()
    expect(page.locator(".kb-work")).to_contain_text("Of 3 that can be checked here: 2 right.")
    expect(verdict(cell_of(page, "recover"))).to_contain_text(re.compile("Not checked.*scipy"))
    expect(verdict(cell_of(page, "margin"))).to_contain_text("raised ZeroDivisionError")
    assert not findings(page)
    extra[1] += "\nmin = max"  # Checking one answer marks the other again.
    type_in(cell, extra[1])
    expect(verdict(cell_of(page, "margin"))).to_have_count(0)
    button(figure, "Check").click()
    expect(page.locator(".kb-work")).to_contain_text("1 right, 1 to check.")
    shown = {name: verdict(cell_of(page, name)).inner_text() for name in BOOK[:2]}

    saved(page)
    page.reload()
    expect(page.locator(".kb-data summary")).to_have_text("Data files: 1")
    path = download(page, tmp_path / "page")
    assert path.name == "Zoë Li - max-margin.ipynb"
    assert (page.errors, page.blocked) == ([], [])
    handed_in, direct = nbformat.read(path, 4), nbformat.read(given, 4)
    nbformat.validate(handed_in)
    assert handed_in.metadata == direct.metadata
    first, second = written_answers(handed_in.cells)["max-margin/why"]
    assert first.source.startswith("Since $a_1 < b_1$") and second.source == "And more."
    (picture,) = first.images.values()
    picture = Image.open(io.BytesIO(base64.b64decode(picture.partition(",")[2])))
    assert (picture.size, dict(picture.getexif())) == ((1500, 2000), {})

    typed |= {"two-supports": solved("two-supports"), "why": "Because."}
    for each in direct.cells:
        if id := each.metadata.get("kernelbook", {}).get("exercise"):
            each.source = typed[id.partition("/")[2]]
    direct.cells[2:2] = map(new_code_cell, extra)
    (tmp_path / "jupyter").mkdir()
    nbformat.write(direct, tmp_path / "jupyter" / "Zoë Li.ipynb")
    rows = []
    for folder in ("page", "jupyter"):
        kernelbook(
            "grade", folder, "--scheme", "hw.scheme.json", "--out", f"{folder}.csv", cwd=tmp_path
        )
        table = csv.DictReader((tmp_path / f"{folder}.csv").read_text("utf-8-sig").splitlines())
        rows += [row for row in table if row["student"] == "Zoë Li"]
    assert rows[0] == rows[1]
    for name, text in shown.items():
        points = float(re.search(r": ([\d.]+) of", text)[1])
        assert points == pytest.approx(float(rows[0][f"max-margin/{name}"]), abs=0.011)
    for name in ("recover", "through-origin", "total", "twice"):
        assert float(rows[0][f"max-margin/{name}"]) > 0

    phone = open_page(**PHONE)  # Another computer.
    phone.goto(site.page_url("homework"))
    choose(phone, path, given.with_name("sums.csv"))
    expect(cell_of(phone, "why").locator(".kb-preview img")).to_be_visible()
    expect(phone.locator(".kb-data summary")).to_have_text("Data files: 1")
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert download(phone, tmp_path / "phone").read_bytes() == path.read_bytes()


def test_an_endless_loop_is_left_out_as_by_the_grader_and_can_be_stopped(site, page, tmp_path):
    each = exercise("max-margin/point-distance")
    (tmp_path / "helper.py").write_text("FOUR = 4", encoding="utf-8")
    loop = new_code_cell("print('begun')\nwhile True: pass\nimport helper")
    answer = new_code_cell(f"point_distance = helper.FOUR\n{each.call}")
    path = write(tmp_path / "hw.ipynb", loop, answer, new_code_cell("import helper\nhelper.FOUR"))
    page.clock.install()
    page.goto(site.page_url("homework"))
    choose(page, path, tmp_path / "helper.py")
    expect(page.locator(".kb-data")).to_contain_text("The grader does not have it")
    first, second, third = (page.locator(".kb-notebook-cell").nth(k) for k in range(3))
    button(second, "Check").click()
    expect(second).to_contain_text("Checking code cell 1, statement 2")
    page.clock.fast_forward(31_000)
    expect(verdict(second)).to_contain_text(re.compile("Correct.*cell 1 timed out", re.DOTALL))
    button(first, "Run").click()
    expect(first.locator(".kb-cell-output")).to_contain_text("begun")
    page.clock.fast_forward(1000)
    button(first, "Stop").click()
    expect(first).to_contain_text("Stopped.")
    assert re.match(r"Left out code cell 1.*\n4$", run(third), re.DOTALL)
    type_in(first, "import helper\nhelper.FIVE")
    button(page, "Run all").click()
    expect(page.locator(".kb-work")).to_contain_text("These code cells failed: 1.")


def test_no_earlier_work_is_overwritten(site, page, tmp_path):
    page.goto(site.page_url("homework"))
    remember(page, "max-margin/point-distance", "7")
    before = page.evaluate("JSON.stringify(localStorage)")
    choose(page, RELEASE, label="Open a folder")
    button(
        page.get_by_role("listitem").filter(has_text="homework/max-margin.ipynb"), "Open"
    ).click()
    expect(button(page.locator(".kb-cells"), "Check")).to_have_count(6)
    expect(button(page, "Edit this text")).to_have_count(7)  # The solutions, and no question.
    type_in(cell_of(page, "point-distance"), "point_distance = 111")
    saved(page)

    other = page.context.new_page()
    other.goto(page.url)
    type_in(cell_of(other, "point-distance"), "point_distance = 222")
    saved(other)
    type_in(cell_of(page, "margin"), "# first tab")
    expect(page.locator(".kb-bar")).to_contain_text("separate copy")
    saved(page)
    for tab, text in ((page, "111"), (other, "222")):
        tab.reload()
        type_in(cell_of(tab, "margin"), "# seen")
        expect(cell_of(tab, "point-distance")).to_contain_text(text)
        saved(tab)

    page.get_by_role("link", name="Close").click()
    choose(page, RELEASE / "max-margin.ipynb")
    button(page, "Open as a separate copy").click()
    page.get_by_label("Your name").fill("Ada/B")
    path = download(page, tmp_path)
    assert path.name == "Ada_B - max-margin.ipynb"
    expected = json.loads((RELEASE / "max-margin.ipynb").read_bytes())
    expected["metadata"]["kernelbook"]["student"] = "Ada/B"
    assert json.loads(path.read_bytes()) == expected
    saved(page)
    page.go_back()
    expect(button(page, "Continue")).to_have_count(3)
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").first.click()
    expect(button(page, "Continue")).to_have_count(2)
    assert page.evaluate("JSON.stringify(localStorage)") == before


def test_a_browser_that_keeps_nothing_says_so_and_still_downloads(site, page, tmp_path):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    page.goto(site.page_url("homework"))
    choose(page, write(tmp_path / "hw.ipynb", new_code_cell()))
    type_in(page.locator(".kb-cell"), "point_distance = 4")
    expect(page.locator(".kb-saved")).to_contain_text("will not keep your work")
    page.get_by_label("Your name").fill("Ada")
    assert '"point_distance = 4"' in download(page, tmp_path).read_text(encoding="utf-8")


SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran = 1"/>'
MARKUP = rf"""
<script>ran = 1</script><img src="nothing.png" onerror="ran = 1">{SVG}
<style>body {{ display: none }}</style><iframe src="index.html"></iframe><base href="elsewhere/">
<p id="kb-homework" class="kb-explorer" style="position: fixed" onclick="ran = 1">styled</p>
<form action="index.html"><input name="cells"></form><video poster="nothing.png"></video>
<a href="javascript:ran = 1">script</a> <a href="index.html">relative</a>

[outside](ORIGIN/nothing) ![remote](ORIGIN/nothing.png) ![own](attachment:my%20own.svg)

$\href{{javascript:ran=1}}{{x}}$ $\require{{html}}\style{{position:fixed}}{{x}}$
$\mmlToken{{mi}}[href="index.html" style="position:fixed"]{{x}}$ $\def\a{{\a\a}}\a$

`$code$` costs \$5, and

    $indented$

$$
a
- b_1 * c_2 * d
$$
"""


def test_a_notebook_stays_inert_and_whole(site, page, tmp_path):
    markup = MARKUP.replace("ORIGIN/", site.url)
    text = new_markdown_cell(markup, attachments={"my own.svg": {"image/svg+xml": SVG}})
    data = {"text/html": markup, "application/javascript": "ran = 1", "text/plain": "<b>plain</b>"}
    outputs = [new_output("display_data", each) for each in (data, {"image/svg+xml": SVG})]
    code = new_code_cell("print(1)", outputs=outputs, execution_count=3, metadata={"tags": ["a"]})
    metadata = {
        "other": {"deep": [1, None]},
        "kernelbook": {"student": "<i>Ada</i>", "chapter": "x"},
    }
    path = write(tmp_path / "hw.ipynb", text, code, new_raw_cell(markup), **metadata)
    page.goto(site.page_url("homework"))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    choose(page, path)
    cells = page.locator(".kb-cells")
    expect(cells.locator("mjx-container")).to_have_count(5)
    expect(cells.locator(".kb-display mjx-container")).to_have_count(1)
    expect(cells.locator(".kb-markdown code")).to_have_text(["$code$", "$indented$"])
    expect(cells.locator(".kb-markdown")).to_contain_text("costs $5")
    expect(cells.locator("[href]")).to_have_text(["outside"])
    expect(cells.locator("a")).to_have_attribute("rel", "noopener noreferrer")
    active = "script, style, iframe, base, form, input, video, svg, [onclick], [onerror], [id]"
    expect(cells.locator(".kb-markdown").locator(f"{active}, [style*=fixed]")).to_have_count(0)
    cells.get_by_text("Output saved by Jupyter").click()
    expect(cells).to_contain_text("<b>plain</b>")
    page.wait_for_function(
        "[...document.querySelectorAll('.kb-cells img')].map((i) => i.naturalWidth) == '9,9'"
    )
    assert page.evaluate("window.ran") is None
    assert [url for url in asked if "/_static/" not in url and not url.startswith("data:")] == []
    assert (page.errors, page.blocked) == ([], [])
    expected = json.loads(path.read_bytes())
    expected["metadata"]["kernelbook"]["format"] = 1
    assert json.loads(download(page, tmp_path).read_bytes()) == expected


def test_a_bad_file_is_refused_with_its_cause(site, page, tmp_path):
    good = (RELEASE / "svr.ipynb").read_text(encoding="utf-8")

    def changed(**parts):
        return json.dumps(json.loads(good) | parts).encode()

    page.goto(site.page_url("homework"))
    for name, content, cause in [
        ("a.ipynb", b" ", "is empty"),
        ("a.ipynb", good[:900].encode(), "cut short"),
        ("a.ipynb", b"<!doctype html>", "is a web page"),
        ("a.ipynb", good.encode("utf-16"), "UTF-8"),
        ("a.ipynb", b"null", "not a notebook of format 4"),
        ("a.ipynb", b" " * (25 * 2**20 + 1), "larger than 25 MB"),
        ("a.ipynb", changed(cells=[{"cell_type": "code", "source": 3}]), "damaged at cell 1"),
        ("a.ipynb", changed(cells=[{"cell_type": "raw"}] * 1001), "more than 1000 cells"),
        ("a.ipynb", changed(metadata={"kernelbook": {"format": 2}}), "later version"),
        ("a.zip", b"PK", "Unpack the zip"),
    ]:
        (tmp_path / name).write_bytes(content)
        choose(page, tmp_path / name)
        expect(page.locator("#kb-homework [role=alert]")).to_contain_text(cause)
    (tmp_path / "x.csv").write_text("1", encoding="utf-8")
    (tmp_path / "a.ipynb").write_bytes(
        changed(metadata={"kernelbook": {"files": ["a/x.csv", "b/x.csv"]}})
    )
    choose(page, tmp_path / "a.ipynb", tmp_path / "x.csv")
    expect(page.locator("#kb-homework [role=alert]")).to_contain_text("could be a/x.csv or b/x.csv")
    (tmp_path / "a.ipynb.txt").write_text(good, encoding="utf-8-sig", newline="\r\n")
    choose(page, tmp_path / "a.ipynb.txt")  # As Notepad saves it.
    expect(page.locator(".kb-cells h1")).to_contain_text("exercises")
    assert page.errors == []


def test_work_kept_in_version_1_opens_whole(site, open_page, tmp_path):
    """The file is Playwright's dump of IndexedDB, after an answer, its check and an added cell."""
    kept = json.loads((Path(__file__).parent / "format-1" / "homework.json").read_bytes())
    origin = {"origin": site.url.split("/courses")[0], "localStorage": [], "indexedDB": kept}
    page = open_page(storage_state={"cookies": [], "origins": [origin]})
    page.goto(site.page_url("homework"))
    button(page, "Continue").click()
    expect(verdict(cell_of(page, "margin"))).to_contain_text("Correct")
    assert run(page.locator(".kb-notebook-cell:has(.kb-cell)").nth(1)) == "['1', '2', '3']"
    page.get_by_label("Your name").fill("Zoë")
    code = "\n".join(cell.source for cell in nbformat.read(download(page, tmp_path), 4).cells)
    assert "# größe" in code and "np.linalg.norm(w)" in code
