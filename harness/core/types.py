"""Short names for the array types that signatures use."""

from os import PathLike
from typing import Any, TypeAlias

from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
FilePath: TypeAlias = str | PathLike[str]
