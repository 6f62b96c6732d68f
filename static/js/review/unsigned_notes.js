// What was typed on the sign-off page outlives a reload or a visit to the review. It stays in this
// tab alone, until that version is signed.

const keyOf = ({ user, sample, version }) => `hearken:sign-off:${user}:${sample}:${version}`;
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A browser that refuses storage can still sign.
  }
}

export function keepNotes(form) {
  const key = keyOf(form.dataset);
  // The question about unchecked marks is asked afresh, since their number can have changed.
  const fields = [...form.querySelectorAll("input:not([type=hidden], [name=counts_unchecked]), textarea")];
  withStorage((storage) => {
    const kept = JSON.parse(storage.getItem(key)) ?? {};
    // Notes on a student's earlier words must not cover those that they have sent since.
    if (kept.request !== form.dataset.request) return;
    for (const field of fields.filter(({ id }) => id in kept)) {
      field[isTicked(field) ? "checked" : "value"] = kept[field.id];
    }
  });
  form.addEventListener("input", () => {
    const typed = fields.map((field) => [field.id, isTicked(field) ? field.checked : field.value]);
    const notes = { ...Object.fromEntries(typed), request: form.dataset.request };
    withStorage((storage) => storage.setItem(key, JSON.stringify(notes)));
  });
}

export function forgetNotes(signature) {
  withStorage((storage) => storage.removeItem(keyOf(signature.dataset)));
}
