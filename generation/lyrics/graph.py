"""Builds a Transformer's layers as one ONNX Runtime graph, with 8-bit products.

A beam has few rows, so a pass in torch is spent on fetching weights and on Python. This halves
the first and removes the second, on processors with or without bf16.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray
from scipy.linalg import hadamard

Floats = NDArray[np.float32]
_MIXED_TOGETHER = 64
_EXTRAS = "com.microsoft"
_ROWS_IN_CACHE = 128
_STEPS = 127
_UNSIGNED_ZERO = 128


class Graph:
    """Values are named by strings. Any other argument of an operator becomes a constant."""

    def __init__(self) -> None:
        self._names = (f"v{number}" for number in count())
        versions = [onnx.helper.make_opsetid("", 23), onnx.helper.make_opsetid(_EXTRAS, 1)]
        self._model = onnx.ModelProto(ir_version=11, opset_import=versions)
        self._graph = self._model.graph
        self._weights: dict[str, onnxruntime.OrtValue] = {}
        self._empty_caches: dict[str, Floats] = {}

    def input(self, kind: int = onnx.TensorProto.FLOAT) -> str:
        name = next(self._names)
        self._graph.input.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, results: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [next(self._names) for _ in range(results)]
        self._graph.node.append(onnx.helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def product(self, rows: str, *weights: torch.Tensor) -> str:
        """As linear layers with no bias, side by side, on a batch of one.

        A few outliers would take up all 8 bits, so a Hadamard matrix first spreads each over its
        neighbours. The weights are turned the same way, which leaves the product unchanged.
        """
        width = weights[0].shape[1]
        block = math.gcd(width, _MIXED_TOGETHER)
        turn = torch.tensor(hadamard(block) / block**0.5, dtype=torch.float32)
        parts = (
            _rounded(part, turn) for whole in weights for part in torch.split(whole, _ROWS_IN_CACHE)
        )
        columns, steps = (torch.cat(each, -1) for each in zip(*parts, strict=True))
        levels, zero = columns.numpy(), np.array(0, np.int8)
        if signed_products_overflow():
            levels, zero = (
                levels.view(np.uint8) ^ _UNSIGNED_ZERO,
                np.array(_UNSIGNED_ZERO, np.uint8),
            )

        rows = self.op("MatMul", self.op("Reshape", rows, [-1, block]), turn)
        rows = self.op("Reshape", rows, [1, -1, width])
        largest = self.op("ReduceMax", self.op("Abs", rows), [-1])
        step = np.float32(1 / _STEPS), np.uint8(_UNSIGNED_ZERO)
        rounded = self.op("QuantizeLinear", self.op("Div", rows, largest), *step)
        factors = rounded, levels, step[0], steps, step[1], zero
        return self.op("Mul", self.op("MatMulIntegerToFloat", *factors, domain=_EXTRAS), largest)

    def products(self, rows: str, weights: Sequence[torch.Tensor]) -> list[str]:
        """Several layers on the same rows, as one product."""
        joined = self.product(rows, *weights)
        sizes = [len(weight) for weight in weights]
        return self.ops(len(sizes), "Split", joined, sizes, axis=-1) if sizes[1:] else [joined]

    def attention(
        self, queries: str, keys: str, values: str, mask: str, heads: int, groups: int, size: int
    ) -> tuple[str, str, str]:
        """Adds two inputs, the past keys and values, and gives them back with the new ones.

        The mask is repeated for each head of a group. The runtime's own operator is slower.
        """

        def by_head(rows: str, count: int) -> str:
            return self.op("Transpose", self.op("Reshape", rows, [-1, count, size]), perm=[1, 0, 2])

        def after_past(rows: str) -> str:
            self._empty_caches[past := self.input()] = np.zeros((groups, 0, size), np.float32)
            return self.op("Concat", past, by_head(rows, groups), axis=1)

        keys, values = after_past(keys), after_past(values)
        grouped = self.op("Reshape", by_head(queries, heads), [groups, -1, size])
        scores = self.op("FusedMatMul", grouped, keys, transB=1, alpha=size**-0.5, domain=_EXTRAS)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask)), values)
        attended = self.op(
            "Transpose", self.op("Reshape", mixed, [heads, -1, size]), perm=[1, 0, 2]
        )
        return attended, keys, values

    def finish(self, outputs: Sequence[str]) -> "Compiled":
        self._graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        # Idle threads that spin would take the cores from the next graph.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # A file cannot pass 2 GB, so the large weights are handed over beside it.
        options.add_external_initializers(list(self._weights), list(self._weights.values()))
        session = onnxruntime.InferenceSession(self._model.SerializeToString(), options)
        return Compiled(session, [value.name for value in self._graph.input], self._empty_caches)

    def _constant(self, value: Any) -> str:
        name = next(self._names)
        array = (
            value.float().numpy(force=True)
            if isinstance(value, torch.Tensor)
            else np.asarray(value)
        )
        if array.ndim == 2 and array.itemsize == 1:
            kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = onnx.TensorProto(name=name, dims=array.shape, data_type=kind)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value=name)
            self._weights[name] = onnxruntime.OrtValue.ortvalue_from_numpy(array)
        else:
            tensor = onnx.numpy_helper.from_array(array, name)
        self._graph.initializer.append(tensor)
        return name


@dataclass(frozen=True)
class Compiled:
    session: onnxruntime.InferenceSession
    inputs: Sequence[str]
    empty_caches: dict[str, Floats]

    def __call__(self, *arrays: Any) -> list[Any]:
        """In the order in which the graph's inputs were made. A first pass leaves out the past."""
        given = dict(zip(self.inputs, arrays, strict=False))
        outputs: list[Any] = self.session.run(None, self.empty_caches | given)
        return outputs


def _rounded(weight: torch.Tensor, turn: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    turned = (weight.float().reshape(-1, len(turn)) @ turn).view(weight.shape)
    steps = turned.abs().amax(1).clamp(min=1e-12) / _STEPS
    return (turned / steps[:, None]).round().to(torch.int8).T, steps


def signed_products_overflow() -> bool:
    """Intel and AMD processors without VNNI add pairs of signed products in 16 bits."""
    has = torch.cpu.get_capabilities().get
    return has("architecture") == "x86_64" and not (has("avx512_vnni") or has("avx_vnni"))
