"""The live view of an explorer, in ipywidgets.

The picture is the same SVG as the still, sent again when it changes. Over each panel that has
points to drag lies a bqplot figure (see `plane`). A slow picture comes first as a draft (see
`steps`).
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from threading import RLock
from typing import Any

import ipywidgets as widgets

from kernelbook.drawing.scene import Scene, for_site, styles
from kernelbook.explorers import jupyter
from kernelbook.explorers.controls import Checks, Choice, Points, Slider, Word
from kernelbook.explorers.editor import Editor
from kernelbook.explorers.jupyter.compat import Checkbox
from kernelbook.explorers.plane import Plane
from kernelbook.explorers.state import (
    ALL,
    EDITED,
    KEYBOARD,
    NONE,
    PRESETS,
    RESET,
    Observable,
    preset_of,
)
from kernelbook.explorers.steps import Step, draft


class View(widgets.Box):  # type: ignore[misc]
    """`schedule` has a function called after any input that is waiting, if the host can do that."""

    def __init__(self, exhibit: Observable) -> None:
        self._exhibit = exhibit
        self.schedule: Callable[[Callable[[], None]], None] | None = jupyter.scheduler()
        self._steps: list[Step[Any]] = []  # that the picture on show still lacks
        self._lock = RLock()  # Jupyter may run cells in one thread, and widgets in another.
        self._syncing = False
        self._followers: list[Callable[[], None]] = []
        controls = exhibit.controls
        self.editors = [Editor(exhibit, n, c) for n, c in controls.items() if isinstance(c, Points)]
        self.inputs: dict[str, Any] = {}
        self.checkboxes: dict[str, dict[str, Any]] = {}
        self.shortcuts: list[Any] = []
        for name, control in controls.items():
            if isinstance(control, Slider | Choice):
                self.inputs[name] = self._setting(name, control)
            elif isinstance(control, Word):
                self.inputs[name] = self._word(name, control)
            elif isinstance(control, Checks):
                self.inputs[name] = self._checks(name, control)
            elif isinstance(control, Points) and control.presets:
                self.inputs[name] = self._presets(name, control)

        scene = exhibit.scene
        self.plots = [widgets.HTML() for _ in scene.panels]
        self.planes = {
            panel: Plane([editor for editor in self.editors if editor.points.panel == panel])
            for panel in {editor.points.panel for editor in self.editors}
        }
        self._boxes = [
            _box([plot, *([self.planes[k].figure] if k in self.planes else [])])
            for k, plot in enumerate(self.plots)
        ]
        self.legend, self.readout, self.error = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.readout.add_class("kb-announce")
        self._keys, self.appendix, self.answered = _box([]), widgets.HTML(), widgets.HTML()
        super().__init__(
            [
                _box(self._boxes, "kb-panels"),
                self.legend,
                self.readout,
                self.error,
                *([] if for_site() else [self.answered]),
                _box(list(self.inputs.values()), "kb-controls"),
                _box(self._toolbar(), "kb-tools"),
                self._keys,
                widgets.HTML(exhibit.caption() + styles()),
                *([self.appendix] if scene.appendix() else []),
            ],
            _dom_classes=["kb-scene", "kb-card"],
        )
        exhibit.watchers.append(self._refresh)
        self._refresh()

    def _bind(self, widget: Any, read: Callable[[], Any], write: Callable[[Any], None]) -> Any:
        """Keep a widget's value and the explorer's state in step."""

        def changed(change: Any) -> None:
            if not self._syncing:
                write(change.new)
                self._acknowledge()  # even if the state is as it was

        widget.observe(changed, "value")
        self._followers.append(lambda: setattr(widget, "value", read()))
        return widget.add_class("kb-control")

    def _setting(self, name: str, control: Slider | Choice) -> Any:
        kind = widgets.SelectionSlider if isinstance(control, Slider) else widgets.Dropdown
        exhibit = self._exhibit
        return self._bind(
            kind(options=control.options, value=exhibit.state[name], description=control.label),
            lambda: exhibit.state[name],
            lambda value: exhibit.set(**{name: value}),
        )

    def _word(self, name: str, word: Word) -> Any:
        exhibit, box = self._exhibit, widgets.Text(description=word.label)

        def write(typed: str) -> None:
            exhibit.set(**{name: typed[: word.most]})
            box.value = exhibit.state[name]  # a full box takes no more letters

        return self._bind(box, lambda: exhibit.state[name], write)

    def _checks(self, name: str, checks: Checks) -> Any:
        exhibit = self._exhibit

        def checkbox(word: str) -> Any:
            # Jupyter typesets any mathematics in a description, except within <code>.
            text = escape(word).replace("$", "&#36;").replace("\\", "&#92;")
            box = Checkbox(
                description=f"<code>{text}</code>",
                description_allow_html=True,
                tooltip=word,
                indent=False,
            )
            box.observe(lambda _: None if self._syncing else write(), "value")
            self._followers.append(lambda: setattr(box, "value", word in exhibit.state[name]))
            return box

        def write() -> None:
            exhibit.set(**{name: [word for word, box in boxes.items() if box.value]})

        boxes = self.checkboxes[name] = {word: checkbox(word) for word in checks.values}
        for label, words in ((ALL, list(checks.values)), (NONE, [])):
            self.shortcuts.append(widgets.Button(description=label))
            self.shortcuts[-1].on_click(lambda _, words=words: exhibit.set(**{name: words}))
        heading = widgets.HTML(escape(checks.label))
        return _box([heading, _box(list(boxes.values()), "kb-boxes")], "kb-control", "kb-checks")

    def _presets(self, name: str, points: Points) -> Any:
        exhibit = self._exhibit
        return self._bind(
            widgets.Dropdown(options=[*points.presets, EDITED], description=PRESETS),
            lambda: preset_of(points, exhibit.state[name]),
            lambda preset: exhibit.set(**{name: points.presets.get(preset, exhibit.state[name])}),
        )

    def _toolbar(self) -> list[Any]:
        self.reset = widgets.Button(description=RESET)
        self.reset.on_click(self._reset)
        buttons = [*(b for editor in self.editors for b in editor.buttons.values()), self.reset]
        buttons = [*self.shortcuts, *buttons]
        if self.editors:
            self.keyboard = widgets.ToggleButton(
                description=KEYBOARD, tooltip="Keyboard controls for the points"
            )
            self.keyboard.observe(self._show_keys, "value")
            buttons.append(self.keyboard)
        return [button.add_class("kb-tool") for button in buttons]

    def _reset(self, _: Any) -> None:
        """Back to the start, where a click neither adds nor removes a point."""
        for editor in self.editors:
            for button in editor.buttons.values():
                button.value = False
        self._exhibit.set(**self._exhibit.start)

    def _show_keys(self, change: Any) -> None:
        self._keys.layout.display = "block"
        self._keys.children = [editor.keys.box for editor in self.editors] if change.new else []
        for editor in self.editors:
            editor.show_keys(change.new)
        self._refresh()

    def _refresh(self) -> None:
        with self._lock:
            self._syncing = True
            try:
                for follow in self._followers:
                    follow()
            finally:
                self._syncing = False
            self._draw(at_once=self.schedule is None)
            self._acknowledge()

    def _acknowledge(self) -> None:
        """Say what the controls showed when Python last answered, for ``jupyter/output.js``."""
        if for_site():
            return
        shown: list[str | int | bool] = []
        for name, widget in self.inputs.items():
            if name in self.checkboxes:
                shown += [box.value for box in self.checkboxes[name].values()]
            elif isinstance(widget, widgets.SelectionSlider):
                shown.append(widget.label)
            else:
                shown.append(widget.index if isinstance(widget, widgets.Dropdown) else widget.value)
        self.answered.value = f'<div data-answered="{escape(json.dumps(shown))}"></div>'

    def _draw(self, *, at_once: bool) -> None:
        """Show the present state: all of it `at_once`, or else as much as needs no slow step."""
        exhibit, error = self._exhibit, ""
        try:
            scene, steps = (exhibit.scene, []) if at_once else draft(lambda: exhibit.scene)
            self._show(scene)
        except Exception as cause:  # a callback's traceback would go to a log that nobody reads
            steps, message = [], escape(f"{type(cause).__name__}: {cause}")
            error = (
                '<div class="kb-error" role="alert">This setting could not be drawn, so the '
                f"picture is not its result. {message} Move a control or press Reset.</div>"
            )
        self._steps, self.error.value = steps, error
        for name, applies in (("kb-draft", steps), ("kb-failed", error)):
            (self.add_class if applies else self.remove_class)(name)
        if steps and self.schedule:
            self.schedule(partial(self._advance, steps))

    def _advance(self, steps: list[Step[Any]]) -> None:
        """Take one step, or draw again if none is left. A newer input has steps of its own."""
        with self._lock:
            if steps is not self._steps or not self.schedule:
                return
            if not steps:
                return self._draw(at_once=False)
            try:
                steps.pop(0).result()
            except Exception:  # The drawing function meets it again, and may have an answer.
                return self._draw(at_once=True)
            self.schedule(partial(self._advance, steps))

    def _show(self, scene: Scene) -> None:
        for plot, html in zip(self.plots, scene.plots(), strict=True):
            plot.value = html
        for k, (box, panel) in enumerate(zip(self._boxes, scene.panels, strict=True)):
            box._dom_classes = tuple(panel.classes)
            box.layout.flex, box.layout.max_width = panel.box["flex"], panel.box["max-width"]
            if k in self.planes:
                self.planes[k].show(panel)
        self.legend.value = scene.legend()
        self.readout.value = scene.numbers()
        self.appendix.value = scene.appendix()


def _box(children: Sequence[Any], *classes: str) -> Any:
    return widgets.Box(children, _dom_classes=classes)
