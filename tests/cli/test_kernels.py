"""The kernel and the number of jobs change how fast a sweep is, and nothing that it finds."""
import sqlite3
from contextlib import closing

import pytest

CASES = 1100  # two blocks, and a third that ends in part of a batch


def sweep(rigproof, body, kernel, jobs):
    rigproof.env["RIGPROOF_KERNEL"] = kernel
    database = rigproof.folder / f"{kernel}-{jobs}.db"
    done = rigproof("run", body, "--suite", "skin.random_poses", "--suite", "skin.random_travel",
                    "--cases", CASES, "--jobs", jobs, "--db", database, code=None)
    if "this processor cannot run" in done.stderr:
        pytest.skip(f"no {kernel} on this processor")
    with closing(sqlite3.connect(database)) as connection:
        return done.returncode, connection.execute(
            "SELECT name, verdict, cases, failures, worst, p50, p90, p99 FROM results ORDER BY name"
        ).fetchall()


@pytest.mark.parametrize("body, code, verdict, kernel, jobs", [
    ("sample", 0, "pass", "avx2", 1),
    ("sample", 0, "pass", "avx512", 3),
    ("sample", 0, "pass", "portable", 2),
    ("sample:cross-hand", 1, "fail", "avx2", 3),
    ("sample:cross-hand", 1, "fail", "avx512", 1),
])
def test_kernels_and_jobs_find_the_same(rigproof, body, code, verdict, kernel, jobs):
    found = sweep(rigproof, body, kernel, jobs)
    assert found[0] == code
    assert [row[:3] for row in found[1]] == [("skin.random_poses", verdict, CASES),
                                             ("skin.random_travel", verdict, CASES)]
    assert found == sweep(rigproof, body, "portable", 1)


def test_an_unknown_kernel_is_refused(rigproof):
    rigproof.env["RIGPROOF_KERNEL"] = "sse9"
    assert "RIGPROOF_KERNEL: no kernel is called 'sse9'" in rigproof.refuses("run", "sample")
