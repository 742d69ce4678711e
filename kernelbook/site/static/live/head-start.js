// Once a tab has downloaded Python, later pages start it at once, and not when a figure comes near.
import { explorers, frugal, startPython } from "./explorer.js";
import { runtime } from "./python.js";

const KEY = "kernelbook:runtime";

export function startIfDownloaded() {
  try {
    // If it fails, the first figure tries again and gives the cause.
    if (sessionStorage.getItem(KEY) === runtime.href && explorers.length && !frugal) startPython().catch(() => {});
  } catch {
    return; // The browser allows no storage.
  }
  addEventListener("pagehide", () => {
    if (document.querySelector('.kb-explorer[data-state="live"]')) sessionStorage.setItem(KEY, runtime.href);
  });
}
