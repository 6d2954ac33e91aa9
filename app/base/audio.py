"""The one audio format that recognition works in: 16 kHz mono float32."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000

Samples: TypeAlias = NDArray[np.float32]
