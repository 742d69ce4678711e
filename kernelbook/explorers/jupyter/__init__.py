"""What differs from one Jupyter front end to another. `compat` has the older widgets' part."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
RUN_THE_CELL = "This is a saved copy of the figure. Run the cell to make it live."
_NO_MATHS = "tex2jax_ignore mathjax_ignore"  # A column's name may have dollar signs.


def shell() -> Any:
    """The running IPython, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def request_metadata() -> dict[str, Any]:
    """What the front end sent along with the running cell."""
    metadata: dict[str, Any] = getattr(shell(), "parent_header", {}).get("metadata", {})
    return metadata


def in_colab() -> bool:
    """Colab's kernel has imported this module before it runs any cell."""
    return "google.colab" in sys.modules and shell() is not None


def scheduler() -> Callable[[Callable[[], None]], None] | None:
    """A way to have the kernel call a function between messages, if there is one to rely on."""
    return _call_soon if hasattr(shell(), "kernel") and not in_colab() else None


def _call_soon(function: Callable[[], None]) -> None:
    import asyncio

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # a thread of the user's own
        function()
    else:
        loop.call_later(0.005, function)  # time for the kernel to read a waiting message


def allow_bqplot() -> None:
    """Colab shows widgets from outside ipywidgets only when asked to."""
    if in_colab():
        import_module("google.colab.output").enable_custom_widget_manager()


def replaces_cells() -> bool | None:
    """Whether the front end obeys `replace_cell`, or None if that is unknown: it never replies."""
    if in_colab():
        return False
    # JupyterLab and Notebook 7 send this key. The classic Notebook obeys too, but sends nothing.
    return True if "deletedCells" in request_metadata() else None


def replace_cell(source: str) -> None:
    """Ask the front end to give the running cell this source, and to keep its output."""
    shell().set_next_input(source, replace=True)
    for payload in shell().payload_manager.read_payload():
        if payload.get("source") == "set_next_input":
            payload["clear_output"] = False  # The classic Notebook otherwise clears it.


def view_of(widget: Any) -> dict[str, Any]:
    """The output that shows a widget. ipywidgets 7 has no method that returns it."""
    return {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}


def show(widget: Any, still: str, text: str) -> None:
    """Display a widget, and the HTML `still` for whenever the widget is not there.

    They are two outputs, since of one output JupyterLab shows the widget even when its kernel is
    gone. Neither is the cell's result, to which Colab would not apply `allow_bqplot`.
    """
    from IPython.display import display

    name = f"kb-{widget.model_id}"
    for each in ("kb-live", name, *_NO_MATHS.split()):
        widget.add_class(each)
    html = (
        f'<div class="kb-saved {_NO_MATHS}" data-live="{name}">'
        f"<p><i>{RUN_THE_CELL}</i></p>{still}</div>{_style_and_script()}"
    )
    display({**view_of(widget), "text/plain": text}, raw=True)
    display({"text/html": html, "text/plain": RUN_THE_CELL}, raw=True)


@cache
def _style_and_script() -> str:
    style, script = (
        (files(__name__) / f"output.{end}").read_text("utf-8") for end in ("css", "js")
    )
    return f"<style>{style}</style><script>{script}</script>"
