"""Vectors for spans of a text, from a tuned encoder that reads each window once."""

import hashlib
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning.network import Weights
from annotator.model_cache import States, kept_windows, shared_store
from annotator.neural.pieces import Pieces, Places, Splitter, by_window
from annotator.nlp.encoder import REVISION, WIDTH, shared_encoder
from annotator.progress import counted
from annotator.text.sentences import Span
from annotator.timeml.document import Document

# The tagger and then the link model read one document. This many windows hold a story of 25,000 words.
_KEPT_WINDOWS = 256


@dataclass(slots=True)
class _Window:
    states: States
    is_stored: bool


# This fused step takes five times as long as the two that it would replace.
_SLOWER = ["SkipLayerNormFusion"]


class Reader(ABC):
    """A reader runs a tuned encoder. It remembers its latest windows, so a second question about a text is free.

    It looks for any other window in the store first. It adds to the store only inside `keeping_readings`.
    """

    width: int

    def __init__(self, digest: bytes = b"") -> None:
        """`digest` identifies the encoder's weights. The vectors of a reader that has none are never stored."""
        self._digest = digest
        self._lock = threading.Lock()
        self._latest = lru_cache(_KEPT_WINDOWS)(self._fetch)
        self._pieces = lru_cache(2)(self._pieces_afresh)

    @property
    @abstractmethod
    def splitter(self) -> Splitter: ...

    @abstractmethod
    def _run(self, ids: Places) -> Weights:
        """Return a row for each of a window's pieces, its marks included."""

    def in_document(self, document: Document, spans: Sequence[Span]) -> Weights:
        """Return a row for each span: the mean of its pieces' vectors."""
        with self._lock:
            return self._vectors(self._pieces(document), spans)

    def in_text(self, text: str, spans: Sequence[Span]) -> Weights:
        """Return the same for a sentence that comes without its document."""
        with self._lock:
            return self._vectors(self.splitter.split(text, ()), spans)

    def _vectors(self, pieces: Pieces, spans: Sequence[Span]) -> Weights:
        vectors = np.zeros((len(spans), self.width), np.float32)
        cuts = pieces.cuts()
        for window, held, means in counted(by_window(cuts, pieces.locate(spans)), len(cuts), "encoding"):
            vectors[held] = means @ self._states(pieces.ids[window].tobytes()).astype(np.float32)
        return vectors

    def _pieces_afresh(self, document: Document) -> Pieces:
        return self.splitter.split(document.text, document.sentences, document.body)

    def _states(self, ids: bytes) -> States:
        kept = kept_windows()
        if kept is None:
            return self._latest(ids).states
        key = self._key(ids)
        if key not in kept:
            window = self._latest(ids)
            if self._digest and not window.is_stored:
                shared_store().write(key, window.states)
                window.is_stored = True
            kept[key] = window.states
        return kept[key]

    def _key(self, ids: bytes) -> str:
        return hashlib.sha256((self._digest or str(id(self)).encode()) + ids).hexdigest()

    def _fetch(self, ids: bytes) -> _Window:
        pieces = np.frombuffer(ids, np.int64)
        stored = shared_store().read(self._key(ids), (len(pieces), self.width)) if self._digest else None
        if stored is not None:
            return _Window(stored, is_stored=True)
        return _Window(self._run(self.splitter.framed(pieces))[1:-1].astype(np.float16), is_stored=False)


class OnnxReader(Reader):
    """This runs a whole encoder from a model's folder, with ONNX Runtime."""

    def __init__(self, graph: bytes, tokenizer: str) -> None:
        import onnxruntime

        super().__init__(hashlib.sha256(graph).digest())
        self._splitter = Splitter(tokenizer)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # Waiting threads would otherwise take a core from the parser.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except Exception as error:  # its exceptions share no base class
            raise ValueError("its encoder is not a whole ONNX file") from error
        self.width = self._run(self._splitter.framed(np.zeros(0, np.int64))).shape[1]

    @property
    def splitter(self) -> Splitter:
        return self._splitter

    def _run(self, ids: Places) -> Weights:
        return np.asarray(self._session.run(None, {"ids": ids[None]})[0][0])


def _threads() -> int:
    """Follow the limit that a batch's workers, or the user, have set for the other numeric libraries."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else min(4, cpu_count(only_physical_cores=True))


def adapted_depth(names: Iterable[str]) -> int:
    """An encoder is read up to the last layer that its adapter changes. Their names begin like "encoder.layer.9"."""
    return 1 + max(int(name.split(".")[2]) for name in names)


class AdaptedReader(Reader):
    """This runs the downloaded encoder with an adapter's changes, with PyTorch. It loads them on first use."""

    width = WIDTH

    def __init__(self, adapter: Mapping[str, NDArray[Any]]) -> None:
        """The adapter has two factors, NAME.up and NAME.down, whose product is added to the layer NAME."""
        digest = hashlib.sha256(REVISION.encode())
        for name in sorted(adapter):
            digest.update(name.encode() + adapter[name].tobytes())
        super().__init__(digest.digest())
        names = {name.rpartition(".")[0] for name in adapter}
        self._factors = {name: (adapter[f"{name}.up"], adapter[f"{name}.down"]) for name in names}
        self._depth = adapted_depth(names)

    @cached_property
    def _loaded(self) -> tuple[Splitter, Any]:
        import torch

        tokenizer, layers = shared_encoder().parts()
        del layers.encoder.layer[self._depth :]
        for name, (up, down) in self._factors.items():
            layer = layers.get_submodule(name)
            change = torch.tensor(up.astype(np.float32) @ down.astype(np.float32), device=layers.device)
            layer.weight = torch.nn.Parameter(layer.weight.detach() + change, requires_grad=False)
        return Splitter(tokenizer.to_str()), layers.eval()

    @property
    def splitter(self) -> Splitter:
        return self._loaded[0]

    def _run(self, ids: Places) -> Weights:
        import torch

        layers = self._loaded[1]
        with torch.inference_mode():
            return np.asarray(layers(torch.tensor(ids[None], device=layers.device))[0][0].cpu().numpy())
