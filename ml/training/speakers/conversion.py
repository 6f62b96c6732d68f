"""Converts Resemblyzer's weights: python -m ml.training.speakers.conversion WHEEL"""

import argparse
import zipfile
from pathlib import Path

import torch
from transformers.audio_utils import mel_filter_bank

from ml.audio.decode import SAMPLE_RATE
from ml.models.layers import save_network
from ml.speakers.encoder import ENCODER_FILE, FOLDER, VoiceEncoder


def convert(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        with archive.open("resemblyzer/pretrained.pt") as file:
            weights = torch.load(file, map_location="cpu", weights_only=True)["model_state"]
        (licence,) = (name for name in archive.namelist() if name.endswith("/LICENSE"))
        (folder / "LICENSE-Resemblyzer").write_bytes(archive.read(licence))
    encoder = VoiceEncoder()
    for number, layer in enumerate(encoder.layers):
        names = {name: f"lstm.{name.removesuffix('0')}{number}" for name in layer.state_dict()}
        layer.load_state_dict({ours: weights[theirs] for ours, theirs in names.items()})
    bins, bands = encoder.mel_filters.shape
    filters = mel_filter_bank(bins, bands, 0, SAMPLE_RATE / 2, SAMPLE_RATE, "slaney", "slaney")
    encoder.mel_filters.copy_(torch.from_numpy(filters))
    save_network(encoder, folder / ENCODER_FILE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="from `pip download --no-deps resemblyzer==0.1.4`")
    convert(parser.parse_args().wheel, FOLDER)
