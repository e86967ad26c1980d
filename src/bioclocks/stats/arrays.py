"""The array types that the library's signatures use."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating]
Matrix = NDArray[np.floating]
Mask = NDArray[np.bool_]
Index = NDArray[np.integer]
