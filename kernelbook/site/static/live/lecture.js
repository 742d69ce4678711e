// An explorer's row of tools: a link to its present state, ways to take it away, and the full screen.
import { address, restore } from "./address.js";
import { make } from "./dom.js";
import { facts, saveExplorer } from "./save.js";
import { embedButton } from "./share.js";

function link(explorer) {
  const { element } = explorer;
  const anchor = make("a", {});
  const follow = () =>
    Object.assign(anchor, { href: address(element), textContent: "Link to this state" });
  anchor.onclick = (event) => {
    event.preventDefault();
    follow();
    history.replaceState(null, "", anchor.href);
    anchor.textContent = "Link in the address bar";
    navigator.clipboard?.writeText(anchor.href).then(
      () => (anchor.textContent = "Link copied"),
      () => {},
    );
  };
  restore(explorer);
  element.addEventListener("kb-change", follow);
  follow();
  return anchor;
}

function fullScreen(explorer) {
  const { element } = explorer;
  const toggle = make("button", { type: "button" }, "Full screen");
  const large = () => element.classList.contains("kb-large");
  const fit = () => {
    if (!large()) return;
    const landscape = innerWidth > innerHeight;
    const [width, height] = landscape ? [900, 500] : [520, 760];
    const zoom = Math.max(1, Math.min(innerWidth / width, innerHeight / height));
    const scale = (factor) => {
      element.style.setProperty("--kb-zoom", zoom * factor);
      element.style.setProperty("--kb-share", `${65 * factor}%`);
    };
    scale(1);
    if (!landscape || zoom === 1) return;
    // A tall picture shrinks with its column, which keeps its layout, until the legend shows too.
    // Unlike a bounding rectangle, offsetHeight leaves out the zoom in every browser.
    const tall = (part) => element.querySelector(part).offsetHeight;
    const needed = zoom * (tall(".kb-panels") + tall(".kb-legend") + 16);
    scale(Math.max(1 / zoom, Math.min(1, (innerHeight - tall(".kb-lecture")) / needed)));
  };
  // The class does the work, since not every phone lets an element have the screen itself.
  const set = (on) => {
    if (on === large()) return;
    element.parentElement.style.minHeight = on ? `${element.offsetHeight}px` : "";
    element.classList.toggle("kb-large", on);
    toggle.textContent = on ? "Leave full screen" : "Full screen";
    fit();
    if (on) element.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    if (on) explorer.wake();
  };
  toggle.onclick = () => set(!large());
  element.onfullscreenchange = () => {
    if (document.fullscreenElement !== element) set(false);
    else if (!large()) document.exitFullscreen(); // The reader left before the screen was granted.
  };
  addEventListener("keydown", (event) => event.key === "Escape" && set(false));
  addEventListener("resize", fit);
  return toggle;
}

export function addLectureTools(explorer) {
  const { element } = explorer;
  // An exercise's figure holds the reader's own answer, which no link may replace.
  const tools = element.closest(".kb-exercise") ? [] : [link(explorer)];
  if (element.dataset.figure && facts(element).embed) tools.push(embedButton(explorer));
  if (element.dataset.figure) tools.push(saveExplorer(explorer));
  element.append(make("div", { className: "kb-lecture" }, ...tools, fullScreen(explorer)));
}
