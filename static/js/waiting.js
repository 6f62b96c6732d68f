// Shows an analysis's stage, and loads the page again once it has ended.

const POLL_MS = 1000;
const UNREACHABLE = "The server is not answering. This page goes on by itself when it is back.";

const card = document.getElementById("progress");
const bar = card.querySelector("progress");

// Only on a change, or a screen reader would repeat it every second.
function write(id, text) {
  const element = document.getElementById(id);
  if (element.textContent !== text) element.textContent = text;
}

async function poll() {
  try {
    const response = await fetch(card.dataset.url);
    // Signed out, or no longer allowed: the page itself says which.
    if (response.redirected || [403, 404].includes(response.status)) return location.reload();
    const { ended, headline, note, percent, time_left: timeLeft } = await response.json();
    if (ended) return location.reload();
    write("headline", headline);
    write("note", [percent && `${percent}% done.`, timeLeft, note].filter(Boolean).join(" "));
    if (percent) bar.value = percent;
    else bar.removeAttribute("value");
  } catch {
    write("note", UNREACHABLE);
  }
  setTimeout(poll, POLL_MS);
}

poll();
