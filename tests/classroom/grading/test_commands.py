"""``kernelbook assign`` and ``kernelbook grade``, from end to end."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest

from kernelbook import cli, exercise
from kernelbook.classroom.chapters import read_chapter
from kernelbook.classroom.citations import Bibliography
from kernelbook.classroom.grading.additions import RELEASED, too_new
from kernelbook.classroom.grading.batch import Outline
from kernelbook.classroom.grading.recognition import chapters_in
from kernelbook.classroom.grading.scheme import choose
from kernelbook.classroom.notebooks import to_notebook
from kernelbook.classroom.roots import find_root
from kernelbook.exercises import chapter_exercises, chapter_names

MARGIN, MEDIAN = "max-margin/margin", "case-study/median-bandwidth"


def assign(*arguments):
    return cli.main(["assign", *map(str, arguments)])


def solved(id):
    return exercise(id).solution().code


def test_every_chapters_solutions_earn_full_marks_and_its_starters_none(tmp_path, graded):
    assert assign(*chapter_names(), "--out", tmp_path / "in" / "all", "--solutions") == 0
    assert assign(*chapter_names(), "--out", tmp_path / "in" / "none") == 0
    for scheme in (tmp_path / "in").glob("*.json"):
        scheme.unlink()
    rows, total = graded(), choose().total
    assert [(float(row["score"]), row["status"]) for row in rows.values()] == [
        (total, "ok"),
        (0, "ok"),
    ]
    assert list(rows["all"]) == ["student", "score", "max_score", "status", *choose().points]
    feedback = (tmp_path / "grades-feedback" / "none.txt").read_text(encoding="utf-8")
    assert feedback.count("Not attempted.") == len(choose().points)


@pytest.mark.parametrize("chapter", chapter_names())
def test_a_chapter_is_known_by_its_answers_names_alone(chapter):
    cells = [each.solution().code for each in chapter_exercises(chapter)]
    assert chapters_in(cells, choose()) == [chapter]


def test_a_whole_chapter_is_graded(tmp_path, graded):
    root = find_root()
    notebook = to_notebook(read_chapter(root / "book" / "max-margin.md"), Bibliography(root))
    for each in chapter_exercises("max-margin"):
        (cell,) = (cell for cell in notebook.cells if each.call in cell.source)
        cell.source = each.solution().code
    nbformat.write(notebook, tmp_path / "ann.ipynb")
    row = graded(source=tmp_path / "ann.ipynb")["ann"]
    assert (row["score"], row["status"]) == (row["max_score"], "ok")


def test_a_messy_class(tmp_path, hand_in, graded):
    wrong = "def smallest_distance(X, y, w, b):\n    return 1e9"
    hand_in("leeann_7_1_a.ipynb", wrong)
    hand_in("leeann_7_2_b.ipynb", solved(MEDIAN))
    hand_in("leeann_LATE_7_3_a-1.ipynb", solved(MARGIN))
    hand_in("=1+1.ipynb", solved(MARGIN), "1 / 0")
    hand_in("other.ipynb", "x = 1")
    hand_in("cut.ipynb").write_bytes(b'{"cells": [')
    hand_in("kimbo_8_4_essay.pdf")
    before = {path: path.read_bytes() for path in (tmp_path / "in").iterdir()}
    gradebook = tmp_path / "export.csv"
    gradebook.write_text('Student,ID,HW (1)\n"Lee, Ann",7,\n', encoding="utf-8")
    choices = ["--only", MARGIN, MEDIAN, "--points", f"{MARGIN}=2.5"]
    rows = graded(*choices, "--gradebook", gradebook, "--column", "HW")
    assert {name: (row["score"], row["status"].split(":")[0]) for name, row in rows.items()} == {
        "'=1+1": ("2.5", "not named by Canvas; errors"),
        "cut": ("0", "not named by Canvas; unreadable"),
        "kimbo": ("0", "unreadable"),
        "leeann": ("3.5", "late; resubmitted"),
        "other": ("0", "not named by Canvas; unrecognised"),
    }
    assert {row["max_score"] for row in rows.values()} == {"3.5"}
    kinds = sorted(path.suffix for path in (tmp_path / "grades-feedback").iterdir())
    assert kinds == [".html"] * 5 + [".txt"] * 5
    assert (tmp_path / "grades-canvas.csv").read_bytes().endswith(b'"Lee, Ann",7,3.5\r\n')
    assert {path: path.read_bytes() for path in (tmp_path / "in").iterdir()} == before


@pytest.mark.parametrize("names", [("hw", "hw-old"), ("z", "a")])
def test_of_undated_files_the_better_counts_and_is_named(hand_in, graded, names):
    hand_in(f"ann/{names[0]}.ipynb", solved(MARGIN))
    hand_in(f"ann/{names[1]}.ipynb", "smallest_distance = lambda *_: 1e9", "point_distance = 4")
    hand_in(f"ann/{names[0]} (1).ipynb", solved(MARGIN), "gap_bounds = 'b'")
    hand_in("bo/hw.ipynb", solved(MARGIN))
    row = graded()["ann"]
    assert row["score"] == "3"
    assert f"resubmitted; counted: ann/{names[0]} (1).ipynb" in row["status"]


def test_a_roster_shows_who_is_missing_and_gives_them_no_score(tmp_path, hand_in, graded, capsys):
    hand_in("ann.ipynb", solved(MARGIN))
    (tmp_path / "roster.csv").write_text("student\nann\nbo\n", encoding="utf-8")
    rows = graded("--roster", tmp_path / "roster.csv")
    assert [(row["score"], row["status"]) for row in rows.values()] == [
        ("1", "ok"),
        ("", "nothing handed in"),
    ]
    assert "bo" in capsys.readouterr().out


def test_the_class_shares_one_recorded_seed(tmp_path, hand_in, graded):
    """An answer that is right by the luck of its inputs is so for everyone, or for no one."""
    lucky = solved(MARGIN).replace("return", "return (len(X) == 17 and X[0, 0] > 0) * 1e9 +")
    for name in "abcdef":
        hand_in(f"{name}.ipynb", lucky)
    for seed in (0, 7):
        scores = {row["score"] for row in graded("--seed", seed, "--only", MARGIN).values()}
        names = {}
        exec(lucky, names)
        expected = exercise(MARGIN).check(names["smallest_distance"], seed).points
        assert scores == {f"{expected:g}"}
        assert f"Seed {seed}." in (tmp_path / "grades-summary.txt").read_text(encoding="utf-8")


def test_what_the_first_release_wrote_still_grades(tmp_path, graded):
    """Its ``assign --solutions`` wrote this scheme and these notebooks."""
    released = Path(__file__).with_name("format-1")
    rows = graded("--scheme", released / "homework.scheme.json", source=released / "homework")
    (row,) = rows.values()
    assert (row["score"], row["max_score"], row["status"]) == ("94", "94", "ok")


@pytest.mark.parametrize("options", [[], ["--chapters", "max-margin"]])
def test_the_first_releases_homework_keeps_its_total_without_a_scheme(tmp_path, graded, options):
    released = Path(__file__).with_name("format-1") / "homework" / "max-margin.ipynb"
    (tmp_path / "in").mkdir()
    for name in ("ann", "bo"):
        shutil.copy(released, tmp_path / "in" / f"{name}.ipynb")
    assert assign("max-margin", "--solutions", "--out", tmp_path / "new") == 0
    shutil.copy(tmp_path / "new" / "max-margin.ipynb", tmp_path / "in" / "cy.ipynb")
    for more in ([], ["--student", "cy"]):
        rows = graded(*options, *more).values()
        assert [(row["score"], row["max_score"]) for row in rows] == [("7", "7")] * 3

    (tmp_path / "in" / "ann.ipynb").unlink()
    total = f"{sum(each.points for each in chapter_exercises('max-margin')):g}"
    rows = graded(*options).values()
    assert [(row["score"], row["max_score"]) for row in rows] == [("7", total), (total, total)]


def test_each_chapter_starts_with_the_exercises_of_the_first_release():
    scheme = Path(__file__).with_name("format-1") / "homework.scheme.json"
    released = set(json.loads(scheme.read_bytes())["points"])
    for chapter in {id.partition("/")[0] for id in released}:
        ids = [each.id for each in chapter_exercises(chapter)]
        assert [id for id in ids if id in released] == ids[: RELEASED[chapter][0]]


def test_each_chapter_starts_with_the_exercises_of_the_second_release_under_their_names():
    released = json.loads(Path(__file__).with_name("released-exercises.json").read_bytes())
    for chapter, names in released.items():
        present = [(each.id, each.name) for each in chapter_exercises(chapter)]
        assert present[: len(names)] == list(names.items())
        assert len(names) in RELEASED[chapter]


def test_a_chapter_that_is_new_or_has_grown_has_its_size_recorded():
    sizes = {chapter: len(chapter_exercises(chapter)) for chapter in chapter_names()}
    assert {chapter: counts[-1] for chapter, counts in RELEASED.items()} == sizes


@pytest.mark.parametrize(
    ("sizes", "counted"),
    [([7], 7), ([9], 9), ([11], 11), ([7, 7, 11], 7), ([7, 9, 11], 9), ([7, 11], 11), ([], 7)],
)
def test_homework_keeps_the_total_of_its_own_release(monkeypatch, sizes, counted):
    monkeypatch.setitem(RELEASED, "max-margin", (7, 9, 11))
    exercises = chapter_exercises("max-margin")[:11]
    notebooks = [Outline([each.call for each in exercises[:size]], [], "") for size in sizes]
    assert too_new("max-margin", notebooks) == [each.id for each in exercises[counted:]]


def test_chosen_exercises_without_their_scheme_bring_a_warning(tmp_path, graded, capsys):
    assert assign("max-margin", "--only", MARGIN, "--solutions", "--out", tmp_path / "hw") == 0
    shutil.copytree(tmp_path / "hw", tmp_path / "in")
    for options in ([], ["--chapters", "6"], ["--student", "max-margin"]):
        (row,) = graded(*options).values()
        assert (row["score"], row["max_score"]) == ("1", "7")
        assert row["status"] == "no scheme: most notebooks lack 6 of the exercises that count"
        warning, remedy = capsys.readouterr().out.splitlines()[-2:]
        assert "6 of the 7 points" in warning and "max-margin/recover" in warning
        assert MARGIN not in warning and "--scheme" in remedy
        assert (tmp_path / "grades-summary.txt").read_text(encoding="utf-8").startswith(warning)
    for options in (["--scheme", tmp_path / "hw.scheme.json"], ["--only", MARGIN]):
        (row,) = graded(*options).values()
        assert (row["score"], row["max_score"], row["status"]) == ("1", "1", "ok")
        assert "Warning" not in capsys.readouterr().out


def test_a_homework_of_private_questions_alone_brings_the_warning_too(tmp_path, private, graded):
    only = ["--only", "max-margin/double", "--solutions"]
    assert assign("max-margin", "--private", private, *only, "--out", tmp_path / "hw") == 0
    (row,) = graded("--private", private, source=tmp_path / "hw").values()
    assert row["status"].endswith("no scheme: most notebooks lack 10 of the exercises that count")


def test_a_student_who_deletes_questions_changes_no_maximum_and_no_status(hand_in, graded):
    hand_in("ann.ipynb", solved(MARGIN), exercise(MARGIN).call)
    hand_in("bo.ipynb", *(f"{e.name} = None\n{e.call}" for e in chapter_exercises("max-margin")))
    total = f"{choose(['max-margin']).total:g}"
    rows = [(row["score"], row["max_score"], row["status"]) for row in graded().values()]
    assert rows == [("1", total, "ok"), ("0", total, "ok")]


def test_private_exercises_are_graded_and_never_handed_out(tmp_path, private, hand_in, graded):
    course = tmp_path / "course"
    course.mkdir()
    mine = shutil.copy(private, course)
    choices = ["--only", MARGIN, "max-margin/double", "--points", "max-margin/double=4"]
    assert assign("max-margin", "--private", mine, *choices, "--out", course / "hw") == 0
    (notebook,) = (course / "hw").iterdir()
    text = notebook.read_text(encoding="utf-8")
    assert "def double(x):" in text and "Double (4 points)" in text
    assert "SECRET" not in text and "halves" not in text and "dual_objective" not in text

    shutil.copytree(course / "hw", tmp_path / "in")
    hand_in("ann.ipynb", "double = lambda x: 2 * x")
    for name in ("bo", "cy"):
        hand_in(f"{name}.ipynb", "double = lambda x: x / 2", solved(MARGIN))
    rows = graded("--scheme", course.rename(tmp_path / "moved") / "hw.scheme.json")
    assert [row["score"] for row in rows.values()] == ["4", "1", "1", "0"]
    summary = (tmp_path / "grades-summary.txt").read_text(encoding="utf-8")
    assert "1 right, 2 wrong, 1 not attempted\n     2 × That halves it." in summary


def test_assign_keeps_a_notebook_and_its_part_of_the_scheme(tmp_path):
    out = tmp_path / "hw"
    assert assign("max-margin", "--only", MARGIN, "--out", out) == 0
    (out / "max-margin.ipynb").write_bytes(b"edited")
    assert assign("max-margin", "case-study", "--out", out) == 0
    assert (out / "max-margin.ipynb").read_bytes() == b"edited"
    points = json.loads((tmp_path / "hw.scheme.json").read_bytes())["points"]
    assert list(points) == [MARGIN, *choose(["case-study"]).points]
    notebook = nbformat.read(out / "case-study.ipynb", as_version=4)
    nbformat.validate(notebook)
    tagged = [c.metadata.kernelbook.exercise for c in notebook.cells if "kernelbook" in c.metadata]
    assert tagged == list(points)[1:]


def test_an_assignment_quotes_the_equations_that_it_cites(tmp_path):
    assert (
        assign("max-margin", "--only", "max-margin/dual-objective", "--out", tmp_path / "hw") == 0
    )
    question = nbformat.read(tmp_path / "hw" / "max-margin.ipynb", as_version=4).cells[2].source
    number = question.partition("\\tag{")[2].partition("}")[0]
    assert f"({number})" in question and r"\alpha^\top Q" in question


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("assign margins --out hw", "Choose from"),
        ("assign max-margin --only margin --out hw", "max-margin/margin"),
        (f"assign max-margin case-study --only {MARGIN} --out hw", "No exercise of case-study"),
        (f"assign max-margin --points {MARGIN}=nan --out hw", "0 or more"),
        ("assign max-margin --private empty.py --out hw", "must define EXERCISES"),
        ("assign max-margin --private absent.py --out hw", "could not be run"),
        ("grade . --out ann.ipynb", "ends in .csv"),
        ("grade . --out a.csv --gradebook a.csv", "overwrite"),
        ("grade . --out a.csv --scheme empty.py", "not a marking scheme"),
        ("grade . --out a.csv --scheme future.json", "Upgrade"),
        (f"grade . --out a.csv --scheme future.json --only {MARGIN}", "already names"),
        ("gradescope --out a.zip", "Name the chapters"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, monkeypatch, capsys, command, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.py").touch()
    (tmp_path / "future.json").write_text('{"format": 3}', encoding="utf-8")
    assert cli.main(command.split()) == 1
    assert cause in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2
