"""`hearken fetch-models`: every download, ahead of time, for a machine that will be offline."""

import argparse

from webapp.cli.batch import SOME_FAILED, DownloadProgress, complain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vosk-model", metavar="MODEL", help="also fetch this Vosk model")


def run(args: argparse.Namespace) -> int:
    from huggingface_hub.constants import HF_HUB_CACHE

    from ml.asr.vosk import VoskRecogniser
    from ml.asr.whisper import Weights
    from ml.grading.language.examiner import fetch_models
    from ml.models.downloads import ModelUnavailable
    from ml.speakers.activity import fetch_segmentation

    progress = DownloadProgress()
    try:
        print("For recordings: Whisper and pyannote's segmentation, 1 GB", flush=True)
        Weights.fetch(progress)
        fetch_segmentation(progress)
        print("For grading learners: MiniLM and RoBERTa, 0.6 GB", flush=True)
        fetch_models(progress)
        if args.vosk_model:
            VoskRecogniser(args.vosk_model, progress)
    except ModelUnavailable as error:
        complain("hearken fetch-models", error)
        return SOME_FAILED
    print(f"The models are in {HF_HUB_CACHE}. Hearken needs no network now.")
    return 0
