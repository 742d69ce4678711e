import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from kernelbook.classroom.sources import PACKAGE, BookError
from kernelbook.site.build import build


def cell(code):
    return f"\n```{{code-cell}} ipython3\n{code}\n```\n"


def html(site, name):
    return (site / "book" / f"{name}.html").read_text(encoding="utf-8")


def test_plain_jupyter_book_runs_a_new_chapter_again_when_the_library_changes(scratch_book):
    root = scratch_book.root
    site = root / "_build" / "html"
    shutil.copytree(PACKAGE, root / "kernelbook")
    scratch_book.add("new", "# New" + cell("from kernelbook.probe import WORD\nprint(WORD)"))
    settings = yaml.safe_load((root / "_config.yml").read_bytes())
    settings["sphinx"]["config"]["kernelbook_live"] = False  # Each new library would be packed.
    (root / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    for word in ("aardvark", "zebra"):
        (root / "kernelbook" / "probe.py").write_text(f"WORD = {word!r}", encoding="utf-8")
        result = subprocess.run(
            [*jupyter_book, "build", "."],
            cwd=root,
            env={**os.environ, "PYTHONPATH": str(root)},
            capture_output=True,
        )
        # Jupyter interrupts a kernel before ending it, and on a busy machine the kernel may say so.
        ending = b"[IPKernelApp] ERROR | KeyboardInterrupt caught in kernel.\n"
        assert (result.returncode, result.stderr.replace(ending, b"")) == (0, b"")
        assert word in html(site, "new")
    assert 'href="new.html"' in html(site, "index")
    assert "book/index.html" in (site / "index.html").read_text(encoding="utf-8")


def test_only_builds_one_page_and_keeps_its_links(scratch_book, tmp_path):
    scratch_book.add("broken", "# Broken\n\n## Far\n\n{ref}`x`" + cell("1 / 0"))
    scratch_book.add(
        "good",
        "# Good\n\n[far](broken.md#far) {cite:p}`two`\n\n$$x$$ (x)\n\n"
        "::::{problem} Think\n:::{solution}\nThus.\n:::\n::::"
        + cell("import os\nprint('still=' + os.environ['KERNELBOOK_STILL'])"),
    )
    site = build(scratch_book.root, tmp_path / "out", only=["good"], strict=True)
    page = html(site, "good")
    for text in ("still=1", 'href="broken.html#far"', "One and Twö, 1995", "Problem 1."):
        assert text in page
    assert '<details class="kb-solution"><summary>Solution' in page
    assert 'class="eqno">(1)' in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "scratch"]
    assert not (scratch_book.root / "_build").exists()


FIGURE = "from kernelbook.figures import max_margin as figures\nprint('said')\nfigures.distance()"


def test_numbers_follow_the_contents_when_they_change(scratch_book):
    scratch_book.add("a", "# Ay\n\n## Near\n\n[far](b.md#far)")
    scratch_book.add(
        "b",
        "# Bee\n\n## Far\n\n### Farther\n\n:::{problem} Think\nHard.\n:::\n\n"
        ":::{site-only}\nOnline [near](a.md#near).\n:::\n\n:::{notebook-only}\nOffline.\n:::"
        + cell(FIGURE),
    )
    for parts, n in (((["a"], ["b"]), 2), ((["b", "a"],), 1)):
        scratch_book.number(*parts)
        site = build(scratch_book.root, live=False)
        page = html(site, "b")
        numbers = re.findall(r'<h\d><span class="section-number">(\S+) </span>(\w+)', page)
        assert numbers[-3:] == [(f"{n}", "Bee"), (f"{n}.1", "Far"), (f"{n}.1.1", "Farther")]
        assert f"Problem {n}.1." in page
        assert re.search(rf'(?s)said\n.*id="figure-1"><a [^>]*>Figure {n}.1<.*"kb-figure ', page)
        assert 'id="far"' in page and 'href="b.html#far"' in html(site, "a")
        assert f">{n} Bee<" in html(site, "index")
        assert "section-number" not in html(site, "bibliography").partition("</h1>")[0]
    assert "Online" in page and 'href="a.html#near"' in page and "Offline" not in page


def test_a_figure_that_a_notebook_could_not_number_is_reported(scratch_book, tmp_path, capfd):
    hidden, empty = (
        "shown = figures.distance()\nshown",
        "figures.distance = int\nfigures.distance()",
    )
    scratch_book.add("a", "# Ay" + cell(FIGURE) + cell(hidden) + cell(empty))
    scratch_book.number(["a"])
    with pytest.raises(BookError, match="could not be built"):
        build(scratch_book.root, tmp_path / "out", strict=True, live=False)
    log = capfd.readouterr().err
    assert re.search(r"a\.md:13: .*has no number", log)
    assert re.search(r"a\.md:18: .*shows none", log)


def test_an_earlier_anchor_leads_to_what_it_named(scratch_book, capfd):
    problems = ":::{problem} New\nA.\n:::\n\n:::{problem} Old\nB.\n:::"
    scratch_book.add("a", f"# Ay\n\n## Now\n\n$$x$$ (here)\n\n{problems}")
    moves = "a: {then: now, equation-there: equation-here, problem-1: problem-old, gone: nowhere}"
    (scratch_book.root / "book" / "anchors.yml").write_text(moves, encoding="utf-8")
    page = html(build(scratch_book.root, live=False), "a")
    assert re.search(r'<section id="now">\s*<span id="then">', page)
    assert re.search(r'id="equation-here">\s*<span id="equation-there">', page)
    assert re.findall(r'id="problem-([\w-]+)"', page) == ["new", "2", "old", "1"]
    assert "leads #gone to #nowhere" in capfd.readouterr().err


def test_a_cell_that_raises_stops_the_build_and_is_shown(scratch_book, tmp_path, capfd):
    scratch_book.add("bad", "# Bad" + cell("1 / 0"))
    with pytest.raises(BookError, match="could not be built"):
        build(scratch_book.root, tmp_path / "out", only=["bad"])
    assert "ZeroDivisionError" in capfd.readouterr().err


def test_someone_elses_site_is_not_overwritten(scratch_book, tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(BookError, match="would overwrite"):
        build(scratch_book.root, tmp_path)
    assert (tmp_path / "index.html").read_bytes() == b"mine"
