"""What each kind of exercise makes of answers that nobody anticipated."""

import json
import sys
from fractions import Fraction

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn.svm import SVC

import kernelbook as kb
from kernelbook.exercises import Code, Number
from kernelbook.exercises.chapters import max_margin
from kernelbook.exercises.compare import agrees, difference, show
from kernelbook.exercises.plain import from_json, plain, to_json
from kernelbook.exercises.recorder import Recorder, with_answer

MARGIN, TWO = kb.exercise("max-margin/margin"), kb.exercise("max-margin/two-supports")


def test_another_right_method_passes_even_if_it_spoils_its_inputs():
    def by_projection(X, y, w, b):
        X += b * w / (w @ w)
        return min(label * (x @ w) / np.sqrt(sum(w**2)) for x, label in zip(X, y, strict=True))

    assert MARGIN.check(by_projection).status == "passed"


def test_a_starter_with_a_bug_is_not_attempted_until_its_results_change():
    def variance(x):
        return np.var(x, ddof=1)

    cases = {"any sample": lambda rng, size: (rng.normal(size=size + 1),)}
    mend = Code("a/b", "Mend", variance, cases=cases, bug=np.var, hints=[], explanation="")
    reworded = mend.check(lambda x: np.mean((x - x.mean()) ** 2))
    assert (reworded.status, reworded.points) == ("not_attempted", 0)
    assert "the bug is still there" in reworded.message
    assert mend.check(lambda x: np.std(x)).status == "failed"
    assert mend.check(lambda x: np.cov(x)).status == "passed"


def test_memorised_outputs_fail():
    memory = {}

    def learn(X, y, w, b):
        return memory.setdefault(X.tobytes(), np.min(y * (X @ w + b)) / np.linalg.norm(w))

    assert MARGIN.check(learn).status == "passed"
    assert MARGIN.check(lambda X, y, w, b: memory.get(X.tobytes(), 0)).points == 0


def test_an_unknown_mistake_shows_the_smallest_input_and_earns_its_share():
    result = MARGIN.check(lambda X, y, w, b: max(0, min(y * (X @ w + b))) / np.linalg.norm(w))
    assert (result.status, result.points, result.mistake) == ("failed", 0.5, "")
    assert "misclassify" in result.message and "expected -" in result.message
    assert result.message.split("y = ")[1].split("]")[0].count(",") == 2


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: sys.exit(), "SystemExit"),
        (lambda X: 0, "TypeError"),
        (lambda X, y, w, b: X @ w, "a single number"),
        (lambda *_: "<b>", "not numbers"),
        (lambda *_: np.nan, "nan"),
        (3.0, "Pass the function itself"),
    ],
)
def test_a_broken_answer_gets_a_message_and_no_points(answer, words):
    result = MARGIN.check(answer)
    assert (result.status, result.points) == ("failed", 0)
    assert words in result.message
    assert result.html().count("<b>") == 1


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        (max_margin.recover_line, "the book's solution"),
        (lambda *a: kb.exercise("max-margin/recover").reference(*a), "the book's solution"),
        (lambda X, y, a: ((m := kb.SVC(kb.Linear(), C=1e9).fit(X, y)).coef_, m.intercept_), "SVC"),
        (lambda X, y, a: (SVC(kernel="linear").fit(X, y).coef_[0], 0), "sklearn's SVC"),
    ],
)
def test_borrowed_work_earns_nothing(answer, named):
    result = kb.exercise("max-margin/recover").check(answer)
    assert result.points == 0 and named in result.message
    assert sys.getprofile() is None


def test_what_an_exercise_allows_may_be_used():
    def fit(X, y):
        return kb.KernelRidge(kb.Gaussian.from_gamma(1)).fit(X, y).alpha_ @ kb.Linear()(X)

    cases = {"any": lambda rng, size: (rng.normal(size=(size, 2)), rng.normal(size=size))}
    shared = {"cases": cases, "hints": ["."], "explanation": "."}
    assert (
        Code("a/b", "", fit, may_use=[kb.Kernel, kb.KernelRidge], **shared).check(fit).points == 1
    )
    assert "KernelRidge" in Code("a/b", "", fit, **shared).check(fit).message


@pytest.mark.parametrize("answer", ["b", "B", " (b) ", "b."])
def test_a_letter_may_be_written_loosely(answer):
    assert kb.exercise("max-margin/gap-bounds").check(answer).status == "passed"


@pytest.mark.parametrize("answer", [0.5, "0.50", "1/2", " 1 / 2", np.array([0.504]), "5e-1"])
def test_a_number_may_be_written_in_many_ways(answer):
    assert kb.exercise("case-study/lonely-row").check(answer).status == "passed"


@pytest.mark.parametrize(
    "id", ["max-margin/gap-bounds", "case-study/lonely-row", "max-margin/two-supports"]
)
@pytest.mark.parametrize(
    "answer",
    ["ab", "1/0", ["a", "b"], np.eye(2), {"points": "x"}, {1: 2}, len, 1j, np.nan, 10**400],
)
def test_nonsense_fails_without_raising(id, answer):
    result = kb.exercise(id).check(answer)
    assert (result.status, result.points) == ("failed", 0)


