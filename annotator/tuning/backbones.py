"""The two encoders that can be tuned: a small one that is tuned whole, and the downloaded one with an adapter."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from annotator.errors import ModelError, first_line
from annotator.files import write_atomically
from annotator.learning.folders import ModelFolder
from annotator.neural.networks import ADAPTER, GRAPH, TOKENIZER
from annotator.neural.pieces import Splitter
from annotator.neural.readers import adapted_depth
from annotator.nlp.encoder import shared_encoder
from annotator.tuning.onnx_graph import read_graph, write_graph

_RANK, _SCALE, _ADAPTED_LAYERS = 16, 2.0, 7


class Backbone(ABC):
    """A backbone is a pretrained encoder in which just the weights to be tuned require a gradient."""

    encoder: Any
    splitter: Splitter

    @abstractmethod
    def save(self, folder: ModelFolder) -> None:
        """Write what `neural.networks` needs to run the encoder as it now is."""

    def _without_attention_dropout(self) -> None:
        """It needs a random number for every two pieces in every head, which is slow on a CPU."""
        for name, module in self.encoder.named_modules():
            if name.endswith("attention.self.dropout"):
                module.p = 0.0


class WholeBackbone(Backbone):
    """A small encoder of BERT's type, tuned whole but for its word embeddings, and saved as ONNX."""

    def __init__(self, encoder: Any, tokenizer: str, *, quantised: bool) -> None:
        self.encoder, self.splitter, self._quantised = encoder, Splitter(tokenizer), quantised
        self.encoder.pooler = None
        self.encoder.get_input_embeddings().requires_grad_(False)
        self._without_attention_dropout()

    @classmethod
    def pretrained(cls, name: str, revision: str | None, layers: int, *, quantised: bool) -> "WholeBackbone":
        """Load an encoder from Hugging Face or from a folder, and keep only its lowest `layers`."""
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
            encoder = transformers.AutoModel.from_pretrained(
                name,
                revision=revision,
                use_safetensors=True,
                dtype=torch.float32,
                attn_implementation="eager",
            )
        except Exception as error:  # the readers of damaged files share no base class
            raise ModelError(
                f"The encoder {name} cannot be loaded ({first_line(error)}). Check the network, or give a folder."
            ) from error
        kind = encoder.config.model_type, getattr(encoder.config, "hidden_act", "")
        if kind != ("bert", "gelu"):
            raise ModelError(
                f"{name} is of the type “{kind[0]}”. Choose an encoder of the type “bert”, with GELU."
            )
        del encoder.encoder.layer[layers:]
        return cls(encoder, tokenizer.backend_tokenizer.to_str(), quantised=quantised)

    def save(self, folder: ModelFolder) -> None:
        write_atomically(folder.path / GRAPH, write_graph(self.encoder, quantised=self._quantised))
        write_atomically(folder.path / TOKENIZER, self.splitter.definition.encode())


class AdaptedBackbone(Backbone):
    """The downloaded encoder, with a change of low rank to each matrix of its upper layers (Hu et al.'s LoRA)."""

    def __init__(self, layers: int) -> None:
        """Only the lowest `layers` are kept."""
        tokenizer, self.encoder = shared_encoder().parts()
        del self.encoder.encoder.layer[layers:]
        self.splitter = Splitter(tokenizer.to_str())
        self.encoder.requires_grad_(False)
        upper = set(self.encoder.encoder.layer[-_ADAPTED_LAYERS:].modules())
        for name, module in list(self.encoder.named_modules()):
            if module in upper and isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, _Adapted(module))
        self._without_attention_dropout()

    def save(self, folder: ModelFolder) -> None:
        factors = {
            f"{name}.{part}": (scale * factor.weight).detach().cpu().numpy().astype(np.float16)
            for name, module in self.encoder.named_modules()
            if isinstance(module, _Adapted)
            for part, factor, scale in (("up", module.up, _SCALE), ("down", module.down, 1.0))
        }
        folder.write_arrays(ADAPTER, factors)

    def restore(self, factors: Mapping[str, np.ndarray]) -> None:
        """Take up the factors that `save` wrote."""
        for name, factor in factors.items():
            scale = _SCALE if name.endswith(".up") else 1.0
            self.encoder.get_submodule(name).load_state_dict({"weight": torch.tensor(factor).float() / scale})


def reopen_backbone(folder: ModelFolder) -> Backbone:
    """Return a saved model's encoder, ready for more tuning."""
    if not folder.manifest().settings["adapter"]:
        encoder, quantised = read_graph(folder.read_bytes(GRAPH))
        return WholeBackbone(encoder, folder.read_bytes(TOKENIZER).decode(), quantised=quantised)
    factors = folder.read_arrays(ADAPTER)
    backbone = AdaptedBackbone(adapted_depth(factors))
    backbone.restore(factors)
    return backbone


class _Adapted(nn.Module):  # type: ignore[misc]
    def __init__(self, frozen: nn.Module) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, _RANK, bias=False)
        self.up = nn.Linear(_RANK, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.frozen(inputs) + self.up(_SCALE * self.down(inputs))
