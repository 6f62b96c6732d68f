"""The fusion: one logistic regression a track, from a candidate's evidence to a probability."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from scipy.special import expit

from ml.acoustic.tracks import Track
from ml.fusion.candidate import Candidate


@dataclass(frozen=True, slots=True)
class Scale:
    weights: Mapping[str, float]
    # The probability from which a candidate is counted.
    threshold: float

    def log_odds(self, candidate: Candidate) -> float:
        evidence = candidate.evidence.items()
        return sum(self.weights.get(name, 0.0) * value for name, value in evidence)

    def probability(self, candidate: Candidate) -> float:
        return float(expit(self.log_odds(candidate)))


Fusion = Mapping[Track, Scale]


def load_fusion(path: Path) -> Fusion:
    return {Track[name.upper()]: Scale(**s) for name, s in json.loads(path.read_bytes()).items()}


def save_fusion(fusion: Fusion, path: Path) -> None:
    scales = {track.name.lower(): asdict(scale) for track, scale in fusion.items()}
    path.write_text(json.dumps(scales, indent=1) + "\n", "utf-8")
