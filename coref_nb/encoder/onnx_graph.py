"""Graphs for ONNX Runtime. They are written as onnx.proto has it, since the `onnx` package is slow to import."""

import struct
from collections.abc import Mapping
from typing import Any

import onnxruntime

from coref_kernels.jit import Array

FLOAT, INT64 = 1, 7
_IR_VERSION, _OPSET, _EXTERNAL = 9, 20, 1


class OnnxGraph:
    def __init__(self, inputs: Mapping[str, int], constants: Mapping[str, Array]) -> None:
        self._inputs, self._constants, self._nodes = inputs, constants, list[bytes]()

    def __call__(self, operator: str, *inputs: str, **attributes: float | list[int]) -> str:
        """Add a node, and give the name of its output."""
        output = str(len(self._nodes))
        settings = [_attribute(name, value) for name, value in attributes.items()]
        self._nodes.append(_message({1: list(inputs), 2: output, 4: operator, 5: settings}))
        return output

    def session(self, *outputs: str) -> onnxruntime.InferenceSession:
        """Each run has one thread, because sums that are split among threads round differently."""
        options, constants = onnxruntime.SessionOptions(), self._constants
        options.intra_op_num_threads = 1
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, constants.values()))
        options.add_external_initializers(list(constants), values)
        tensors = [
            _message({1: value.shape(), 2: value.element_type(), 8: name, 14: _EXTERNAL})
            for name, value in zip(constants, values, strict=True)
        ]
        inputs = [_message({1: name, 2: _message({1: _message({1: kind})})}) for name, kind in self._inputs.items()]
        graph = _message({1: self._nodes, 5: tensors, 11: inputs, 12: [_message({1: name}) for name in outputs]})
        model = _message({1: _IR_VERSION, 7: graph, 8: _message({2: _OPSET})})
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _attribute(name: str, value: float | list[int]) -> bytes:
    field, kind = {float: (2, 1), int: (3, 2), list: (8, 7)}[type(value)]
    return _message({1: name, field: value, 20: kind})


def _message(fields: Mapping[int, Any]) -> bytes:
    """Protocol Buffers, by field number."""
    message = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                message += _varint(number << 3) + _varint(value)
            elif isinstance(value, float):
                message += _varint(number << 3 | 5) + struct.pack("<f", value)
            else:
                content = value.encode() if isinstance(value, str) else value
                message += _varint(number << 3 | 2) + _varint(len(content)) + content
    return message


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
