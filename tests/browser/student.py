"""What a student does to an exercise on the site, and an instructor to what is handed in."""

import csv
import json
import subprocess
import sys

import nbformat
from reader import appear


def box_of(page, id):
    return page.locator(f'.kb-exercise[data-id="{id}"]')


def type_code(box, code):
    box.scroll_into_view_if_needed()
    box.locator(".cm-content").press("Control+a")
    box.page.keyboard.insert_text(code)


def check(box):
    box.get_by_role("button", name="Check").click()
    appear(box.locator(".kb-verdict:not(.kb-stale) .kb-feedback[data-status]"))
    return box.locator(".kb-verdict").inner_text()


def remember(page, id, answer, **more):
    record = json.dumps({"version": 1, "answer": answer, **more})
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [f"kernelbook:{id}", record])


def download(page, folder, name="Ada"):
    page.get_by_label("Your name").fill(name)
    with page.expect_download() as event:
        page.get_by_role("button", name="Download my work").click()
    path = folder / event.value.suggested_filename
    event.value.save_as(path)
    nbformat.validate(nbformat.read(path, 4))
    return path


def grade(folder):
    """The rows of ``kernelbook grade`` on that folder."""
    out = folder.with_suffix(".csv")
    command = [sys.executable, "-m", "kernelbook.cli", "grade", folder, "--out", out]
    subprocess.run(command, check=True)
    return list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
