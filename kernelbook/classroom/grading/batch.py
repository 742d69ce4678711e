"""Grading a class: each student's notebooks are run and marked, several students at a time."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from threading import Event, Lock
from typing import NamedTuple

from kernelbook import course
from kernelbook.classroom.grading import variants
from kernelbook.classroom.grading.files import digest
from kernelbook.classroom.grading.finding import Notebook, Student
from kernelbook.classroom.grading.grades import Grade, Outcome, join
from kernelbook.classroom.grading.limits import Limits
from kernelbook.classroom.grading.marking import Marks, mark
from kernelbook.classroom.grading.recognition import chapters_in
from kernelbook.classroom.grading.running.interpreter import Interpreter
from kernelbook.classroom.grading.running.supervisor import Run
from kernelbook.classroom.grading.scheme import Scheme
from kernelbook.classroom.grading.variants import Candidate
from kernelbook.classroom.sources import PACKAGE, BookError
from kernelbook.exercises import Result
from kernelbook.exercises.questions import Question
from kernelbook.progress import progress

NO_VARIANT = "It varies by student, and no variant was set under this name."


class Outline(NamedTuple):
    """A notebook's code `cells`, and the ids of its `written` questions without their answers.

    `chapter` is what its metadata says, on which no mark may rest.
    """

    cells: Sequence[str]
    written: Sequence[str]
    chapter: str


def outlines(students: Sequence[Student]) -> list[Outline]:
    """One for each notebook that can be read."""
    found = []
    for file in (file for student in students for file in student.files):
        with suppress(BookError):  # The student's status will say why.
            notebook = file.notebook()
            found.append(Outline(notebook.cells, list(notebook.written), notebook.chapter))
    return found


def found_in(notebooks: Sequence[Outline], scheme: Scheme) -> tuple[Scheme, list[str]]:
    """The part of the scheme whose chapters anyone has handed in, and the questions it lacks."""
    chapters = {c for each in notebooks for c in chapters_in(each.cells, scheme, each.written)}
    asked = {id for each in notebooks for id in each.written}
    return scheme.within(chapters), sorted(asked - scheme.points.keys())


def candidate_of(student: Student, scheme: Scheme) -> Candidate | None:
    """Whose variants count is decided by who handed in, and never by what the notebook says."""
    return variants.find(scheme.candidates, student.name, [student.canvas_id, *student.ids])


class Grader:
    """Grades by one scheme, and tries everyone's functions on the inputs of one `seed`."""

    def __init__(self, scheme: Scheme, limits: Limits, seed: int) -> None:
        if scheme.varied and not scheme.candidates:
            problem = f"{next(iter(scheme.varied))} varies by student"
            raise BookError(f"{problem}. Give the --scheme that assign --roster wrote.")
        for candidate in scheme.candidates:
            scheme.set_for(candidate)  # A variant that has changed is found before the work.
        self.cancelled = Event()
        self._scheme, self._limits, self._seed = scheme, limits, seed
        home = course.folder()
        own_code, own_data = (
            course.files(home, each) if home else {} for each in ("course", "data")
        )
        self._data = {name: path.read_bytes() for name, path in {**own_data, **scheme.data}.items()}
        self._drawing = Lock()
        self._questions = {id: self._question(scheme, id) for id in scheme.points}
        code = [*sorted(PACKAGE.glob("exercises/**/*.py")), *scheme.files, *scheme.replacements]
        code += own_code.values()
        self._conditions = {
            "checks": digest(*(path.read_bytes() for path in code)),
            "data": digest(*self._data, *self._data.values()),
            "seed": str(seed),
            "limits": digest(limits),
        }

    def conditions(self, student: Student) -> dict[str, str]:
        """All on which the student's results depend, besides what each exercise is worth."""
        candidate = candidate_of(student, self._scheme)
        return {
            "files": digest([file.fingerprint() for file in student.files]),
            "variant": digest(candidate and candidate.seeds),
            **self._conditions,
        }

    def interpreter(self) -> Interpreter:
        solves = any(getattr(e, "needs_cvxpy", False) for e in self._scheme.exercises.values())
        return Interpreter(preload=["cvxpy"] * solves)

    def grade_class(self, students: Sequence[Student], jobs: int) -> Generator[Grade, None, None]:
        """Yield each student's grade once it is whole. Up to `jobs` notebooks run at a time."""
        idle: SimpleQueue[Interpreter] = SimpleQueue()
        for _ in range(jobs):
            idle.put(self.interpreter())

        def grade(student: Student) -> Grade:
            interpreter = idle.get()
            try:
                last = deque(self.grade(student, interpreter), maxlen=1)[0]
                return replace(last, conditions=self.conditions(student))
            finally:
                idle.put(interpreter)

        pool = ThreadPoolExecutor(jobs)
        try:
            pending = as_completed([pool.submit(grade, student) for student in students])
            for done in progress(pending, "Grading", total=len(students)):
                yield done.result()
        finally:
            self.cancelled.set()
            pool.shutdown(cancel_futures=True)
            while not idle.empty():
                idle.get().close()

    def grade(
        self, student: Student, interpreter: Interpreter, *, running_total: bool = False
    ) -> Iterator[Grade]:
        """Yield the student's grade, and with `running_total` also the grade after each answer."""
        candidate = candidate_of(student, self._scheme)
        with self._drawing:  # An instructor's code need not be safe for threads.
            scheme = self._scheme.set_for(candidate)
            drawn = {id: self._question(scheme, id) for id in self._scheme.varied}
        outcomes: list[Outcome] = []
        for file in student.files:
            try:
                notebook = file.notebook()
                files = file.companions() | self._data
            except BookError as error:
                outcomes.append((file, ("unreadable", str(error))))
                continue
            chapters = scheme.points and chapters_in(notebook.cells, scheme, notebook.written)
            if not chapters:
                outcomes.append((file, ("unrecognised", "it holds none of the exercises")))
                continue
            part = scheme.within(chapters)
            asked = [drawn.get(id) or self._questions[id] for id in part.points]
            questions = [each for each in asked if each.id not in part.written]
            run = Run(notebook.cells, files, questions, self._limits, interpreter, self.cancelled)
            for _ in run:
                if running_total:
                    so_far = self._mark(run, part, notebook, candidate)
                    yield join(student, [*outcomes, (file, so_far)], scheme)
            outcomes.append((file, self._mark(run, part, notebook, candidate)))
        yield join(student, outcomes, scheme)

    def _question(self, scheme: Scheme, id: str) -> Question:
        try:
            return scheme.exercises[id].question(self._seed)
        except Exception as error:
            problem = f"Drawing the inputs of {id} raised {type(error).__name__}: {error}"
            raise BookError(f"{problem}. Mend its cases, or give --replace.") from error

    def _mark(self, run: Run, part: Scheme, notebook: Notebook, who: Candidate | None) -> Marks:
        marks = mark(run, part, self._seed, notebook.python, notebook.written)
        for id in part.varied:
            marks.results[id] = Result("unmarked", 0.0, part.points[id], NO_VARIANT)
        if notebook.variant and part.candidates:
            owners = [c for c in part.candidates if c.stamp(notebook.chapter) == notebook.variant]
            if who not in owners:
                whose = f"set for {owners[0].label}" if owners else "not set by this scheme"
                marks.notes.append(f"variant: the notebook was {whose}")
        return marks
