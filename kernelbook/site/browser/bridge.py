"""Explorers without a kernel. The widgets' messages go to the page as the replies to its calls."""

import base64
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, cast

import comm
from comm.base_comm import BaseComm

from kernelbook import explorers
from kernelbook.drawing.export import document
from kernelbook.exercises import Widget, exercise
from kernelbook.explorers.explorer import Exhibit, Explorer

_outbox: list[dict[str, Any]] = []
_exhibits: dict[str, Exhibit] = {}
_turns: dict[str, Callable[[], None]] = {}  # the next step of each view that shows a draft


class PageComm(BaseComm):
    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
    ) -> None:
        _outbox.append(
            {
                "type": msg_type,
                "content": {"comm_id": self.comm_id, "data": data},
                "metadata": metadata,
                "buffers": [base64.b64encode(buffer).decode() for buffer in buffers or ()],
            }
        )


def _import_widgets() -> None:
    """ipywidgets imports IPython and bqplot imports pandas, for names that explorers never use.

    IPython would cost megabytes and pandas has no wheel for the browser, so empty modules stand in.
    """
    names: dict[str, dict[str, Any]] = {
        "IPython": {"get_ipython": lambda: None},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": None},
        "IPython.display": {"display": None, "clear_output": None},
        "pandas": {"DataFrame": type("DataFrame", (), {})},
    }
    for name, contents in names.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
    os.environ["JUPYTER_WIDGETS_ECHO"] = "0"  # Echoes only serve a second page on one kernel.
    os.environ["KERNELBOOK_STILL"] = "1"  # The page has the styles already.
    vars(comm)["create_comm"] = PageComm
    import kernelbook.explorers.view  # noqa: F401

    del sys.modules["pandas"]


def _reply(**values: Any) -> str:
    reply = json.dumps({"messages": _outbox, "unfinished": bool(_turns), **values})
    _outbox.clear()
    return reply


def find(name: str) -> Explorer:
    """An explorer of the gallery by its name, or a widget exercise's by the exercise's id."""
    explorer: Explorer = (
        cast(Widget, exercise(name)).explorer if "/" in name else getattr(explorers, name)
    )
    return explorer


def _put(exhibit: Exhibit, state: Any) -> str:
    """A state from storage or a link may be anything. For a bad one, start and return its fault."""
    try:
        clean, fault = exhibit.explorer.clean({**exhibit.start, **state}), ""
    except (TypeError, ValueError, OverflowError) as error:
        clean, fault = exhibit.start, str(error)
    exhibit.set(**clean)
    return fault


def show(request: str) -> str:
    """Make the live view of the explorer that a still names. Reset leads back to `start`.

    A page that asks for `drafts` must call `advance` for as long as replies say `unfinished`.
    """
    asked = json.loads(request)
    if "target" in asked:
        from kernelbook.site.browser import own_table

        exhibit = own_table.exhibit(asked["target"])
    else:
        exhibit = find(asked["explorer"])(**asked["start"])
    fault = _put(exhibit, asked["state"])
    model = exhibit.widget.model_id
    _exhibits[model] = exhibit
    if asked.get("drafts"):
        exhibit.widget.schedule = partial(_turns.__setitem__, model)
    exhibit.watchers.append(
        lambda: _outbox.append({"type": "state", "model": model, "state": exhibit.state})
    )
    return _reply(model=model, state=exhibit.state, fault=fault)


def read_table(request: str) -> str:
    """Read a file of the reader's. `show` then takes a `target` in place of an explorer."""
    from kernelbook.site.browser import own_table

    return json.dumps(own_table.read(**json.loads(request)))


def restore(request: str) -> str:
    """Put a live explorer in a stored state."""
    asked = json.loads(request)
    return _reply(fault=_put(_exhibits[asked["model"]], asked["state"]))


def advance(_: str) -> str:
    """Take one step towards finishing a draft."""
    if _turns:
        _turns.popitem()[1]()
    return _reply()


def check(request: str) -> str:
    """Check a widget exercise's answer. No reader's code runs, so it needs no second Python."""
    from kernelbook.site.browser import answers

    return answers.check(request)


def to_svg(request: str) -> str:
    """The `html` of a figure, or else the live explorer `model` as it is now, with its `credit`."""
    asked = json.loads(request)
    html = asked.get("html") or _exhibits[asked["model"]].still()
    return json.dumps({"svg": document(html, asked["credit"])})


def receive(request: str) -> str:
    """Hand a message from the page to its widget."""
    message = json.loads(request)
    message["buffers"] = [memoryview(base64.b64decode(text)) for text in message["buffers"]]
    comm.get_comm_manager().comms[message["content"]["comm_id"]].handle_msg(message)
    return _reply()


if sys.platform == "emscripten":
    _import_widgets()
