"""A course's site: what reaches it, what does not, and what a second build does again."""

import ast
import gzip
import io
import json
import re
import zipfile
from base64 import urlsafe_b64decode
from contextlib import suppress

from bs4 import BeautifulSoup
from pypdf import PdfWriter

from kernelbook.classroom.roots import find_root
from kernelbook.cli import main
from kernelbook.site import watch
from kernelbook.site.folders import start_afresh_if_needed
from kernelbook.site.printing import offer
from kernelbook.site.printing.marker import marker, page_keys, pages_marker

TITLE = 'Kernels: "Ada" <b>& co</b> </title>'
TOC = """\
root: book/index
parts:
- numbered: true
  chapters:
  - file: book/example
  - file: book/week
- chapters:
  - file: kernelbook/homework
  - file: kernelbook/gallery
  - file: kernelbook/notation
"""


def unpacked(content):
    """Yield a file and all that is in it: zipped, gzipped, or an archive in base 64."""
    yield content
    if content.startswith(b"\x1f\x8b"):
        yield from unpacked(gzip.decompress(content))
    elif zipfile.is_zipfile(io.BytesIO(content)):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))
    else:
        for run in re.findall(rb"UEsDB[\w-]{40,}=*", content):
            yield from unpacked(urlsafe_b64decode(run))


def holders(site, *phrases):
    """For each phrase, the files of the site that hold it in any form."""
    found = {phrase: set() for phrase in phrases}
    for path in filter(lambda path: path.is_file(), site.rglob("*")):
        for content in unpacked(path.read_bytes()):
            for phrase in phrases:
                if phrase.encode() in content:
                    found[phrase].add(path.name)
    return found


def test_a_course_publishes_what_it_names_and_nothing_else(tmp_path, monkeypatch, capfd):
    course, site = tmp_path / "my course", tmp_path / "the site"
    assert main(["new", str(course)]) == 0
    monkeypatch.chdir(course / "book")

    def write(name, text):
        (course / name).write_text(text, encoding="utf-8")

    def build(*options):
        assert main(["build", "--out", str(site), *options]) == 0

    def page(name):
        return BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")

    write("_config.yml", f"title: '{TITLE}'\nauthor: A <i>B\nkernelbook_format: 1")
    write("_toc.yml", TOC)
    week = "# Week\n\nOkapizoo. <!-- Quokkazoo --> ![A plan](<a plan.svg>)"
    week += " [Readings](data/greenhouse.csv) [Readings](../data/greenhouse.csv)"
    write("book/week.md", f"{week}\n\n[Answers](key.txt) ![Answers](key.svg)")
    write("book/key.txt", "Wombatzoo")
    write("book/key.svg", "<svg><title>Wombatzoo</title></svg>")
    write("course/exercises/example.py~", "# Quokkazoo")
    write("book/a plan.svg", "<svg><title>Okapizoo</title></svg>")
    write("book/exam.md", "# Exam\n\nQuokkazoo")
    build("--strict")

    for name in ("book/example", "search"):
        assert page(name).title.text.endswith(TITLE)
        assert page(name).select_one(".logo__title").text == TITLE
    footer = page("book/notation").select_one(".extra_footer").text
    assert "A <i>B" in footer and "the kernelbook authors, under CC BY 4.0" in footer
    assert page("book/week").select_one("article h1").text.startswith("2 Week")
    assert (site / "book" / page("book/example").select_one("article img")["src"]).is_file()
    linked = [a["href"] for a in page("book/week").select("article a") if a.text == "Readings"]
    readings = (course / "data" / "greenhouse.csv").read_bytes()
    assert [(site / "book" / href).read_bytes() for href in linked] == [readings] * 2
    assert page("book/notation").select('a[href="credits.html#not-in-this-course"]')
    assert [a["href"][:12] for a in page("book/gallery").select("a.kb-scene")] == ["example.html"]

    private = [
        node.value[:40]
        for path in (course / "private").glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant)
        and re.match(r"example/|[A-Z][a-z ,]{39}", str(node.value))
    ]
    private += ["effective_readings", "Quokkazoo", "quokkazoo"]
    assert len(private) > 8
    found = holders(site, *private, "Okapizoo", "def weights(")
    assert {phrase: found[phrase] for phrase in private if found[phrase]} == {}
    # The search does see into the site's archives, where course/smoothing.py is.
    assert {"course.zip", "example.ipynb"} <= found["def weights("]
    assert {"week.html", "a plan.svg", "sections.json"} <= found["Okapizoo"]

    before, saved = (site / "book" / "notation.html").stat().st_mtime_ns, watch.times(course)
    with (course / "book" / "example.md").open("a", encoding="utf-8") as file:
        file.write("\nTapirs.\n")
    write("book/week.md", f"{week} [a](nowhere.md)\n\n% [Answers](key.txt) ![Answers](key.svg)")
    assert len([*site.rglob("key.*")]) == 2
    assert watch.times(course) != saved
    build()
    assert not [*site.rglob("key.*")] and (site / "_images" / "a plan.svg").is_file()
    assert f"{course / 'book' / 'week.md'}:3: WARNING" in capfd.readouterr().err
    assert (site / "book" / "notation.html").stat().st_mtime_ns == before
    for name in (
        "book/example.html",
        "_static/notebooks/example.ipynb",
        "_static/search/sections.json",
    ):
        assert b"Tapirs" in (site / name).read_bytes()

    (site / "CNAME").write_bytes(b"mine")
    write("_toc.yml", "root: book/index")
    build("--strict", "--still")
    assert holders(site, "Okapizoo", "Tapirs") == {"Okapizoo": set(), "Tapirs": set()}
    assert sorted(path.stem for path in site.glob("book/*")) == ["credits", "index"]
    assert json.loads((site / "_static/notebooks/exercises.json").read_bytes()) == {}
    assert "adapted" not in page("book/index").select_one(".extra_footer").text
    assert (site / "CNAME").read_bytes() == b"mine"


def test_a_pdf_leaves_the_site_with_a_page_that_it_holds(tmp_path, monkeypatch):
    assert main(["new", str(tmp_path)]) == 0
    monkeypatch.chdir(tmp_path)
    root, site = find_root(), tmp_path / "site"
    site.mkdir()
    for name, pages in {"book.pdf": [], "one.pdf": ["example"], "other.pdf": ["svr"]}.items():
        writer = PdfWriter()
        writer.add_metadata(marker(whole=not pages) | pages_marker(page_keys(root, pages)))
        writer.write(site / name)
    (site / "syllabus.pdf").write_bytes(b"mine")
    start_afresh_if_needed(root, site, tmp_path / "doctrees", "")
    assert offer.review(site, root) == []

    (tmp_path / "book" / "index.md").write_bytes(b"# Hello")
    (remark,) = offer.review(site, find_root())
    assert "changed" in remark and "book.pdf" in remark and len([*site.iterdir()]) == 4

    toc = tmp_path / "_toc.yml"
    toc.write_bytes(toc.read_bytes().replace(b"- file: book/example", b""))
    assert ["it has example," in line for line in offer.review(site, find_root())] == [True, True]
    assert sorted(path.name for path in site.iterdir()) == ["other.pdf", "syllabus.pdf"]
    assert (tmp_path / "_build" / "book.pdf").is_file()
