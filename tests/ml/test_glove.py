import pytest

from ml.training.text.fit_blstm import read_glove
from ml.types import InputError

CLEAN = "the 0.5 -1\ncat 2 0.25\n"


@pytest.mark.parametrize(
    "text", [CLEAN, "\ufeff" + CLEAN, "2 2\n" + CLEAN, "\n" + CLEAN, CLEAN.replace("\n", " \r\n")]
)
def test_vectors_read_the_same_however_they_were_saved(tmp_path, text):
    (path := tmp_path / "vectors.txt").write_bytes(text.encode())
    assert read_glove(path, set()) == {"the": [0.5, -1], "cat": [2, 0.25]}


@pytest.mark.parametrize("figure", ["nan", "inf", "x"])
def test_what_is_not_a_number_is_refused_with_its_line(tmp_path, figure):
    (path := tmp_path / "vectors.txt").write_text(CLEAN.replace("0.25", figure))
    with pytest.raises(InputError, match="Line 2"):
        read_glove(path, set())
