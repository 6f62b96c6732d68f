import pytest

from ml.formats.textgrid import write_textgrid
from ml.training.labelled_folder import read_labelled_folder
from ml.types import Analysis, Event, InputError, Kind, Span, Word
from tests import media

CHAT = "@Begin\n@Participants:\tCHI Target_Child\n*CHI:\tI [/] I want it . {}\n@End\n"


def add(folder, name, *, bullet="\x15100_1900\x15", labels=".cha"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    media.write_media(path, media.tone(2))
    if labels == ".cha":
        path.with_suffix(labels).write_text(CHAT.format(bullet), "utf-8")
    elif labels:
        words = (Word("soup", span=Span(200, 900)),)
        write_textgrid(Analysis(words, (Event(Kind.PROLONGATION, 0),)), path.with_suffix(labels))
    return path


def test_recordings_are_read_with_chat_or_textgrid_labels(tmp_path):
    first, second = add(tmp_path, "p1/a.wav"), add(tmp_path, "p2/May/b.WAV", labels=".TextGrid")
    for clutter in ("README.txt", "p1/.DS_Store", "p1/._a.wav", "p1/notes.docx"):
        (tmp_path / clutter).write_text("not data")
    chat, grid = read_labelled_folder(tmp_path)
    assert (chat.path, chat.speaker, grid.path, grid.speaker) == (first, "p1", second, "p2")
    assert [event.kind for event in chat.analysis.events] == [Kind.WORD_REPETITION]
    assert chat.analysis.utterance_spans == {0: Span(100, 1900)}
    assert grid.analysis.events == (Event(Kind.PROLONGATION, 0, span=Span(200, 900)),)
    assert chat.analysis.duration_ms == grid.analysis.duration_ms == 2000


def test_a_speaker_has_one_fold_which_later_speakers_and_recordings_do_not_change(tmp_path):
    def folds():
        return sorted({(each.speaker, each.fold) for each in read_labelled_folder(tmp_path)})

    for number in (3, 1, 5, 2, 4):
        add(tmp_path, f"p{number}/a.wav")
    before = folds()
    assert [fold for _, fold in before] == ["1", "2", "3", "4", "5"]
    add(tmp_path, "p2/b.wav")
    add(tmp_path, "p6/a.wav")
    assert folds() == [*before, ("p6", "1")]


def test_every_problem_is_named_with_its_file(tmp_path):
    add(tmp_path, "p1/good.wav")
    add(tmp_path, "loose.wav")
    add(tmp_path, "p1/unlabelled.wav", labels=None)
    add(tmp_path, "p1/orphan.wav").unlink()
    add(tmp_path, "p1/untimed.wav", bullet="")
    add(tmp_path, "p1/overlong.wav", bullet="\x15100_9000\x15")
    add(tmp_path, "p1/empty.wav").write_bytes(b"")
    add(tmp_path, "p2/twice.wav")
    add(tmp_path, "p2/twice.wav", labels=".TextGrid")
    with pytest.raises(InputError) as caught:
        read_labelled_folder(tmp_path)
    problems = dict(line.split(": ", 1) for line in str(caught.value).splitlines()[1:])
    causes = {
        "loose.cha": "subfolder",
        "p1/unlabelled.wav": "no .cha or .TextGrid",
        "p1/orphan.cha": "no recording",
        "p1/untimed.cha": '"i i want it" has no time bullet',
        "p1/overlong.cha": "reach 9 s",
        "p1/empty.wav": "empty",
        "p2/twice.cha": "twice.TextGrid",
    }
    assert problems.keys() == causes.keys()
    for name, cause in causes.items():
        assert cause.lower() in problems[name].lower()


def test_an_empty_or_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no labelled recordings"):
        read_labelled_folder(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        read_labelled_folder(tmp_path / "absent")
