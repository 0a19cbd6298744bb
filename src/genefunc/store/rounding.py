"""How finely a term's scores are stored, and the bytes that hold them.

Rounding never reverses two scores, and never sees a label. The bytes are a kind, then blocks that
are compressed apart, so that each has a Huffman code of its own.
"""

import struct
import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import zstandard

from genefunc.model.coded import Coded

MOST_EXACT_GENES = 2048
"""A table of so few genes is small anyway, and is not rounded."""
KEPT = 255
"""The code of a score that is stored apart from the others."""

_FLOATS, _LEVELS, _STEPS, _VALUES_OF_LEVELS, _NEAR_STEPS = range(5)
_SIZES = struct.Struct("<II")

# The grid's corners in log-odds, and its steps in each unit between two of them.
_CORNERS = np.array([-60, -8, -7, -5.5, -4, 8, 60], np.float32)
_STEPS_PER_UNIT = np.array([2, 8, 32, 128, 512, 32], np.float32)


class _Contexts(threading.local):
    """Setting up a context costs more than a column does, so each thread keeps its own."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_ZSTD = _Contexts()


@dataclass(frozen=True)
class Exact:
    """Keeps every float32."""

    def pack(self, scores: np.ndarray) -> bytes:
        return _joined(_FLOATS, *_planes(scores))


@dataclass(frozen=True)
class ByRank:
    """Keeps the `best` scores. The others share levels, which hold more genes further down.

    A level's value is the median of its genes' scores. Since only ranks count, any scale suits.

    Attributes
    ----------
    narrowest
        The genes in the first level. Widths grow with the square of the rank, as a tie's effect on
        average precision shrinks.
    widest
        The largest share of all genes in one level, unless they were tied before.
    """

    best: int
    narrowest: int
    widest: float

    def pack(self, scores: np.ndarray) -> bytes:
        from genefunc.store.levels import to_levels  # Late, since readers have no need of numba.

        codes, levels, kept = to_levels(scores, self._starts(len(scores)), KEPT)
        return _joined(_LEVELS, codes, _planes(np.concatenate([kept, levels])).ravel())

    @cache  # noqa: B019 - There are two instances.
    def _starts(self, genes: int) -> np.ndarray:
        """The rank at which each level starts."""
        starts, rank = [], self.best
        while rank < genes:
            starts.append(rank)
            # The last levels narrow again, so that outliers do not pass for usual scores.
            limits = self.narrowest * (rank / self.best) ** 2, self.widest * genes
            rank += max(self.narrowest, int(min(*limits, 0.75 * (genes - rank))))
        assert len(starts) < KEPT - 1
        return np.array(starts, np.int64)


@dataclass(frozen=True)
class OnGrid:
    """Rounds calibrated log-odds to one grid for all terms, so a parent stays above its child.

    A probability moves by at most 2% from 0.001 up, and by 0.1% from 0.02 up, where ties would cost
    average precision.
    """

    def pack(self, scores: np.ndarray) -> bytes:
        from genefunc.store.levels import to_steps

        codes = to_steps(scores, _CORNERS, _STEPS_PER_UNIT)
        # Most terms have most genes within 255 steps, and one byte packs better than two.
        start = np.sort(codes[::16])[len(codes) // 3200]
        near = np.minimum(codes - start, KEPT).astype(np.uint8)
        if len(far := codes[near == KEPT]) > len(codes) / 4:
            return _joined(_STEPS, *_planes(codes))
        header = np.array([start], "<u2").view(np.uint8)
        return _joined(_NEAR_STEPS, near, *_planes(far), header)


Rounding = Exact | ByRank | OnGrid

EXACT = Exact()
BY_RANK = ByRank(best=512, narrowest=5, widest=1 / 14)
COARSE_BY_RANK = ByRank(best=64, narrowest=2, widest=1 / 12)
ON_GRID = OnGrid()


def pack(scores: np.ndarray, rounding: Rounding, genes: int | None = None) -> bytes:
    """`genes` counts those of the whole table, if the scores are for a block of them."""
    is_small = (genes or len(scores)) <= MOST_EXACT_GENES
    return (EXACT if is_small else rounding).pack(np.require(scores, np.float32, ["C", "W"]))


def pack_following(scores: np.ndarray, leader: bytes) -> bytes:
    """Scores that are a function of another column's need only new values for its levels."""
    if leader[0] != _LEVELS:
        return pack(scores, EXACT)
    codes, floats = _blocks(leader)
    levels = np.full(KEPT + 1, np.nan, np.float32)
    levels[codes] = scores
    values = np.concatenate([scores[codes == KEPT], levels], dtype=np.float32)
    return _joined(_VALUES_OF_LEVELS, _planes(values[: len(floats) // values.itemsize]).ravel())


def unpack(packed: bytes, leader: bytes = b"") -> Coded:
    """The values are float32."""
    blocks = _blocks(packed)
    if packed[0] == _VALUES_OF_LEVELS:
        blocks.insert(0, _blocks(leader)[0])
    if packed[0] == _FLOATS:
        return Coded.of(_from_planes(blocks, "<f4"))
    if packed[0] == _STEPS:
        low, high = blocks
        return Coded(_grid(), high.astype(np.uint16) << 8 | low)
    codes, kept = blocks[0].astype(np.intp), np.flatnonzero(blocks[0] == KEPT)
    if packed[0] == _NEAR_STEPS:
        (start,) = blocks[3].view("<u2").tolist()
        exact, levels = _grid().take(_from_planes(blocks[1:3], "<u2")), _grid()[start:][:KEPT]
    else:
        floats = _from_planes(blocks[1].reshape(4, -1), "<f4")
        exact, levels = floats[: len(kept)], floats[len(kept) :]
    codes[kept] = np.arange(len(levels), len(levels) + len(kept))
    return Coded(np.concatenate([levels, exact]), codes)


@cache
def _grid() -> np.ndarray:
    places = np.cumsum([0, *np.diff(_CORNERS) * _STEPS_PER_UNIT], dtype=float)
    points = np.interp(np.arange(places[-1] + 1), places, _CORNERS)
    return np.append(np.nan, points).astype(np.float32)


def _planes(numbers: np.ndarray) -> np.ndarray:
    """Each number's first byte, then each one's second, and so on. The high ones pack well."""
    return numbers.view(np.uint8).reshape(-1, numbers.itemsize).T.copy()


def _from_planes(planes: list[np.ndarray] | np.ndarray, dtype: str) -> np.ndarray:
    numbers = np.empty((len(planes[0]), len(planes)), np.uint8)
    for byte, plane in enumerate(planes):
        numbers[:, byte] = plane
    return numbers.view(dtype).ravel()


def _joined(kind: int, *blocks: np.ndarray) -> bytes:
    parts = [bytes([kind])]
    for block in blocks:
        compressed = _ZSTD.compress(block.data)
        parts += [_SIZES.pack(len(compressed), len(block)), compressed]
    return b"".join(parts)


def _blocks(packed: bytes) -> list[np.ndarray]:
    blocks, at = [], 1
    while at < len(packed):
        stored, size = _SIZES.unpack_from(packed, at)
        at += _SIZES.size + stored
        plain = _ZSTD.decompress(packed[at - stored : at], size)
        blocks.append(np.frombuffer(plain, np.uint8))
    return blocks
