"""A tuned encoder with its heads, and how a model's folder holds them."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from annotator.learning.folders import ModelFolder
from annotator.neural.heads import MENTION, Heads
from annotator.neural.readers import AdaptedReader, OnnxReader, Reader
from annotator.nlp.encoder import require_installed

GRAPH, TOKENIZER, ADAPTER = "encoder.onnx", "tokenizer.json", "adapter.npz"


@dataclass(frozen=True, eq=False)
class TunedNetwork:
    """A model's tagger and its link model share one of these, so each document is encoded once."""

    reader: Reader
    heads: Heads

    def __post_init__(self) -> None:
        if len(self.heads.layers[MENTION]) != self.reader.width + 1:
            raise ValueError("its heads were made for another encoder")


def load_network(folder: ModelFolder) -> TunedNetwork:
    return _load(folder.path, folder.written_at())


@lru_cache(maxsize=3)
def _load(path: Path, _written_at: int | None) -> TunedNetwork:
    folder = ModelFolder(path)
    reader: Reader
    if folder.manifest().settings["adapter"]:
        require_installed()
        reader = AdaptedReader(folder.read_arrays(ADAPTER))
    else:
        reader = OnnxReader(folder.read_bytes(GRAPH), folder.read_bytes(TOKENIZER).decode())
    return TunedNetwork(reader, Heads.load(folder))
