"""Trains the taggers."""

from ml.training.text.train import train_tagger

__all__ = ["train_tagger"]
