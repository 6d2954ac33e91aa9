from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from app.align.native import filter_attention, warp

SHARES = st.floats(0, 1, width=32)


def path_score(scores, skip_costs, entries):
    spans = pairwise([*entries, scores.shape[1]])
    return sum(
        row[first:end].sum(dtype=float) if end > first else -cost
        for row, cost, (first, end) in zip(scores, skip_costs, spans, strict=True)
    )


@given(arrays(np.float32, array_shapes(min_dims=3, max_dims=3, max_side=9), elements=SHARES))
def test_filtering_equals_plain_numpy(heads):
    weights = np.linspace(1, 0.2, len(heads))
    columns = heads / (np.linalg.norm(heads, axis=1, keepdims=True) + 0.01)
    expected = np.tensordot(weights, columns, 1)
    assert filter_attention(heads, weights) == pytest.approx(expected, abs=1e-5)


@given(st.data(), st.integers(1, 5), st.integers(1, 8))
def test_warping_finds_the_best_of_all_paths(data, rows, frames):
    scores = data.draw(arrays(np.float32, (rows, frames), elements=st.floats(-1, 1, width=32)))
    skip_costs = data.draw(arrays(np.float32, rows, elements=SHARES))
    every_path = combinations_with_replacement(range(frames + 1), rows - 1)
    best = max(path_score(scores, skip_costs, (0, *later)) for later in every_path)

    entries = warp(scores, skip_costs).tolist()

    assert entries[0] == 0 and entries == sorted(entries)
    assert path_score(scores, skip_costs, entries) == pytest.approx(best, abs=1e-5)
