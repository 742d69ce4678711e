"""Typeset the mathematics of the finished pages and slides, with MathJax under Node.

In the reader's browser that would hold up each chapter, and its figures, for a second or more.
"""

import json
import os
import re
import subprocess
from html import escape, unescape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from kernelbook.classroom.sources import BookError
from kernelbook.site import vendor

# The start of an element of the class "math", with any anchors and number; then its TeX.
_FORMULA = re.compile(
    r'(<(?:span|div) class="(?:\w+ )*math[ "][^>]*>(?:\s*<span [^\n]*?</span>)*\s*)'
    r"(\\[(\[][^<]*)"
)
_TYPESET = re.compile(r'<mjx-container data-tex="([^"]*)".*?</mjx-container>', re.DOTALL)


def with_tex(html: str) -> str:
    """Return a page as it was before it was typeset."""
    return _TYPESET.sub(r"\1", html)


def _fill(html: str, formulas: list[str], style: str) -> str:
    typeset = iter(formulas)

    def replace(match: re.Match[str]) -> str:
        start = f'<mjx-container data-tex="{escape(unescape(match[2]))}"'
        return match[1] + next(typeset).replace("<mjx-container", start, 1)

    return _FORMULA.sub(replace, html).replace("</head>", f"<style>{style}</style></head>", 1)


def typeset_pages(app: Sphinx, error: Exception | None) -> None:
    """Pages that this build did not write have no TeX left, and are passed over."""
    if app.builder.format != "html" or error is not None:
        return
    site = Path(app.outdir)
    mathjax = (site / "_static" / app.config.mathjax_path).parent
    fonts = mathjax / "output" / "chtml" / "fonts" / "woff-v2"
    paths = [*site.glob("*.html"), *site.glob("book/*.html")]
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    pages = {
        path: {"formulas": formulas, "fonts": Path(os.path.relpath(fonts, path.parent)).as_posix()}
        for path, html in texts.items()
        if (formulas := [match[2] for match in _FORMULA.finditer(html)])
    }
    if not pages:
        return
    result = subprocess.run(
        [vendor.node_program("node"), Path(__file__).with_suffix(".mjs"), mathjax],
        input=json.dumps({"config": app.config.mathjax3_config or {}, "pages": [*pages.values()]}),
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        raise BookError(f"The mathematics could not be typeset.\n{result.stderr.strip()}")
    for path, typeset in zip(pages, json.loads(result.stdout), strict=True):
        path.write_text(_fill(texts[path], **typeset), encoding="utf-8")


def drop_scripts(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    """Take back MathJax and its settings, which Sphinx has just added."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if script.filename != f"_static/{app.config.mathjax_path}"
        and not script.attributes.get("body", "").startswith("window.MathJax")
    ]


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", drop_scripts, priority=600)
    app.connect("build-finished", typeset_pages, priority=400)  # Before the search reads them.
