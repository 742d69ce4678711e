"""Install the project as a user would, outside the checkout, and try every command.

python tools/check_install.py [--git] [--python PATH] [--lowest] [--tests] [--serve]
python tools/check_install.py --colab --python PYTHON3.13

The commands run in an ASCII locale, so that any reliance on UTF-8 shows.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import psutil

ROOT = Path(__file__).resolve().parents[1]
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": ""}
LIBRARY_TESTS = (
    "models",
    "solvers",
    "datasets",
    "exercises/test_bank.py",
    "exercises/test_catalogue.py",
    "exercises/test_kinds.py",
    "test_kernels.py",
    "test_metrics.py",
)
# These reach every dependency of the library, and both of its neighbours.
# The other tests of selection compare with scoring that the lowest scikit-learn lacks.
QUICK_TESTS = (
    "models/ridge",
    "models/spectral",
    "models/selection/test_rfe.py",
    "models/selection/test_tuning.py",
    "models/svm/test_svc.py",
    "models/svm/test_svr.py",
    "models/test_base.py",
    "models/test_sklearn.py",
    "models/test_stored.py",
    "solvers",
    "datasets",
    "test_kernels.py",
    "test_progress.py",
)
# These reach ipywidgets, bqplot and IPython.
WIDGET_TESTS = ("explorers/test_view.py", "explorers/test_jupyter.py", "exercises/test_kinds.py")


def lowest_versions() -> str:
    """Return pip's constraints for the lowest versions that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    pins = []
    for requirement in (*project["dependencies"], *extras["all"], *extras["dev"]):
        if bound := re.match(r"([\w-]+)>=([\w.]+)", requirement):
            pins.append(f"{bound[1]}=={bound[2]}\n")
        elif requirement not in extras["dev"]:
            sys.exit(f"pyproject.toml states no lowest version for {requirement}: add >=.")
    return "".join(pins)


