"""The PDF, read back with PDFium: one made by the command from a small book, and the whole book."""

import os
import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader, PdfWriter

from kernelbook import cli
from kernelbook.classroom.numbering import chapter_numbers
from kernelbook.classroom.roots import find_root
from kernelbook.site.printing import command, engine, offer
from kernelbook.site.printing.document import Edition
from kernelbook.site.printing.marker import marker
from kernelbook.site.typesetting import with_tex

ADDRESS = "https://example.org/kernels"
TEXT_WIDTH = 442
LONG_LINE = "total = " + " + ".join(f"term_{k}" for k in range(40))
WIDE_PAGE = f"""# Wide things

See [the second section](other.md#second) and {{cite:t}}`two`.

$$
{" + ".join(f"x_{{{k}}}" for k in range(40))} = 987654
$$ (long)

| {" | ".join(f"heading{k}" for k in range(16))} |
|{"---|" * 16}
| {" | ".join(f"cell{k}" for k in range(16))} |

```python
{LONG_LINE}
```

::::{{problem}} A riddle
What is it?

:::{{solution}}
An aardvark, says {{cite:t}}`three`.
:::
::::
"""


def squeezed(text):
    return re.sub(r"[\s\ufffe\x02\u2010-]", "", unicodedata.normalize("NFKC", text))


class Paper:
    """What is on each page: the text within its margins, its head, and its foot."""

    def __init__(self, path):
        self.document, self.reader = pdfium.PdfDocument(path), PdfReader(path)
        self.bodies, self.heads, self.feet, self.extents = [], [], [], []
        for page in self.document:
            (width, height), text = page.get_size(), page.get_textpage()
            self.bodies.append(text.get_text_bounded(0, 60, width, height - 66))
            self.heads.append(text.get_text_bounded(0, height - 66, width, height).strip())
            self.feet.append(re.sub(r"\D", "", text.get_text_bounded(0, 0, width, 60)))
            boxes = [text.get_rect(k) for k in range(text.count_rects())]
            # A wide brace is drawn by stretching one glyph far beyond the part that shows.
            boxes = [box for box in boxes if box[2] - box[0] < width]
            self.extents.append(max(abs(x - width / 2) for box in boxes for x in box[::2]))
        self.text = squeezed("".join(self.bodies))

    def check_margins(self):
        """Chromium shrinks every page if one overflows, so the text must also reach the margin."""
        outside = {n: x for n, x in enumerate(self.extents, 1) if x > TEXT_WIDTH / 2 + 3}
        assert outside == {}
        assert min(self.extents[1:]) > TEXT_WIDTH / 2 - 3

    def links(self):
        notes = (note.get_object() for page in self.reader.pages for note in page.annotations or ())
        return [str(note["/Dest"] if "/Dest" in note else note["/A"]["/URI"]) for note in notes]


@pytest.fixture(scope="module")
def book(browser, site, tmp_path_factory):
    path = tmp_path_factory.mktemp("print") / "book.pdf"
    pdf, warnings = engine.typeset(browser, site.folder, Edition("Kernel Methods", "", ADDRESS))
    pdf.write(path)
    assert warnings == []
    return Paper(path)


def article(site, name):
    html = (site.folder / "book" / f"{name}.html").read_text(encoding="utf-8")
    html = re.sub(r'<div class="kb-plot".*?</div>', "", html[html.index("<article") :], flags=re.S)
    return BeautifulSoup(with_tex(html), "html.parser").article


def check_content(book, page):
    """Every line of code or output, cell of a table and figure's number is there to its end."""
    lines = [line for pre in page.find_all("pre") for line in pre.text.splitlines()]
    lines = [line for line in lines if not re.fullmatch(r'\w+ = "[a-z]"', line)]
    cells = page.find_all(["td", "th"])
    lines += [text for cell in cells for text in cell.strings if "\\(" not in text]
    lines += [label.text for label in page.find_all(class_="kb-figure-label")]
    assert [line for line in lines if squeezed(line) not in book.text] == []


def test_the_whole_book(book, site):
    """These share one test, since each process that ran one would print the book again."""
    book.check_margins()
    assert book.feet == ["", *map(str, range(2, len(book.feet) + 1))]
    assert "\\(" not in book.text and "\\[" not in book.text
    for name in [*chapter_numbers(find_root()), "index", "projects", "duality", "notation", "data"]:
        check_content(book, article(site, name))

    bookmarks = reversed(list(book.document.get_toc()))  # The solutions repeat chapters' titles.
    marks = {mark.get_title(): mark.get_dest().get_index() for mark in bookmarks}
    contents = squeezed("".join(book.bodies[1 : marks["Kernel methods, by hand"]]))
    listed = [title for title in marks if re.match(r"\d+\.\d", title)]
    assert len(listed) > 150
    assert [t for t in listed if squeezed(f"{t}{marks[t] + 1}") not in contents] == []
    assert [
        t for t, index in marks.items() if squeezed(t) not in squeezed(book.bodies[index])
    ] == []
    first = marks["6 The maximum margin"]
    assert book.heads[first] == "" and "6 The maximum margin" in book.heads[first + 1 : first + 3]

    back = "\n".join(book.bodies[marks["Hints"] : marks["Bibliography"]])
    names = re.findall(r"(?:Exercise|Problem) [\d.]+\.(?= )", back)
    answers = list(zip(names, re.findall(r"(?<!\()page (\d+)", back), strict=True))
    assert len(answers) > 300
    assert [
        name for name, n in answers if squeezed(name) not in squeezed(book.bodies[int(n) - 1])
    ] == []
    pointer = re.search(r"Exercise 6\.1\..*?Solution, page (\d+)", "".join(book.bodies), re.S)
    assert int(pointer[1]) > marks["Solutions"]
    assert "so the distance is 4" in " ".join(book.bodies[int(pointer[1]) - 1].split())
    inner = {link for link in book.links() if link.startswith("/")}
    assert len(inner) > 500 and inner <= book.reader.named_destinations.keys()
    assert not [link for link in book.links() if "127.0.0.1" in link]
    addresses = [link for link in book.links() if link.startswith(f"{ADDRESS}/")]
    assert len(addresses) > 40
    for address in addresses:
        assert (site.folder / re.split("[?#]", address.removeprefix(f"{ADDRESS}/"))[0]).exists()


