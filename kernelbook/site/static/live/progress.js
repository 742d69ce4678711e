// How many exercises are right, beside each chapter in the menu and at the end of this one.
import { cells, edits } from "./cells.js";
import { make } from "./dom.js";
import { get } from "./download.js";
import { NAME, nameForm } from "./hand-in.js";
import { load, save } from "./store.js";

const notebooks = new URL("../notebooks/", import.meta.url);
const chapterAt = (url) => new URL(url).pathname.split("/").pop().replace(".html", "") || "index";
const passed = (ids) => ids.filter((id) => load(id)?.verdict?.status === "passed").length;

/** Each move of a widget's point saves its answer, and should not have the page laid out again. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function summary(chapter, ids) {
  const count = make("p", { role: "status" });
  const fail = (error) => count.replaceChildren(`The download failed: ${error.message}`);
  const words = ids.length
    ? "Your answers and edits stay in this browser. To hand them in, download them as a notebook."
    : "Your edits stay in this browser. You can download them as a notebook.";
  const form = nameForm((student) => {
    save(NAME, student);
    import("./work.js").then(({ download }) => download(chapter, student, ids.length > 0)).catch(fail);
  });
  const properties = { className: "kb-work", ariaLabel: "Your work" };
  const work = make("aside", properties, count, make("p", {}, words), form);
  document.querySelector("article").append(work);
  if (!ids.length) return () => (work.hidden = !edits().length);
  return () => write(count, `${passed(ids)} of ${ids.length} exercises are right.`);
}

function badge(link, ids) {
  const element = link.appendChild(make("span", { className: "kb-progress", role: "img" }));
  return () => {
    const right = passed(ids);
    element.hidden = !ids.some(load);
    write(element, right === ids.length ? "✓" : `${right}/${ids.length}`);
    element.ariaLabel = `${right} of ${ids.length} exercises right`;
  };
}

export async function showProgress() {
  const index = await (await get(new URL("exercises.json", notebooks))).json();
  const updates = [...document.querySelectorAll(".bd-sidenav a.reference")]
    .filter((link) => Object.hasOwn(index, chapterAt(link.href)))
    .map((link) => badge(link, index[chapterAt(link.href)]));
  const here = chapterAt(location);
  if (Object.hasOwn(index, here)) updates.push(summary(here, index[here]));
  else if (cells.length) updates.push(summary(here, []));
  const update = () => updates.forEach((each) => each());
  for (const event of ["kb-saved", "storage"]) addEventListener(event, update);
  update();
}
