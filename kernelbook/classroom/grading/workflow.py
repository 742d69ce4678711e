"""``kernelbook grade`` from start to end, for a first run and for a regrade alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from kernelbook.classroom.assignments import Assignment
from kernelbook.classroom.grading import batch, changes, reports, similarity, unset
from kernelbook.classroom.grading.additions import added, too_new
from kernelbook.classroom.grading.canvas import NOTHING, Gradebook
from kernelbook.classroom.grading.files import write_whole
from kernelbook.classroom.grading.final import Final, Policy, finalise
from kernelbook.classroom.grading.finding import Student, find_class
from kernelbook.classroom.grading.finding.roster import Roster
from kernelbook.classroom.grading.grades import Grade
from kernelbook.classroom.grading.marks_file import find_student, read_marks
from kernelbook.classroom.grading.offer import chapter_of
from kernelbook.classroom.grading.outputs import Outputs
from kernelbook.classroom.grading.pages import marking_page
from kernelbook.classroom.grading.record import Journal, Record, read_record
from kernelbook.classroom.grading.request import Request
from kernelbook.classroom.grading.scheme import Scheme
from kernelbook.classroom.homework import read_assignments
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import BookError
from kernelbook.exercises import exercise

Say = Callable[[str], None]
MOST_CHANGES_SHOWN = 60


def grade(request: Request, say: Say) -> None:
    """Grade, and write every output. A bad request is refused before any notebook runs."""
    out = Outputs(request.out)
    last = read_record(out.record)
    old = last if request.continues(last) else Record()
    request, carried = request.resumed(old)
    given = [
        *filter(None, [request.scheme_file, request.gradebook, request.roster]),
        *request.marks,
    ]
    out.protect(given)
    gradebook = request.gradebook and Gradebook(request.gradebook, request.column)
    scheme = request.scheme.with_replacements(request.replacements)
    people = [each.person for each in scheme.candidates]
    roster = request.roster or (Roster(people) if people else None)
    ours = [*out, *given, *scheme.files, *scheme.replacements, *scheme.data.values()]
    with find_class(request.submissions, roster, ours) as download:
        found = [download.naming, *download.notices]
        notebooks = batch.outlines(download.students) if request.whole_chapters else []
        scheme, left_out = _counted(request, scheme, notebooks, old)
        doubtful = unset.seem_unset(scheme, notebooks)
        found += left_out
        for line in (*carried, *(found[:1] if request.students else found)):
            say(line)
        students, kept = _to_grade(download.students, request, scheme, old)
        if request.scale and not scheme.total:
            raise BookError("--scale has nothing to scale: no exercise that counts has points.")
        marks = read_marks(request.marks, [*students, *(g.student for g in kept)], scheme)
        grader = batch.Grader(scheme, request.limits, request.seed or 0)
        out.prepare()
        fresh = _run(grader, students, request, scheme, Journal(out.journal), say)

    grades = sorted([*fresh, *kept], key=lambda each: each.student.name.casefold())
    assignments = read_assignments(find_root(), scheme)
    policy = Policy(request.late_penalty or 0.0, request.scale)
    finals = [finalise(g, marks[g.student.name], scheme, policy, assignments) for g in grades]
    warning = unset.warning(doubtful, scheme) if doubtful else []
    if doubtful:
        finals = [
            replace(f, notes=f.notes + [unset.note(doubtful)] * f.grade.graded) for f in finals
        ]
    new = replace(
        old,
        points=dict(scheme.points),
        options=request.options(),
        grades={each.student.name: each for each in grades},
        standings={each.sheet.name: changes.standing(each) for each in finals},
    )
    changed = list(changes.changes(old, new))
    when = datetime.now().strftime("%Y-%m-%d %H:%M")
    new = replace(new, changes=[*old.changes, *([when, *each] for each in changed)])
    leads = _leads(finals, scheme, assignments)
    summary = reports.summary(finals, scheme, request.seed or 0)
    say(summary.partition("\n")[0])
    _write(out, finals, scheme, last, new, "\n".join([*warning, summary, *leads, *found, ""]), say)
    if gradebook:
        scores = [(each.grade.student, _score_or_reason(each)) for each in finals]
        for line in gradebook.fill(scores, policy.scale or scheme.total, out.canvas):
            say(line)
        say(f"Wrote {out.canvas}")
    elif out.canvas.exists() and changed:
        say(f"{out.canvas} is out of date. Give --gradebook and --column to write it again.")
    if old.standings:
        _tell_changes(changed, out, say)
    advice = _advice(finals, fresh, policy, out, leads)
    for line in (*changes.outdated_marks(old, new), *advice, *warning):
        say(line)


def _counted(
    request: Request, scheme: Scheme, notebooks: Sequence[batch.Outline], old: Record
) -> tuple[Scheme, list[str]]:
    """The part of the scheme that was set, as far as the notebooks tell, and what is left out."""
    lines = []
    if not request.chosen:
        part, strange = batch.found_in(notebooks, scheme)
        scheme = scheme.within(map(chapter_of, old.points)) if request.students else part
        lines += [f"Not graded without --scheme: {', '.join(strange)}."] * bool(strange)
    if not request.listed:
        later = [id for chapter in scheme.chapters for id in added(chapter) if id in scheme.points]
        if request.students:
            later = [id for id in later if id not in old.points]
        else:
            lacking = {id for chapter in scheme.chapters for id in too_new(chapter, notebooks)}
            later = [id for id in later if id in lacking]
        scheme = scheme.only([id for id in scheme.points if id not in later])
        lines += [f"Not counted, as most notebooks lack them: {', '.join(later)}."] * bool(later)
    return scheme, lines


def _to_grade(
    found: Sequence[Student], request: Request, scheme: Scheme, old: Record
) -> tuple[list[Student], list[Grade]]:
    """The students whose notebooks are to run, and the earlier grades of the rest."""
    if not request.students:
        return list(found), []
    if not old.grades:
        raise BookError(f"--student updates {request.out}, so grade the whole class to it first.")
    if old.points.keys() != scheme.points.keys():
        raise BookError("--student needs the same exercises as before: give the same --scheme.")
    try:
        names = {find_student(name, found) for name in request.students}
    except BookError as error:
        raise BookError(f"--student: {error}") from error
    students = [each for each in found if each.name in names]
    if absent := [each.name for each in students if not each.files]:
        raise BookError(f"--student: {request.submissions} has no file of {absent[0]}.")
    return students, [each for name, each in old.grades.items() if name not in names]


def _run(
    grader: batch.Grader,
    students: Sequence[Student],
    request: Request,
    scheme: Scheme,
    journal: Journal,
    say: Say,
) -> list[Grade]:
    """Grade the students, but for those whom an interrupted run graded under these conditions."""
    by_name = {each.name: each for each in students}
    done = {}
    for each in journal:
        student = by_name.get(each.student.name)
        worths = {id: result.max_points for id, result in each.results.items()}
        same = student and each.conditions == grader.conditions(student) and worths == scheme.points
        if student and same and each.late == any(file.late for file in student.files):
            done[student.name] = replace(each, student=student)
    if done:
        say(f"Going on from an interrupted run, which had graded {len(done)}.")
    waiting = [each for each in students if each.name not in done]
    try:
        with closing(grader.grade_class(waiting, request.jobs)) as grades:
            for each in grades:
                journal.add(each)
                done[each.student.name] = each
    except KeyboardInterrupt:
        say(f"Stopped after {len(done)} of {len(students)}. Run the command again to go on.")
        raise
    return list(done.values())


def _write(
    out: Outputs,
    finals: Sequence[Final],
    scheme: Scheme,
    last: Record,
    new: Record,
    summary: str,
    say: Say,
) -> None:
    """The record is written last, so that a run that stops before then is simply repeated."""
    sheets = [each.sheet for each in finals]
    title = new.options["scheme"].removesuffix(".scheme.json") or out.table.stem
    feedback = out.write_feedback(sheets, title, last.feedback)
    write_whole(out.summary, summary)
    written = [out.table, out.summary, out.feedback]
    if scheme.written:
        write_whole(out.marking, marking_page(sheets, title, new.key))
        written.append(out.marking)
    if new.changes or last.changes:
        write_whole(out.changes, reports.as_csv([["when", *changes.Change._fields], *new.changes]))
    table, edited = out.write_table(reports.table(finals, scheme), last.table)
    replace(new, table=table, feedback=feedback).save(out.record)
    Journal(out.journal).close()
    say(f"Wrote {', '.join(map(str, written[:-1]))} and {written[-1]}")
    if edited:
        say(f"{out.table} had been edited, and is kept as {edited}. Put your marks in --marks.")


def _leads(
    finals: Sequence[Final], scheme: Scheme, assignments: Mapping[str, Assignment]
) -> list[str]:
    ids = [id for id, each in scheme.exercises.items() if each.kind == "code"]
    answers: dict[str, dict[str, str]] = {id: {} for id in ids}
    groups = defaultdict(list)
    for grade in (each.grade for each in finals):
        for id in ids:
            if grade.results[id].status != "not_attempted" and grade.answers.get(id):
                answers[id][grade.student.name] = "\n".join(c.source for c in grade.answers[id])
        for note in grade.student.notes:
            if note.startswith("group "):
                groups[note].append(grade.student.name)
    own = scheme.private | {id: each.example for id, each in scheme.varied.items()}
    public = {id: assignments[chapter_of(id)].questions[id] for id in ids if id not in own}
    starters = {id: own[id].cell if id in own else public[id].starter for id in ids}
    solutions = {id: exercise(id).solution().code for id in public}
    lines = similarity.leads(answers, starters, solutions, list(groups.values()))
    heading = "Similar answers. These are leads for you to judge, and no marks were taken off."
    return [heading, *(f"  {line}" for line in lines), ""] if lines else []


def _score_or_reason(final: Final) -> float | str:
    if not final.grade.graded and not any(each.by_hand for each in final.sheet.items):
        return NOTHING
    return "has unmarked work" if final.sheet.score is None else final.sheet.score


def _tell_changes(changed: Sequence[changes.Change], out: Outputs, say: Say) -> None:
    if not changed:
        say("No mark changed.")
        return
    others = [each for each in changed if not each.is_first_marking]
    first = sum(each.is_first_marking and each.exercise != changes.SCORE for each in changed)
    say(f"What changed is listed in {out.changes}:")
    if first:
        say(f"  Answers marked for the first time: {first}")
    for each in others[:MOST_CHANGES_SHOWN]:
        say(f"  {each}")
    if len(others) > MOST_CHANGES_SHOWN:
        say(f"  and {len(others) - MOST_CHANGES_SHOWN} more")


def _advice(
    finals: Sequence[Final], fresh: Sequence[Grade], policy: Policy, out: Outputs, leads: list[str]
) -> Iterator[str]:
    if noted := sum(bool(each.notes) for each in finals):
        yield f'Rows whose status is not "ok": {noted}.'
    waiting = [i for f in finals if f.sheet.handed_in for i in f.sheet.items if i.points is None]
    if written := sum(bool(item.rubric) for item in waiting):
        yield f"Written answers that are unmarked: {written}. Open {out.marking} to mark them."
    if len(waiting) > written:
        yield f"Answers that no check could mark: {len(waiting) - written}. The status says why."
    if policy.late_penalty and not any(each.grade.late or each.penalty for each in finals):
        yield "Nobody is late. Only Canvas says who is; otherwise, say so in --marks."
    for key in ("checks", "data", "seed"):
        if any(each.grade.conditions[key] != fresh[0].conditions[key] for each in finals):
            yield f"The others were graded before the {key} changed. To be fair, regrade them too."
    if leads:
        yield f"{out.summary} lists similar answers for you to look at."
