// Runs with each explorer's output in a notebook. The first to run watches the page for them all.
(() => {
  function dropStills() {
    for (const still of [...document.getElementsByClassName("kb-saved")]) {
      if (document.getElementsByClassName(still.dataset.live).length) still.remove();
    }
  }

  // ipywidgets 8 gives a slider's handle no name, and 7 not even a role.
  function nameControls(view) {
    for (const handle of view.querySelectorAll(".noUi-handle, .ui-slider-handle")) {
      const slider = handle.closest(".widget-slider");
      const shown = slider.querySelector(".widget-readout").textContent;
      handle.setAttribute("role", "slider");
      handle.setAttribute("aria-label", slider.querySelector("label").textContent);
      handle.setAttribute("aria-valuetext", shown);
      if (handle.matches(".ui-slider-handle")) {
        handle.setAttribute("aria-valuenow", shown.replace("−", "-"));
      }
    }
    for (const toggle of view.querySelectorAll(".widget-toggle-button")) {
      toggle.setAttribute("aria-pressed", toggle.classList.contains("mod-active"));
    }
  }

  // Python may be slow, or busy with a cell. So the page compares the controls with its last answer.
  function markStale() {
    const shown = (input) =>
      input.type === "checkbox" ? input.checked : (input.selectedIndex ?? input.value ?? input.textContent);
    for (const answer of document.querySelectorAll(".kb-card [data-answered]")) {
      const card = answer.closest(".kb-card");
      const inputs = card.querySelectorAll(":scope > .kb-controls :is(.widget-readout, select, input)");
      const answered = JSON.parse(answer.dataset.answered);
      const drawn = inputs.length === answered.length;
      card.toggleAttribute("data-stale", drawn && answered.some((value, k) => value !== shown(inputs[k])));
    }
  }

  function update() {
    dropStills();
    for (const view of document.getElementsByClassName("kb-live")) nameControls(view);
  }

  if (!window.kernelbookObserver) {
    const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
    window.kernelbookObserver = new MutationObserver(update);
    window.kernelbookObserver.observe(document.body, changes);
  }
  window.kernelbookTimer ??= setInterval(markStale, 100); // A list or a box changes without a mutation.
  update();
})();
