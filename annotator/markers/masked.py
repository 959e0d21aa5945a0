"""Marker choice by the frozen encoder, which was pretrained to guess masked words and needs no training."""

from collections.abc import Sequence

import numpy as np

from annotator.learning.linear import Floats
from annotator.markers.gaps import sides_of_gap
from annotator.markers.pairs import MARKERS
from annotator.nlp.encoder import shared_encoder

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


def with_masked_guess(likelihoods: Floats, sentences: Sequence[str]) -> Floats:
    """A clause model's log-likelihoods for sentences with a gap, joined with the encoder's."""
    guesses = shared_encoder().fill([sides_of_gap(sentence) for sentence in sentences], MARKERS)
    return np.asarray(
        guesses - np.log([_SHARES[marker] for marker in MARKERS]) + _CLAUSE_MODEL_WEIGHT * likelihoods
    )
