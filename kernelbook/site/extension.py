"""The Sphinx extension that ``_config.yml`` names. Each of its parts has a module."""

from importlib import import_module

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

PARTS = (
    "anchors",
    "assets",
    "attachments",
    "cells",
    "citations",
    "course_code",
    "downloads",
    "editions",
    "elements",
    "embeds",
    "execution",
    "exercises",
    "gallery",
    "homework",
    "live",
    "numbering",
    "pages",
    "problems",
    "reference",
    "search",
    "slides",
    "typesetting",
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Set up every part."""
    for part in PARTS:
        import_module(f"kernelbook.site.{part}").setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
