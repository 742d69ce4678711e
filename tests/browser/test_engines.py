"""One visit to a chapter in Firefox, and one in WebKit, the engine of Safari and every iPhone."""

import json
from urllib.parse import parse_qs, urlsplit

import engines
import numpy as np
import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from kernelbook import explorers

EXPLORER = "#explorer-max_margin"
EXERCISE = '.kb-exercise[data-id="max-margin/margin"]'


class Reader:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def until(self, condition):
        wait = WebDriverWait(self.driver, 120, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def reach(self, element):
        """Scroll to it, and wait until it is at rest. Selenium would click where it used to be."""
        at_rest = """const [element] = arguments;
          const place = () => JSON.stringify(element.getBoundingClientRect());
          element.scrollIntoView({block: "center", behavior: "instant"});
          const before = place();
          return new Promise((done) => setTimeout(() => done(place() === before), 250));"""
        self.until(lambda: self.run(at_rest, element))
        return element

    def press(self, within, words):
        path = f".//*[self::a or self::button][normalize-space() = '{words}']"
        self.reach(self.find(within).find_element(By.XPATH, path)).click()

    def shortcut(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def type(self, within, code):
        self.reach(self.find(f"{within} .cm-content")).click()
        self.shortcut("a")
        ActionChains(self.driver).send_keys(code).perform()
        self.until(lambda: self.texts(f"{within} .cm-content") == [code])

    def open(self, url):
        self.driver.get(url)
        self.find("mjx-container")
        self.run("return document.fonts.ready.then(() => 1)")

    def wake(self):
        self.reach(self.find(EXPLORER))
        self.find(f"{EXPLORER}:is([data-state=live], [data-state=failed])")
        assert self.texts(".kb-cause") == []

    def state(self):
        return json.loads(self.find(EXPLORER).get_attribute("data-current"))

    def box(self, part):
        script = "return arguments[0].getBoundingClientRect().toJSON()"
        return self.run(script, self.find(f"{EXPLORER} {part}"))

    def stroke(self, pixels):
        actions = ActionChains(self.driver, duration=20)
        mouse = actions.w3c_actions.pointer_action
        for step, (x, y) in enumerate(pixels):
            mouse.move_to_location(round(x), round(y))
            if step == 0:
                mouse.pointer_down()
        mouse.pointer_up()
        actions.perform()

    def drag(self, start, end):
        """Drag a point of the picture, and see the numbers that this Python computes for it."""
        panel = explorers.max_margin().scene.panels[0]
        before = self.texts(f"{EXPLORER} .kb-readout b")
        self.reach(self.find(f"{EXPLORER} .kb-plot"))
        box, (x, y) = self.box(".bqplot"), np.linspace(start, end, 4).T
        across = box["x"] + box["width"] * panel.x.fraction(x)
        down = box["y"] + box["height"] * (1 - panel.y.fraction(y))
        self.stroke(zip(across, down, strict=True))
        self.until(lambda: np.allclose(self.state()["points"][6][:2], end, atol=0.06))
        numbers = list(explorers.max_margin(**self.state()).scene.readout.values())
        assert numbers != before
        self.until(lambda: self.texts(f"{EXPLORER} .kb-readout b") == numbers)


@pytest.fixture(params=[engines.firefox, engines.webkit])
def reader(request, tmp_path):
    with engines.start(request.param, tmp_path) as driver:
        driver.set_window_size(1400, 1000)
        driver.set_script_timeout(120)
        yield Reader(driver)


def test_a_reader_drags_links_runs_and_checks(site, reader):
    """These share one visit, because starting Python is most of the cost."""
    reader.open(site.page_url("max-margin"))
    reaches = "return fetch(arguments[0], {mode: 'no-cors'}).then(() => true, () => false)"
    assert reader.run(reaches, site.url)
    assert not reader.run(reaches, site.url.replace("127.0.0.1", "localhost"))
    assert reader.texts("article .math:not(:has(mjx-container)), mjx-merror") == []

    reader.wake()
    reader.drag((5, 3), (4.3, 2.2))

    reader.press(EXPLORER, "Link to this state")
    reader.until(lambda: reader.texts(f"{EXPLORER} .kb-lecture a") == ["Link copied"])
    add_a_field = "return arguments[0].appendChild(document.createElement('textarea'))"
    field = reader.reach(reader.run(add_a_field, reader.find("article")))
    field.click()
    reader.shortcut("v")
    link = urlsplit(reader.until(lambda: field.get_property("value")))
    assert link._replace(query="").geturl() == site.page_url("max-margin") + EXPLORER
    assert json.loads(parse_qs(link.query)["state"][0]) == reader.state()

    reader.press(EXPLORER, "Keyboard")
    reader.until(lambda: reader.box(".noUi-base")["height"])  # Its sliders push the buttons down.
    reader.press(EXPLORER, "Full screen")
    reader.until(lambda: reader.run("return Boolean(document.fullscreenElement)"))
    reader.until(lambda: reader.box(".plotarea_background")["width"] > 650)
    reader.drag((4.3, 2.2), (4.8, 2.8))
    track = reader.box(".noUi-base")
    reader.stroke([(track["x"] + track["width"] / 3, track["y"] + track["height"] / 2)])
    reader.until(lambda: reader.state()["points"][0][0] == pytest.approx(3, abs=0.2))
    reader.press(EXPLORER, "Leave full screen")

    # Its editor is fetched once it is near, and WebKit scrolls back as it leaves full screen.
    exercise = reader.find(EXERCISE)
    reader.until(lambda: reader.reach(exercise) and reader.texts(f"{EXERCISE} .cm-content"))
    for answer, status in [("0", "failed"), ("min(y * (X @ w + b)) / (w @ w) ** 0.5", "passed")]:
        reader.type(EXERCISE, f"def smallest_distance(X, y, w, b): return {answer}")
        reader.press(EXERCISE, "Check")
        reader.find(f"{EXERCISE} .kb-verdict:not(.kb-stale) [data-status={status}]")

    listing = reader.driver.find_element(
        By.XPATH, "//*[@class='kb-cell'][contains(., 'corners =')]"
    )
    cell = f'.kb-cell[data-key="{listing.get_attribute("data-key")}"]'
    reader.reach(reader.find(f"{cell} [role=textbox]")).click()
    reader.type(cell, "print(len(X), 6 * 7 / 2)")  # An earlier cell has to run, and make X.
    reader.press(cell, "Run")
    reader.find(f"{cell}:is([data-state=done], [data-state=failed])")
    rows = len(explorers.max_margin().state["points"])
    assert [text.strip() for text in reader.texts(f"{cell} .kb-cell-output")] == [f"{rows} 21.0"]


COLLECTED_DURING_A_DOWNLOAD = """
import { boot } from "%sboot.js";
const { runPython } = await boot("%s", () => {});
for (const name of ["svr", "rkhs", "rfe", "tuning"]) {
  for (let k = 0; k < 2000; k++) runPython("[]") && new Uint8Array(100000);
  runPython(`import kernelbook.exercises.chapters.${name}`);
}
postMessage("imported");
"""


def test_python_survives_a_garbage_collection_while_it_fetches_a_module(site, tmp_path):
    """WebKit runs finalisers during a synchronous request, when Python has let go of its lock."""
    [runtime] = (site.folder / "_static" / "python").iterdir()
    static = f"{site.url}_static/"
    source = COLLECTED_DURING_A_DOWNLOAD % (f"{static}live/", f"{static}python/{runtime.name}/")
    in_a_worker = """return new Promise((resolve) => {
      const script = new Blob([arguments[0]], { type: "text/javascript" });
      const worker = new Worker(URL.createObjectURL(script), { type: "module" });
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
    })"""
    with engines.start(engines.webkit, tmp_path) as driver:
        driver.set_script_timeout(120)
        driver.get(site.page_url("bibliography"))
        assert driver.execute_script(in_a_worker, source) == "imported"
