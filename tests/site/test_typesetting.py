import html
import json
import re

import yaml

from kernelbook.site.build import build
from kernelbook.site.typesetting import with_tex

FIRST = r"""# First, with $\gamma$

Inline $a < b$, a macro $\R$, one of the page's own $\def\mine{z}\mine$, and `\(code\)`.

$$\boldsymbol{w} = \begin{pmatrix} 1 & "2" \end{pmatrix}$$ (w)

$$u$$
"""


def mathml(page):
    """The characters of each formula in the article, as a screen reader is given them."""
    article = page[page.index("<article") : page.index("</article>")]
    found = re.findall(r"(?s)<math .*?</math>", article)
    return [html.unescape(re.sub(r"<.*?>", "", formula)) for formula in found]


def test_formulas_are_typeset_once_with_the_books_macros_and_keep_their_tex(scratch_book):
    settings = scratch_book.root / "_config.yml"
    config = yaml.safe_load(settings.read_bytes())
    config["sphinx"]["config"]["mathjax3_config"]["tex"] = {"macros": {"R": r"\mathbb{R}"}}
    settings.write_text(yaml.safe_dump(config), encoding="utf-8")
    scratch_book.add("a", FIRST)
    anchors = scratch_book.root / "book" / "anchors.yml"
    anchors.write_text("a: {equation-earlier: equation-w}", encoding="utf-8")
    scratch_book.add("b", "# Second\n\n$\\mine$")
    site = build(scratch_book.root, live=False)
    first, second = ((site / "book" / f"{n}.html").read_text(encoding="utf-8") for n in "ab")
    assert mathml(first) == ["γ", "a<b", "R", "z", 'w=(1"2")', "u"]
    assert 'mathvariant="double-struck">R' in first and 'mathvariant="bold-italic">w' in first
    assert mathml(second) == [r"\mine"]
    assert not re.search(r"<script[^>]*mathjax|window\.MathJax", first)
    fonts = re.findall(r'url\("(.*?\.woff)"\)', first)
    assert fonts and all((site / "book" / font).is_file() for font in fonts)
    assert r"\(a &lt; b\)" in with_tex(first) and "<mjx-container" not in with_tex(first)
    index = json.loads((site / "_static" / "search" / "sections.json").read_bytes())
    assert any(r"Inline \(a < b\), a macro \(\R\)" in section["text"] for section in index)

    scratch_book.add("b", "# Second\n\n$y$")
    build(scratch_book.root, live=False)
    assert (site / "book" / "a.html").read_text(encoding="utf-8") == first
    assert mathml((site / "book" / "b.html").read_text(encoding="utf-8")) == ["y"]
