// The buttons that set the next visit's date, and care for what is typed but unsaved.

for (const button of document.querySelectorAll("[data-sets]")) {
  button.addEventListener("click", () => {
    const field = document.getElementById(button.dataset.sets);
    field.value = button.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

const form = document.querySelector("form.visit");
let isUnsaved = false;

form?.addEventListener("input", () => {
  isUnsaved = true;
  const copy = document.querySelector("[data-copy]");
  if (copy) Object.assign(copy, { disabled: true, textContent: "Save the session first" });
});
form?.addEventListener("submit", () => (isUnsaved = false));
// The tap counter and the recorder are one click away, in the middle of a visit.
window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
