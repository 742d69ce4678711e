// What a screen reader and a keyboard need, and ipywidgets, the theme and MathJax do not give.

function label(view) {
  for (const handle of view.querySelectorAll(".noUi-handle")) {
    // Not .kb-control: a slider that joins a live view gets that class a moment after it shows.
    const control = handle.closest(".widget-slider");
    const readout = control.querySelector(".widget-readout");
    handle.ariaLabel = control.querySelector("label").textContent;
    handle.ariaValueText = readout.textContent;
    readout.contentEditable = false;
    readout.ariaHidden = true;
  }
  for (const toggle of view.querySelectorAll(".widget-toggle-button")) {
    toggle.ariaPressed = toggle.classList.contains("mod-active");
  }
  for (const untitled of view.querySelectorAll('[title="null"]')) untitled.removeAttribute("title");
  for (const plane of view.querySelectorAll(".bqplot")) plane.ariaHidden = true;
}

export function keepLabelled(view) {
  view.querySelector(".kb-announce").role = "status";
  const observer = new MutationObserver(() => label(view));
  for (const part of view.querySelectorAll(".kb-card > .widget-box:not(.kb-panels)")) {
    observer.observe(part, { subtree: true, childList: true, attributeFilter: ["class"] });
  }
  label(view);
}

export function mendPage() {
  // Its own words name it. The theme's label leaves some of them out.
  for (const search of document.querySelectorAll(".search-button-field")) search.ariaLabel = null;
  for (const entry of document.querySelectorAll(".citation-list > *")) entry.role = "listitem";
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  for (const wide of document.querySelectorAll("div.math > mjx-container, article pre")) {
    observer.observe(wide);
  }
}
