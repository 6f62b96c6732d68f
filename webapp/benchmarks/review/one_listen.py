"""The simulated clinician plays each labelled recording once, and uses only the keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect

from ml.evaluation.clinician import (
    Habit,
    Keystroke,
    after_strokes,
    at_the_desk,
    patients_turns_ms,
    score_counts,
    with_patient_chosen,
)
from ml.evaluation.whole_recordings import WholeRecording
from ml.listening.keys import Key
from ml.types import Analysis
from webapp.benchmarks.review import samples
from webapp.benchmarks.review.script import PATIENCE_MS
from webapp.benchmarks.review.site import Site
from webapp.patients.models import PatientSession
from webapp.review import editing, listening

TARGET_F1 = 0.92
TARGET_ERROR = 0.5
TARGET_TIME = 1.1
# Other seeds for the reaction times, since one stutter in a short sample moves its %SS by 1.
OTHER_SEEDS = range(1, 4)
KEYS = {Key.MARK: "m", Key.REJECT: "x"}

Drafts = Sequence[tuple[WholeRecording, Analysis]]


@dataclass(frozen=True, slots=True)
class Listen:
    elapsed_ms: int
    keys: int


def bench_one_listen(site: Site, session: PatientSession, drafts: Drafts) -> bool:
    drafts = [(recording, with_patient_chosen(recording, draft)) for recording, draft in drafts]
    made = [samples.make_sample(session, draft, reviewed_share=0) for _, draft in drafts]
    with site.page() as page:
        page.add_init_script(path=Path(__file__).with_name("controlled_clock.js"))
        listens = [
            _listen(page, site.desk_of(sample), at_the_desk(recording, draft, seed=0))
            for sample, (recording, draft) in zip(made, drafts, strict=True)
        ]
    reviews = [editing.revision_of(sample.reviews.get()) for sample in made]
    heard = [listening.coverage(each, samples.clinician_of(session)) for each in reviews]
    counts = [(pair[0], each.resolved.analysis) for pair, each in zip(drafts, reviews, strict=True)]
    score = score_counts(counts)
    spent_ms = sum(listen.elapsed_ms for listen in listens)
    time = spent_ms / sum(patients_turns_ms(*pair) for pair in drafts)
    keys_a_minute = 60_000 * sum(listen.keys for listen in listens) / spent_ms

    print(
        f"{len(drafts)} labelled recordings. The clinician is simulated, and the clock controlled."
    )
    print(f"  the draft: {score_counts(drafts)}")
    print(f"  after one listen: {score} (targets {TARGET_F1} and {TARGET_ERROR})")
    print(f"  time: {spent_ms / 60_000:.1f} minutes, {time:.2f} of the patient's turns", end=" ")
    print(f"(target {TARGET_TIME}), with {keys_a_minute:.1f} keys a minute")
    print(f"  least heard of a sample: {min(each.percent or 0 for each in heard)}%", flush=True)
    _report_other_habits(drafts)
    is_right = score.f1 >= TARGET_F1 and score.error_given_syllables <= TARGET_ERROR
    return is_right and time <= TARGET_TIME


def _listen(page: Page, address: str, strokes: Sequence[Keystroke]) -> Listen:
    moves = [(stroke.press.down_ms, True, stroke) for stroke in strokes]
    moves += [(stroke.press.up_ms or 0, False, stroke) for stroke in strokes]
    pressed = set()
    page.goto(address)
    page.keyboard.press("Space")
    for position_ms, is_down, stroke in sorted(moves, key=lambda move: move[0]):
        was_heard = page.evaluate(
            "([ms, ...cause]) => (controlledClock.runTo(ms), controlledClock.hasPlayed(...cause))",
            [position_ms, stroke.cause.start_ms, stroke.cause.end_ms],
        )
        # A stutter that the desk passed over gets no key.
        if is_down and was_heard:
            pressed.add(stroke)
            page.keyboard.down(KEYS[stroke.key])
        elif not is_down and stroke in pressed:
            page.keyboard.up(KEYS[stroke.key])
    elapsed_ms = page.evaluate("controlledClock.runTo(Infinity)")
    page.keyboard.press("g")
    expect(page.locator("#how-checked")).to_be_visible(timeout=PATIENCE_MS)
    return Listen(elapsed_ms, len(pressed) + 2)


def _report_other_habits(drafts: Drafts) -> None:
    print(f"With no browser, over {len(OTHER_SEEDS)} other seeds, a simulated clinician who")
    for name, habit, every in (
        ("does the same", Habit.END, False),
        ("also presses at stutters that have a mark", Habit.END, True),
        ("answers a stutter's start, and not its end", Habit.START, False),
    ):
        counts = [
            (each, after_strokes(draft, at_the_desk(each, draft, seed, habit, every_stutter=every)))
            for each, draft in drafts
            for seed in OTHER_SEEDS
        ]
        print(f"  {name}: {score_counts(counts)}", flush=True)
