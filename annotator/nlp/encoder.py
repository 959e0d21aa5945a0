"""The optional frozen encoder: vectors for spans of text, and its guesses for a masked word.

Needs the `encoder` extra. Importing this module does not; using `Encoder` does.
"""

import copy
import hashlib
import importlib.util
import io
import os
import sys
import threading
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from annotator.errors import ModelError, OutputError, first_line
from annotator.files import write_atomically
from annotator.text.sentences import Span

NAME = "FacebookAI/roberta-base"
REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
"""The commit of its repository whose vectors the shipped models were trained on."""
VARIABLE = "TLINKER_ENCODER"
DOWNLOAD_MB = 500
HOW_TO_INSTALL = (
    'The encoder model needs PyTorch and transformers. In tlinker\'s folder, run: pip install ".[encoder]"'
)
# The middle layers carry more of syntax and tense than the last, which serves the masked-word task.
LAYER = 9
WIDTH = 768
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_MAX_PIECES = 512
# Where a text is too long for one pass, each pass sees this many pieces of its neighbours' shares.
_MARGIN = 64
# A sentence, its pieces, and the score that REVISION gives each piece at its own place. transformers fills in
# for a missing vocabulary or missing weights without an error, and these tell such a model from the real one.
_SAMPLE = "Ferries sailed after noon."
_SAMPLE_PIECES = [0, 42594, 4458, 24318, 71, 5996, 4, 2]
_SAMPLE_SCORES = [33.87, 34.81, 32.72, 28.99, 32.80, 27.51, 26.21, 30.25]
_TOLERANCE = 0.1

Vectors = NDArray[np.float16]
Window = tuple[str, Sequence[Span]]
"""A few sentences, and the spans in them that need a vector."""


@cache
def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("torch", "transformers")))


def source() -> str:
    """The hub name, or the folder that `TLINKER_ENCODER` names."""
    return os.environ.get(VARIABLE) or NAME


def is_downloaded() -> bool:
    if os.environ.get(VARIABLE):
        return True
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(NAME, file, revision=REVISION), str) for file in _FILES)


