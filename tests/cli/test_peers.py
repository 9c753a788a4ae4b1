"""The comparison with peers: its answers, never its times."""
import json
import subprocess
import sys

import pytest

from conftest import PROGRAM, ROOT

PEERS = PROGRAM.with_name("peers")
pytestmark = pytest.mark.skipif(not PEERS.exists(), reason="built without KDL")

# Stands in for Python, and spoils the peer's first strain in each answer.
SPOILER = """#!{python}
import runpy, sys
peer = runpy.run_path(sys.argv[1])
def spoilt(method):
    def make(mesh):
        strains = method(mesh)().copy()
        strains[0] += float("{error}")
        return lambda: strains
    return make
names = peer["main"].__globals__
names["per_pose"] = names["batched"] = spoilt(peer["per_pose"])
sys.argv.pop(0)
peer["main"]()
"""

# Loads the peer on a made-up processor, and prints the kernel that it asks for.
KERNEL_PROBE = """
import os, runpy, sys
from unittest import mock
sys.modules["numpy"] = sys.modules["numpy.typing"] = mock.MagicMock()
with mock.patch("pathlib.Path.read_text", return_value="flags : " + sys.argv[2]):
    runpy.run_path(sys.argv[1])
print(os.environ.get("OPENBLAS_CORETYPE"))
"""


def peers(*args, code, python=sys.executable):
    done = subprocess.run([PEERS, "--quick", "--python", python, *args], capture_output=True,
                          encoding="utf-8", timeout=900)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
    return done


def test_the_peers_agree_with_us():
    rows = json.loads(peers("--json", code=0).stdout)["workloads"]
    assert [(row["name"], row["peer"]) for row in rows] == [
        ("reach.legal_orientation", "kdl-lma"), ("reach.fallback_reachable", "kdl-lma"),
        ("reach.fallback_unreachable", "kdl-lma"), ("reach.position_only", "kdl-lma"),
        ("skin.nearest_bones", "numpy"), ("skin.nearest_bones", "numpy-batched"),
        ("skin.random_bones", "numpy")]
    for row in rows:
        assert row["agrees"] and row["disagreed"] == 0, row
        assert row["compared"] >= (20 if "unreachable" in row["name"] else row["answers"]), row


@pytest.mark.parametrize("error", ["0.001", "nan"])
def test_one_wrong_answer_is_a_disagreement(tmp_path, error):
    spoiler = tmp_path / "spoiler"
    spoiler.write_text(SPOILER.format(python=sys.executable, error=error))
    spoiler.chmod(0o755)
    done = peers("--only", "skin", code=1, python=spoiler)
    assert done.stdout.count("64 of 64 compared, 1 disagree") == 3


@pytest.mark.parametrize("flags, kernel", [
    ("fma avx2 avx512f avx512dq avx512cd avx512bw avx512vl", "SkylakeX"),
    ("fma avx2 avx512f avx512cd", "Haswell"),
    ("fma avx2", "Haswell"),
    ("sse2 avx", "None"),
])
def test_numpy_gets_the_widest_blas_kernel_that_the_processor_has(flags, kernel):
    peer = ROOT / "tests/peers/numpy_peer.py"
    done = subprocess.run([sys.executable, "-c", KERNEL_PROBE, peer, flags], env={}, check=True,
                          capture_output=True, encoding="utf-8")
    assert done.stdout.strip() == kernel


def test_a_missing_python_is_named_as_the_cause(tmp_path):
    assert "--python" in peers("--only", "skin", code=2, python=tmp_path / "none").stderr
