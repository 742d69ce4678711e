"""Write a page's deck beside it, as ``NAME.slides.html``, and link to it from the page."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from kernelbook.site import pins, vendor
from kernelbook.site.slides.content import content
from kernelbook.site.slides.marks import KEY, marked

SUFFIX = ".slides.html"

_HEADLINE = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable("smartquotes")
    .use(dollarmath_plugin, renderer=lambda tex, _: rf"\({escape(tex)}\)")
)


def gather(app: Sphinx) -> None:
    if app.builder.format == "html":
        vendor.install(pins.REVEAL, Path(app.outdir) / "_static" / "vendor" / "reveal")


def offer(app: Sphinx, doctree: nodes.document) -> None:
    """Link to the deck under the page's title, beside the notebook if there is one."""
    title = doctree.next_node(nodes.title)
    if not (title and KEY in doctree):
        return
    link = f'<a href="{escape(Path(app.env.docname).name)}{SUFFIX}">Slides</a>'
    for raw in title.parent.children:
        if isinstance(raw, nodes.raw) and 'class="kb-notebook-link"' in raw.astext():
            raw[:] = [nodes.Text(raw.astext().replace("</p>", f" · {link}</p>"))]
            return
    title.parent.insert(1, nodes.raw("", f'<p class="kb-notebook-link">{link}</p>', format="html"))


def write(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    path, builder = Path(app.outdir) / f"{page}{SUFFIX}", app.builder
    if doctree is None or KEY not in doctree:
        path.unlink(missing_ok=True)
        return
    assert isinstance(builder, StandaloneHTMLBuilder)
    slides = []
    for mark, blocks in marked(doctree):
        kind, body = content(mark, blocks)
        writer: Any = builder.create_translator(doctree, builder)
        body.walkabout(writer)
        slide = {"kind": kind, "headline": _headline(mark.headline)}
        slides.append(slide | {"body": "".join(writer.body)} | _place(builder, blocks))
    scripts = [getattr(script, "attributes", {}) for script in context["script_files"]]
    licence = app.config.html_theme_options.get("extra_footer", "")  # A course's names its author.
    values = {
        "slides": slides,
        "page": Path(page).name + builder.link_suffix,
        "chapter": ".".join(map(str, builder.secnumbers.get("", ()))),
        "heading": app.env.titles[page].astext(),
        "runtime": next((each["data-runtime"] for each in scripts if "data-runtime" in each), ""),
        "book": app.config.html_title,
        "author": "" if escape(app.config.author) in licence else app.config.author,
        "licence": licence,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(builder.templates.render("slides.html", context | values), encoding="utf-8")


def _headline(markdown: str) -> str:
    """Return a slide's line as HTML, with each stop tied to the formula before it."""
    formula_and_stop = r'<span class="math inline">[^<]*</span>[.,;:?]'
    html = _HEADLINE.renderInline(markdown)
    return re.sub(formula_and_stop, r'<span class="kb-nowrap">\g<0></span>', html)


def _place(builder: StandaloneHTMLBuilder, blocks: Sequence[nodes.Element]) -> dict[str, str]:
    """Return where the blocks are on the page: an anchor, their section, and their own name."""
    section = blocks[0]
    while section.parent is not None and not isinstance(section, nodes.section):
        section = section.parent
    anchor, title = next(iter(section["ids"]), ""), section.next_node(nodes.title)
    number = ".".join(map(str, builder.secnumbers.get(f"#{anchor}", ())))
    place = {"anchor": anchor, "section": f"{number} {title.astext() if title else ''}".strip()}
    for node in (node for block in blocks for node in block.findall(nodes.Element)):
        if "kb-figure-label" in node["classes"]:
            return place | {"anchor": node["ids"][0], "name": node.astext()}
        if "kb-task-title" in node["classes"]:
            return place | {"anchor": node.parent["ids"][1], "name": node[0].astext().rstrip(".")}
        if isinstance(node, nodes.math_block) and node.get("number"):
            anchor = nodes.make_id(f"equation-{node['label']}")
            return place | {"anchor": anchor, "name": f"Equation ({node['number']})"}
    return place


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", gather)
    app.connect("doctree-read", offer, priority=600)  # After the link to the notebook.
    app.connect("html-page-context", write)
