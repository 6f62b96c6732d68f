"""Labels the tokens of a transcript, and builds events from the labels."""

from ml.tagging.tagger import Tagger, TaggerKind, load_tagger

__all__ = ["Tagger", "TaggerKind", "load_tagger"]
