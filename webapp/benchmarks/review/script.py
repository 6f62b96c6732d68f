"""The scripted clinician. Times are the browser's own, and end at a painted frame."""

from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page, expect

from webapp.review import transcripts

_PAINTED = """() => new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""
# Usable: the first event is selected in the transcript, and its edges are on the waveform.
_WATCH_OPENING = f"""window.usableAt = new Promise((done) => {{
  const look = () =>
    document.querySelector(".letter.selected") && document.querySelector(".edge:not([hidden])")
      ? done(({_PAINTED})()) : setTimeout(look, 5);
  look();
}});"""
_WATCH_EDIT = f"""() => {{
  const changed = (id) => new Promise((done) =>
    new MutationObserver((_, watcher) => {{ watcher.disconnect(); done(({_PAINTED})()); }})
      .observe(document.getElementById(id), {{ childList: true, subtree: true }}));
  const pressed = new Promise((done) =>
    addEventListener("keydown", (key) => done(key.timeStamp), {{ once: true, capture: true }}));
  window.editTimes = Promise.all([pressed, changed("transcript"), changed("totals")]);
}}"""
_PATIENCE_MS = 120_000


@dataclass(frozen=True, slots=True)
class EditTime:
    transcript_ms: float
    totals_ms: float


def keys_to_review(page: Page, address: str) -> int:
    """Hear the first event, then accept two in three and reject the rest, until none is left."""
    page.goto(address)
    page.keyboard.press("r")
    keys = 1
    while "to review" in page.inner_text("#progress"):
        page.keyboard.press("a" if keys % 3 else "x")
        keys += 1
    expect(page.locator("#saved")).to_have_text("All saved", timeout=_PATIENCE_MS)
    return keys


def opening_times_ms(page: Page, address: str, runs: int) -> list[float]:
    """Each as the first opening, with the draft not yet in the server's memory."""
    page.add_init_script(_WATCH_OPENING)
    times = []
    for _ in range(runs):
        page.goto("about:blank")
        transcripts.base_of.cache_clear()
        page.goto(address)
        times.append(_awaited(page, "usableAt"))
    return times


def edit_times(page: Page, runs: int) -> list[EditTime]:
    """Of rejections, since each changes the transcript and the totals alike."""
    times = []
    for _ in range(runs):
        page.evaluate(_WATCH_EDIT)
        page.keyboard.press("x")
        pressed, transcript, totals = _awaited(page, "editTimes")
        times.append(EditTime(transcript - pressed, totals - pressed))
    return times


def _awaited(page: Page, promise: str) -> Any:
    timeout = f"new Promise((_, fail) => setTimeout(fail, {_PATIENCE_MS}, 'The page stalled.'))"
    return page.evaluate(f"Promise.race([window.{promise}, {timeout}])")
