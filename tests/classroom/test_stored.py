"""What the second release wrote for a lecturer still opens. Never write these folders again.

``format-1/course`` is a new course, with one more page and a homework from ``assign --solutions``.
``grading/format-2`` is an exam with a scheme of format 2, and the record, of format 1, of grading
it twice. Bo has copied Ann's number, and has forgotten to divide by the norm.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from kernelbook import cli
from kernelbook.classroom.course.contents import read_contents

HERE = Path(__file__).parent
GRADE = ["grade", "exam", "--scheme", "exam.scheme.json", "--jobs", "1"]


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Work in a copy of a stored folder."""
    return lambda name: monkeypatch.chdir(shutil.copytree(HERE / name, tmp_path / "copy"))


def scores(table):
    with open(table, encoding="utf-8", newline="") as file:
        return {row["student"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)}


def test_a_course_of_format_1_opens_and_grades_its_homework(enter):
    enter("format-1/course")
    Path("mine.csv").write_text("student,exercise,points\nexample,example/low-peak,2\n", "utf-8")
    command = "grade hw1 --scheme hw1.scheme.json --marks mine.csv --out hw1.csv --jobs 1"
    assert cli.main(command.split()) == 0
    assert scores("hw1.csv") == {"example": ("10", "10")}
    pages = read_contents(Path.cwd()).pages
    assert [page.name for page in pages if not page.ours] == ["index", "example", "week-1"]
    staged = Path("_build/source/book")
    assert all((staged / f"{page.name}.md").is_file() for page in pages)
    assert "[the kernel trick](kernel-trick.md)" in (staged / "week-1.md").read_text("utf-8")
    assert (staged / "images" / "bumps.svg").is_file()


def test_a_scheme_of_format_2_gives_its_variants_its_data_and_its_replaced_check(enter):
    enter("grading/format-2")
    assert json.loads(Path("exam.scheme.json").read_bytes())["format"] == 2
    assert cli.main([*GRADE, "--marks", "marks.csv", "--out", "afresh.csv"]) == 0
    assert scores("afresh.csv") == {"Ann Lee": ("7", "7"), "Bo Kim": ("2", "7")}


def test_a_record_of_format_1_carries_its_marks_and_options_into_a_regrade(enter, capsys):
    enter("grading/format-2")
    before = json.loads(Path("grades-record.json").read_bytes())
    shutil.rmtree("exam/Bo Kim")  # So his marks can come only from the record.
    assert cli.main([*GRADE, "--student", "Ann Lee", "--out", "grades.csv"]) == 0
    assert scores("grades.csv") == {"Ann Lee": ("70", "70"), "Bo Kim": ("20", "70")}
    said = capsys.readouterr().out
    assert "No mark changed." in said and "edited" not in said
    after = json.loads(Path("grades-record.json").read_bytes())
    assert before["format"] == 1 and before["changes"]
    assert (after["key"], after["changes"]) == (before["key"], before["changes"])
