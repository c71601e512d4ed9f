"""784-256-256-10 on 10,000 inputs beside NumPy's float64, on one thread.

    python3 tests/bench/numpy_layers.py build/bin/bench_wide_layers

NumPy has to run on OpenBLAS, as the one from PyPI does. Times are milliseconds of processor time.
"""

import os
import subprocess
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy  # noqa: E402

WIDTHS, SAMPLES = (784, 256, 256, 10), 10_000


def milliseconds(activation: str) -> float:
    random = numpy.random.default_rng(1)
    layers = [(random.uniform(-0.1, 0.1, (m, n)), random.uniform(-0.1, 0.1, n)) for m, n in zip(WIDTHS, WIDTHS[1:])]
    inputs = random.uniform(-1, 1, (SAMPLES, WIDTHS[0]))
    best = float("inf")
    for _ in range(5):
        start = time.thread_time()
        values = inputs
        for weights, biases in layers:
            values = values @ weights
            values += biases
            if weights is not layers[-1][0]:
                values = numpy.maximum(values, 0, out=values) if activation == "relu" else 1 / (1 + numpy.exp(-values))
        best = min(best, time.thread_time() - start)
    return 1e3 * best


def main(benchmark: str) -> None:
    for activation in ("sigmoid", "relu"):
        peer = milliseconds(activation)
        print(f"{activation}, NumPy {numpy.__version__}: {peer:.1f} ms")
        rows = subprocess.run([benchmark, activation], check=True, capture_output=True, text=True).stdout
        for name, ours in (row.split(": ") for row in rows.splitlines()):
            print(f"{activation}, {name}: {ours} ms, {float(ours) / peer:.2f} times as long")


if __name__ == "__main__":
    main(sys.argv[1])
