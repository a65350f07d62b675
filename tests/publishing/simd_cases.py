"""Runs in the browser, once with NumPy's own loops and once with ours: see test_simd.py."""

import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

ODD = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-42, 3e38]
SPARSE = [(67, 63), (5, 1024), (4, 1025), (1024, 5), (1025, 4), (1024, 256)]


def laid_out(random, shape, odd=False):
    """Random numbers, in one of the many ways that an array can lie in memory."""
    order = random.permutation(len(shape))
    steps = random.choice([1, 1, 1, 2, -1], len(shape))
    room = random.standard_normal([2 * shape[axis] + 1 for axis in order], np.float32)
    if odd:
        room.flat[random.integers(room.size, size=room.size // 4)] = random.choice(ODD, 50)
    spaced = room[tuple(slice(None, None, step) for step in steps)]
    array = spaced[tuple(slice(shape[axis]) for axis in order)].transpose(np.argsort(order))
    return array.copy() if random.random() < 0.3 else array


def products(random):
    sides = [0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 17]
    for rows, columns in itertools.product(sides, sides):
        for depth in (0, 1, 6, 25, random.choice([799, 800, 801, 1700])):
            stacks = [[(), (), (3,), (2, 1)][random.integers(4)] for _ in "lr"]
            left = laid_out(random, (*stacks[0], rows, depth), odd=depth == 6)
            right = laid_out(random, (*stacks[1], depth, columns))
            yield left @ right
            yield np.matmul(left, right, out=laid_out(random, (left @ right).shape))
    for (rows, depth), columns in itertools.product(SPARSE, [1, 3, 10, 12, 13, 24, 32, 33, 70]):
        for stacks in ([(), ()], [(), (25,)], [(2,), (2,)])[: 3 if rows < 100 else 1]:
            left = laid_out(random, (*stacks[0], rows, depth), odd=random.random() < 0.2)
            left[random.random(left.shape) < 0.8] = 0
            right = laid_out(random, (*stacks[1], depth, columns))
            if random.random() < 0.3:  # which times 0 is not 0
                right[..., -1, -1] = random.choice([np.inf, np.nan])
            yield np.matmul(left, right, out=laid_out(random, (left @ right).shape))
    square, line = laid_out(random, (9, 9)), laid_out(random, (9,))
    yield from (square @ line, line @ square, line @ line, square @ square.T)
    yield square @ np.broadcast_to(line, (9, 9))
    yield square @ sliding_window_view(laid_out(random, (30, 11)), 9, axis=0)[::3].mT
    yield square.astype(np.float64) @ square
    square @= square
    yield square


def arithmetic(random, names):
    for operation, length in itertools.product(names, [*range(10), 31, 1001]):
        operation = getattr(np, operation)
        for shapes in ([(length,)] * 2, [(3, length), (length,)], [(5, 1), (5, length)]):
            yield operation(*(laid_out(random, s, odd=True) for s in shapes[: operation.nin]))
        row = laid_out(random, (length + 5,), odd=True).copy()
        if operation.nin == 2:
            yield from (operation(row, 0.0), operation(np.float32(-0.3), row))
        if operation.nin == 2 and operation(row, row).dtype == np.float32:
            table = laid_out(random, (6, length + 1)).copy()
            for axis in (0, 1):
                yield from (operation.reduce(table, axis), operation.accumulate(table, axis))
            for shift in (0, 1, 3, 5):  # the result is stored over an input
                yield operation(row[:length], row[:1], out=row[shift : shift + length]).copy()


def results(names):
    random = np.random.default_rng(0)
    with np.errstate(all="ignore"):
        return [*products(random), *arithmetic(random, sorted({*names} - {"matmul"}))]


def differences(ours, numpys):
    """The places of the results whose bits differ. One NaN is as good as another."""

    def bits(array):
        return array.shape, array.dtype, np.where(array == array, array, 7).tobytes()

    return [at for at, (a, b) in enumerate(zip(ours, numpys, strict=True)) if bits(a) != bits(b)]
