"""What the instructor asked ``grade`` to do, and how much of it carries over to a regrade."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import normpath
from pathlib import Path
from typing import Any

from kernelbook.classroom.grading.limits import Limits
from kernelbook.classroom.grading.record import Record
from kernelbook.classroom.grading.scheme import Scheme, relative
from kernelbook.classroom.sources import BookError


@dataclass(frozen=True)
class Request:
    """The command's options, each None or empty if it was not given.

    `chosen` says that the instructor named the chapters that count, `listed` that they named each
    exercise, and `scheme_file` in which file, if any. Unless they gave a scheme or ``--only``,
    `whole_chapters` count.
    """

    submissions: Path
    out: Path
    scheme: Scheme
    chosen: bool
    listed: bool
    whole_chapters: bool
    scheme_file: Path | None
    limits: Limits
    jobs: int
    seed: int | None = None
    roster: Path | None = None
    students: Sequence[str] = ()
    marks: Sequence[Path] = ()
    replacements: Sequence[Path] = ()
    late_penalty: float | None = None
    scale: float | None = None
    gradebook: Path | None = None
    column: str = ""

    @property
    def scheme_name(self) -> str:
        return self.scheme_file.name if self.scheme_file else ""

    def continues(self, record: Record) -> bool:
        """Whether it grades the record's homework again, and not another under the same name."""
        names = {self.scheme_name, record.options.get("scheme", "")} - {""}
        return len(names) < 2 and not record.points.keys().isdisjoint(self.scheme.points)

    def options(self) -> dict[str, Any]:
        """What the record keeps of it."""

        def place(path: Path) -> str:
            return relative(path, self.out.parent)

        return {
            "scheme": self.scheme_name,
            "marks": [*map(place, self.marks)],
            "replacements": [*map(place, self.replacements)],
            "roster": self.roster and place(self.roster),
            "seed": self.seed,
            "late_penalty": self.late_penalty,
            "scale": self.scale,
        }

    def resumed(self, record: Record) -> tuple["Request", list[str]]:
        """The request with what it takes over from the record's, and lines that say what that is.

        The instructor's marks and replaced checks always stay. If only some students are graded,
        so does the rest, since it decides the others' marks too.
        """
        taken: dict[str, Any] = {}
        lines = []
        for name, flag in (("marks", "--marks"), ("replacements", "--replace")):
            earlier = [self._found(each) for each in record.options.get(name, [])]
            if given := [path.resolve() for path in getattr(self, name)]:
                dropped = [path for path in earlier if path.resolve() not in given]
                lines += [f"No longer using {path}, since {flag} omits it." for path in dropped]
            elif earlier:
                if lost := [path for path in earlier if not path.is_file()]:
                    raise BookError(f"The last run used {lost[0]}, which is gone. Give {flag}.")
                taken[name] = earlier
                lines.append(f"As before: {flag} {' '.join(map(str, earlier))}")
        for name in ("roster", "seed", "late_penalty", "scale"):
            if getattr(self, name) is None and (value := record.options.get(name)):
                value = self._found(value) if name == "roster" else value
                flag = f"--{name.replace('_', '-')} {value}".removesuffix(".0")
                lines.append(f"As before: {flag}" if self.students else f"No longer using {flag}.")
                taken |= {name: value} if self.students else {}
        return replace(self, **taken), lines

    def _found(self, path: str) -> Path:
        return Path(normpath(self.out.parent / path))
