"""A Chromium that can reach only this computer, the built site, and a real JupyterLab."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from reader import watched_page

from kernelbook.classroom.roots import find_root
from kernelbook.site import vendor
from kernelbook.site.serve import make_server

expect.set_options(timeout=60_000)  # Python has to start in the page.

AXE = vendor.NpmPackage(
    "axe-core",
    "4.14.1",
    "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ==",
    files=("axe.min.js",),
)
NO_CHROMIUM = (
    "THE BROWSER TESTS DID NOT RUN: no Chromium was found, and none could be installed. "
    "Install one, or set KERNELBOOK_CHROMIUM to its path."
)


def find_chromium(playwright):
    if setting := os.environ.get("KERNELBOOK_CHROMIUM"):
        return shutil.which(setting)
    # The headless shell has no window to draw, which saves about three seconds a visit.
    for name in ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    own = playwright.chromium.executable_path
    if not Path(own).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    return shutil.which(own)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if chromium is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture
def open_page(browser):
    """Open pages with Playwright's context options, such as ``has_touch`` or ``viewport``."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(watched_page(browser, **options))


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture(scope="session")
def findings(tmp_path_factory):
    """A function that runs axe-core on a page, and gives its serious and critical findings."""
    folder = tmp_path_factory.mktemp("axe")
    vendor.install(AXE, folder)

    def findings(page, **options):
        if page.evaluate("!window.axe"):
            page.add_script_tag(path=folder / "axe.min.js")
        return page.evaluate(
            """async (options) => (await axe.run(options)).violations
              .filter((v) => ["serious", "critical"].includes(v.impact))
              .map((v) => `${v.id} ×${v.nodes.length}: ${v.nodes[0].html.slice(0, 120)}`
                + v.nodes[0].failureSummary).join("\\n")""",
            {"resultTypes": ["violations"], **options},
        )

    return findings


@dataclass
class Site:
    url: str  # Ends in a slash.
    folder: Path
    log: str

    def page_url(self, name):
        return f"{self.url}book/{name}.html"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The book, built once and served under a subpath. KERNELBOOK_SITE names one already built."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    folder, record = shared / "www" / "courses" / "kernels", shared / "build.json"
    with FileLock(shared / "build.lock"):
        if built := os.environ.get("KERNELBOOK_SITE"):
            if not folder.exists():
                shutil.copytree(built, folder)
            record.write_text('[0, ""]', encoding="utf-8")
        elif not record.exists():
            result = subprocess.run(
                [sys.executable, "-m", "kernelbook.cli", "build", "--strict", "--out", str(folder)],
                cwd=find_root(),
                capture_output=True,
            )
            log = (result.stdout + result.stderr).decode(errors="replace")
            record.write_text(json.dumps([result.returncode, log]), encoding="utf-8")
        status, log = json.loads(record.read_bytes())
    assert status == 0, log
    with make_server(folder.parents[1], 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield Site(f"http://127.0.0.1:{server.server_port}/courses/kernels/", folder, log)
        server.shutdown()


@dataclass
class Lab:
    origin: str
    folder: Path  # Holds the chapters' notebooks. A test may add its own.
    token: str = field(repr=False)

    @property
    def url(self):
        """The address that ``kernelbook lab`` gives the reader."""
        return f"{self.origin}/?token={self.token}"

    def notebook_url(self, name):
        """The address of one notebook, in a workspace with nothing else open."""
        workspace = secrets.token_hex(4)
        return f"{self.origin}/lab/workspaces/{workspace}/tree/{name}.ipynb?token={self.token}"


LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # Draw the cells out of sight too.
}


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    """A real ``kernelbook lab``, with its notebooks and settings in a temporary folder."""
    home = tmp_path_factory.mktemp("lab")
    for plugin, settings in LAB_SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    token = secrets.token_hex(16)
    env = {name: value for name, value in os.environ.items() if name != "KERNELBOOK_STILL"}
    env |= {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    command = [
        sys.executable,
        "-m",
        "kernelbook.cli",
        "lab",
        str(home / "notebooks"),
        f"--port={free_port()}",
    ]
    command += ["--ip=127.0.0.1", "--no-browser", "--allow-root", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]  # The default one queries PyPI.
    log = home / "lab.log"
    with log.open("wb") as file:
        process = subprocess.Popen(command, cwd=find_root(), env=env, stdout=file, stderr=file)
    try:
        origin = f"http://127.0.0.1:{wait_for_port(process, home / 'runtime', log)}"
        yield Lab(origin, home / "notebooks", token)
        # Asked this way, the server stops its kernels too.
        shutdown = Request(f"{origin}/api/shutdown", b"", {"Authorization": f"token {token}"})
        build_opener(ProxyHandler({})).open(shutdown).close()
        process.wait(60)
    finally:
        process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(process, runtime, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        if b"is running at" in log.read_bytes():
            return json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())["port"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")
