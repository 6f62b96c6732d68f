import numpy as np
import pytest

from ml.grading.gaussian_process import GaussianProcess
from ml.grading.types import SDS_IN_90


def speakers(count, seed):
    """Five near copies each. A speaker's mark errs as a whole, and more so when it is low."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(count, 3))
    marks = 2 * features[:, :1]
    marks += rng.normal(size=marks.shape) * np.where(marks < 0, 1.0, 0.3)
    copies = np.repeat(features, 5, axis=0) + rng.normal(size=(5 * count, 3)) * 0.01
    return copies, np.repeat(marks, 5, axis=0), np.repeat(np.arange(count), 5)


@pytest.fixture(scope="module")
def process():
    return GaussianProcess.fit(*speakers(100, seed=0))


def test_nine_in_ten_new_speakers_lie_in_their_intervals(process):
    features, marks, _ = speakers(400, seed=1)
    means, sds = process.predict(features)

    assert np.corrcoef(means[:, 0], marks[:, 0])[0, 1] > 0.9
    assert 0.85 < np.mean(abs(means - marks) <= SDS_IN_90 * sds) < 0.95


def test_a_grade_is_less_sure_where_raters_disagree_and_far_from_all_it_has_seen(process):
    _, sds = process.predict(np.array([[1.0, 0, 0], [-1.0, 0, 0], [1.0, 30, 0]]))
    high, low, strange = sds[:, 0]

    assert low > 1.5 * high
    assert strange > 2 * high


def test_a_saved_process_predicts_the_same(process, tmp_path):
    features, _, _ = speakers(3, seed=2)
    process.save(tmp_path / "process.safetensors")

    loaded = GaussianProcess.load(tmp_path / "process.safetensors")

    np.testing.assert_allclose(loaded.predict(features), process.predict(features))
