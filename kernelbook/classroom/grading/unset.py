"""Noticing that a homework of chosen exercises is being marked against whole chapters.

The evidence is the students' own files, so it leads to a warning and never to a lower maximum.
"""

import re
from collections.abc import Sequence

from kernelbook.classroom.grading.batch import Outline
from kernelbook.classroom.grading.offer import chapter_of
from kernelbook.classroom.grading.scheme import Scheme
from kernelbook.exercises.cells import defines

_ID = re.compile(r"""\bexercise\(\s*["']([\w-]+/[\w-]+)""")


def seem_unset(scheme: Scheme, notebooks: Sequence[Outline]) -> list[str]:
    """The exercises that count, although most of their chapter's notebooks have no trace of them.

    A file of bare answers says nothing of what was asked, so it is not heard.
    """
    sources = ["\n".join(each.cells) for each in notebooks]
    asked = [{*_ID.findall(s), *each.written} for s, each in zip(sources, notebooks, strict=True)]
    chapters = [{n.chapter, *map(chapter_of, ids)} for n, ids in zip(notebooks, asked, strict=True)]

    def most_lack(id: str) -> bool:
        lacking = [
            id not in ids and not defines(source, scheme.exercises[id].name)
            for source, ids, names in zip(sources, asked, chapters, strict=True)
            if chapter_of(id) in names
        ]
        return 2 * sum(lacking) > len(lacking)

    return [id for id, worth in scheme.points.items() if worth and most_lack(id)]


def note(unset: Sequence[str]) -> str:
    """For the status of each student who has a mark."""
    return f"no scheme: most notebooks lack {len(unset)} of the exercises that count"


def warning(unset: Sequence[str], scheme: Scheme) -> list[str]:
    lost = sum(scheme.points[id] for id in unset)
    return [
        "Warning: these marks are probably too low. Without --scheme whole chapters count, and "
        f"most notebooks lack exercises worth {lost:g} of the {scheme.total:g} points: "
        f"{', '.join(unset)}.",
        "Grade again with the --scheme that assign wrote beside the homework's folder, or list "
        "the exercises that you set after --only.",
    ]