def _check_hub() -> None:
    """With no network, transformers would retry for a minute."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(NAME, "config.json", revision=REVISION))
    except Exception as error:  # its HTTP library, and so its exceptions, differ between versions
        raise _unavailable(NAME, error) from error


def _unavailable(name: str, error: Exception) -> ModelError:
    return ModelError(
        f"The encoder {name} cannot be loaded ({first_line(error)}). Check the network, "
        f"or set {VARIABLE} to a folder that holds a copy of {NAME}."
    )


def _check_copy(name: str, tokenizer: Any, model: Any) -> None:
    """Refuse anything but REVISION, since the models would read other vectors wrongly and say nothing."""
    import torch

    def has_the_weights() -> bool:
        with torch.inference_mode():
            logits = model(torch.tensor([_SAMPLE_PIECES])).logits[0]
        return np.allclose(logits[:, _SAMPLE_PIECES].diagonal().numpy(), _SAMPLE_SCORES, atol=_TOLERANCE)

    if (model.config.model_type, model.config.hidden_size) != ("roberta", WIDTH):
        fault = "it is another kind of model"
    elif tokenizer.encode(_SAMPLE) != _SAMPLE_PIECES:
        fault = "its tokenizer files are missing or differ"
    elif model.config.vocab_size != len(tokenizer) or not has_the_weights():
        fault = "its weights are incomplete or differ"
    else:
        return
    remedy = (
        "Delete it from your Hugging Face cache, and it will be downloaded again."
        if name == NAME
        else f"The folder needs {', '.join(_FILES)} from there. Or unset {VARIABLE} to have them downloaded."
    )
    raise ModelError(
        f"{name} is not a copy of {NAME} at revision {REVISION[:7]}, for which the encoder model was trained: "
        f"{fault}. {remedy}"
    )


def require_installed() -> None:
    if not is_installed():
        raise ModelError(HOW_TO_INSTALL)


@cache
def shared_encoder() -> "Encoder":
    require_installed()
    return Encoder(source(), user_cache_path("tlinker") / "vectors")


def _piece_states(model: Any, ids: list[int]) -> NDArray[np.float32]:
    """A row for each piece between the opening and the closing mark. A long text takes overlapping passes."""
    import torch

    opening, *pieces, closing = ids
    share = _MAX_PIECES if len(ids) <= _MAX_PIECES else _MAX_PIECES - 2 - 2 * _MARGIN
    states = [np.zeros((0, WIDTH), np.float32)]
    for start in range(0, len(pieces), share):
        first = max(0, start - _MARGIN)
        seen = [opening, *pieces[first : start + share + _MARGIN], closing]
        state = model.roberta(torch.tensor([seen], device=model.device))[0][0, 1:-1]
        states.append(state[start - first :][:share].cpu().numpy())
    return np.vstack(states)


class Encoder:
    """The encoder loads its weights only when a text is not in the cache. It runs on a GPU if there is one."""

    def __init__(self, name: str, cache_folder: Path) -> None:
        self.name, self.cache_folder = name, cache_folder
        self._lock = threading.Lock()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        local = is_downloaded()
        if not local:
            _check_hub()
            print(f"Downloading {self.name} ({DOWNLOAD_MB} MB, once) ...", file=sys.stderr, flush=True)
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, revision=REVISION, local_files_only=local
            )
            model = transformers.AutoModelForMaskedLM.from_pretrained(
                self.name,
                revision=REVISION,
                local_files_only=local,
                use_safetensors=True,
                dtype=torch.float32,
            )
        except Exception as error:  # the readers of damaged files share no base class
            raise _unavailable(self.name, error) from error
        _check_copy(self.name, tokenizer, model.eval())
        device = (
            "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        )
        return tokenizer, model.to(device)

    def parts(self) -> tuple[Any, Any]:
        """Return the tokenizer, and a copy of the layers that shares their weights. Change no weight in place."""
        with self._lock:
            tokenizer, model = self._loaded
            return tokenizer.backend_tokenizer, copy.deepcopy(
                model.roberta, {id(weight): weight for weight in model.parameters()}
            )

    def encode(self, windows: Sequence[Window]) -> Vectors:
        """A row for each span, in order. The result is kept on disk, so a text is encoded once."""
        key = hashlib.sha256(
            ascii((NAME, REVISION, LAYER, [(text, list(spans)) for text, spans in windows])).encode()
        )
        path = self.cache_folder / f"{key.hexdigest()}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path, allow_pickle=False), dtype=np.float16)
        vectors = self.encode_afresh(windows)
        buffer = io.BytesIO()
        np.save(buffer, vectors)
        with suppress(OutputError):  # without a cache it is only slower
            write_atomically(path, buffer.getvalue())
        return vectors

    def encode_afresh(self, windows: Sequence[Window]) -> Vectors:
        """The same without the cache, which a vector for every word of a corpus would swamp."""
        return np.array(self._encode(windows) if windows else [], dtype=np.float16).reshape(-1, WIDTH)

    def _encode(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        import torch

        with self._lock, torch.inference_mode():
            tokenizer, model = self._loaded
            pieces = tokenizer([text for text, _ in windows], return_offsets_mapping=True)
            layers = model.roberta.encoder.layer
            model.roberta.encoder.layer = layers[:LAYER]
            try:
                # One at a time: on a CPU, padding costs more than batching saves.
                states = [_piece_states(model, ids) for ids in pieces["input_ids"]]
            finally:
                model.roberta.encoder.layer = layers
        rows = []
        for (_, spans), offsets, state in zip(windows, pieces["offset_mapping"], states, strict=True):
            ends = [end for _, end in offsets[1:-1]]
            for start, end in spans:
                first = min(bisect_right(ends, start), len(ends) - 1)
                last = max(first, min(bisect_right(ends, end - 1), len(ends) - 1))
                rows.append(state[first : last + 1].mean(axis=0))
        return rows

    def whole_words(self) -> set[str]:
        """The words that are common enough to be one piece."""
        tokenizer, _ = self._loaded
        return {piece[1:] for piece in tokenizer.get_vocab() if piece.startswith("Ġ")}

    def embed(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A row for each word out of context: the mean of its pieces' input embeddings."""
        with self._lock:
            tokenizer, model = self._loaded
            table = model.get_input_embeddings().weight.detach().cpu().numpy()
            pieces = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        return np.array([table[ids].mean(axis=0) for ids in pieces], dtype=np.float32)

    def fill(self, sides: Sequence[tuple[str, str]], words: Sequence[str]) -> NDArray[np.float64]:
        """Return, for each (text before, text after), the log-odds of each word standing between, in either case."""
        import torch

        scores = np.zeros((len(sides), len(words)))
        with self._lock, torch.inference_mode():
            tokenizer, model = self._loaded
            encode = partial(tokenizer.encode, add_special_tokens=False)
            spellings = [[f" {word}", word, f" {word.capitalize()}", word.capitalize()] for word in words]
            ids = [[found[0] for found in map(encode, forms) if len(found) == 1] for forms in spellings]
            opening, mask, closing = tokenizer.bos_token_id, tokenizer.mask_token_id, tokenizer.eos_token_id
            for row, (before, after) in enumerate(sides):
                left = encode(before.rstrip())[-_MAX_PIECES // 2 + 2 :]
                right = encode(after)[: _MAX_PIECES // 2 - 2]
                sequence = [opening, *left, mask, *right, closing]
                state = model.roberta(torch.tensor([sequence], device=model.device))[0][0, len(left) + 1]
                logits = model.lm_head(state)
                scores[row] = [float(logits[word_ids].logsumexp(0)) for word_ids in ids]
        return scores
