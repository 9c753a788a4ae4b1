"""A run holds only a few bodies at a time, which must change nothing but its memory."""
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from test_trouble import SANITISED, outcome, solver, solver_pid, started

from conftest import PROGRAM

POSES = ("--suite", "skin.*_poses", "--cases", 20)


def cast(rigproof, count, variant="sound", folder="cast"):
    rigproof("skin", "sample", variant, "-o", f"{folder}/000.glb")
    for i in range(1, count):
        shutil.copy(rigproof.folder / folder / "000.glb", rigproof.folder / folder / f"{i:03}.glb")
    return rigproof.folder / folder


def peak_kib(rigproof, *args):
    """Of the largest process. A fork starts with its parent's peak, so a small one measures."""
    script = ("import resource, subprocess, sys\n"
              "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)\n"
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    return int(subprocess.check_output([sys.executable, "-Sc", script, PROGRAM, *map(str, args)],
                                       cwd=rigproof.folder, env=rigproof.env))


@pytest.mark.skipif(SANITISED, reason="the sanitiser holds on to freed memory")
def test_memory_does_not_grow_with_the_bodies(rigproof):
    few, many = (peak_kib(rigproof, "run", cast(rigproof, count, folder=f"of{count}"), "--suite",
                          "skin.lint", "--suite", "skin.random_travel", "--cases", 1, "--jobs", 2)
                 for count in (10, 200))
    assert many <= 2 * few


@pytest.mark.skipif(SANITISED, reason="the sanitiser holds on to freed memory")
def test_the_page_is_never_whole_in_memory(rigproof):
    rigproof("run", cast(rigproof, 40), "--suite", "skin.named_poses")
    with closing(sqlite3.connect(rigproof.folder / "reports/rigproof.db")) as db, db:
        db.execute("UPDATE blobs SET content = zeroblob(1 << 20) WHERE id IN "
                   "(SELECT blob_id FROM attachments WHERE NOT is_plot)")
    assert 1024 * peak_kib(rigproof, "report") < (
        rigproof.folder / "reports/index.html").stat().st_size


def stored(rigproof, database, body):
    with closing(sqlite3.connect(rigproof.folder / database)) as db:
        return [db.execute(query, [body]).fetchall() for query in [
            "SELECT name, verdict, reason, cases, failures, worst, h.content, s.content FROM "
            "results JOIN distributions ON result_id = results.id JOIN blobs h ON h.id = histogram "
            "JOIN blobs s ON s.id = sample WHERE body = ? ORDER BY results.id",
            "SELECT role, value, input, explanation, content FROM results JOIN examples ON "
            "result_id = results.id LEFT JOIN attachments ON example_id = examples.id LEFT JOIN "
            "blobs ON blobs.id = blob_id WHERE body = ? ORDER BY examples.id, attachments.rowid",
            "SELECT name, input FROM remembered WHERE body = ? ORDER BY rowid",
            "SELECT name, cases.number, value FROM case_sets JOIN cases ON set_id = id "
            "WHERE body = ? ORDER BY 1, 2"]]


def test_a_body_gets_the_same_results_among_many(rigproof):
    folder = cast(rigproof, 18)
    rigproof("skin", "sample", "cross-hand", "-o", "torn.glb")
    os.replace(rigproof.folder / "torn.glb", folder / "009.glb")
    rigproof("run", "cast", *POSES, "--keep", "all", "--db", "all.db", code=1)
    assert "data:image/png" in (rigproof.folder / "index.html").read_text()
    rigproof("run", "cast/009.glb", *POSES, "--keep", "all", "--db", "one.db", code=1)
    alone = stored(rigproof, "one.db", "cast/009.glb")
    assert all(alone) and alone == stored(rigproof, "all.db", "cast/009.glb")


def test_a_waiver_holds_for_a_body_that_is_read_again(rigproof):
    cast(rigproof, 9)
    rigproof("skin", "sample", "open-seam", "-o", "cast/torn.glb")
    args = ("--suite", "skin.named_seams", "--cases", 20)
    [result] = rigproof.json("run", "cast/torn.glb", *args, code=1)["properties"]
    (rigproof.folder / "rigproof.json").write_text("{}")
    rigproof("waive", result["worst_case"]["failure"], "--reason", "why", "--until", "2099-01-01")
    run = rigproof.json("run", "cast", *args)
    assert [p["verdict"] for p in run["properties"]] == ["pass"] * 9 + ["waived"]


def test_bad_input_in_the_last_body_stores_nothing(rigproof):
    (cast(rigproof, 12) / "last.glb").write_text("no model")
    assert "last.glb" in rigproof.refuses("run", "cast", *POSES)
    assert not (rigproof.folder / "reports").exists()


def test_a_body_that_changes_during_the_run_is_not_judged(rigproof):
    folder = cast(rigproof, 11)
    rigproof("skin", "sample", "cross-hand", "-o", "torn.glb")
    pause = 'while os.path.exists("torn.glb"): time.sleep(0.01)'
    with started(rigproof, "run", "cast", "--suite", "arm.reach.position", "--suite", "skin.lint",
                 "--cases", 20, "--jobs", 1, "--timeout", 300, *solver(rigproof, pause)) as process:
        solver_pid(rigproof)
        (folder / "010.glb").unlink()
        os.replace(rigproof.folder / "torn.glb", folder / "009.glb")
        *others, changed, gone = outcome(process, 3)["properties"]
    assert {p["verdict"] for p in others} == {"pass"}
    assert "changed during the run" in changed["reason"] and "cannot open" in gone["reason"]
