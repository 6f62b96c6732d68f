// The buttons that print a page or copy a field.

document.querySelector("[data-print]")?.addEventListener("click", () => window.print());

const copy = document.querySelector("[data-copy]");
copy?.addEventListener("click", async () => {
  const field = document.getElementById(copy.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    copy.textContent = "Copied";
  } catch {
    // Browsers give the clipboard only to secure pages.
    copy.textContent = "Selected: press Ctrl-C";
  }
});
