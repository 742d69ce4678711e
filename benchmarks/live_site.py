"""How much the site downloads and how soon a figure is live: on a first visit, and on the next."""

import gzip
import statistics
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from _site import Site, parser, served
from playwright.sync_api import Page, Request

from kernelbook.classroom.numbering import chapter_number
from kernelbook.classroom.roots import find_root
from kernelbook.classroom.sources import page_paths
from kernelbook.site import pins, vendor

FIRST_VISITS = 3
READING = (
    3000  # Milliseconds on each page, in which the browser may keep the code that it compiled.
)
BARE = """<script>
new Worker("bare.js", { type: "module" }).onmessage = () => (window.ready = performance.now());
</script>"""
BARE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(0);'
# The most impatient reader goes straight to the first figure.
WATCH_FOR_LIVE = """
const first = () => document.querySelector(".kb-explorer");
addEventListener("DOMContentLoaded", () => first()?.scrollIntoView());
new MutationObserver(() => {
  if (document.querySelector('.kb-explorer[data-state="live"]')) window.ready ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });"""


@dataclass
class Visit:
    seconds: float  # from navigation
    files: set[str]


def add_bare_page(site: Site) -> None:
    vendor.install(pins.PYODIDE, site.folder / "bare")
    (site.folder / "bare" / "index.html").write_text(BARE, encoding="utf-8")
    (site.folder / "bare" / "bare.js").write_text(BARE_WORKER, encoding="utf-8")


def new_tab(site: Site) -> Page:
    page = site.new_profile().pages[0]
    page.add_init_script(WATCH_FOR_LIVE)
    page.wait_for_timeout(1000)  # The browser itself is still starting.
    return page


def visit(site: Site, page: Page, name: str) -> Visit:
    files: set[str] = set()

    def note(request: Request) -> None:
        files.add(unquote(urlsplit(request.url).path).lstrip("/"))

    page.context.on("request", note)
    page.goto(f"{site.origin}/{name}.html", wait_until="commit")
    seconds = page.wait_for_function("window.ready", polling=200).json_value() / 1000
    page.context.remove_listener("request", note)
    page.wait_for_timeout(READING)
    return Visit(seconds, files)


def megabytes(site: Site, files: set[str]) -> float:
    paths = [site.folder / name for name in files]
    return sum(len(gzip.compress(path.read_bytes())) for path in paths if path.is_file()) / 1e6


def report(what: str, ours: list[Visit], bare: list[Visit], sizes: list[float]) -> None:
    live, start = (statistics.median(each.seconds for each in visits) for visits in (ours, bare))
    print(
        f"| {what} | {live:.2f} | {max(each.seconds for each in ours):.2f} | {start:.2f} "
        f"| {live / start:.2f}× | {statistics.median(sizes):.2f} | {max(sizes):.2f} |"
    )


def first_visits(site: Site) -> None:
    visits: dict[str, list[Visit]] = {"book/index": [], "bare/index": []}
    for _ in range(FIRST_VISITS):
        for name, made in visits.items():
            page = new_tab(site)
            made.append(visit(site, page, name))
            page.context.close()
    ours, bare = visits.values()
    report(
        "the front page, empty cache", ours, bare, [megabytes(site, each.files) for each in ours]
    )


def second_visits(site: Site) -> None:
    """Each chapter in turn. Its size is that of the files which the front page did not fetch."""
    chapters = [path.stem for path in page_paths(find_root()) if chapter_number(path)]
    page = new_tab(site)
    known = visit(site, page, "book/index").files
    visit(site, page, "bare/index")
    ours, bare = [], []
    for name in chapters:
        ours.append(visit(site, page, f"book/{name}"))
        bare.append(visit(site, page, "bare/index"))
    page.context.close()
    sizes = [megabytes(site, each.files - known) for each in ours]
    report(f"each of {len(ours)} chapters, warm cache", ours, bare, sizes)


def main() -> None:
    with served(parser(__doc__).parse_args().site) as site:
        add_bare_page(site)
        print("| visit | until live, s | slowest | bare Pyodide, s | ratio | MB | most |")
        print("|---|---|---|---|---|---|---|")
        first_visits(site)
        second_visits(site)


if __name__ == "__main__":
    main()
