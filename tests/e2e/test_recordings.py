"""Recordings, through the real server, worker and speech models."""

import json
import re
from collections import Counter
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from ml.audio.decode import SAMPLE_RATE
from ml.demo import DEMO_RECORDING
from ml.text.lexicon import FILLERS
from tests.e2e.steps import (
    add_patient,
    count_of,
    follow,
    inspect,
    position_ms,
    press,
    set_up,
    start_session,
    wait_for_audio,
    wait_for_draft,
)
from tests.media import corpus_rows, corpus_samples, silence, write_media
from tests.server import MODELS_PATIENCE_SECONDS
from tests.shared import needs_shared

pytestmark = [pytest.mark.e2e, pytest.mark.models]

CLIPS = 20


def repeated_words(text):
    pairs = pairwise(text.split())
    return [word for word, following in pairs if word == following and word not in FILLERS]


def one_speakers_clips():
    """Of the guest with the most repeated words, the clips that hold them first."""
    rows = [row for row in corpus_rows("stuttering") if row["fold"] != "train"]
    repeating = Counter(row["speaker"] for row in rows if repeated_words(row["verbatim"]))
    ((speaker, _),) = repeating.most_common(1)
    own = [row for row in rows if row["speaker"] == speaker]
    return sorted(own, key=lambda row: not repeated_words(row["verbatim"]))[:CLIPS]


@needs_shared
def test_a_clinician_sees_a_real_speakers_repeated_words_counted(server, page, tmp_path):
    clips = one_speakers_clips()
    sound = np.concatenate(
        [part for row in clips for part in (corpus_samples("stuttering", row), silence(0.5))]
    )
    assert len(sound) >= 60 * SAMPLE_RATE

    set_up(page, server.start(preload=True))
    add_patient(page, "Test Adult", date(1990, 5, 17))
    start_session(page)
    recording = write_media(tmp_path / "conversation.wav", sound)
    page.get_by_label("Recording or transcript file").set_input_files(recording)
    press(page, "Analyse")
    wait_for_draft(page, MODELS_PATIENCE_SECONDS)

    # The shipped models have learnt from this speaker: this checks the path, and is no score.
    said = {word for row in clips for word in repeated_words(row["verbatim"])}
    marked = page.locator("mark[data-kind=word_repetition] [data-word]").all_text_contents()
    highlighted = {re.sub(r"\W", "", word.lower()) for word in marked}
    assert len(said & highlighted) >= len(said) / 2, (said, highlighted)
    letters = page.locator("[data-event][data-kind=word_repetition][data-class=stutter-like]")
    expect(count_of(page, "word_repetition").locator("strong")).to_have_text(str(letters.count()))
    expect(page.get_by_text("No clinician has checked this count")).to_be_visible()

    count_of(page, "word_repetition").click()
    wait_for_audio(page, "audio.played.length && audio.paused")
    assert position_ms(page) >= int(letters.first.get_attribute("data-end"))
    inspect(page, "results-recording")


def test_a_newcomer_loads_the_demo_with_one_click(server, page):
    set_up(page, server.start())
    press(page, "Try a synthetic demo sample")
    wait_for_draft(page, MODELS_PATIENCE_SECONDS)
    expect(page.get_by_text("The voice is synthetic")).to_be_visible()
    assert page.locator("mark[data-class=stutter-like]").count() >= 3
    inspect(page, "results-demo")


def test_an_upload_is_checked_in_one_listen_and_signed(server, page):
    set_up(page, server.start())
    add_patient(page, "Test Adult", date(1990, 5, 17))
    start_session(page)
    page.get_by_label("How many people speak").select_option("1")
    page.get_by_label("Recording or transcript file").set_input_files(DEMO_RECORDING)
    press(page, "Analyse")
    wait_for_draft(page, MODELS_PATIENCE_SECONDS)
    follow(page, "Review")
    totals, outcome = page.locator("#totals"), page.locator("#outcome")
    expect(totals).to_contain_text("syllables")
    drafted = re.search(r"(\d+) of \d+ syllables", totals.inner_text())[1]
    desk = json.loads(page.locator("#desk-data").text_content())
    stutters = [each for each in desk["news"]["readings"].values() if each[0] == "stutter-like"]
    first_ends_ms = min(end_ms for *_, end_ms in stutters)

    page.get_by_label("Playback speed").select_option("2")
    press(page, "Play")
    wait_for_audio(page, f"audio.currentTime > {first_ends_ms / 1000 + 1}")
    page.keyboard.press("x")
    expect(outcome).to_contain_text("Rejected “")
    expect(totals).to_contain_text(f"{int(drafted) - 1} of ")
    page.keyboard.press("m")
    expect(outcome).to_contain_text("Marked “")
    expect(page.locator("#heard")).to_have_text("All heard")
    counted = re.search(r"\d+ of \d+ syllables", totals.inner_text()).group()

    page.keyboard.press("g")
    page.get_by_role("button", name="Sign as").click()
    expect(page.get_by_text("Signed by Test Admin")).to_be_visible()
    expect(page.locator("main")).to_contain_text("heard all of the patient’s part")
    expect(page.locator("main")).to_contain_text(counted)
