"""The zip, run on the layout that Gradescope's specification gives."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from kernelbook import cli, exercise
from kernelbook.classroom.grading import gradescope
from kernelbook.classroom.grading.limits import Limits
from kernelbook.classroom.grading.scheme import choose


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs the scripts on Linux")
def test_run_autograder_writes_the_results(tmp_path, private, hand_in):
    ids = ["max-margin/margin", "max-margin/double", "max-margin/pick"]
    out, root = tmp_path / "autograder.zip", tmp_path / "autograder"
    command = ["gradescope", "--out", str(out), "--private", str(private), "--only", *ids]
    assert cli.main([*command, "--points", "max-margin/margin=3"]) == 0
    assert cli.main(command) == 1  # It is never overwritten.
    with zipfile.ZipFile(out) as archive:
        archive.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!")
            subprocess.run(["bash", "-n", root / "source" / script], check=True)
        assert b"numpy==" in archive.read("requirements.txt")
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(0o755)
    (root / "results").mkdir()
    (root / "submission").mkdir()

    def run():
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run("./run_autograder", cwd=root, env=os.environ | {"PATH": path}, check=True)
        return json.loads((root / "results" / "results.json").read_bytes())

    nothing = run()
    assert (nothing["score"], nothing["output"]) == (0, "No notebook was handed in.")
    work = hand_in("any.ipynb", exercise(ids[0]).solution().code, "double = lambda x: 2 * abs(x)")
    shutil.copy(work, root / "submission")
    results = run()
    assert results["score"] == 3.5
    assert [
        (test["score"], test["max_score"], test["visibility"]) for test in results["tests"]
    ] == [
        (3, 3, "visible"),
        (0.5, 1, "after_published"),
        (0, 1, "after_published"),
    ]


def test_marks_are_written_as_they_come_and_the_deadline_keeps_them(tmp_path, hand_in):
    ids = ["max-margin/point-distance", "max-margin/gap-bounds"]
    (tmp_path / "source").mkdir()
    choose(only=ids).save(tmp_path / "source" / "scheme.json")
    path = tmp_path / "results" / "results.json"
    # The second cell goes on only when it has seen the first one's mark in the file.
    wait = f"import json\nwhile json.load(open({str(path)!r}))['score'] < 1: pass"
    work = hand_in("a.ipynb", "point_distance = 4", wait, "gap_bounds = 'b'", "while True: pass")
    work.parent.rename(tmp_path / "submission")
    gradescope.run(tmp_path, Limits(timeout=600), seed=0, deadline=15)
    results = json.loads(path.read_bytes())
    assert results["score"] == 2 and "ran out of time" in results["output"]


@pytest.mark.parametrize(
    ("choice", "whole", "grown"),
    [("max-margin", True, True), ("rkhs", True, False), ("--only 6.1 6.11", False, False)],
)
def test_whole_chapters_come_with_what_older_notebooks_lack(tmp_path, capsys, choice, whole, grown):
    assert cli.main(["gradescope", "--out", str(tmp_path / "a.zip"), *choice.split()]) == 0
    said = capsys.readouterr().out
    assert ("Whole chapters count" in said, "earlier release" in said) == (whole, grown)
    if grown:
        first = Path(__file__).with_name("format-1") / "homework.scheme.json"
        ids, old = choose([choice]).points, json.loads(first.read_bytes())["points"]
        assert re.findall(r"max-margin/[\w-]+", said) == [id for id in ids if id not in old]
