// One exercise on the page: its answer, its check and its feedback.
import { button, make } from "./dom.js";
import { explorers, frugal } from "./explorer.js";
import { inputs } from "./inputs.js";
import { Kernel } from "./kernel.js";
import { stoppable } from "./stoppable.js";
import * as store from "./store.js";

const UNSAVED = "This browser will not keep your answer. Download your work before you leave.";
const SILENT = "It ran, and printed nothing. Call your function and print the result.";
const kernel = new Kernel("answers");
const exercises = [];

/** Every code answer on the page, by id, as the downloaded notebook would have it. */
const cells = () =>
  Object.fromEntries(
    exercises
      .filter(({ box }) => box.dataset.input === "code")
      .map(({ id, answer, starter }) => [id, answer || starter]),
  );

/** Whether a verdict may no longer hold, now that the code of another exercise is `source`. */
function unsettled({ depends }, id, source) {
  if (!depends || depends.ids.includes(id)) return true;
  const bindings = source.match(/^(def +|class +|(from .*)?import .*|[^#\s][^(=\n]*=|for .*)\w*/gm);
  const words = (bindings ?? []).join(" ").split(/[^\p{L}\p{N}_*]+/u);
  return words.some((word) => word === "*" || depends.names.includes(word));
}

export class Exercise {
  #showing = false;

  constructor(box) {
    this.box = box;
    this.id = box.dataset.id;
    box.querySelector(".kb-exercise-note").remove();
    this.starter = box.querySelector(":scope > .cell pre")?.textContent;
    const check = stoppable("Check", (...words) => this.#say(...words), (task) => this.#check(task));
    check.classList.add("kb-check");
    const change = (answer) => this.#change(answer);
    this.input = inputs[box.dataset.input](box, { change, submit: check.start });
    const tools = make("div", { className: "kb-answer-tools" }, check);
    this.feedback = make("div", { className: "kb-verdict", role: "status" });
    box.lastElementChild.before(tools, this.feedback);
    if (box.dataset.input === "code") {
      this.outputs = make("div", { className: "kb-answer-output", role: "status" });
      const doing = make("div", { className: "kb-cell-note", role: "status" });
      const run = stoppable("Run", (...words) => doing.replaceChildren(...words), (task) => this.#run(task));
      tools.append(run, button("Start again", () => this.#startAgain()));
      tools.after(this.outputs, doing);
    }
    this.#restore();
    store.watch(this.id, () => this.#restore());
    exercises.push(this);
  }

  get answer() {
    return store.load(this.id)?.answer ?? null;
  }

  #restore() {
    this.#showing = true;
    this.input(this.answer);
    this.#showing = false;
    this.outputs?.replaceChildren();
    this.#report(store.load(this.id)?.verdict);
  }

  #change(answer) {
    if (this.#showing || JSON.stringify(answer) === JSON.stringify(this.answer)) return;
    delete this.box.dataset.status;
    if (!store.save(this.id, answer)) this.#say(UNSAVED);
    else this.feedback.classList.add("kb-stale");
    this.#unsettleOthers();
    if (!frugal && ["code", "number"].includes(this.box.dataset.input)) kernel.start();
  }

  #unsettleOthers() {
    if (this.box.dataset.input !== "code") return;
    for (const other of exercises) {
      other.outputs?.classList.add("kb-stale");
      const verdict = other.box.dataset.input === "code" && store.load(other.id)?.verdict;
      if (other === this || !verdict || !unsettled(verdict, this.id, cells()[this.id])) continue;
      store.save(other.id, other.answer);
      delete other.box.dataset.status;
      other.#say("Another answer, whose code this one may use, has changed. Check this one again.");
    }
  }

  #startAgain() {
    if (this.answer === null || !confirm("Replace your code with the starter?")) return;
    store.save(this.id, null);
    this.#restore();
    this.#unsettleOthers();
  }

  #say(...words) {
    this.feedback.classList.remove("kb-stale");
    this.feedback.replaceChildren(make("div", { className: "kb-feedback" }, ...words));
  }

  #report(verdict) {
    if (!verdict) {
      delete this.box.dataset.status;
      return this.feedback.replaceChildren();
    }
    this.#say(make("b", {}, verdict.heading), ` ${verdict.message}`);
    this.box.dataset.status = this.feedback.firstChild.dataset.status = verdict.status;
    for (const fault of verdict.skipped ?? []) this.feedback.firstChild.append(`\nSkipped: ${fault}`);
    if (verdict.printed) {
      this.feedback.append(make("pre", { tabIndex: 0 }, `It printed:\n${verdict.printed}`));
    }
  }

  async #verdict(answer, cells, { progress, signal }) {
    const { verdicts } = this.box.dataset;
    if (verdicts) return JSON.parse(verdicts)[answer ?? ""];
    const figure = explorers.find(({ element }) => element.dataset.explorer === this.id);
    if (figure?.element.dataset.state === "live") return figure.live.check(answer);
    const options = { progress: (share) => progress(share ?? "Checking…"), signal, seconds: 15 };
    return kernel.call("check", { id: this.id, answer, cells }, options);
  }

  /** Show what the code prints and gives, without judging it. */
  async #run({ progress, signal }) {
    const { showRun } = await import("./outputs.js");
    const request = { id: this.id, cells: cells() };
    const options = { progress: (share) => progress(share ?? "Running…"), signal, seconds: 60 };
    await showRun(this.outputs, (printed) => kernel.call("run", request, { ...options, printed }), SILENT);
    progress("");
  }

  async #check(task) {
    const [answer, before] = [this.answer, cells()];
    const verdict = await this.#verdict(answer, before, task);
    this.#report(verdict);
    const outdated = Object.entries(cells()).some(
      ([id, source]) => verdict.depends && source !== before[id] && unsettled(verdict, id, source),
    );
    if (outdated || JSON.stringify(answer) !== JSON.stringify(this.answer)) {
      delete this.box.dataset.status; // It was edited while Python worked.
      this.feedback.classList.add("kb-stale");
    } else if (!store.save(this.id, answer, verdict)) this.feedback.append(UNSAVED);
  }
}
