"""A worker inherits nothing, so it must come by the same program and inputs, or give no verdict."""
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

from test_trouble import outcome, solver, solver_pid, started, wait_for

from conftest import PROGRAM, ROOT

PAUSE = 'while os.path.exists("torn.glb"): time.sleep(0.01)'
PAUSED = ("--suite", "arm.reach.position", "--suite", "skin.lint", "--cases", 20, "--jobs", 1,
          "--timeout", 300)


def test_a_body_that_is_mended_before_a_worker_reads_it_does_not_pass(rigproof):
    rigproof("skin", "sample", "cross-hand", "-o", "hero.glb")
    rigproof("skin", "sample", "sound", "-o", "torn.glb")
    with started(rigproof, "run", "hero.glb", "sample", *PAUSED,
                 *solver(rigproof, PAUSE)) as process:
        solver_pid(rigproof)
        os.replace(rigproof.folder / "torn.glb", rigproof.folder / "hero.glb")
        told = {p["body"]: p for p in outcome(process, 3)["properties"] if p.get("body")}
    assert "changed during the run" in told["hero.glb"]["reason"]
    assert told["sample"]["verdict"] == "pass"


def test_answers_that_change_before_a_worker_reads_them_decide_nothing(rigproof):
    chosen = ("--suite", "arm.reach.position", "--cases", 20)
    rigproof("arm", "cases", *chosen, "-o", "cases.jsonl")
    answers = rigproof("arm", "serve", input=(rigproof.folder / "cases.jsonl").read_text()).stdout
    (rigproof.folder / "answers.jsonl").write_text(answers)
    rigproof("run", "--answers", "answers.jsonl", *chosen)
    # A run asks git where it is between its plan and its sweep.
    git = rigproof.folder / "bin/git"
    git.parent.mkdir()
    git.write_text("#!/bin/sh\necho >> answers.jsonl\nexit 1\n")
    git.chmod(0o755)
    rigproof.env["PATH"] = f"{git.parent}:{rigproof.env['PATH']}"
    [told] = rigproof.json("run", "--answers", "answers.jsonl", *chosen, code=3)["properties"]
    assert "the answers changed during the run" in told["reason"]


def test_a_run_outlasts_the_file_of_its_program(rigproof):
    program = rigproof.folder / "copy"
    shutil.copy(PROGRAM, program)
    (rigproof.folder / "torn.glb").touch()
    with subprocess.Popen([program, "run", *map(str, PAUSED), *solver(rigproof, PAUSE), "--json"],
                          cwd=rigproof.folder, env=rigproof.env, stdout=subprocess.PIPE) as process:
        wait_for((rigproof.folder / "pid").exists)
        program.unlink()
        shutil.copy("/bin/false", program)
        (rigproof.folder / "torn.glb").unlink()
        told = json.loads(process.communicate(timeout=300)[0])
    assert told["verdict"] == "pass"
    # The body has a record, and so has the solver only if a new worker could ask it.
    with closing(sqlite3.connect(rigproof.folder / "reports/rigproof.db")) as db:
        assert db.execute("SELECT count(*) FROM records").fetchone() == (2,)


def test_a_library_that_changes_folder_hides_no_body(rigproof):
    (rigproof.folder / "wander.c").write_text(
        '#include <unistd.h>\n'
        '__attribute__((constructor)) static void wander(void) { if (chdir("/")) _exit(1); }\n')
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/src/include", "wander.c",
                    ROOT / "fixtures/subjects/two_bone.c", "-lm", "-o", "lib.so"],
                   cwd=rigproof.folder, check=True)
    for name in "ab":
        rigproof("skin", "sample", "sound", "-o", f"{name}.glb")
    run = rigproof.json("run", "a.glb", "b.glb", "--subject", "lib.so", "--suite", "skin.lint",
                        "--suite", "skin.reach_*", "--suite", "arm.reach.position", "--cases", 20,
                        "--jobs", 1)
    assert {p["verdict"] for p in run["properties"]} == {"pass"}


def test_the_hidden_argument_is_no_command(rigproof):
    assert "--worker" in rigproof.refuses("--worker", "checks")
