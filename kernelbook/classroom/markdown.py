"""Turn a chapter's MyST into the plain Markdown that JupyterLab can show."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from kernelbook import course
from kernelbook.classroom.chapters import (
    Block,
    Cell,
    Chapter,
    Directive,
    Equation,
    Listing,
    MarkupError,
    Prose,
    is_chapter,
    walk,
)
from kernelbook.classroom.citations import Bibliography
from kernelbook.classroom.numbering import chapter_number, label, numbered_headings
from kernelbook.classroom.sources import site_address
from kernelbook.exercises import exercise

# Code and mathematics are matched only so that nothing inside them is taken for markup.
_INLINE = re.compile(
    r"""
      \\.
    | \{(?P<role>[\w:+-]+)\}`(?P<content>[^`]*)`
    | (?P<ticks>`+).+?(?P=ticks)
    | \$\$.+?\$\$(?P<stray_label>[ ]*\([^)\s]+\)[ ]*$)?
    | \$(?:\\.|[^$\\])+\$
    | (?P<footnote>\[\^[^\]\s]+\])
    | !\[(?P<alt>[^\]]*)\]\((?P<image><[^<>]+>|[^()]+?)(?:[ ]"[^"]*")?\)
    | \[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]
      \((?P<target>(?:[^()\s]|\([^()\s]*\))+)\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)

_IMAGES = {".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif"}


class PlainMarkdown:
    """Renders one chapter's blocks, in order, numbering them as the site does."""

    def __init__(self, chapter: Chapter, bibliography: Bibliography) -> None:
        self._path = chapter.path
        self._bibliography = bibliography
        self._number = chapter_number(chapter.path)
        # A chapter links to the glossary dozens of times.
        self._headings, self._is_chapter = cache(numbered_headings), cache(is_chapter)
        self._address = cache(site_address)
        self._cited: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._equations: dict[str, int] = {}
        for block in walk(chapter.blocks):
            if isinstance(block, Equation):
                if block.label in self._equations:
                    raise MarkupError(self._path, block.line, f"({block.label}) is used twice")
                self._equations[block.label] = len(self._equations) + 1

    def render(self, blocks: Sequence[Block]) -> str:
        """Return the Markdown for a run of blocks that holds no code cell."""
        texts = [self._block(block).strip("\n") for block in blocks]
        return "\n\n".join(text for text in texts if text)

    def references(self) -> str:
        """Return a section that lists the works cited so far, or nothing if there are none."""
        items = [f"- {text}" for text in self._bibliography.references(sorted(self._cited))]
        return "\n".join(["## References", "", *items]) if items else ""

    def _block(self, block: Block) -> str:
        assert not isinstance(block, Cell)
        match block:
            case Prose():
                return self._inline(self._with_numbers(block), block.line)
            case Listing():
                return block.text
            case Equation():
                end = block.text.rindex("$$")
                return f"{block.text[:end]}\\tag{{{self._equations[block.label]}}}$$"
            case Directive():
                return self._directive(block)

    def _with_numbers(self, prose: Prose) -> str:
        lines = prose.text.split("\n")
        for heading in self._headings(self._path):
            if 0 <= (at := heading.line - prose.line) < len(lines):
                lines[at] = lines[at].replace(heading.source, heading.numbered(heading.source), 1)
        return "\n".join(lines)

    def _directive(self, block: Directive) -> str:
        if block.name == "site-only":
            return ""
        body = self.render(block.body)
        if block.name == "notebook-only":
            return body
        if block.name == "solution":
            return f"<details>\n<summary>Solution</summary>\n\n{body}\n\n</details>"
        title = self._inline(block.argument, block.line)
        if block.name == "exercise":
            try:
                found = exercise(block.argument)
            except ValueError as error:
                raise MarkupError(self._path, block.line, str(error)) from error
            title, body = found.title, f"*{found.level}.*\n\n{body}" if found.level else body
        if block.name in ("exercise", "problem"):
            self._counts[block.name] += 1
            name = label(block.name, self._number, self._counts[block.name])
            return f"### {name}. {title}\n\n{body}"
        # Not a blockquote: JupyterLab would take its ">" marks for part of an equation.
        colour = {"warning": "warning", "tip": "success"}.get(block.name, "info")
        title = title or block.name.title()
        return f'<div class="alert alert-{colour}">\n\n**{title}**\n\n{body}\n\n</div>'

    def _inline(self, text: str, first_line: int) -> str:
        def replace(match: re.Match[str]) -> str:
            line = first_line + text.count("\n", 0, match.start())
            if match["stray_label"]:
                raise MarkupError(self._path, line, "leave a blank line before this equation")
            if match["footnote"]:
                raise MarkupError(self._path, line, "footnotes are not supported")
            if match["image"]:
                return self._image(match["alt"], match["image"], line)
            if match["role"]:
                return self._role(match["role"], match["content"], line)
            if match["target"]:
                return self._link(self._inline(match["text"], line), match["target"], line)
            return match[0]

        return _INLINE.sub(replace, text)

    def _role(self, name: str, content: str, line: int) -> str:
        if name == "eq":
            if content not in self._equations:
                raise MarkupError(self._path, line, f"this chapter has no equation ({content})")
            return f"({self._equations[content]})"
        if name not in ("cite:t", "cite:p"):
            raise MarkupError(self._path, line, f"unknown role {{{name}}}")
        keys = [key.strip() for key in content.split(",")]
        for key in keys:
            if key not in self._bibliography:
                raise MarkupError(self._path, line, f"no .bib file under book/ has {key!r}")
        self._cited.update(keys)
        if name == "cite:t":
            return self._bibliography.textual(keys)
        return self._bibliography.parenthetical(keys)

    def _image(self, alt: str, target: str, line: int) -> str:
        """Put the file into the text, so that the notebook can be sent alone."""
        if " " in target and not target.startswith("<"):
            raise MarkupError(self._path, line, f"a path with a space needs brackets: (<{target}>)")
        source = target.strip("<>")
        if not urlsplit(source).scheme:
            file = self._path.parent / unquote(source)
            if not (file.is_file() and file.resolve().is_relative_to(self._path.parent.resolve())):
                raise MarkupError(self._path, line, f"there is no image {source} under book/")
            if (kind := _IMAGES.get(file.suffix.lower())) is None:
                raise MarkupError(self._path, line, f"an image must be one of {' '.join(_IMAGES)}")
            source = f"data:image/{kind};base64,{b64encode(file.read_bytes()).decode()}"
        return f'<img alt="{escape(" ".join(alt.split()))}" src="{escape(source)}">'

    def _link(self, text: str, target: str, line: int) -> str:
        url = urlsplit(target)
        if url.scheme:
            return f"[{text}]({target})"
        page = self._path.parent / url.path if url.path else self._path
        name, home = re.sub(r"^\.\.?/", "", unquote(url.path)), course.folder()
        if home and name.startswith("data/") and name in course.files(home, "data"):
            # The notebook's first cell writes it there.
            return f"`{name}`" if text.strip("`") in ("", name) else f"{text} (`{name}`)"
        if page.suffix != ".md" or not page.is_file():
            raise MarkupError(self._path, line, f"{target} is not a page of the book")
        if not text:
            raise MarkupError(self._path, line, f"the link to {target} needs a text")
        if not self._is_chapter(page):
            return self._link_to_the_site(text, page, url.fragment)
        anchor = ""
        if url.fragment:
            by_slug = {heading.slug: heading for heading in reversed(self._headings(page))}
            if url.fragment not in by_slug:
                problem = f"{page.name} has no heading #{url.fragment}, only {sorted(by_slug)}"
                raise MarkupError(self._path, line, problem)
            # JupyterLab names a heading by its words as they stand, with hyphens for spaces.
            # It does not decode a link's anchor, so punctuation must stand as it is too.
            heading = by_slug[url.fragment]
            anchor = "#" + quote(heading.numbered(heading.words).replace(" ", "-"), safe=",:;?!'/")
        return f"[{text}]({page.stem + '.ipynb' if url.path else ''}{anchor})"

    def _link_to_the_site(self, text: str, page: Path, anchor: str) -> str:
        """Point to a page with no notebook. Only the site's build can check the anchor."""
        if site := self._address(page.parents[1]):
            return f"[{text}]({site}/book/{page.stem}.html{'#' * bool(anchor)}{anchor})"
        title = self._headings(page)[0].words
        if title.lower() in text.lower():
            return f"{text} (on the book’s site)"
        return f"{text} (see “{title}” on the book’s site)"
