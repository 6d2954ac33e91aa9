"""Writing a GGUF file with one tensor in memory at a time."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as WeightType
from numpy.typing import NDArray

from app.base.cancel import CancelToken


class PlannedTensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    kind: WeightType
    load: Callable[[], NDArray[Any]]


def write_gguf(
    writer: gguf.GGUFWriter, tensors: Sequence[PlannedTensor], cancel: CancelToken | None
) -> None:
    """Write the writer's metadata and these tensors, then close it."""
    try:
        for name, shape, kind, _ in tensors:
            block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
            size = prod(shape) // block * block_bytes
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tensors:
            if cancel:
                cancel.check()
            values = np.ascontiguousarray(tensor.load(), np.float32)
            writer.write_tensor_data(gguf.quantize(values, tensor.kind))
    finally:
        writer.close()
