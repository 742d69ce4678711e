"""The instructor's subcommands. Like the others, each imports what it needs only when it runs."""

import argparse
import math
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kernelbook import course
from kernelbook.classroom.grading.limits import GRADESCOPE, GRADESCOPE_DEADLINE, Limits
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import BookError, clean_address, install_address

if TYPE_CHECKING:
    from kernelbook.classroom.grading.scheme import Scheme


def add_commands(commands: "argparse._SubParsersAction[Any]") -> None:
    assign = commands.add_parser("assign", help="write homework notebooks")
    assign.add_argument("chapters", nargs="+", metavar="CHAPTER", help="a name or a number")
    assign.add_argument("--out", type=Path, required=True, metavar="DIR")
    assign.add_argument("--solutions", action="store_true", help="fill in the answers")
    _add_choices(assign, scheme=False)
    add = assign.add_argument
    add("--roster", type=Path, metavar="FILE.csv", help="write each student a variant")
    add("--seed", type=_seed, default=0, metavar="N", help="of the variants; default: 0")
    add("--url", metavar="ADDRESS", help="of the site, from which a first cell installs kernelbook")
    assign.set_defaults(run=_assign, scheme=None)

    grade = commands.add_parser(
        "grade",
        help="grade a class's notebooks",
        epilog="This runs the students' code with your rights. Use a container.",
    )
    grade.add_argument("submissions", type=Path, metavar="DIR", help="a folder or a zip")
    grade.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    grade.add_argument(
        "--chapters", default=[], help="default: those handed in", **_many("CHAPTER")
    )
    _add_choices(grade, scheme=True)
    _add_running(grade, Limits())
    add = grade.add_argument
    add("--roster", type=Path, metavar="FILE.csv", help="who is in the class")
    add("--marks", type=Path, default=[], help="your marks, which win", **_many("FILE.csv"))
    add("--student", default=[], help="grade only these again", **_many("NAME"))
    add("--late-penalty", type=_fraction, metavar="FRACTION", help="of a late student's score")
    add("--scale", type=_positive, metavar="POINTS", help="what full marks become")
    add("--jobs", type=_positive, metavar="N", help="default: one for each core")
    add("--gradebook", type=Path, metavar="FILE.csv", help="exported from Canvas")
    add("--column", default="", metavar="NAME", help="its assignment to fill in")
    grade.set_defaults(run=_grade)

    gradescope = commands.add_parser("gradescope", help="write a Gradescope autograder")
    gradescope.add_argument("chapters", nargs="*", metavar="CHAPTER", help="a name or a number")
    gradescope.add_argument("--out", type=Path, required=True, metavar="FILE.zip")
    _add_choices(gradescope, scheme=True)
    _add_running(gradescope, GRADESCOPE)
    gradescope.add_argument(
        "--deadline",
        type=_positive,
        default=GRADESCOPE_DEADLINE,
        metavar="S",
        help=f"for a whole submission; default: {GRADESCOPE_DEADLINE:g}",
    )
    gradescope.set_defaults(run=_gradescope)


def _many(metavar: str) -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": metavar}


def _add_choices(parser: argparse.ArgumentParser, *, scheme: bool) -> None:
    add = parser.add_argument
    if scheme:
        add("--scheme", type=Path, metavar="FILE", help="the marking scheme that assign wrote")
        add("--replace", type=Path, default=[], help="checks to use instead", **_many("FILE.py"))
    add("--only", default=[], help="just these exercises, by id or number: 6.3", **_many("ID"))
    add("--add", default=[], help="these too, such as the book's problems: P6.1", **_many("ID"))
    add("--points", type=_worth, default=[], help="what they are worth: 6.3=2", **_many("ID=N"))
    add("--private", type=Path, default=[], help="your own exercises", **_many("FILE.py"))
    add("--files", type=Path, default=[], help="data for the notebooks", **_many("PATH"))


def _add_running(parser: argparse.ArgumentParser, limits: Limits) -> None:
    help = "of the inputs that answers are tried on; default: 0"
    parser.add_argument("--seed", type=_seed, metavar="N", help=help)
    for flag, default, unit, what in (
        ("--timeout", limits.timeout, "S", "for each statement and each check"),
        ("--memory", limits.memory, "MB", "for each notebook"),
        ("--file-size", limits.file_size, "MB", "for each file that a notebook writes"),
    ):
        help = f"{what}; default: {default:g}"
        parser.add_argument(flag, type=_positive, default=default, metavar=unit, help=help)


