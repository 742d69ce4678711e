"""Read the pages of a built site, in the order and the parts of its menu."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

from kernelbook.site.typesetting import with_tex

BIBLIOGRAPHY = "bibliography"
WORKED_REPORTS = ("report-concrete", "report-splice", "report-helmet")  # The projects' solutions.
_FOR_SCREEN = (
    'class="kb-decks',
    '<div id="kb-homework"',
    '<div class="kb-gallery"',
    ' id="api-reference"',
)
_PLOT = re.compile(r'<div class="kb-plot".*?</div>', re.S)


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def tag(html: str) -> Tag:
    """Return the one element that ``html`` describes."""
    return parse(html).find_all(recursive=False)[0].extract()


def one(parent: Tag, selector: str) -> Tag:
    """Return the first match, which the site's markup guarantees."""
    return parent.select(selector, limit=1)[0]


def page_slot(id: object) -> str:
    """Return the HTML that will hold the number of the page on which an element is printed."""
    return f'<span data-page-of="{id}"></span>'


def number_and_words(heading: Tag) -> tuple[str, str]:
    """Split a heading into its number, which may be empty, and the rest."""
    number = heading.find(class_="section-number")
    start = number.text if number else ""
    return start.strip(), heading.text.removeprefix(start).strip()


@dataclass
class Page:
    """A page of the site. It is read when its article is first needed."""

    path: Path
    part: str

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def html(self) -> str:
        html = with_tex(self.path.read_text(encoding="utf-8"))
        return html[html.index('<article class="bd-article"') : html.rindex("</article>")]

    @cached_property
    def article(self) -> Tag:
        # Most of a page's elements are the marks of its plots. They pass through unparsed.
        plots = iter(_PLOT.findall(self.html))
        article = tag(_PLOT.sub("<kb-plot></kb-plot>", self.html))
        for place in article.find_all("kb-plot"):
            place.replace_with(PreformattedString(next(plots)))
        for link in article.find_all("a", class_="headerlink"):
            link.decompose()
        if article.h1 is None:
            article.insert(0, heading := tag("<h1></h1>"))
            heading.string = self.name
        return article

    @property
    def heading(self) -> Tag:
        return one(self.article, "h1")

    @property
    def for_screen(self) -> bool:
        """Whether this is a tool or a manual, which the whole book's PDF does without."""
        return self.name == "instructors" or any(mark in self.html for mark in _FOR_SCREEN)

    def anchor(self, id: str = "") -> str:
        """Return the id in the joined document of this page, or of one of its own ids."""
        return quote(f"{self.name}--{id}" if id else self.name).replace("%", "_")


def read_site(site: Path) -> tuple[list[Page], str]:
    """Return the pages, and the HTML of the footer that gives their licence and credit."""
    search = parse((site / "search.html").read_text(encoding="utf-8"))
    pages = []
    for link in search.select("nav.bd-docs-nav li > a.internal"):
        caption = link.find_parents("ul")[-1].find_previous_sibling()
        part = caption.text.strip() if caption and caption.name == "p" else ""
        pages.append(Page(site / unquote(str(link["href"])), part))
    footer = search.select_one(".extra_footer")
    return pages, footer.decode_contents().strip() if footer else ""
