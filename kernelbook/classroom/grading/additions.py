"""Exercises that a chapter gained after its release, and that older homework therefore lacks."""

from collections.abc import Sequence
from itertools import pairwise

from kernelbook.classroom.grading.batch import Outline
from kernelbook.exercises import chapter_exercises

RELEASED = {
    "dual-ridge": (8, 12),
    "kernel-trick": (8, 12),
    "case-study": (7, 11),
    "eigenfunctions": (8, 12),
    "kernel-pca": (7, 11),
    "max-margin": (7, 11),
    "soft-margin": (8, 12),
    "tuning": (8, 12),
    "svr": (7, 11),
    "rfe": (7, 11),
    "calibration": (7, 11),
    "scaling-up": (8, 12),
    "distributions": (10,),
    "gaussian-processes": (8,),
    "generalisation": (10,),
    "kernel-design": (10,),
    "kernel-logistic": (10,),
    "rkhs": (10,),
}
"""Each number of exercises with which a chapter has been released. New ones go after the old."""


def additions(chapter: str) -> list[list[str]]:
    """The ids that each later release added to a chapter, oldest first."""
    spans = pairwise(RELEASED.get(chapter, ()))
    return [[each.id for each in chapter_exercises(chapter)[start:end]] for start, end in spans]


def added(chapter: str) -> list[str]:
    """The ids of all the exercises that a chapter has gained."""
    return [id for ids in additions(chapter) for id in ids]


def too_new(chapter: str, notebooks: Sequence[Outline]) -> list[str]:
    """The additions since the last of which at least half of the chapter's notebooks name one."""
    sources = ["\n".join(each.cells) for each in notebooks]
    sources = [source for source in sources if f"{chapter}/" in source]
    later: list[str] = []
    for ids in reversed(additions(chapter)):
        newer = [any(id in source for id in (*ids, *later)) for source in sources]
        if any(newer) and 2 * sum(newer) >= len(newer):
            break
        later = ids + later
    return later