def test_only_the_literal_is_rewritten():
    source = 'λ = "é"; a = {\n "x": 1}  # mine\nuse(a)'
    assert with_answer(source, "a", "{}") == 'λ = "é"; a = {}  # mine\nuse(a)'
    assert with_answer(source, "b", "{}") is None


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setattr(Recorder, "_shown", {})
    monkeypatch.delenv("KERNELBOOK_STILL", raising=False)
    shell = InteractiveShell(user_ns={"kb": kb})
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    return shell


def test_running_the_cell_again_records_the_figure_unless_the_answer_was_edited(shell):
    def run(cell):
        shell.rl_next_input = None
        return shell.run_cell(cell, store_history=True).result

    cell = f"two_supports = None  # mine\n{TWO.call}"
    run(cell).exhibit.set(**TWO.answer)
    assert "Correct" in run(cell).verdict
    recorded = shell.rl_next_input
    assert recorded == f"{TWO.solution().code}  # mine\n{TWO.call}"

    again = run(recorded)
    assert shell.rl_next_input is None
    again.exhibit.widget.reset.click()
    assert again.exhibit.state == TWO.explorer().state
    assert "Not attempted" in run(cell).verdict
    assert shell.rl_next_input is None


@pytest.mark.parametrize("ids", [("first", "copy"), (None, None)])
def test_a_copy_of_the_cell_does_not_lose_the_first_figures_answer(shell, ids):
    def run(id):
        shell.rl_next_input, shell.parent_header = None, {"metadata": {"cellId": id}}
        return shell.run_cell(f"two_supports = None\n{TWO.call}", store_history=True).result

    first, copy = map(run, ids)
    first.exhibit.set(**TWO.answer)
    if ids[0]:
        copy.exhibit.set(**next(iter(TWO.mistakes.values())))
    assert "Correct" in run(ids[0]).verdict
    assert shell.rl_next_input == f"{TWO.solution().code}\n{TWO.call}"


def test_a_forgotten_return_is_named_and_a_starter_is_not():
    def forgetful(X, y, w, b):
        np.min(y * (X @ w + b)) / np.linalg.norm(w)

    def starter(X, y, w, b):
        """Words."""
        import numpy.linalg  # noqa: F401

    assert "Is a return missing?" in MARGIN.check(forgetful).message
    assert MARGIN.check(starter).status == "not_attempted"
    assert MARGIN.check(lambda X, y, w, b: 0).status == "failed"


@pytest.mark.parametrize(
    ("right", "text", "says"),
    [
        (31600, "31,600", "Correct"),
        (31600, "31 600", "Correct"),
        (1234567.5, "1,234,567.5", "Correct"),
        (0.75, "0,75", "Correct"),
        (0.125, "0,125", "Correct"),
        (1.25, "1,250", "Does 1,250 mean 1250 or 1.25?"),
        (31600, "3,16,00", "Give one number"),
        (31600, (31, 600), "leave out the comma"),
    ],
)
def test_a_comma_is_read_as_meant_or_asked_about(right, text, says):
    exercise = Number("a/b", "", right, reason="", hints=["."], explanation=".")
    assert says in repr(exercise.check(text))


def test_one_seed_gives_one_set_of_inputs():
    def seen(seed):
        inputs = []
        MARGIN.check(lambda X, y, w, b: inputs.append(X.tobytes()), seed)
        return inputs

    assert seen(1) != seen(2) == seen(2)


@pytest.mark.parametrize(
    "value",
    [
        (np.arange(6).reshape(2, 3), [1.5, None, ..., "é"], {"a": (True,)}),
        np.array([[1j, np.inf], [np.nan, -0.1]]),
        np.float32(0.5),
        np.zeros((0, 3), dtype=bool),
        Fraction(1, 4),
        len,
    ],
    ids=repr,
)
def test_plain_data_survives_json(value):
    sent = json.dumps(to_json(plain(value)))
    assert repr(from_json(json.loads(sent))) == repr(plain(value))


def test_an_array_is_shown_as_it_is_now_whatever_was_shown_before():
    x = np.zeros(2)
    assert [show(each) for each in (x, x.astype(int), x[None])] == [
        "[0., 0.]",
        "[0, 0]",
        "[[0., 0.]]",
    ]
    x[:] = 1e-5, 1
    assert show(x) == "[1.e-05, 1.e+00]"
    with np.printoptions(suppress=True):
        assert show(x) == "[0.00001, 1. ]"
    assert show(np.arange(4).reshape(2, 2).T) == "[[0, 2], [1, 3]]"
    assert show(np.zeros((0, 2), int)).startswith("[]")


@pytest.mark.parametrize(
    ("expected", "actual", "tolerance", "same"),
    [
        ([8, 0], [8, 2], 0.25, True),
        ([8, 0], [8, 2.001], 0.25, False),
        ([8, 0], [8, 3j], 0.25, False),
        ([np.inf, 0], [np.inf, 0.25], 0.25, True),
        ([np.inf, 0], [np.inf, 0.5], 0.25, False),
        ([1, 0], [1e9, 0], np.inf, True),
        ([1, 0], [np.inf, 0], np.inf, False),
        ([1, np.nan], [1, np.nan], 0.25, False),
        ([], [], 0.25, True),
    ],
)
def test_the_tolerance_goes_by_the_largest_finite_entry(expected, actual, tolerance, same):
    assert agrees(expected, actual, tolerance) == same
    assert (difference(expected, actual, tolerance) is None) == same
