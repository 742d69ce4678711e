"""Make a course's root, ``_build/source``, from the lecturer's pages and ours.

Only what the contents name is put there, with the files that those pages mention. So a draft, and
all that is outside ``book/`` and ``data/``, cannot reach anything that is built from the root.
"""

import os
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from kernelbook.classroom.course.contents import CREDITS, Contents, Page, Part, read_contents
from kernelbook.classroom.course.credits import credits_page, footer
from kernelbook.classroom.course.files import read_text
from kernelbook.classroom.course.links import Links
from kernelbook.classroom.course.prose import prose
from kernelbook.classroom.course.settings import Settings, read_settings
from kernelbook.classroom.sources import (
    STAGING,
    BookError,
    bibliography_paths,
    our_root,
    page_order,
    page_paths,
)
from kernelbook.course import files as course_files

_SOURCES = (".md", ".bib", ".yml")


def stage(course: Path) -> Path:
    """Bring the course's root up to date, and return it. An unchanged file is not touched."""
    root = course / STAGING
    files = {
        root / name: content.encode() if isinstance(content, str) else content
        for name, content in _files(course)
    }
    for path in list(root.rglob("*")):
        if path.is_file() and path not in files:
            path.unlink(missing_ok=True)
    for path, content in files.items():
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = root.parent / f"staging-{os.getpid()}"  # Another command may be reading.
            draft.write_bytes(content)
            draft.replace(path)
    return root


def _files(course: Path) -> Iterator[tuple[str, str | bytes]]:
    settings, contents, book = read_settings(course), read_contents(course), our_root() / "book"
    ours = {path.stem: Page(path, True) for path in (*page_order(book.parent), *book.glob("*.md"))}
    _end(contents, ours["bibliography"], Page(Path(CREDITS), True))
    pages = contents.pages[:-1]
    links = Links(contents, ours, {path.stem for path in page_paths(course)})
    taken = [page for page in pages if links.from_the_book(page.name)]
    left_out = [page for name, page in ours.items() if not links.from_the_book(name)]

    yield "_config.yml", _config(settings, any(page.name != "bibliography" for page in taken))
    yield "_toc.yml", _toc(contents)
    yield f"book/{CREDITS}.md", credits_page(taken, [p for p in left_out if p.name != "index"])
    for page in pages:
        _check(page)
        yield f"book/{page.name}.md", links.rewrite(page, page.text)
        for home in (course / "book", book) if page in taken else (course / "book",):
            if (rubrics := home / "rubrics" / f"{page.name}.yml").is_file():
                yield f"book/rubrics/{rubrics.name}", links.rewrite(page, read_text(rubrics))
                break
    moves = yaml.safe_load(read_text(book / "anchors.yml"))
    yield (
        "book/anchors.yml",
        yaml.safe_dump({p.name: moves.get(p.name, {}) for p in pages if p.ours}),
    )
    for path in bibliography_paths(book.parent):
        yield f"book/_kernelbook/{path.name}", read_text(path)
    for path in bibliography_paths(course):
        yield path.relative_to(course).as_posix(), read_text(path)
    own_text = unquote("\n".join(page.text for page in pages if not page.ours))
    yield from _linked_data(course, own_text)
    yield from _mentioned(course / "book", own_text)


def _end(contents: Contents, bibliography: Page, credits: Page) -> None:
    """Add the credits, and a bibliography if the citations have none to lead to."""
    texts, names = [p.text for p in contents.pages], [p.name for p in contents.pages]
    cites = any("{cite" in prose(text) for text in texts)
    has_list = bibliography.name in names or any("{bibliography}" in text for text in texts)
    added = [bibliography, credits] if cites and not has_list else [credits]
    if contents.parts and not contents.parts[-1].numbered:
        contents.parts[-1].pages.extend(added)
    else:
        contents.parts.append(Part("Reference", False, added))


def _check(page: Page) -> None:
    """Report a page that has no title, or code cells that would not be run."""
    before_title = page.text.partition(f"# {page.title}")[0]
    if "\n```{code-cell}" in page.text and "kernelspec:" not in before_title:
        raise BookError(
            f"{page.path} has code cells, so it must start with these five lines:\n"
            + "\n".join(read_text(our_root() / "book" / "index.md").split("\n")[:5])
        )


def _linked_data(course: Path, text: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file of ``data/`` where a link looks for it: ``data/NAME`` or ``../data/NAME``."""
    for name, path in course_files(course, "data").items():
        if path.suffix not in (*_SOURCES, ".ipynb", ".rst"):  # Sphinx would take it for a page.
            for start in set(re.findall(rf"\](?:\(|: +)<?(\.\.?/)?{re.escape(name)}", text)):
                yield name if start == "../" else f"book/{name}", path.read_bytes()


def _mentioned(folder: Path, text: str) -> Iterator[tuple[str, bytes]]:
    """Yield the images and other files in `folder` whose paths stand in the `text`."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix not in _SOURCES and name in text and path.is_file():
            yield f"book/{name}", path.read_bytes()


def _config(settings: Settings, uses_the_book: bool) -> str:
    config = yaml.safe_load(read_text(our_root() / "_config.yml"))
    config |= {"title": settings.title, "author": settings.author}
    config["html"] = {**config.get("html", {}), "baseurl": settings.address}
    theme = config["sphinx"]["config"]["html_theme_options"]
    theme["extra_footer"] = footer(settings.author, uses_the_book)
    theme["logo"] = {"text": escape(settings.title)}  # The theme takes it for HTML.
    theme["search_bar_text"] = "Search the course"
    return yaml.safe_dump(config)


def _toc(contents: Contents) -> str:
    def entry(page: Page) -> dict[str, str]:
        return {"file": f"book/{page.name}"} | ({"title": page.label} if page.label else {})

    parts: list[dict[str, Any]] = [
        {"numbered": part.numbered, "chapters": [entry(page) for page in part.pages]}
        | ({"caption": part.caption} if part.caption else {})
        for part in contents.parts
    ]
    return yaml.safe_dump(
        {"format": "jb-book", "root": entry(contents.front)["file"], "parts": parts}
    )
