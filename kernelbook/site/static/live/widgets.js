// Joins the widgets in the page to their other halves in Python, as a Jupyter kernel would.
import { loadManager } from "./manager.js";
import { Python } from "./python.js";

const decode = (text) => new DataView(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const encode = (buffer) => {
  const view = ArrayBuffer.isView(buffer) ? buffer : new DataView(buffer);
  return btoa(String.fromCharCode(...new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
};

/** bqplot reports where the pointer is. No explorer listens, and each report would delay a move. */
const isCommentary = ({ content, state }) =>
  ["drag", "hover"].includes(content?.event) || `${Object.keys(state ?? {})}` === "hovered_point";

// In milliseconds.
const PROMPT = 50; // An answer that takes longer leaves its picture marked as stale.
const REST = 100; // A step of a draft would hold up the next input, so the first waits for the hand to rest.

export class Widgets {
  #handlers = new Map();
  #watchers = new Map();
  #sent = 0;
  #inputs = 0; // Those that Python has yet to answer.
  #nextStep = null;

  static async start(progress) {
    const widgets = new Widgets();
    widgets.python = new Python("bridge", progress);
    try {
      [widgets.manager] = await Promise.all([loadManager(), widgets.python.ready]);
    } catch (error) {
      widgets.python.stop(error.message);
      throw error;
    }
    return widgets;
  }

  /** Draw an explorer in `element`. `watch` hears each new state, and `fail` any later fault. */
  async show(request, element, watch, fail) {
    const view = { element, fail, late: new Set() };
    const reply = await this.python.call("show", { ...request, drafts: true });
    this.#watchers.set(reply.model, watch);
    // ipywidgets asks MathJax 2 to typeset its labels. Homework has version 3, and they hold no TeX.
    if (window.MathJax) window.MathJax.Hub = { Queue() {} };
    this.#deliver(reply, view);
    const model = await this.manager.get_model(reply.model);
    await this.manager.display_view(this.manager.create_view(model), element);
    const set = async (state) => (await this.#input("restore", { model: reply.model, state }, view)).fault;
    const svg = (credit) => this.svg({ model: reply.model, credit });
    const check = (answer) => this.python.call("check", { id: request.explorer, answer });
    return { state: reply.state, fault: reply.fault, set, svg, check };
  }

  /** A standalone SVG, with its `credit`, of a figure's `html` or of the live explorer `model`. */
  async svg(request) {
    return (await this.python.call("to_svg", request)).svg;
  }

  /** Give Python a change of the controls. Until it answers, the picture is of the old ones. */
  async #input(name, request, view) {
    const mark = () => view.element.querySelector(".kb-card")?.toggleAttribute("data-stale", view.late.size > 0);
    const timer = setTimeout(() => (view.late.add(timer), mark()), PROMPT);
    clearTimeout(this.#nextStep);
    this.#inputs++;
    const reply = await this.python.call(name, request).finally(() => {
      this.#inputs--;
      clearTimeout(timer);
      if (view.late.delete(timer)) mark();
    });
    this.#deliver(reply, view);
    this.#continueDraft(reply, view, REST);
    return reply;
  }

  /** Python finishes a draft one step at a time, while no input is waiting. */
  #continueDraft({ unfinished }, view, pause) {
    clearTimeout(this.#nextStep);
    if (!unfinished || this.#inputs) return;
    const step = async () => {
      const reply = await this.python.call("advance", {});
      this.#deliver(reply, view);
      this.#continueDraft(reply, view, 0);
    };
    this.#nextStep = setTimeout(() => step().catch(view.fail), pause);
  }

  #deliver({ messages }, view) {
    for (const message of messages) {
      if (message.type === "state") {
        this.#watchers.get(message.model)(message.state);
        continue;
      }
      const id = message.content.comm_id;
      message.buffers = message.buffers.map(decode);
      if (message.type === "comm_open") this.manager.handle_comm_open(this.#comm(id, view), message);
      else if (message.type === "comm_msg") this.#handlers.get(id).then((take) => take(message));
    }
  }

  #comm(id, view) {
    let listen;
    this.#handlers.set(id, new Promise((resolve) => (listen = resolve)));
    const send = (data, callbacks, _metadata, buffers = []) => {
      // A widget sends one change at a time, and keeps only its newest until it hears "idle".
      // That is what stops a backlog.
      const idle = () => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } });
      const request = { content: { comm_id: id, data }, buffers: buffers.map(encode) };
      if (isCommentary(data)) queueMicrotask(idle);
      else this.#input("receive", request, view).then(idle, view.fail);
      return String(this.#sent++);
    };
    return { comm_id: id, send, on_msg: listen, on_close() {}, close() {} };
  }
}