def _positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")


def _fraction(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a fraction from 0 to 1. For 20%, write 0.2")


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _worth(text: str) -> tuple[str, float]:
    id, _, points = text.partition("=")
    try:
        return id, float(points)
    except ValueError:
        problem = f"{text!r} must be an id and a number, as in max-margin/margin=2"
        raise argparse.ArgumentTypeError(problem) from None


def _scheme(args: argparse.Namespace, *, vary: bool = False) -> "Scheme":
    from kernelbook.classroom.data_files import list_data
    from kernelbook.classroom.grading.scheme import choose, load
    from kernelbook.classroom.lookup import resolve

    if args.scheme is None:
        chapters, only, add = ([*map(resolve, n)] for n in (args.chapters, args.only, args.add))
        points = {resolve(id): n for id, n in args.points}
        scheme = choose(chapters, only, points, args.private, add=add, vary=vary)
    elif args.chapters or args.only or args.add or args.points or args.private:
        remedy = "Edit that file, or leave it out. To change a check, give --replace."
        raise BookError(f"--scheme already names the exercises. {remedy}")
    else:
        scheme = load(args.scheme)
    secrets = [*scheme.files, *([args.roster.resolve()] if getattr(args, "roster", None) else [])]
    if home := course.folder():
        secrets += [file.resolve() for file in (home / "private").rglob("*.py")]
    return replace(scheme, data={**scheme.data, **list_data(args.files, secrets)})


def _limits(args: argparse.Namespace) -> Limits:
    return Limits(args.timeout, args.memory, args.file_size)


def _say(line: str) -> None:
    """Print a line that may hold a student's name, whatever the terminal can show."""
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "replace").decode(encoding))


def _assign(args: argparse.Namespace) -> None:
    from kernelbook.classroom.grading.finding.roster import read_roster
    from kernelbook.classroom.homework import write_homework

    root = find_root()
    people = read_roster(args.roster).people if args.roster else ()
    scheme = _scheme(args, vary=bool(people))
    address = install_address(root) if args.url is None else clean_address(args.url)
    options = {"seed": args.seed, "solutions": args.solutions, "address": address}
    for line in write_homework(root, scheme, args.out, people=people, **options):
        _say(line)


def _grade(args: argparse.Namespace) -> None:
    from joblib import cpu_count

    from kernelbook.classroom.grading.request import Request
    from kernelbook.classroom.grading.workflow import grade

    if args.column and not args.gradebook:
        raise BookError("--column needs --gradebook, the file that you exported from Canvas.")
    same = ("seed", "roster", "marks", "late_penalty", "scale", "gradebook", "column")
    request = Request(
        args.submissions,
        args.out,
        _scheme(args),
        chosen=bool(args.scheme or args.chapters or args.only),
        listed=bool(args.scheme or args.only or args.add),
        whole_chapters=not (args.scheme or args.only),
        scheme_file=args.scheme,
        limits=_limits(args),
        jobs=math.ceil(args.jobs or cpu_count()),
        students=args.student,
        replacements=args.replace,
        **{name: getattr(args, name) for name in same},
    )
    grade(request, _say)


def _gradescope(args: argparse.Namespace) -> None:
    from kernelbook.classroom.grading.additions import added
    from kernelbook.classroom.grading.gradescope import write_autograder

    if not (args.scheme or args.chapters or args.only):
        raise BookError("Name the chapters, or give the --scheme that kernelbook assign wrote.")
    whole = _scheme(args).with_replacements(args.replace)
    scheme = whole.only([id for id in whole.points if id not in whole.written])
    if not scheme.points:
        raise BookError("Every question is written, so there is nothing for an autograder to do.")
    write_autograder(args.out, scheme, _limits(args), args.seed or 0, args.deadline)
    _say(f"Wrote {args.out}. In Gradescope, set the autograder's points to {scheme.total:g}.")
    if whole.written:
        _say(f"It leaves out the written questions. Mark them there: {', '.join(whole.written)}.")
    if not (args.scheme or args.only):
        # No notebook is at hand to say which release set the homework, or how much of a chapter.
        _say("Whole chapters count. If you set only some exercises, give --scheme or --only.")
        if later := [
            id for chapter in scheme.chapters for id in added(chapter) if id in scheme.points
        ]:
            _say(
                "Warning: notebooks from an earlier release may lack these, and would lose their "
                f"points: {', '.join(later)}. For such notebooks, write the zip again with the "
                "--scheme that assign wrote beside them."
            )
