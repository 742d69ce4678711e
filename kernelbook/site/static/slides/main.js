// A deck. reveal.js turns the slides, and fit.js sizes them: bqplot cannot be dragged under
// the transform by which reveal.js would.
import Reveal from "../vendor/reveal/dist/reveal.mjs";
import { fit, overflows } from "./fit.js";
import { forTheDeck, keepClickerKeys } from "./keys.js";

/** The theme that the reader chose for the book, or else the system's. */
function theme() {
  try {
    if (["light", "dark"].includes(localStorage.mode)) return localStorage.mode;
  } catch {
    // The browser allows no storage.
  }
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

/** Every slide is laid out, so all the explorers start now and are live when their turn comes. */
async function addExplorers() {
  const { Explorer } = await import("../live/explorer.js");
  for (const element of document.querySelectorAll(".kb-explorer")) {
    const refit = () => fit(element.closest("section"));
    new Explorer(element);
    new MutationObserver(refit).observe(element, { attributeFilter: ["data-state"] });
    // A note may grow, or more controls appear. The picture must not move during a drag.
    let pressed = false;
    const mend = () => pressed || (overflows(element.closest("section")) && refit());
    element.addEventListener("pointerdown", () => (pressed = true), true);
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => ((pressed = false), setTimeout(mend)), true);
    }
    new ResizeObserver(() => setTimeout(mend)).observe(element);
  }
}

document.documentElement.dataset.theme = theme();
const deck = new Reveal({
  disableLayout: true,
  display: "flex",
  hash: true,
  hashOneBasedIndex: true,
  transition: "none",
  controls: false,
  overview: false,
  scrollActivationWidth: null,
  postMessage: false,
  keyboardCondition: forTheDeck,
});
keepClickerKeys(deck);
await deck.initialize();
for (const [label, sign, turn] of [["Previous", "‹", deck.prev], ["Next", "›", deck.next]]) {
  const button = Object.assign(document.createElement("button"), { ariaLabel: label });
  button.append(sign);
  button.onclick = () => turn();
  document.querySelector(".kb-turn").append(button);
}

await document.fonts.ready;
// If their scripts do not load, the explorers stay stills.
if (document.querySelector("script[data-runtime]")) await addExplorers().catch(reportError);
const fitAll = () => deck.getSlides().forEach(fit);
fitAll();
addEventListener("resize", fitAll);
document.documentElement.dataset.fitted = "";
