"""An encoder of BERT's type as an ONNX graph for one window.

The graph is written out here because a traced one has forty small steps for each attention, which ONNX Runtime does
not recognise as one. This also keeps PyTorch's names on the weights, so that a round can read them back.
"""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, load_from_string, numpy_helper

from annotator.learning.network import Weights
from annotator.neural.pieces import LONGEST_WINDOW

_FUSED = "com.microsoft"
_PARTS = ("query", "key", "value")


class _Graph:
    """Each method adds some steps, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Weights], config: Any) -> None:
        self.weights, self.config = weights, config
        self.steps: list[Any] = []
        self.constants: list[Any] = []

    def step(self, operation: str, *inputs: str, **attributes: Any) -> str:
        result = str(len(self.steps))
        self.steps.append(
            helper.make_node(operation, inputs, [result], f"{operation} {result}", **attributes)
        )
        return result

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        self.constants.append(numpy_helper.from_array(self.weights[name] if value is None else value, name))
        return name

    def dense(self, name: str, inputs: str) -> str:
        matrix = self.constant(f"{name}.weight", self.weights[f"{name}.weight"].T)
        return self.step("Add", self.step("MatMul", inputs, matrix), self.constant(f"{name}.bias"))

    def normalised_sum(self, name: str, first: str, second: str) -> str:
        scale, shift = (self.constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self.step("Add", first, second)
        return self.step("LayerNormalization", total, scale, shift, epsilon=self.config.layer_norm_eps)

    def embeddings(self, ids: str) -> str:
        positions, kinds = (
            self.weights[f"embeddings.{part}_embeddings.weight"] for part in ("position", "token_type")
        )
        table = self.constant("positions", positions[: LONGEST_WINDOW + 2] + kinds[0])
        placed = self.step(
            "Slice", table, self.constant("first", np.array([0])), self.step("Shape", ids, start=1)
        )
        words = self.step("Gather", self.constant("embeddings.word_embeddings.weight"), ids)
        return self.normalised_sum("embeddings", words, placed)

    def layer(self, name: str, inputs: str) -> str:
        joined = (
            self.constant(
                f"{name}.attention.self.{part}",
                np.concatenate([self.weights[f"{name}.attention.self.{own}.{part}"] for own in _PARTS]).T,
            )
            for part in ("weight", "bias")
        )
        seen = self.step(
            "Attention", inputs, *joined, domain=_FUSED, num_heads=self.config.num_attention_heads
        )
        middle = self.normalised_sum(
            f"{name}.attention.output", self.dense(f"{name}.attention.output.dense", seen), inputs
        )
        wide = self.step("Gelu", self.dense(f"{name}.intermediate.dense", middle), domain=_FUSED)
        return self.normalised_sum(f"{name}.output", self.dense(f"{name}.output.dense", wide), middle)


def write_graph(encoder: Any, *, quantised: bool) -> bytes:
    """Return the graph from `ids` to the last layer's states, with its matrices in int8 if `quantised`."""
    from onnxruntime.quantization import QuantType, quant_utils, quantize_dynamic

    graph = _Graph(
        {name: value.cpu().numpy() for name, value in encoder.state_dict().items()}, encoder.config
    )
    states = graph.embeddings("ids")
    for number in range(len(encoder.encoder.layer)):
        states = graph.layer(f"encoder.layer.{number}", states)
    inputs = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "pieces"])
    outputs = helper.make_tensor_value_info(
        states, TensorProto.FLOAT, [1, "pieces", encoder.config.hidden_size]
    )
    model = helper.make_model(
        helper.make_graph(graph.steps, "encoder", [inputs], [outputs], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    if not quantised:
        return bytes(model.SerializeToString())
    # The quantiser would otherwise advise fusing the graph first.
    quant_utils.add_pre_process_metadata(model)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "encoder.onnx")
        # Without the reduced range, sums overflow on processors that lack VNNI.
        quantize_dynamic(
            model,
            path,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        return path.read_bytes()


def read_graph(content: bytes) -> tuple[Any, bool]:
    """Return the PyTorch encoder that `write_graph` wrote, and whether it was quantised."""
    from transformers import BertConfig, BertModel

    graph = load_from_string(content).graph
    stored = {constant.name: numpy_helper.to_array(constant) for constant in graph.initializer}
    settings = {
        setting.name: helper.get_attribute_value(setting) for step in graph.node for setting in step.attribute
    }
    weights = dict(_as_in_pytorch(_dequantised(stored)))
    words, width = weights["embeddings.word_embeddings.weight"].shape
    config = BertConfig(
        vocab_size=words,
        hidden_size=width,
        num_hidden_layers=sum(name.endswith("intermediate.dense.bias") for name in weights),
        num_attention_heads=settings["num_heads"],
        intermediate_size=len(weights["encoder.layer.0.intermediate.dense.bias"]),
        max_position_embeddings=len(stored["positions"]),
        type_vocab_size=1,
        layer_norm_eps=settings["epsilon"],
        attn_implementation="eager",
    )
    encoder = BertModel(config, add_pooling_layer=False)
    encoder.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return encoder, any(name.endswith("_quantized") for name in stored)


def _dequantised(stored: Mapping[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Each tuned weight is put at random within its step. At the middle, small changes would be rounded away again."""
    for name, value in stored.items():
        if name.endswith("_quantized"):
            name = name.removesuffix("_quantized")
            steps = value.astype(np.float32) - stored[f"{name}_zero_point"]
            if name.startswith("encoder."):
                steps += torch.rand(steps.shape).numpy() - 0.5
            yield name, steps * stored[f"{name}_scale"]
        elif name != "first" and not name.endswith(("_scale", "_zero_point")):
            yield name, value


def _as_in_pytorch(constants: Iterable[tuple[str, np.ndarray]]) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in constants:
        layer, _, part = name.rpartition(".")
        if name == "positions":
            yield "embeddings.position_embeddings.weight", value
            yield "embeddings.token_type_embeddings.weight", np.zeros_like(value[:1])
        elif layer.endswith("attention.self"):
            yield from zip((f"{layer}.{own}.{part}" for own in _PARTS), np.split(value.T, 3), strict=True)
        else:
            yield name, value.T if name.startswith("encoder.") else value
