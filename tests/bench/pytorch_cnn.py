"""The CNN's risk and gradient beside PyTorch's float64 autograd, on one thread.

    /usr/bin/python3 tests/bench/pytorch_cnn.py build/bin/bench_evaluate

Needs Debian's python3-torch and libopenblas0-pthread. Times are ns per (subnet, patch).
"""

import os
import subprocess
import sys
import time
from typing import Callable

# torch.set_num_threads does not reach OpenBLAS, which reads this when it is loaded.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import torch  # noqa: E402
from torch import Tensor  # noqa: E402
from torch.nn import functional  # noqa: E402

SUBNETS, WIDTH, WINDOW, SIDE, IMAGES = 64, 18, 3, 28, 64
PATCHES = (SIDE - WINDOW + 1) ** 2


def weights(*shape: int) -> Tensor:
    return (4 * torch.rand(*shape, dtype=torch.float64) - 2).requires_grad_()


FILTERS, BIASES = weights(SUBNETS * WIDTH, WINDOW**2), weights(SUBNETS * WIDTH)
LAST, LAST_BIASES, OUTER = weights(SUBNETS, 1, WIDTH), weights(SUBNETS), weights(SUBNETS)


def by_convolution(image: Tensor) -> Tensor:
    hidden = functional.conv2d(image, FILTERS.view(-1, 1, WINDOW, WINDOW), BIASES).sigmoid()
    last = functional.conv2d(hidden, LAST.view(SUBNETS, WIDTH, 1, 1), LAST_BIASES, groups=SUBNETS)
    return last.sigmoid().mean(dim=(0, 2, 3))


def by_unfolding(image: Tensor) -> Tensor:
    hidden = torch.addmm(BIASES[:, None], FILTERS, functional.unfold(image, WINDOW)[0]).sigmoid()
    last = torch.baddbmm(LAST_BIASES[:, None, None], LAST, hidden.view(SUBNETS, WIDTH, PATCHES))
    return last.sigmoid().mean(dim=(1, 2))


def nanoseconds(subnet_outputs: Callable[[Tensor], Tensor]) -> float:
    """The fastest of the images, one at a time, which is faster than a batch."""
    best = float("inf")
    for image in torch.randint(256, (IMAGES, 1, 1, SIDE, SIDE)).double() / 255:
        start = time.thread_time()
        ((OUTER @ subnet_outputs(image) - 1) ** 2 / IMAGES).backward()
        best = min(best, time.thread_time() - start)
    return 1e9 * best / (SUBNETS * PATCHES)


def main(benchmark: str) -> None:
    torch.set_num_threads(1)
    peer = min(nanoseconds(by_convolution), nanoseconds(by_unfolding))
    print(f"PyTorch {torch.__version__}, float64: {peer:.1f} ns")
    table = subprocess.run([benchmark, "W1", "64 x 64 of 28x28"], check=True, capture_output=True, text=True).stdout
    for row in table.splitlines()[2:]:
        cells = [cell.strip() for cell in row.split("|")]
        for target, ours in (("best target", cells[8]), ("AVX2", cells[10])):
            if ours:
                scalar = "double" if cells[3] == "double" else "Ball"
                print(f"{scalar}, {target}: {ours} ns, {peer / float(ours):.2f}x")


if __name__ == "__main__":
    main(sys.argv[1])
