// Joins the widgets in the page to their other halves in Python, as a Jupyter kernel would.
import { loadManager } from "./manager.js";
import { Python } from "./python.js";

const decode = (text) => new DataView(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const encode = (buffer) => {
  const view = ArrayBuffer.isView(buffer) ? buffer : new DataView(buffer);
  return btoa(String.fromCharCode(...new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
};

export class Widgets {
  #handlers = new Map();
  #watchers = new Map();
  #sent = 0;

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
    const reply = await this.python.call("show", request);
    this.#watchers.set(reply.model, watch);
    // ipywidgets asks MathJax 2 to typeset its labels. Homework has version 3, and they hold no TeX.
    if (window.MathJax) window.MathJax.Hub = { Queue() {} };
    this.#deliver(reply, fail);
    const model = await this.manager.get_model(reply.model);
    await this.manager.display_view(this.manager.create_view(model), element);
    const set = async (state) => {
      const restored = await this.python.call("restore", { model: reply.model, state });
      this.#deliver(restored, fail);
      return restored.fault;
    };
    const svg = (credit) => this.svg({ model: reply.model, credit });
    return { state: reply.state, fault: reply.fault, set, svg };
  }

  /** A standalone SVG, with its `credit`, of a figure's `html` or of the live explorer `model`. */
  async svg(request) {
    return (await this.python.call("to_svg", request)).svg;
  }

  #deliver({ messages }, fail) {
    for (const message of messages) {
      if (message.type === "state") {
        this.#watchers.get(message.model)(message.state);
        continue;
      }
      const id = message.content.comm_id;
      message.buffers = message.buffers.map(decode);
      if (message.type === "comm_open") this.manager.handle_comm_open(this.#comm(id, fail), message);
      else if (message.type === "comm_msg") this.#handlers.get(id).then((take) => take(message));
    }
  }

  #comm(id, fail) {
    let listen;
    this.#handlers.set(id, new Promise((resolve) => (listen = resolve)));
    const send = (data, callbacks, _metadata, buffers = []) => {
      // A widget sends one change at a time, and keeps only its newest until it hears "idle".
      // That is what stops a backlog. bqplot's running commentary on a drag would bypass it.
      if (data.content?.event !== "drag") {
        this.python
          .call("receive", { content: { comm_id: id, data }, buffers: buffers.map(encode) })
          .then((reply) => {
            this.#deliver(reply, fail);
            callbacks?.iopub?.status?.({ content: { execution_state: "idle" } });
          }, fail);
      }
      return String(this.#sent++);
    };
    return { comm_id: id, send, on_msg: listen, on_close() {}, close() {} };
  }
}
