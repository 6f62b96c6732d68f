from hypothesis import given, settings
from hypothesis import strategies as st

from ml.measures import as_checked, measure, pack, pool, unpack
from ml.types import Analysis, Event, Kind, Word


def drafted(stutters, syllables, trained="full 0123"):
    events = tuple(Event(Kind.BLOCK, index) for index in range(stutters))
    models = {"encoder": "test", "trained set": trained}
    return measure(Analysis((Word("go"),) * syllables, events, models=models))


def width(measures):
    low, high = measures.shown_interval
    return high - low


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 100), st.integers(0, 400))
def test_it_holds_wilsons_interval_and_survives_storing(stutters, fluent):
    measures = drafted(stutters, stutters + fluent)
    assert unpack(pack(measures), count_word_repetitions=True) == measures
    if measures.syllables:
        (low, high), wilson = measures.percent_ss_draft_interval, measures.percent_ss_interval
        assert 0 <= low <= wilson[0] + 1e-9
        assert wilson[1] - 1e-9 <= high <= 100
    else:
        assert measures.shown_interval is None


def test_a_transcript_has_only_wilsons():
    measures = measure(Analysis((Word("go"),) * 100, models={"trained set": "full 0123"}))
    assert measures.percent_ss_draft_interval is None
    assert measures.shown_interval == measures.percent_ss_interval


def test_a_pool_narrows_as_its_samples_are_checked():
    draft = drafted(15, 200)
    checked = as_checked(draft)
    pools = [pool(each) for each in ([draft, draft], [draft, checked], [checked, checked])]
    assert width(pools[0]) > width(pools[1]) > width(pools[2])
    assert pools[2].percent_ss_draft_interval is None


def test_models_that_were_not_measured_get_the_widest():
    own = drafted(15, 200, "full, with a clinic's own data 0123")
    assert width(own) == max(width(drafted(15, 200, f"{name} 0123")) for name in ("full", "open"))
