"""The vector functions, compiled, against NumPy."""

import numpy as np

from coref_kernels.base import simd
from coref_kernels.base.simd import dot, equal_lanes, floats_where_equal, gather, load, lowest_bit, resized, store
from coref_kernels.jit import kernel


@kernel
def exercise(words, small, places, out, floats):
    found = gather(words, 3, load(places, 1, 8))
    store(out, 1, (found * 0x9E3779B1 + found) >> 5)
    store(floats, 0, floats_where_equal(found, load(places, 1, 8), load(places, 2, 8)))
    one, other = load(small, 0, 32), load(small, 5, 32)
    return dot(resized(one, np.int16), resized(other, np.int16)), equal_lanes(one, small[31]), lowest_bit(len(small))


def test_vectors_compute_what_numpy_does():
    random = np.random.default_rng(0)
    words, small = random.random(20, np.float32).view(np.uint32), random.integers(-128, 128, 40, np.int8)
    places, out, floats = (
        np.array([0, 4, 4, 9, 16, 0, 0, 2, 7, 7], np.uint32),
        np.zeros(10, np.uint32),
        np.ones(8, "f4"),
    )
    product, equal, lowest = exercise(words, small, places, out, floats)
    found = words[3 + places[1:9]]
    assert out.tolist() == [0, *((found * np.uint32(0x9E3779B1) + found) >> 5), 0]
    assert floats.tolist() == np.where(places[1:9] == places[2:], found.view(np.float32), 0).tolist()
    assert product == small[:32].astype(int) @ small[5:37]
    assert (equal, lowest) == (sum(1 << lane for lane in range(32) if small[lane] == small[31]), 3)


def test_an_aligned_array_starts_on_a_cache_line():
    assert {simd.aligned_empty((rows, 3), np.int16).ctypes.data % 64 for rows in range(1, 9)} == {0}


@kernel
def exercise_scalars(data, code, mask):
    return simd.load_word(data, 3), simd.among(code, mask)


def test_words_and_masks():
    data = np.arange(200, 216, dtype=np.uint8)
    assert exercise_scalars(data, 63, -(2**63)) == (int.from_bytes(data[3:11].tobytes(), "little"), True)
    assert [exercise_scalars(data, code, 0b101)[1] for code in range(4)] == [True, False, True, False]
