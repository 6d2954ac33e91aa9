"""Choosing among the CPU kernels of native/kernels."""

import os
from typing import Any, TypeAlias

from app.align.native import library

KernelSet: TypeAlias = Any

PANEL = 64
INPUT_BLOCK = 128
_VECTOR_BITS = {"off": 0, "avx2": 256}


def kernel_set() -> KernelSet | None:
    """Return the fastest kernels that this CPU runs, within the limit set by WORDCUE_KERNELS."""
    bits = _VECTOR_BITS.get(os.environ.get("WORDCUE_KERNELS", ""), 512)
    return library().wordcue_kernels(bits) or None
