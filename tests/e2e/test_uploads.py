"""Videos that need a copy, and several files at once. No speech model runs."""

import json
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press, wait_for_audio
from tests.e2e.test_review import sign_in
from tests.media import babble, silence, write_media
from tests.server import CHECKOUT, Server

pytestmark = pytest.mark.e2e

# Plays from the given time, and gives the sound's time as the first bright frame is shown.
TIME_OF_FLASH = """(from) => new Promise((resolve, reject) => {
    const [audio, video] = ["audio", "video"].map((name) => document.querySelector(name));
    const canvas = new OffscreenCanvas(2, 2).getContext("2d");
    const look = () => {
        canvas.drawImage(video, 0, 0, 2, 2);
        const { data } = canvas.getImageData(0, 0, 2, 2);
        if ([0, 4, 8, 12].some((at) => data[at] > 150)) resolve(audio.currentTime);
        else video.requestVideoFrameCallback(look);
    };
    video.requestVideoFrameCallback(look);
    audio.onended = () => reject(new Error("no flash"));
    audio.currentTime = from;
    audio.play();
})"""
TEAMS = """WEBVTT

00:00:01.000 --> 00:00:03.000
<v Ann Able>What did you do today?</v>

00:00:03.000 --> 00:00:06.000
<v Bo Baker>I went to the park with my dog.</v>
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("uploads"))
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.video_samples"]
    printed = subprocess.check_output(seed, cwd=CHECKOUT, env=server.variables | environment)
    server.pages = {name: server.url + path for name, path in json.loads(printed).items()}
    try:
        server.start("--no-worker")
        yield server
    finally:
        server.close()


def file(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def row(page, name):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=name, exact=True))


def names(site):
    return [name for (name,) in site.query("SELECT original_name FROM recordings_sample")]


def check_in_step(page, beep):
    expect(page.locator("#video")).to_be_visible()
    wait_for_audio(page, "audio.readyState > 1 && document.querySelector('video').readyState > 1")
    page.get_by_role("heading", level=1).click()
    flash = page.evaluate(TIME_OF_FLASH, beep - 1.5)
    print(f"flash {flash - beep:+.3f} s from the beep")
    # On a busy machine a frame can be late, but no clock that is wrong here is out by under 1 s.
    assert abs(flash - beep) < 0.4


def test_a_copy_is_awaited_and_then_flashes_at_the_beep(page, site):
    sign_in(page, site.pages["xvid.avi"])
    expect(page.get_by_text("The picture is being made ready")).to_be_visible()
    inspect(page, "video-coming")
    site.launch("worker", "--queue", "video")
    check_in_step(page, 2)
    for name in ("h264.mkv", "late-picture.mp4", "clips.mts", "turned.mov"):
        page.goto(site.pages[name])
        check_in_step(page, 6.03 if name == "clips.mts" else 2)
    assert page.evaluate("video.videoHeight > video.videoWidth")

    page.goto(f"{site.pages['earlier']}review/")
    expect(page.get_by_text("This browser cannot show")).to_be_visible()
    inspect(page, "video-offered")
    page.get_by_role("button", name="Make a copy that plays").dblclick()
    check_in_step(page, 2)
    assert page.url.endswith("/review/")


def test_each_of_several_files_is_added_or_says_why_not(page, site, tmp_path):
    sound = write_media(tmp_path / "a.wav", babble(2, seed=7)).read_bytes()
    sign_in(page, site.pages["upload"])
    page.get_by_label("Recording or transcript file").set_input_files([
        file("<b>park.wav", sound),
        file("letter.pdf", "%PDF-1.4"),
        file("park again.wav", sound),
        file("teams.vtt", TEAMS),
        file("typed.txt", "I I I want the b-b-ball"),
    ])  # fmt: skip
    expect(page.get_by_text("What are these files?")).to_be_hidden()
    page.get_by_role("button", name="Analyse").dblclick()
    expect(page.get_by_text("2 of 5 added. The list says")).to_be_visible()
    expect(row(page, "letter.pdf")).to_contain_text("a PDF document")
    expect(row(page, "park again.wav")).to_contain_text("already in the session")
    expect(page.get_by_role("button", name="Analyse")).to_be_enabled()
    inspect(page, "several-files")

    row(page, "teams.vtt").get_by_role("button", name="Check it").click()
    page.get_by_role("radio", name="Bo Baker").check()
    press(page, "Analyse")
    expect(page.get_by_text("3 of 5 added.")).to_be_visible()
    chosen = "SELECT patient_code FROM recordings_sample WHERE original_name = 'teams.vtt'"
    assert site.query(chosen) == [("Bo Baker",)]
    assert [names(site).count(each) for each in ("<b>park.wav", "typed.txt")] == [1, 1]


def test_recordings_are_one_call_only_if_that_is_said(page, site, tmp_path):
    sides = [
        write_media(tmp_path / "child.wav", np.concatenate([babble(2), silence(2)])),
        write_media(tmp_path / "clinician.wav", np.concatenate([silence(2), babble(2)])),
    ]
    sign_in(page, site.pages["upload"])
    page.get_by_label("Recording or transcript file").set_input_files(sides)
    press(page, "Analyse")
    expect(page.get_by_text("Say whether these are")).to_be_visible()
    inspect(page, "call-or-separate")
    page.get_by_role("radio", name="One call").check()
    page.get_by_role("button", name="Analyse").dblclick()
    expect(page.get_by_text("Waiting for the analysis worker")).to_be_visible()
    assert [each for each in names(site) if "child" in each] == [
        "child.wav + clinician.wav (call).mkv"
    ]


def test_many_peoples_files_go_on_after_a_dropped_connection(page, site):
    sign_in(page, f"{site.url}/patients/")
    follow(page, "Add the files of many people")
    chat = "@Begin\n@Participants:\tCHI Target_Child\n*CHI:\tI [/] I want {} .\n@End\n"
    files = [file(f"p{n}.cha", chat.format(word)) for n, word in enumerate(["it", "one", "two"])]
    page.get_by_label("Recording or transcript file").set_input_files(files)
    sent = []

    def drop_second(route):
        sent.append(route)
        route.abort() if len(sent) == 2 else route.continue_()

    page.route("**/samples/new/", drop_second)
    press(page, "Analyse")
    expect(page.get_by_text("The upload did not get through")).to_be_visible()
    expect(row(page, "p2.cha")).to_contain_text("Not sent")
    press(page, "Analyse")
    expect(page.get_by_text("3 of 3 added.")).to_be_visible()
    expect(page.get_by_role("button", name="Analyse")).to_be_enabled()
    inspect(page, "many-people")
    with page.expect_download() as download:
        press(page, "Download the table")
    assert download.value.path().read_text("utf-8-sig").count(".cha,p") == 3
    patients = site.query("SELECT name FROM patients_patient WHERE name LIKE 'p_' ORDER BY name")
    assert patients == [("p0",), ("p1",), ("p2",)]
