// Points to each recording that this browser holds and the server does not.

import * as takes from "../recorder/takes.js";

const notice = document.getElementById("unsent");

for (const item of notice.querySelectorAll("[data-slot]")) {
  if (!(await takes.recall(`${notice.dataset.series}/${item.dataset.slot}`))) continue;
  item.hidden = false;
  for (const part of document.querySelectorAll("[data-unsent]")) part.hidden = part.disabled = false;
}

// The Back button can restore the page as it was left, before a recording was made or sent.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
