"""Times the desk. Times are the browser's own, and end at a painted frame."""

from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page

from webapp.review import transcripts

_PAINTED = """() => new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""
# Usable: the transcript and the waveform are drawn.
_WATCH_OPENING = f"""window.usableAt = new Promise((done) => {{
  const look = () =>
    document.querySelector(".letter") && document.querySelector(".edge.unset")
      ? done(({_PAINTED})()) : setTimeout(look, 5);
  look();
}});"""
_WATCH_EDIT = f"""(actsAt) => {{
  const changed = (id) => new Promise((done) =>
    new MutationObserver((_, watcher) => {{ watcher.disconnect(); done(({_PAINTED})()); }})
      .observe(document.getElementById(id), {{ childList: true, subtree: true }}));
  const pressed = new Promise((done) =>
    addEventListener(actsAt, (key) => done(key.timeStamp), {{ once: true, capture: true }}));
  window.editTimes = Promise.all([pressed, changed("transcript"), changed("totals")]);
}}"""
# Plays from a little way into the first of the patient's lines that has no mark.
_PLAY_UNMARKED = """async () => {
  const when = document.querySelector(".line:not(.other):not(:has(.letter)) .when");
  const audio = document.querySelector("audio");
  when.click();
  audio.currentTime += 1.3;
  await new Promise((done) => audio.addEventListener("seeked", done, { once: true }));
  await new Promise((done) => setTimeout(done, 150));
}"""
PATIENCE_MS = 120_000


@dataclass(frozen=True, slots=True)
class EditTime:
    transcript_ms: float
    totals_ms: float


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
    """Of rejections of a selected mark, since each changes the transcript and the totals alike."""
    times = []
    for _ in range(runs):
        page.locator(".letter[data-verdict=open][data-class=stutter-like]").first.click()
        times.append(_timed(page, "x", "keydown"))
    return times


def mark_times(page: Page, runs: int) -> list[EditTime]:
    """Of the mark key while the sound plays, after a word that has no mark near it."""
    times = []
    for _ in range(runs):
        page.evaluate(_PLAY_UNMARKED)
        times.append(_timed(page, "m", "keyup"))
    return times


def _timed(page: Page, key: str, acts_at: str) -> EditTime:
    page.evaluate(_WATCH_EDIT, acts_at)
    page.keyboard.press(key)
    pressed, transcript, totals = _awaited(page, "editTimes")
    return EditTime(transcript - pressed, totals - pressed)


def _awaited(page: Page, promise: str) -> Any:
    timeout = f"new Promise((_, fail) => setTimeout(fail, {PATIENCE_MS}, 'The page stalled.'))"
    return page.evaluate(f"Promise.race([window.{promise}, {timeout}])")
