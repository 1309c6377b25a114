"""Embeddings in word2vec's text format."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

import numpy as np

from harness.core.errors import InputError
from harness.core.notes import counted, note
from harness.core.types import FilePath, Floats
from harness.formats.ids import text_ids
from harness.formats.tables import write_lines

_BLOCK_VALUES = 2**20


def write_vectors(ids: Sequence[Hashable], vectors: Floats, path: FilePath) -> None:
    """Write the counts of rows and dimensions, then each id with its vector, to the last digit of a float32.

    The format ends an id at the first blank, so blanks become "_", with more at the end if that id is taken.
    """
    vectors = np.ascontiguousarray(vectors, np.float32)
    if vectors.ndim != 2 or len(vectors) != len(ids) or not vectors.shape[1]:
        raise InputError(f"{counted(len(ids), 'id')} cannot go with vectors of the shape {vectors.shape}.", path)
    rows = map("{} {}".format, _words(text_ids(ids)), _rows(vectors))
    write_lines(path, chain([f"{len(vectors)} {vectors.shape[1]}"], rows))


def _words(ids: list[str]) -> list[str]:
    taken = set(ids)
    spaced = [at for at, name in enumerate(ids) if len(name.split()) > 1]
    for at in spaced:
        ids[at] = re.sub(r"\s", "_", ids[at])
        while ids[at] in taken:
            ids[at] += "_"
        taken.add(ids[at])
    if spaced:
        note(f'blanks in {counted(len(spaced), "id")} written as "_", since the word2vec format cannot hold them')
    return ids


def _rows(vectors: Floats) -> Iterator[str]:
    """Arrow writes the shortest digits that read back exactly, with no Python object for each number."""
    import pyarrow
    import pyarrow.compute

    width = vectors.shape[1]
    space = pyarrow.StringArray.from_buffers(1, pyarrow.py_buffer(np.array([0, 1], np.int32)), pyarrow.py_buffer(b" "))[
        0
    ]
    step = max(_BLOCK_VALUES // width, 1)
    for start in range(0, len(vectors), step):
        values = vectors[start : start + step].ravel()
        offsets = np.arange(0, len(values) + 1, width, dtype=np.int32)
        # From buffers, since pyarrow.array() would import pandas.
        texts = pyarrow.Array.from_buffers(pyarrow.float32(), len(values), [None, pyarrow.py_buffer(values)]).cast(
            "string"
        )
        ends = pyarrow.Array.from_buffers(pyarrow.int32(), len(offsets), [None, pyarrow.py_buffer(offsets)])
        lists = pyarrow.ListArray.from_arrays(ends, texts)
        yield from pyarrow.compute.binary_join(lists, space).to_pylist()
