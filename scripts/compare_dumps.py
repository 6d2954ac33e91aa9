"""Compare two folders of tensor dumps, and name the first stage that differs."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np

ORDER = [
    "enc.mel",
    "enc.conv1",
    "enc.conv2",
    "enc.embed",
    "enc.block",
    "enc.final",
    "dec.embed",
    "dec.block",
    "dec.out_before_head",
    "dec.logits",
]


def position(stage: str) -> tuple[int, list[int]]:
    group = next((i for i, start in enumerate(ORDER) if stage.startswith(start)), len(ORDER))
    return group, [int(number) for number in re.findall(r"\d+", stage)]


def relative_error(expected: Path, actual: Path) -> float:
    a, b = (np.fromfile(path, "<f4") for path in (expected, actual))
    if a.shape != b.shape:
        return float("inf")
    return float(np.linalg.norm(a - b) / max(float(np.linalg.norm(a)), 1e-20))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("expected", type=Path)
    parser.add_argument("actual", type=Path)
    parser.add_argument("--tolerance", type=float, default=0.1, help="of the relative L2 error")
    arguments = parser.parse_args()
    folders = arguments.expected, arguments.actual
    ours, theirs = ({path.stem for path in folder.glob("*.f32")} for folder in folders)
    if not ours & theirs:
        sys.exit("The folders have no stage in common.")
    differing = []
    for stage in sorted(ours & theirs, key=position):
        error = relative_error(*(folder / f"{stage}.f32" for folder in folders))
        print(f"{stage:24} {error:.5f}")
        if not error <= arguments.tolerance:
            differing.append(stage)
    print(f"First stage that differs: {differing[0]}" if differing else "All stages agree.")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
