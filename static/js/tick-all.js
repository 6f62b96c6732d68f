document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of target.closest("table").querySelectorAll("tbody [type=checkbox]")) {
    box.checked = target.checked;
  }
});
