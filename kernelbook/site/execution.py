"""How chapters are run for the site: as stills, and only when their code or the library changes."""

import json
import os
import sys
from functools import lru_cache, partial
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import zmq
from jupyter_cache.executors.utils import ExecutionResult, single_nb_execution
from myst_nb.core.execute import direct
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx
from sphinx.config import Config
from traitlets.config import Config as JupyterConfig

from kernelbook.classroom.course import carrying
from kernelbook.classroom.sources import PACKAGE
from kernelbook.site import cache, course_code


def configure(app: Sphinx, config: Config) -> None:
    """Ask the kernels for stills, and record which library they run."""
    os.environ["KERNELBOOK_STILL"] = "1"  # Kernels inherit the builder's environment.
    config.kernelbook_fingerprint = cache.fingerprint(PACKAGE, without=("_book", "static"))


@lru_cache
def _environment() -> str:
    """A hash of what a chapter's outputs depend on, besides its code."""
    installed = sorted(f"{each.name} {each.version}" for each in distributions())
    return cache.key(cache.library_key(PACKAGE, "execution", "recording"), sys.version, *installed)


def execute(app: Sphinx, notebook: NotebookNode, **options: Any) -> Any:
    """Give a chapter's cells their outputs, from an earlier run of the same code if there is one.

    MyST-NB's own cache knows nothing of the library, and is not safe for two builds at once.
    """
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    code = json.dumps([(cell.source, cell.metadata.get("tags")) for cell in cells])
    own = course_code.fingerprint(app.env.docname.rpartition("/")[2])
    kept = cache.place("runs", _environment()) / cache.key(code, own)
    if kept.exists():
        run = from_dict(json.loads(kept.read_bytes()))
        notebook.metadata.update(run.metadata)
        for cell, old in zip(cells, run.cells, strict=True):
            cell.update(outputs=old.outputs, execution_count=old.execution_count)
            cell.metadata["kernelbook"] = old.metadata.get("kernelbook", {})
        return ExecutionResult(notebook, options["cwd"], 0.0)
    result = _run(notebook, bool(own), **options)
    if result.err is None:
        learnt = notebook.metadata.keys() & {"language_info", "widgets"}
        metadata = {name: notebook.metadata[name] for name in learnt}
        cache.keep(kept, json.dumps({"metadata": metadata, "cells": cells}))
    return result


def _run(notebook: NotebookNode, own: bool, **options: Any) -> Any:
    """Run a chapter for MyST-NB, which has no setting for what this adds.

    The kernel's traffic is encrypted, since it prints a warning otherwise. And each cell's
    metadata gets its record from `recording`, under the key ``kernelbook``.

    A course's `own` page runs with a copy of its public files, so it can use nothing that a reader
    will lack. The book's pages run without the course, since all courses share their outputs.
    """
    options["shutdown_kernel"] = "immediate"  # Closing its sockets, a kernel may print an error.
    if zmq.has("curve"):
        options["config"] = JupyterConfig({"KernelManager": {"transport_encryption": "auto"}})
    with TemporaryDirectory() as folder, TemporaryDirectory() as home:
        if own:
            carrying.copy(carrying.public_files(), Path(home))
            options["cwd"] = home
        module = "__import__('importlib').import_module('kernelbook.site.recording')"
        first = f"{module}.install(get_ipython(), {folder!r}, {home if own else ''!r})"
        notebook.cells.insert(0, new_code_cell(first))
        result = single_nb_execution(notebook, **options)
        del notebook.cells[0]
        for cell in notebook.cells:
            if (record := Path(folder, f"{cell.get('execution_count')}.json")).exists():
                cell.metadata["kernelbook"] = json.loads(record.read_bytes())
    return result


def code_cells(app: Sphinx) -> list[dict[str, Any]]:
    """The code cells of the page being read, from MyST-NB's copy of its notebook."""
    folder = vars(app.env)["mystnb_config"].output_folder
    cells = json.loads(Path(folder, f"{app.env.docname}.ipynb").read_bytes())["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def records(app: Sphinx) -> list[dict[str, Any]]:
    """The record of each code cell of the page being read."""
    return [cell["metadata"].get("kernelbook", {}) for cell in code_cells(app)]


def setup(app: Sphinx) -> None:
    """Make the fingerprint a setting: when one changes, Sphinx reads every page again."""
    app.add_config_value("kernelbook_fingerprint", "", "env")
    app.connect("config-inited", configure)
    vars(direct)["single_nb_execution"] = partial(execute, app)
