// The buttons that set the next visit's date, and a case note that waits for what is unsaved.

for (const button of document.querySelectorAll("[data-sets]")) {
  button.addEventListener("click", () => {
    const field = document.getElementById(button.dataset.sets);
    field.value = button.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

document.querySelector("form.visit")?.addEventListener("input", () => {
  const copy = document.querySelector("[data-copy]");
  if (copy) Object.assign(copy, { disabled: true, textContent: "Save the visit first" });
});
