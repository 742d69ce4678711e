"""The built book, served from this machine, and the Chromium that the site's benchmarks drive."""

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Thread

from playwright.sync_api import BrowserContext, BrowserType, sync_playwright

from kernelbook.classroom.roots import find_root
from kernelbook.site.build import build
from kernelbook.site.serve import make_server


@dataclass
class Site:
    folder: Path
    origin: str
    chromium: BrowserType

    def new_profile(self) -> BrowserContext:
        """A browser with an empty cache on disk, as a reader's is, that can reach no other host."""
        return self.chromium.launch_persistent_context(
            mkdtemp(dir=self.folder.parent),
            executable_path=os.environ.get("KERNELBOOK_CHROMIUM") or shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            viewport={"width": 1280, "height": 900},
            reduced_motion="reduce",
        )


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--site", type=Path, help="a site that is already built")
    return made


@contextmanager
def served(built: Path | None) -> Iterator[Site]:
    with TemporaryDirectory() as work, sync_playwright() as playwright:
        folder = Path(work, "site")
        if built:
            shutil.copytree(built, folder)
        else:
            build(find_root(), folder)
        with make_server(folder, 0) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield Site(folder, f"http://127.0.0.1:{server.server_port}", playwright.chromium)
            server.shutdown()
