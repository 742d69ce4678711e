"""How soon each explorer of the book answers its controls, from the input to the repaint."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np
from _site import Site, parser, served
from playwright.sync_api import Locator

from kernelbook import explorers

SLIDER_STOPS = (0.0, 0.15, 0.3, 0.45, 0.6, 0.8, 1.0)
DRAG_STEPS = 10
# `answer()` gives the milliseconds from the last input to the end of the first frame that holds
# Python's answer, and to the end of the first that is no draft. Without an answer it gives null.
TIMER = """() => {
  let input, first;
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now());
    channel.port2.postMessage(0);
  }));
  for (const type of ["mousemove", "mouseup", "keydown", "change"]) {
    addEventListener(type, (event) => {
      if (type === "change" && !event.target.matches("select")) return;
      [input, first] = [event.timeStamp, null];
    }, true);
  }
  addEventListener("kb-change", () => (first ??= frame()));
  window.answer = async () => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
    const waiting = () => performance.now() < input + 300 || document.querySelector("[data-stale]");
    while (!first && waiting()) await pause();
    if (!first) return null;
    const shown = await first;
    let whole = shown;
    while (document.querySelector(".kb-draft")) whole = await pause().then(frame);
    return [shown - input, whole - input];
  };
}"""


@dataclass
class Delay:
    control: str
    first: float
    whole: float


def middle(element: Locator) -> tuple[float, float, float, float]:
    element.evaluate("e => e.scrollIntoView({block: 'nearest'})")
    box = element.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"], box["height"]


def inputs(explorer: Locator) -> Iterator[str]:
    """Make each input in turn. Yield its control's name, or nothing if it is not to be timed."""
    mouse, reset = explorer.page.mouse, explorer.get_by_role("button", name="Reset")
    for plane in explorer.locator(".bqplot").all():
        x, y, width, height = middle(plane)
        mouse.move(*middle(plane.locator(".object_grp").last)[:2])
        mouse.down()
        for angle in np.linspace(0, 2 * np.pi, DRAG_STEPS, endpoint=False):
            mouse.move(x + 0.3 * width * np.cos(angle), y + 0.3 * height * np.sin(angle))
            yield "a point"
        mouse.up()
    for control in explorer.locator(".kb-controls > .kb-control:visible").all():
        reset.click()
        yield ""
        name = control.locator("label").first.text_content() or "a box"
        if (handle := control.locator(".noUi-handle")).count():
            x, y, width, _ = middle(control.locator(".noUi-base"))
            mouse.move(*middle(handle)[:2])
            mouse.down()
            for stop in SLIDER_STOPS:
                mouse.move(x + (stop - 0.5) * width, y)
                yield name
            mouse.up()
        for index in range(control.locator("option").count()):
            control.locator("select").select_option(index=index)
            yield name
        for box in control.locator("input[type=checkbox]").all()[:3]:
            box.click()
            yield name
        for word in control.locator("input[type=text]").all():
            for key in ("Backspace", "A", "C"):
                word.press(key)
                yield name


def delays(explorer: Locator) -> list[Delay]:
    explorer.evaluate("e => e.scrollIntoView({block: 'center'})")
    explorer.and_(explorer.page.locator("[data-state=live]")).wait_for()
    explorer.page.wait_for_timeout(700)  # Its neighbours are waking too.
    found, phases = [], np.random.default_rng(0)
    for control in inputs(explorer):
        if (answer := explorer.page.evaluate("answer()")) and control:
            found.append(Delay(control, *answer))
        time.sleep(0.017 * phases.random())  # The next comes at any phase of a frame.
    return found


def every_explorer(site: Site, only: list[str]) -> dict[str, list[Delay]]:
    page, found = site.new_profile().pages[0], {}
    for path in sorted((site.folder / "book").glob("*.html")):
        html = path.read_text(encoding="utf-8")
        if ".slides" in path.name or not any(
            f'data-explorer="{name}' in html for name in only or [""]
        ):
            continue
        page.goto(f"{site.origin}/book/{path.name}")
        page.evaluate(TIMER)
        for explorer in page.locator(".kb-explorer").all():
            name = explorer.get_attribute("data-explorer") or ""
            if name not in found and (name in only or not only):
                found[name] = delays(explorer)
    assert found.keys() >= set(only or explorers.names()) and all(found.values())
    return found


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", help="only these explorers")
    options.add_argument("--slowest", type=int, default=5, help="how many to list")
    args = options.parse_args()
    with served(args.site) as site:
        found = every_explorer(site, args.names)
    medians = {name: median(delay.first for delay in each) for name, each in found.items()}
    worst = {name: max(each, key=lambda delay: delay.first) for name, each in found.items()}
    every = [delay.first for each in found.values() for delay in each]
    print(
        f"{len(found)} explorers, whose medians have a median of {median(medians.values()):.0f} ms."
    )
    print(
        f"{len(every)} inputs: median {median(every):.0f} ms, 90th percentile "
        f"{np.percentile(every, 90):.0f} ms, and {sum(ms > 150 for ms in every)} above 150 ms.\n"
    )
    print("| explorer | median, ms | slowest, ms | on moving | slowest until complete, ms |")
    print("|---|---|---|---|---|")
    for name in sorted(worst, key=lambda name: -worst[name].first)[: args.slowest]:
        whole = max(delay.whole for delay in found[name])
        cells = (
            f"{medians[name]:.0f} | {worst[name].first:.0f} | {worst[name].control} | {whole:.0f}"
        )
        print(f"| `{name}` | {cells} |")


if __name__ == "__main__":
    main()
