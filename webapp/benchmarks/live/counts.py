"""How right the count is, on recordings whose stutters are labelled."""

from collections.abc import Sequence

from tqdm import tqdm

from ml.audio.decode import decode
from ml.evaluation.clinician import Habit, score_counts
from ml.evaluation.in_the_room import Drafts, grown_draft, tap_scores
from ml.evaluation.whole_recordings import WholeRecording
from ml.options import ModelSet, Options
from ml.pipeline import Analyser

TARGET_F1 = 0.92
TARGET_ERROR = 0.5
# Decoding a window in other company moves F1 by about this much.
SAME_F1 = 0.02


def bench_counts(recordings: Sequence[WholeRecording]) -> bool:
    analyser, uploaded, grown = Analyser(Options(ModelSet.FULL.folder)), [], []
    for recording in tqdm(recordings, "drafting"):
        samples = decode(recording.path).samples
        uploaded.append((recording, analyser.prepare().draft(samples)))
        grown.append((recording, grown_draft(analyser, samples)))
    return report(uploaded, grown)


def report(uploaded: Drafts, grown: Drafts) -> bool:
    as_uploaded, as_grown = score_counts(uploaded), score_counts(grown)
    print(f"{len(grown)} labelled recordings")
    print(f"Draft of the uploaded file: {as_uploaded}")
    print(f"Draft made while recording: {as_grown}")
    scores = {habit: tap_scores(grown, habit) for habit in Habit}
    for habit, (merged, tapped) in scores.items():
        print(f"Simulated clinician, who taps 300 to 900 ms after each stutter's {habit}")
        print(f"  Taps and draft: {merged}\n  Only the taps: {tapped}")
    _, tapped = scores[Habit.END]
    print(
        f"Targets: the two drafts within {SAME_F1} of F1; with only the taps, F1 {TARGET_F1} and "
        f"an error of {TARGET_ERROR} given the labelled syllables."
    )
    is_right = tapped.f1 >= TARGET_F1 and tapped.error_given_syllables <= TARGET_ERROR
    return is_right and as_grown.f1 >= as_uploaded.f1 - SAME_F1
