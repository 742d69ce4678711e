"""A course's folder, as far as its root and its notebooks. tests/site/test_course.py builds it."""

import base64
import json
import random
import re

import pytest

from kernelbook.classroom.course.contents import read_contents
from kernelbook.classroom.course.links import POSITION
from kernelbook.classroom.lookup import resolve
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import course_folder, our_root, page_order, page_paths
from kernelbook.cli import main

FRONT_MATTER = "---\nkernelspec: {name: python3}\n---\n"
POSITION_WORDS = r"(?i)\b(next|last|previous|first|later|earlier|following|preceding) chapter"


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "my course"
    assert main(["new", str(folder)]) == 0
    monkeypatch.chdir(folder / "book")
    return folder


def contents(course, *files, root="book/index"):
    lines = "".join(f"  - file: {file}\n" for file in files)
    toc = f"root: {root}\nparts:\n- numbered: true\n  chapters:\n{lines}"
    (course / "_toc.yml").write_text(toc, encoding="utf-8")


def write(course, name, text):
    (course / "book" / name).write_text(text, encoding="utf-8")


def staged(name):
    return (find_root() / "book" / f"{name}.md").read_text(encoding="utf-8")


def notebooks(course):
    assert main(["notebooks", str(course / "notebooks")]) == 0
    return {
        path.stem: "".join("".join(c["source"]) for c in json.loads(path.read_bytes())["cells"])
        for path in (course / "notebooks").glob("*.ipynb")
    }


def test_a_new_course_has_the_book_as_it_is_and_holds_no_copy(course):
    assert sorted(path.name for path in page_paths(course)) == ["example.md", "index.md"]
    assert course_folder(find_root()) == course and course_folder(our_root()) is None
    taken = [page for page in read_contents(course).pages if page.ours]
    assert len(taken) == len(page_paths(our_root())) - 2  # its front page, and the instructors'
    for page in taken:
        copy = course / "_build" / "source" / "book" / page.path.name
        assert copy.read_text(encoding="utf-8") == page.text


def test_new_overwrites_nothing(course, tmp_path, capsys):
    write(course, "index.md", "mine")
    for taken in (course, course / "_toc.yml"):
        assert main(["new", str(taken)]) == 1
        assert "not an empty folder" in capsys.readouterr().err
    assert (course / "book" / "index.md").read_bytes() == b"mine"
    (tmp_path / "clone" / ".git").mkdir(parents=True)
    assert main(["new", str(tmp_path / "clone")]) == 0


def test_numbers_and_links_follow_the_course(course):
    contents(course, "kernelbook/tuning", "book/example", "kernelbook/soft-margin")
    made = notebooks(course)
    assert sorted(made) == ["credits", "example", "index", "soft-margin", "tuning"]
    soft, gone = made["soft-margin"], "([not in this course](credits.ipynb#Not-in-this-course))"
    assert "# 3 The soft margin" in soft and "Exercise 3.1." in soft
    assert resolve("3") == "soft-margin" and resolve("1.1").startswith("tuning/")
    assert "That is [the chapter “Tuning”](tuning.ipynb)." in soft
    assert f"twelve points of the chapter “The maximum margin” {gone} and add" in soft
    assert "glossary" not in soft
    taken, left_out = made["credits"].split("## Not in this course")
    assert "CC BY 4.0" in taken and "[Tuning](tuning.ipynb)" in taken
    assert "- The maximum margin" in left_out and "- Tuning" not in left_out
    image = re.search(r'src="data:image/svg\+xml;base64,([^"]+)"', made["example"])
    assert base64.b64decode(image[1]) == (course / "book/images/bumps.svg").read_bytes()


def test_the_book_names_a_chapter_by_its_place_only_in_a_link():
    for path in page_paths(our_root()):
        text = path.read_text(encoding="utf-8")
        rest = re.sub(r"\[[^\[\]]*\](?=\([\w-]+\.md)", lambda m: POSITION.sub("", m[0]), text)
        assert path.stem == "instructors" or not re.findall(POSITION_WORDS, rest), path


@pytest.mark.parametrize("seed", range(6))
def test_no_choice_of_pages_leaves_a_dead_link_or_a_false_next_chapter(course, seed):
    names = [path.stem for path in page_paths(our_root()) if path.stem != "index"]
    chosen = random.Random(seed).sample(names, 5 * seed + 2)
    contents(course, *(f"kernelbook/{name}" for name in chosen), root="kernelbook/index")
    for path in page_order(find_root()):
        text = path.read_text(encoding="utf-8")
        for target in re.findall(r"\]\(([\w-]+\.md)", text):
            assert (path.parent / target).is_file(), (path, target)
        for word, target in re.findall(r"(next|last|previous) chapter\]\(([\w-]+)", text):
            assert chosen.index(target) - chosen.index(path.stem) == (1 if word == "next" else -1)
        if path.stem != "credits":
            source = (our_root() / "book" / path.name).read_text(encoding="utf-8")
            assert text.count("\n") == source.count("\n")


def test_a_draft_stays_out_and_code_stays_as_it_is(course):
    code = "`[a](svr.md)`\n\n````{note}\n```\n[b](svr.md)\n```\n"
    write(course, "exam.md", "# Exam\n\n![x](key.svg)")
    write(course, "key.svg", "<svg/>")
    write(course, "week.md", f"# Week\n\n{code}[c](svr.md)\n````\n[The\nexam](exam.md#x).")
    contents(course, "book/week")
    gone = "c ([not in this course](credits.md#not-in-this-course))"
    assert staged("week") == f"# Week\n\n{code}{gone}\n````\nThe\nexam."
    assert not [*find_root().rglob("exam*"), *find_root().rglob("key.svg")]


