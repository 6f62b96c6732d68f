from collections.abc import Sequence
from statistics import median

from django.core.management import call_command

from webapp.benchmarks.review import samples, script
from webapp.benchmarks.review.one_listen import Drafts, bench_one_listen
from webapp.benchmarks.review.site import Site
from webapp.patients.models import PatientSession

USABLE_WITHIN_MS = 1500
EDIT_WITHIN_MS = 100
OPENINGS = 5
EDITS = 30


def bench_review(chromium: str, drafts: Drafts) -> bool:
    """Prints each figure beside its target, and says whether all were met."""
    call_command("migrate", verbosity=0)
    session = samples.make_session()
    site = Site(samples.clinician_of(session), chromium)
    met = [_bench_speed(site, session, minutes) for minutes in (10, 60)]
    if drafts:
        met.append(bench_one_listen(site, session, drafts))
    print("Every target was met." if all(met) else "A target was missed.")
    return all(met)


def _bench_speed(site: Site, session: PatientSession, minutes: int) -> bool:
    draft = samples.made_up_draft(minutes)
    address = site.desk_of(samples.make_sample(session, draft, reviewed_share=0.5))
    with site.page() as page:
        openings = script.opening_times_ms(page, address, OPENINGS)
        marks = script.mark_times(page, EDITS)
        edits = script.edit_times(page, EDITS)
    size = f"{len(draft.words):,} words, {len(draft.events)} events"
    print(f"{minutes} minutes, rule-made: {size}, half reviewed")
    met = [
        _report("page usable", openings, USABLE_WITHIN_MS),
        _report("edit in the transcript", [edit.transcript_ms for edit in edits], EDIT_WITHIN_MS),
        _report("edit saved and in the totals", [edit.totals_ms for edit in edits], EDIT_WITHIN_MS),
        _report("mark key in the totals", [mark.totals_ms for mark in marks], EDIT_WITHIN_MS),
    ]
    return all(met)


def _report(name: str, times_ms: Sequence[float], target_ms: int) -> bool:
    print(
        f"  {name}: median {median(times_ms):.0f} ms, "
        f"slowest of {len(times_ms)} {max(times_ms):.0f} ms (target {target_ms})",
        flush=True,
    )
    return median(times_ms) <= target_ms
