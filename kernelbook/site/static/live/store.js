// A reader's answers and edited cells, in this browser. Each has its own key, so two tabs do not
// undo each other.
// A record is {version, answer, verdict}; `verdict` is there only while it is that answer's.

const VERSION = 1;
const key = (id) => `kernelbook:${id}`;
const unsaved = new Map(); // What the browser refused to keep lasts until the page closes.

function parse(text) {
  try {
    const record = JSON.parse(text);
    return record?.version === VERSION ? record : null;
  } catch {
    return null;
  }
}

export function load(id) {
  try {
    return unsaved.get(id) ?? parse(localStorage.getItem(key(id)));
  } catch {
    return null;
  }
}

/** Returns whether the browser kept it. */
export function save(id, answer, verdict) {
  const record = { version: VERSION, answer, verdict };
  try {
    // A record from another version of the site is set aside, not written over.
    const old = localStorage.getItem(key(id));
    if (old && !parse(old)) localStorage.setItem(`${key(id)}:unread:${Date.now()}`, old);
    localStorage.setItem(key(id), JSON.stringify(record));
    unsaved.delete(id);
  } catch {
    unsaved.set(id, record);
  }
  dispatchEvent(new Event("kb-saved"));
  return !unsaved.has(id);
}

/** The ids that start with this prefix. */
export function ids(prefix) {
  let kept = [];
  try {
    kept = Object.keys(localStorage).filter((each) => each.startsWith(key("")));
  } catch {
    // A browser may refuse all storage.
  }
  const all = new Set([...kept.map((each) => each.slice(key("").length)), ...unsaved.keys()]);
  return [...all].filter((id) => id.startsWith(prefix));
}

/** Hear of a change that another tab makes. */
export function watch(id, listen) {
  addEventListener("storage", (event) => event.key === key(id) && listen());
}
