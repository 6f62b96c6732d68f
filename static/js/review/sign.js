// Nobody signs while their own edits are still waiting in this browser.

import { hasUnsent } from "./outbox.js";

const notice = document.getElementById("unsent");

function check() {
  notice.hidden = !hasUnsent(notice.dataset.user, `${notice.dataset.sample}drafts/`);
  return notice.hidden;
}

check();
window.addEventListener("storage", check);
document.getElementById("sign").addEventListener("submit", (event) => {
  if (check()) return;
  event.preventDefault();
  notice.scrollIntoView();
});