class User:
    """A new virtual environment, and an empty folder to work in."""

    def __init__(self, python: str, folder: Path, constraints: Path) -> None:
        subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
        self.bin = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.constraints = constraints
        self.home = folder / "work"
        self.home.mkdir()
        # Jupyter finds its kernel's Python on the path.
        self.env = {**os.environ, **ASCII, "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}

    def run(self, program: str, *arguments: str | Path, status: int = 0) -> bytes:
        print(program, *arguments, flush=True)
        command = [self.bin / program, *arguments]
        done = subprocess.run(command, cwd=self.home, env=self.env, capture_output=True)
        if done.returncode != status:
            sys.exit((done.stdout + done.stderr).decode(errors="replace"))
        return done.stdout + done.stderr

    def install(self, *requirements: str) -> None:
        # Most modules are never imported, so need no compiling.
        self.run("pip", "install", "--no-compile", "--constraint", self.constraints, *requirements)

    def visit(self, *arguments: str) -> bytes:
        """Start a server, fetch the first address on this computer that it prints, and end it."""
        print("kernelbook", *arguments, flush=True)
        server = psutil.Popen(
            [str(self.bin / "kernelbook"), *arguments],
            cwd=self.home,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            words = (word for line in server.stdout for word in line.split())
            url = next(word for word in words if word.startswith(b"http://127.0.0.1:"))
            for _ in range(120):  # JupyterLab prints its address before it listens there.
                with suppress(URLError), build_opener(ProxyHandler({})).open(url.decode()) as page:
                    return bytes(page.read())
                time.sleep(0.5)
            sys.exit(f"Nothing answers at {url.decode()}.")
        finally:
            for process in (*server.children(recursive=True), server):
                process.kill()


def check_plain(user: User) -> None:
    user.run("kernelbook", "notebooks", "chapters")
    assert (user.home / "chapters" / "max-margin.ipynb").is_file()
    user.run("kernelbook", "assign", "max-margin", "--solutions", "--out", "class")
    user.run("kernelbook", "grade", "class", "--out", "grades.csv")
    with (user.home / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert float(row["score"]) == float(row["max_score"]) > 0, row
    user.run("python", "-c", "from kernelbook import explorers; explorers.playground().widget")
    # ipywidgets 7 depends on the Notebook, which may bring JupyterLab with it.
    has_lab = b"\njupyterlab==" in user.run("pip", "freeze")
    for command in ("build", "serve") if has_lab else ("build", "serve", "lab"):
        assert b'extra "all"' in user.run("kernelbook", command, status=1)


def check_all(user: User, serve: bool) -> None:
    user.run("kernelbook", "build", "--strict", "--only", "index", "--out", "site")
    check_course(user)
    # What follows runs from the site's own wheel, which was packed from the installed files.
    (wheel,) = user.home.glob("site/_static/*.whl")
    user.install("--force-reinstall", "--no-deps", str(wheel))
    assert b'class="kb-explorer"' in (user.home / "site" / "book" / "index.html").read_bytes()
    assert list(user.home.glob("site/_static/python/*/packages.bin"))
    quietly = ("--ip=127.0.0.1", "--no-browser", "--allow-root")
    assert b"JupyterLab" in user.visit("lab", "--port", "0", *quietly)
    if serve:
        assert b"book/index.html" in user.visit("serve", "--port", "0")


def check_course(user: User) -> None:
    """Start a course, keep one page of ours, and build it from one of its subfolders."""
    user.run("kernelbook", "new", "my course")
    home, course = user.home, user.home / "my course"
    pages = "".join(f"- file: {page}\n" for page in ("book/example", "kernelbook/notation"))
    (course / "_toc.yml").write_text(f"root: book/index\nchapters:\n{pages}", encoding="utf-8")
    user.home = course / "book"
    user.run("kernelbook", "build", "--strict")
    user.home = home
    site = course / "_build" / "html"
    assert b'class="kb-explorer"' in (site / "book" / "example.html").read_bytes()
    assert b"not in this course" in (site / "book" / "notation.html").read_bytes()
    assert (site / "_images" / "bumps.svg").is_file()


def check_colab(user: User) -> None:
    """With Colab's versions in place, let a notebook's first cell install the package."""
    user.install("--requirement", str(user.constraints), "pytest")
    before = set(user.run("pip", "freeze").splitlines())
    test = [sys.executable, "-m", "pytest", "-q", "tests/browser/test_classic_notebook.py"]
    env = {**os.environ, "KERNELBOOK_COLAB_PYTHON": str(user.bin / "python")}
    subprocess.run(test, cwd=ROOT, env=env, check=True)
    changed = before - set(user.run("pip", "freeze").splitlines())
    assert not changed, f"Installing kernelbook replaced {changed}"
    check_plain(user)
    run_tests(user, WIDGET_TESTS)


def run_tests(user: User, parts: tuple[str, ...]) -> None:
    tests = [ROOT / "tests" / part for part in parts]
    report = user.run("pytest", "-q", "-p", "no:cacheprovider", *tests)
    print(report.decode(errors="replace").splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description="Install the project, and try every command.")
    parser.add_argument("--git", action="store_true", help="from the last commit, not a wheel")
    parser.add_argument("--python", default=sys.executable, help="the Python to install into")
    parser.add_argument("--lowest", action="store_true", help="the oldest dependencies allowed")
    parser.add_argument("--tests", action="store_true", help="also run the library's tests there")
    parser.add_argument("--serve", action="store_true", help="also build and serve the whole book")
    parser.add_argument("--colab", action="store_true", help="only beside Colab's versions")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        if args.colab:
            return check_colab(User(args.python, folder, ROOT / "constraints-colab.txt"))
        # Python 3.11's own pip refuses "name @ git+file:///...", which has no host.
        source = ROOT.as_uri().replace("file://", "git+file://localhost", 1)
        if not args.git:
            build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", name, str(ROOT)]
            subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
            source = next(folder.glob("*.whl")).as_uri()
        constraints = ROOT / "constraints.txt"
        if args.lowest:
            constraints = folder / "lowest.txt"
            constraints.write_text(lowest_versions(), encoding="utf-8")
        user = User(args.python, folder, constraints)
        user.install(f"kernelbook @ {source}")
        check_plain(user)
        user.install(f"kernelbook[all] @ {source}")
        check_all(user, args.serve)
        if args.tests:
            user.install("pytest", "hypothesis", "dask[distributed]", "pandas")
            run_tests(user, QUICK_TESTS + WIDGET_TESTS if args.lowest else LIBRARY_TESTS)


if __name__ == "__main__":
    main()
