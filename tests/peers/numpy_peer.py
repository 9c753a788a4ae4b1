"""Skinning with the edge check in numpy, for race_skinning.c, which starts it.

Both methods work in single precision, as our kernels do, and prepare all they can beforehand.
`per-pose` is the usual way to write it. `batched` is the quickest that we found: like ours it
takes many poses at once, and it makes the skinning one matrix product.

Standard input brings native doubles: the counts, the arrays in the order of `Mesh.read`, then a
number of passes for each turn. A turn's answer is its CPU seconds and each pose's largest strain.
"""
import os
import sys
import time
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any, Callable


def blas_kernel(cpu_info: str) -> dict[str, str]:
    """OpenBLAS falls back to SSE3 on a model newer than itself, which would flatter us."""
    flags = set(cpu_info.split())
    if flags >= {"avx512f", "avx512cd", "avx512vl", "avx512bw", "avx512dq"}:
        return {"OPENBLAS_CORETYPE": "SkylakeX"}
    return {"OPENBLAS_CORETYPE": "Haswell"} if flags >= {"avx2", "fma"} else {}


# Read once, when numpy loads its BLAS.
os.environ.update(blas_kernel(Path("/proc/cpuinfo").read_text()),
                  OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

Array = NDArray[Any]
Sweep = Callable[[], Array]
BATCH_POSES = 16
BLOCK_EDGES = 2048  # so that the temporaries stay in the cache


def read_array(*shape: int) -> Array:
    return np.frombuffer(sys.stdin.buffer.read(8 * prod(shape))).reshape(shape)


@dataclass
class Mesh:
    points: Array  # vertex, xyz1
    joints: Array  # vertex, influence
    weights: Array
    starts: Array  # edge
    ends: Array
    rest_cm: Array
    allowance_cm: Array
    palettes: Array  # pose, joint, column, xyz

    @staticmethod
    def read() -> "Mesh":
        vertices, influences, edges, poses, joints = map(int, read_array(5))
        points = np.column_stack([read_array(vertices, 3), np.ones(vertices)])
        bound, weights = read_array(vertices, influences, 2).transpose(2, 0, 1)
        starts, ends, rest_cm, allowance_cm = read_array(edges, 4).T
        palettes = read_array(poses, joints, 4, 3)
        return Mesh(points.astype(np.float32), bound.astype(np.intp), weights.astype(np.float32),
                    starts.astype(np.intp), ends.astype(np.intp), rest_cm.astype(np.float32),
                    allowance_cm.astype(np.float32), palettes.astype(np.float32))


def per_pose(mesh: Mesh) -> Sweep:
    def strain(palette: Array) -> Any:
        matrices = palette.reshape(-1, 12).take(mesh.joints, axis=0)
        blended = np.einsum("vi,vim->vm", mesh.weights, matrices).reshape(-1, 4, 3)
        posed = np.einsum("vc,vcx->vx", mesh.points, blended)
        spans = posed.take(mesh.starts, axis=0) - posed.take(mesh.ends, axis=0)
        lengths = np.sqrt(np.einsum("ex,ex->e", spans, spans))
        return ((lengths - mesh.rest_cm) / mesh.allowance_cm).max()

    return lambda: np.array([strain(palette) for palette in mesh.palettes])


def batched(mesh: Mesh) -> Sweep:
    vertices, joints = len(mesh.points), mesh.palettes.shape[1]
    weights = np.zeros((vertices, joints), np.float32)
    np.add.at(weights, (np.arange(vertices)[:, None], mesh.joints), mesh.weights)
    weighted = (weights[:, :, None] * mesh.points[:, None, :]).reshape(vertices, -1)

    def block_strains(posed: Array, block: slice) -> Any:
        spans = posed.take(mesh.starts[block], axis=0)
        spans -= posed.take(mesh.ends[block], axis=0)
        strains = np.sqrt(np.einsum("exp,exp->ep", spans, spans)).T.copy()
        strains -= mesh.rest_cm[block]
        strains /= mesh.allowance_cm[block]
        return strains.max(axis=1)

    def batch_strains(palettes: Array) -> Any:
        columns = palettes.transpose(1, 2, 3, 0).reshape(4 * joints, -1)
        posed = (weighted @ columns).reshape(vertices, 3, -1)
        return np.max([block_strains(posed, slice(first, first + BLOCK_EDGES))
                       for first in range(0, len(mesh.starts), BLOCK_EDGES)], axis=0)

    return lambda: np.concatenate([batch_strains(mesh.palettes[first:first + BATCH_POSES])
                                   for first in range(0, len(mesh.palettes), BATCH_POSES)])


def main() -> None:
    sweep = {"per-pose": per_pose, "batched": batched}[sys.argv[1]](Mesh.read())
    while request := sys.stdin.buffer.read(8):
        start_s = time.process_time()
        answers = [sweep() for _ in range(int(np.frombuffer(request)[0]))]
        cpu_s = time.process_time() - start_s
        sys.stdout.buffer.write(np.array([cpu_s, *answers[-1]], np.float64).tobytes())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
