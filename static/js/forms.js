// After Back, a browser fetches the page anew and puts back what was typed. It puts back a hidden
// field only if a script has set it. So a form that was typed in keeps its key and what it showed.
document.addEventListener("input", ({ target }) => {
  const kept = target.form?.querySelectorAll("[name='form_key'], [name^='initial-']") ?? [];
  for (const field of kept) field.setAttribute("value", field.value);
});
