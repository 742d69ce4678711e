"""The workbench on one table, as an explorer: its controls, and where they start."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from kernelbook.explorers.controls import Checks, Choice, Control, Slider
from kernelbook.explorers.explorer import Explorer
from kernelbook.explorers.workbench.analysis import KERNELS, RANKINGS, TASKS, Settings
from kernelbook.explorers.workbench.design import USUAL_ROWS
from kernelbook.explorers.workbench.report import Report, Reporter
from kernelbook.explorers.workbench.table import FEWEST_ROWS, Table
from kernelbook.validation import as_count

MOST_OFFERED = 250
MOST_FITTED = 2000
SIZES = (50, 100, 200, USUAL_ROWS, 1000, MOST_FITTED)


@dataclass(frozen=True)
class Rows(Slider):
    """The most rows to fit, of the `available` ones. To ask for more is to ask for them all."""

    available: int

    def clean(self, state: Any) -> float:
        if isinstance(state, Real) and float(state) > self.values[-1] >= self.available:
            return self.values[-1]
        stop = super().clean(state)
        if stop != state:
            warnings.warn(
                f"The slider has no stop at rows={state}, and goes to {stop}. "
                f"For exactly that many, start a workbench with rows={state}.",
                stacklevel=2,
            )
        return stop


def _rows(available: int, asked: Any, remarks: list[str]) -> Rows:
    asked = None if asked is None else as_count(asked, "rows")
    start = min(asked or USUAL_ROWS, available)
    if asked and (asked < FEWEST_ROWS or start > MOST_FITTED):
        raise ValueError(
            f"rows must be from {FEWEST_ROWS} to {MOST_FITTED:,}, but is {asked:,}. The workbench "
            "refits at every move: for more rows, raise rows in the code that it gives."
        )
    if asked and asked > available:
        remarks.append(f"rows={asked} is more than the {available:,} rows that have a target.")
    sizes = {size for size in SIZES if size < available} | {start, min(available, MOST_FITTED)}
    if len(sizes) == 1:  # A slider needs two stops.
        sizes.add(SIZES[1])
    return Rows("rows, at most", sorted(sizes), start, available)


def _with_stop(slider: Slider, value: Any) -> Slider:
    """A value that was asked for is used as it is, and not the nearest of the usual ones."""
    if isinstance(value, Real) and slider.values[0] < float(value) < slider.values[-1]:
        return replace(slider, values=sorted({*slider.values, float(value)}))
    return slider


def build(table: Table, features: Iterable[Any] | None, start: Mapping[str, Any]) -> Explorer:
    """The explorer, whose sliders have stops at the values in `start`."""
    chosen, sound = table.chosen(features), list(table.doubts())
    spare = [name for name in sound if name not in chosen][: max(0, MOST_OFFERED - len(chosen))]
    offered, remarks = [name for name in sound if name in chosen or name in spare], []
    if len(offered) < len(sound):
        remarks.append(
            f"Only {len(offered):,} of the {len(sound):,} usable columns have a checkbox. "
            "Name others in features=[…]."
        )

    reporter = Reporter(table, remarks)

    def draw(**values: Any) -> Report:
        return reporter.report(Settings(**values))

    # Standardised rows lie about √(2p) apart.
    h = min(30, max(1, math.sqrt(len(chosen))))
    sliders = {
        "h": Slider.log("bandwidth h", 0.1, 100, start=h, per_decade=5),
        "C": Slider.log("C, or ridge's 1/λ", 0.01, 1000, start=1, per_decade=3),
        "epsilon": Slider("SVR's ε", [0, 0.02, 0.05, 0.1, 0.2, 0.5, 1], 0.2),
    }
    controls: dict[str, Control] = {
        "task": Choice("task", TASKS, table.guess()[0]),
        "kernel": Choice("kernel", KERNELS),
        **{name: _with_stop(slider, start.get(name)) for name, slider in sliders.items()},
        "rows": _rows(int(table.target.known.sum()), start.get("rows"), remarks),
        "ranking": Choice("rank by", RANKINGS),
        "features": Checks("features", offered, chosen),
    }
    return Explorer(
        draw,
        controls,
        title=f"The workbench, predicting {table.target.name}",
        caption="Tick features and choose a kernel, and compare the cross-validation scores with "
        "the baseline. A gain smaller than the spread of the folds may be chance. The bandwidth "
        "acts on the Gaussian and Laplacian kernels only.",
    )
