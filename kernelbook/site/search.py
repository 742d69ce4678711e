"""The site's search. Sphinx's own finds whole pages, and quotes their TeX; this finds sections.

The index is read from the finished pages, so it has their numbers, citations and captions.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer
from sphinx.application import Sphinx
from sphinx.config import Config

from kernelbook.site.typesetting import with_tex

# A result gives away no answer, and quotes no tick, control or printed number.
UNSEARCHED = (
    ".kb-hint, .kb-solution, .kb-card > :not(.kb-caption), .kb-figure > :not(.kb-caption), "
    ".kb-gallery, .kb-notebook-link, .kb-exercise-note, .cell_output pre, .toctree-wrapper, "
    ".citation > .label, .headerlink, summary, button, script, style"
)
BLOCKS = ["p", "div", "li", "dt", "dd", "td", "th", "pre"]


def _words(tag: Tag) -> str:
    return " ".join(tag.get_text().split())


def sections(html: str) -> Iterator[dict[str, str]]:
    """Yield the ``id``, ``title`` and own ``text`` of each section or bibliography entry."""
    article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    for tag in article.select(UNSEARCHED):
        tag.extract()
    for equation in article.select("div.math"):
        equation.string = "…"
    for block in article.find_all(BLOCKS):
        block.append(" ")
    for part in [part.extract() for part in article.select("section[id], div.citation[id]")]:
        heading = part.select_one("h1, h2, h3, h4, h5, h6")
        title = _words(heading.extract()) if heading else ""
        yield {"id": str(part["id"]), "title": title, "text": _words(part)}


def write_index(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html" or error is not None:
        return
    index, folder = [], Path(app.doctreedir) / "sections"
    for name in sorted(app.env.found_docs):
        page, kept = Path(app.outdir) / f"{name}.html", folder / f"{name}.json"
        if not kept.exists() or kept.stat().st_mtime_ns <= page.stat().st_mtime_ns:
            kept.parent.mkdir(parents=True, exist_ok=True)
            found = list(sections(with_tex(page.read_text(encoding="utf-8"))))
            kept.write_text(json.dumps(found), encoding="utf-8")
        found = json.loads(kept.read_bytes())
        index += [{"url": f"{name}.html", "page": found[0]["title"], **each} for each in found]
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    (Path(app.outdir) / "_static" / "search" / "sections.json").write_text(text, encoding="utf-8")


def configure(app: Sphinx, config: Config) -> None:
    """Our ``search.html`` takes the place of the theme's."""
    config.templates_path = [*config.templates_path, str(Path(__file__).parent / "templates")]
    # Sphinx's shortcut, "/", would take that key from the code editors.
    config.html_theme_options = {**config.html_theme_options, "enable_search_shortcuts": False}


def choose_scripts(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    """Only Sphinx's search has a use for its highlighter, and ours quotes formulas."""
    scripts = context["script_files"]
    scripts[:] = [each for each in scripts if "sphinx_highlight" not in str(each.filename)]
    if page == "search":
        app.add_js_file(None, body=f"window.MathJax = {json.dumps(app.config.mathjax3_config)}")
        app.add_js_file(app.config.mathjax_path, loading_method="defer")
        app.add_js_file("language_data.js")
        app.add_js_file("search/results.js", type="module")
        app.add_css_file("search/results.css", priority=900)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.connect("html-page-context", choose_scripts, priority=700)  # After MathJax is dropped.
    app.connect("build-finished", write_index)
