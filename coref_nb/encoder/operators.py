"""ONNX Runtime's operators on float32 arrays. Each call has one thread, so that its sums always round alike."""

import functools
import struct
from collections.abc import Mapping
from typing import Any

from coref_kernels.jit import Array

_IR_VERSION, _OPSET, _FLOAT = 9, 20, 1


def operate(operator: str, *inputs: Array, **attributes: float) -> Any:
    return _session(operator, len(inputs), **attributes).run(None, {str(at): x for at, x in enumerate(inputs)})[0]


@functools.cache
def _session(operator: str, count: int, **attributes: float) -> Any:
    """A graph of one node, written as onnx.proto has it, since the `onnx` package is slow to import."""
    import onnxruntime

    names, options = list(map(str, range(count))), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    settings = [_message({1: name, 2: value, 20: _FLOAT}) for name, value in attributes.items()]
    node = _message({1: names, 2: "output", 4: operator, 5: settings})
    inputs = [_message({1: name, 2: _message({1: _message({1: _FLOAT})})}) for name in names]
    graph = _message({1: node, 11: inputs, 12: _message({1: "output"})})
    model = _message({1: _IR_VERSION, 7: graph, 8: _message({2: _OPSET})})
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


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
