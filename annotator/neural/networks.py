"""A tuned encoder with its heads, and how a model's folder holds them."""

from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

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


_IN_USE: WeakValueDictionary[tuple[Path, int | None], TunedNetwork] = WeakValueDictionary()


def load_network(folder: ModelFolder) -> TunedNetwork:
    """Return a folder's network. It is read once for as long as a tagger or a link model holds it."""
    key = folder.path, folder.written_at()
    network = _IN_USE[key] = _IN_USE.get(key) or _load(folder)
    return network


def _load(folder: ModelFolder) -> TunedNetwork:
    reader: Reader
    if folder.manifest().settings["adapter"]:
        require_installed()
        reader = AdaptedReader(folder.read_arrays(ADAPTER))
    else:
        reader = OnnxReader(folder.read_bytes(GRAPH), folder.read_bytes(TOKENIZER).decode())
    return TunedNetwork(reader, Heads.load(folder))
