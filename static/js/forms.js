// After Back, a browser fetches the page anew, and never puts back a hidden field. So the tab keeps
// two things: the key of a form that was sent, so that sending the same again does nothing, and an
// edit's unsent long text with the value that it began from.

const TYPED_IN = "textarea, select, input:not([type=hidden])";

const idOf = (form) => `form ${location.pathname} ${form.getAttribute("action") ?? ""}`;
const kept = (form) => JSON.parse(sessionStorage.getItem(idOf(form)) ?? "{}");
const keep = (form, values) => sessionStorage.setItem(idOf(form), JSON.stringify(values));

function forgetAll() {
  for (const id of Object.keys(sessionStorage)) if (id.startsWith("form ")) sessionStorage.removeItem(id);
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("textarea[data-edit]")) return;
  const { form, name, value } = target;
  const shown = form.elements[`initial-${name}`];
  keep(form, { ...kept(form), [name]: value, [shown.name]: shown.value });
});

document.addEventListener("submit", ({ target: form }) => {
  const key = form.elements.form_key?.value;
  // Someone who goes back to a lone button, or to sign in, means to do it again.
  const isOneOff = key && form.querySelector(TYPED_IN) && !form.querySelector("[type=password]");
  if (form.matches("[data-signs-out]")) forgetAll();
  if (isOneOff) keep(form, { form_key: key });
  // A browser that keeps the whole page would show the record as it was before this save.
  if (form.querySelector("[data-edit]")) {
    window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }
});

const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
for (const form of document.querySelectorAll("form[method=post]")) {
  if (!isBack) sessionStorage.removeItem(idOf(form));
  for (const [name, value] of Object.entries(kept(form))) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

// A menu closes at Escape, or at a click anywhere else.
const closeMenus = (keeps) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(keeps);
};
document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest?.("details.menu")?.querySelector("summary").focus();
  closeMenus(null);
});
