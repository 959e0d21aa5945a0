"""Choosing the marker for sentences with a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from annotator.learning.folders import MANIFEST, Manifest, ModelFolder
from annotator.learning.linear import Floats, softmax
from annotator.learning.shipped import ENCODER, find_model, shipped_models
from annotator.markers.gaps import read_gaps, sides_of_gap
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import MARKERS, ClausePair
from annotator.markers.storage import KINDS, load_marker_model
from annotator.nlp.encoder import NAME, is_downloaded, is_installed, shared_encoder

DEFAULT_MARKER_MODEL = "markers"
# The encoder's guesses carry the markers' frequencies. These are their shares of the mined pairs, temporal or
# not, which stand in for those of its own training text.
_SHARES = {
    "after": 0.15,
    "as": 0.23,
    "before": 0.07,
    "once": 0.01,
    "since": 0.05,
    "until": 0.04,
    "when": 0.27,
    "while": 0.18,
}
_CLAUSE_MODEL_WEIGHT = 0.25


@dataclass(frozen=True, slots=True)
class Choice:
    probabilities: dict[str, float]
    pair: ClausePair | None
    """It is None where the parser found no two clauses around the gap. The marker model then says nothing."""

    @property
    def marker(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


@dataclass(frozen=True, eq=False)
class MarkerChooser:
    """A chooser parses sentences with a gap, and asks a marker model to fill each gap."""

    model: MarkerModel
    description: str
    masked: bool = False
    """Whether the encoder's guess at the masked word is added to the model's."""

    def choose(self, sentences: Sequence[str], *, uniform_prior: bool = False) -> list[Choice]:
        pairs = read_gaps(sentences, repair=True)
        scores = np.zeros((len(pairs), len(self.model.labels)))
        parsed = [at for at, pair in enumerate(pairs) if pair]
        scores[parsed] = self.model.any_use_likelihoods([pair for pair in pairs if pair])
        if self.masked:
            scores = with_masked_guess(scores, sentences)
        rows = softmax(scores if uniform_prior else scores + np.log(self.model.prior)).tolist()
        return [
            Choice(dict(zip(self.model.labels, row, strict=True)), pair)
            for row, pair in zip(rows, pairs, strict=True)
        ]


def load_chooser(model: str) -> MarkerChooser:
    folder = find_model(model)
    if _has_roberta(folder.manifest()):
        shared_encoder()
        plain = load_chooser(DEFAULT_MARKER_MODEL)
        return MarkerChooser(
            plain.model,
            f"{NAME}'s guess at the masked word, with a second model: {plain.description}",
            masked=True,
        )
    return _load(folder.path, folder.written_at())


def _has_roberta(manifest: Manifest) -> bool:
    """An adapter counts too, though the guess is always made without it."""
    return manifest.kind == ENCODER or bool(manifest.settings.get("adapter"))


@lru_cache(maxsize=3)
def _load(path: Path, _written_at: int | None) -> MarkerChooser:
    return MarkerChooser(load_marker_model(ModelFolder(path)), ModelFolder(path).manifest().description)


def marker_models(current: str) -> list[str]:
    """The shipped models that choose markers, after the workspace's own if it is one; the encoder if it is ready."""
    is_own = current and current not in shipped_models() and (Path(current) / MANIFEST).is_file()
    own = [current] if is_own else []
    names = [name for name in (*own, *shipped_models()) if find_model(name).manifest().kind in KINDS]
    return [*names, ENCODER] if is_installed() and is_downloaded() else names


def with_masked_guess(likelihoods: Floats, sentences: Sequence[str]) -> Floats:
    """Join a clause model's log-likelihoods with those of the encoder, which was pretrained to guess words."""
    guesses = shared_encoder().fill([sides_of_gap(sentence) for sentence in sentences], MARKERS)
    return np.asarray(
        guesses - np.log([_SHARES[marker] for marker in MARKERS]) + _CLAUSE_MODEL_WEIGHT * likelihoods
    )