def test_a_chapter_without_solutions_leaks_none(browser, site, tmp_path):
    edition = Edition("Kernel Methods", chapters=["max-margin"], solutions=False)
    engine.typeset(browser, site.folder, edition)[0].write(tmp_path / "chapter.pdf")
    paper, page = Paper(tmp_path / "chapter.pdf"), article(site, "max-margin")
    answers = [answer.extract() for answer in page.select(".kb-hint, .kb-solution")]
    public = squeezed(page.text)
    secrets = {squeezed(text) for answer in answers for text in answer.strings}
    secrets = {secret for secret in secrets if len(secret) > 20 and secret not in public}
    assert len(secrets) > 30 and not [secret for secret in secrets if secret in paper.text]
    check_content(paper, page)
    assert squeezed("(Chapter 7, not included)") in paper.text
    assert squeezed("made without the site’s address") in paper.text
    assert not [link for link in paper.links() if "127.0.0.1" in link]
    images = [o for p in paper.document for o in p.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
    assert images == []


def run(root, *arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "kernelbook.cli", "pdf", *arguments],
        cwd=root,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


def test_the_command_fits_wide_things_on_letter_paper(browser, scratch_book):
    scratch_book.add("wide", WIDE_PAGE)
    scratch_book.add("other", "# Other\n\n## First\n\n## Second\n")
    scratch_book.number(["other", "wide"])
    out = blank_pdf(scratch_book.root / "wide.pdf", marker(whole=True))
    flags = ["--out", "wide.pdf", "--paper", "Letter", "--no-solutions", "--url", ADDRESS]
    result = run(scratch_book.root, "wide", *flags)
    assert result.returncode == 0, result.stderr
    assert "wide: a formula is set at" in result.stdout
    paper = Paper(out)
    assert paper.document[0].get_size() == (612, 792)
    paper.check_margins()
    for words in (LONG_LINE, "987654", "cell15", "(§1.2, not included)", "A pair", "CC BY 4.0"):
        assert squeezed(words) in paper.text
    assert "aardvark" not in paper.text and "Trio" not in paper.text
    assert f"{ADDRESS}/book/other.html#second" in paper.links()
    assert offer.link(scratch_book.root) is None


def test_a_missing_browser_is_one_command_away(scratch_book):
    result = run(scratch_book.root, "--out", "b.pdf", KERNELBOOK_CHROMIUM="no-such-browser")
    assert result.returncode == 1 and "-m playwright install chromium" in result.stderr
    assert {path.name for path in scratch_book.root.iterdir()} == {
        "_config.yml",
        "_toc.yml",
        "book",
    }


def blank_pdf(path, metadata):
    writer = PdfWriter()
    writer.add_blank_page(10, 10)
    writer.add_metadata(metadata)
    writer.write(path)
    return path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["svm", "--out", "new.pdf"], "no page 'svm'. Its pages are index, dual-ridge"),
        (["svr"], "with --out"),
        (["report-splice", "--no-solutions", "--out", "new.pdf"], "a project's solution"),
        (["--out", "theirs.pdf"], "was not made by kernelbook"),
        (["--out", "notes.pdf"], "was not made by kernelbook"),
        (["--out", "notes.pdf/new.pdf"], "Cannot write"),
        (["--out", "."], "is a folder"),
        (["--out", "new.txt"], "does not end in .pdf"),
        (["--out", "new.pdf", "--url", "example.org"], "not the address of a site"),
    ],
)
def test_mistakes_are_reported_before_any_work(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command.engine, "chromium", pytest.fail)
    blank_pdf(tmp_path / "theirs.pdf", {"/Title": "My thesis"})
    (tmp_path / "notes.pdf").write_text("my notes", encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cli.main(["pdf", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_site_links_only_to_a_whole_book_that_is_there(site, tmp_path):
    (tmp_path / "book").mkdir()
    page = Path(shutil.copy(site.folder / "book" / "svr.html", tmp_path / "book"))

    def offered():
        offer.link(tmp_path)
        return re.findall(r'href="(\.\./[^"]*\.pdf)"', page.read_text(encoding="utf-8"))

    blank_pdf(tmp_path / "book.pdf", marker(whole=False))
    blank_pdf(tmp_path / "syllabus.pdf", {})
    assert offered() == []
    whole = blank_pdf(tmp_path / "all of it.pdf", marker(whole=True))
    assert offered() == offered() == ["../all%20of%20it.pdf"]
    whole.unlink()
    assert offered() == []