def test_a_comment_loses_its_words_and_a_faulty_draft_stops_nothing(course):
    code = "```html\n<!-- shown -->\n```\n"
    write(course, "week.md", f"# Week\n<!-- key\n```\nkey\n```\n![a](key.svg) -->\n{code}")
    write(course, "key.svg", "<svg/>")
    (course / "book" / "draft.md").write_bytes(b"Caf\xe9")
    (course / "book" / ".#week.md").symlink_to("an editor's lock")
    contents(course, "book/week")
    assert "index" in notebooks(course)
    assert staged("week") == f"# Week\n<!-- .\n.\n.\n.\n. -->\n{code}"
    assert not [*find_root().rglob("key.svg")]


def test_a_page_with_one_of_our_names_is_a_copy_only_if_it_has_our_title(course):
    contents(course, "kernelbook/kernel-trick", "book/dual-ridge")
    write(course, "dual-ridge.md", "# Mountains")
    assert "dual-ridge.md" not in staged("kernel-trick")
    write(
        course, "dual-ridge.md", "# Ridge regression, twice\n\n## Predicting without the features"
    )
    assert "(dual-ridge.md#predicting-without-the-features)" in staged("kernel-trick")
    assert "(dual-ridge.md), with changes" in staged("credits")
    write(course, "dual-ridge.md", "# Ridge regression, twice")
    assert "(dual-ridge.md)" in staged("kernel-trick")
    assert "dual-ridge.md#" not in staged("kernel-trick")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_editors(course, encoding):
    contents(course, "book\\cafe.md")
    write(course, "cafe.md", FRONT_MATTER + "# Café\n\n{cite:t}`mine`")
    write(course, "references.bib", "@misc{mine, author={Zoë Bee}, title={T}, year={2020}}")
    for name in ("_config.yml", "_toc.yml", "book/cafe.md", "book/references.bib"):
        text = (course / name).read_text(encoding="utf-8")
        (course / name).write_text(text, encoding=encoding, newline="\r\n")
    assert notebooks(course)["cafe"].startswith("# 1 Café\n\nBee (2020)")


TOC, CONFIG = b"root: book/index\nchapters:\n", b"kernelbook_format: 1\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("_toc.yml", TOC + b"- file: kernelbook/tunning", "Did you mean kernelbook/tuning?"),
        ("_toc.yml", TOC + b"- file: book/svr", "Did you mean kernelbook/svr?"),
        ("_toc.yml", TOC + b"- file: ../private/quiz", "there is no page '../private/quiz'"),
        ("_toc.yml", TOC + b"- flie: book/example", "Did you mean file?"),
        ("_toc.yml", TOC + b"- book/example", "expected a line such as `file: "),
        ("_toc.yml", TOC + b"- file: a\n  file: b", "_toc.yml:4: 'file' is given twice"),
        ("_toc.yml", TOC + b"\t- file: book/example", "_toc.yml:3: "),
        ("_toc.yml", TOC + b"- file: kernelbook/index", "two pages called index"),
        ("_toc.yml", b"", "needs a front page"),
        ("_config.yml", CONFIG + b"title: Kernels: a course", "_config.yml:2: "),
        ("_config.yml", CONFIG + b"titel: A", "Did you mean title?"),
        ("_config.yml", CONFIG + b"title: A\naddress: example.org", "not the address of a site"),
        ("_config.yml", b"kernelbook_format: 2\ntitle: A\nnew: b", "needs a later kernelbook"),
        ("_config.yml", b"title: A", "needs the line `kernelbook_format: 1`"),
        ("book/index.md", b"# A\n\nCaf\xe9", "index.md:3: this is not UTF-8"),
        ("book/index.md", b"No title", "must start with its title"),
        ("book/index.md", b"# A\n```{code-cell}\n1\n```", "must start with these five lines"),
        ("book/index.md", FRONT_MATTER.encode() + b"# A\n![a](b.png)", "index.md:5: there is no"),
        ("book/my.bib", b"@misc{bishop2006, title={T}}", "has an entry 'bishop2006'"),
    ],
)
def test_a_fault_is_named_in_the_lecturers_own_file(course, capsys, name, content, message):
    contents(course, "kernelbook/notation")
    (course / name).write_bytes(content)
    assert main(["notebooks", str(course / "notebooks")]) == 1
    said = capsys.readouterr().err
    assert message in said and str(course / name) in said


def test_a_page_of_only_problems_says_how_to_set_them(tmp_path, capsys):
    assert main(["assign", "projects", "--out", str(tmp_path / "out")]) == 1
    assert "--only: projects/problem-concrete " in capsys.readouterr().err


def test_a_link_into_data_finds_its_file_and_a_notebook_gives_its_path(course, capsys):
    for name in ("a b.csv", "unlinked.csv", ".hidden.csv"):
        (course / "data" / name).write_text(name, encoding="utf-8")
    links = "[These](data/greenhouse.csv), [those](../data/a%20b.csv), `data/unlinked.csv`"
    write(course, "week.md", f"{FRONT_MATTER}# Week\n\n{links}")
    contents(course, "book/week")
    assert "These (`data/greenhouse.csv`), those (`data/a b.csv`)," in notebooks(course)["week"]
    root = find_root()
    assert set(root.rglob("*.csv")) == {root / "book/data/greenhouse.csv", root / "data/a b.csv"}

    write(course, "week.md", f"{FRONT_MATTER}# Week\n\n[No](data/.hidden.csv)")
    assert main(["notebooks", str(course / "again")]) == 1
    assert "data/.hidden.csv is not a page" in capsys.readouterr().err
    assert not list(root.rglob("*.csv"))
