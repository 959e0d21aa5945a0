"""A model with a tuned encoder that needs no training: `linear`, with an encoder whose vectors are made up."""

import zlib
from functools import cache

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from annotator.learning.linear import LinearModel
from annotator.model_cache import VectorStore
from annotator.neural import readers
from annotator.neural.heads import DIRECTIONS, MENTION, PAIR, WORD, Heads
from annotator.neural.networks import TunedNetwork
from annotator.neural.pieces import Splitter
from annotator.neural.readers import Reader
from annotator.neural.tasks import Output
from annotator.proposals.registry import load_estimator
from annotator.relations.neural import NeuralEstimator
from annotator.tagging.neural import NeuralTagger, SpanBlend
from annotator.tagging.registry import load_tagger

WIDTH, _UNITS = 8, 4
MARKED = "pebble lantern saddle kettle ribbon barrel candle hammer pillow basket ladder mirror".split()
UNMARKED = "marble blanket bucket helmet carpet bottle button shovel curtain pencil anchor wallet".split()
"""Only the first unit of the vectors tells these two lists of nouns apart."""
_PIECES = ["[UNK]", "[CLS]", "[SEP]", *MARKED, *UNMARKED, *map(str, range(100))]


def empty_store(tmp_path, monkeypatch):
    """Return a new store, which readers then use in place of the user's."""
    own = VectorStore(tmp_path / "vectors")
    monkeypatch.setattr(readers, "shared_store", lambda: own)
    return own


@cache
def _splitter():
    tokenizer = Tokenizer(models.WordLevel({piece: at for at, piece in enumerate(_PIECES)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return Splitter(tokenizer.to_str())


class FakeReader(Reader):
    """Each piece has one vector wherever it stands. `runs` lists the windows that were encoded."""

    width = WIDTH

    def __init__(self, digest=b"fake"):
        super().__init__(digest)
        self.runs = []
        self._table = 0.1 * np.random.default_rng(zlib.crc32(digest)).standard_normal((len(_PIECES), WIDTH))
        self._table[:, 0] = [piece in MARKED for piece in _PIECES]

    @property
    def splitter(self):
        return _splitter()

    def _run(self, ids):
        self.runs.append(ids.tobytes())
        return self._table[ids].astype(np.float32)


def fake_models(reader):
    """Return a link model and a tagger. Their heads are blank, so the regressions make every decision."""
    sizes = {WORD: (WIDTH, _UNITS), MENTION: (WIDTH, _UNITS), PAIR: (4 * _UNITS, _UNITS)}
    for direction in DIRECTIONS:
        gates = 3 * _UNITS // 2
        sizes |= {f"{direction}-input": (_UNITS, gates), f"{direction}-state": (_UNITS // 2, gates)}
    sizes |= {
        output: (_UNITS, len(output.labels)) for output in (Output.FILES, Output.MATRES, Output.TIMELINE)
    }
    layers = {name: np.zeros((inputs + 1, units), np.float32) for name, (inputs, units) in sizes.items()}
    cues = LinearModel(tuple("abcd"), (), np.zeros((0, _UNITS), np.float32), np.zeros(_UNITS, np.float32))
    network = TunedNetwork(reader, Heads(layers, cues, cues))
    tagger = load_tagger("linear")
    return (
        NeuralEstimator(**vars(load_estimator("linear")), network=network),
        NeuralTagger(tagger.events, tagger.signals, network, SpanBlend()),
    )
