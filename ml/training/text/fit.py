"""Fits one of the three models to labelled utterances, and saves it."""

import json
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from sklearn_crfsuite import CRF

from ml.tagging.crf import features
from ml.tagging.tagger import MANIFEST, Tagger, TaggerKind, load_tagger
from ml.training.text.examples import Example, word_count

# The L1 term drops most word features, which keeps the file small. None of these was tuned.
CRF_SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 80, "all_possible_transitions": True}


def fit_tagger(
    kind: TaggerKind, examples: Sequence[Example], out: Path, seed: int, glove: Path | None = None
) -> Tagger:
    out.mkdir(parents=True, exist_ok=True)
    path = out / kind.file_name
    if kind is TaggerKind.BLSTM:
        from ml.training.text.fit_blstm import fit_blstm

        fit_blstm(examples, seed, glove).save(path)
    else:
        auxiliary = kind is TaggerKind.CRF_AUX
        # On Windows, crfsuite cannot open a path that has an accented letter.
        with chdir(out):
            CRF(model_filename=path.name, **CRF_SETTINGS).fit(
                [features(example.tokens, auxiliary=auxiliary) for example in examples],
                [[label.value for label in example.labels] for example in examples],
            )
    manifest = {"kind": kind.value, "words": word_count(examples), "seed": seed}
    (out / MANIFEST).write_text(json.dumps(manifest) + "\n", "utf-8")
    return load_tagger(out)
