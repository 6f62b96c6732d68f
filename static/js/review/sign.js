// Nobody signs while their own edits are still waiting in this browser.

import { hasUnsent } from "./outbox.js";
import { keepNotes } from "./unsigned_notes.js";

const form = document.getElementById("sign");
const notice = document.getElementById("unsent");

function check() {
  notice.hidden = !hasUnsent(form.dataset.user, `${form.dataset.sample}drafts/`);
  return notice.hidden;
}

keepNotes(form);
check();
window.addEventListener("storage", check);
form.addEventListener("submit", (event) => {
  if (check()) return;
  event.preventDefault();
  notice.scrollIntoView();
});
