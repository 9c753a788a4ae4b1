"""Trouble with the machine, or in our own code, is exit 3: it fails nobody, and passes nothing."""
import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from packed_glb import draco_sample

from conftest import PROGRAM, ROOT

SANITISED = b"__asan_init" in PROGRAM.read_bytes()
ENDLESS = ("run", "sample", "--suite", "skin.random_poses", "--cases", 10**9, "--jobs", 1)
REACH = ("--suite", "arm.reach.position", "--cases", 20, "--jobs", 1)

# Serves through `arm serve`. At its third request it leaves its pid, and does what it was told.
SOLVER = """
import os, signal, subprocess, sys, time
core = subprocess.Popen(["rigproof", "arm", "serve"], stdin=-1, stdout=-1, text=True, bufsize=1)
for n, line in enumerate(sys.stdin):
    if n == 3 and not os.path.exists("pid"):
        with open("pid.new", "w") as file:
            file.write(str(os.getpid()))
        os.rename("pid.new", "pid")
        exec(sys.argv[1])
    core.stdin.write(line)
    print(core.stdout.readline(), end="", flush=True)
"""

LIBRARY = """
#include <signal.h>
#include <stdlib.h>
#include <rigproof/subject.h>
static RigproofStatus reach(const RigproofRig *rig, const RigproofReach *ask, RigproofAnswer *say)
{
    ACT;
    return 0;
}
const RigproofSubject *rigproof_subject(const RigproofRig *rig)
{
    static const RigproofSubject subject = {RIGPROOF_SUBJECT_HEAD, .reach = reach,
        .flags = RIGPROOF_REACHES_PIVOT | RIGPROOF_GIVES_POINTS};
    return &subject;
}
"""


def solver(rigproof, act):
    (rigproof.folder / "solver.py").write_text(SOLVER)
    return "--subject-cmd", f"python3 solver.py '{act}'"


def library(rigproof, act):
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/src/include", f"-DACT={act}", "-xc", "-",
                    "-o", rigproof.folder / "lib.so"], input=LIBRARY, text=True, check=True)
    return "--subject", "lib.so"


@contextmanager
def started(rigproof, *args):
    with subprocess.Popen([PROGRAM, *map(str, args), "--json"], cwd=rigproof.folder,
                          env=rigproof.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(find):
    for _ in range(6000):
        with suppress(OSError):
            if found := find():
                return found
        time.sleep(0.01)
    pytest.fail("it never came")


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def worker_of(rigproof, process):
    """What is started before the database is made, such as git, is no worker."""
    wait_for((rigproof.folder / "reports/rigproof.db").exists)
    return int(wait_for(lambda: children(process))[0])


def solver_pid(rigproof):
    return int(wait_for((rigproof.folder / "pid").read_text))


def outcome(process, code):
    told = json.loads(process.communicate(timeout=300)[0])
    assert process.returncode == code, told
    return told


def assert_nobody_is_blamed(rigproof, run, cause):
    [result] = run["properties"]
    assert run["verdict"] == result["verdict"] == "inconclusive" and result["failures"] == 0
    assert cause in result["reason"]
    assert cause in (rigproof.folder / "reports/index.html").read_text()
    assert cause in rigproof("report", code=None).stdout
    with closing(sqlite3.connect(rigproof.folder / "reports/rigproof.db")) as database:
        assert not database.execute("SELECT name FROM remembered UNION "
                                    "SELECT id FROM examples WHERE failed").fetchall()


@pytest.mark.parametrize("blow, cause", [
    (signal.SIGKILL, "killed from outside by signal 9"),
    (signal.SIGTERM, "killed from outside by signal 15"),
    (signal.SIGABRT, "rigproof crashed"), (signal.SIGSTOP, "stopped from outside")])
def test_a_worker_on_a_body(rigproof, blow, cause):
    with started(rigproof, *ENDLESS) as process:
        os.kill(worker_of(rigproof, process), blow)
        assert_nobody_is_blamed(rigproof, outcome(process, 3), cause)


@pytest.mark.skipif(SANITISED, reason="the sanitiser reports a crash itself")
def test_a_crash_of_the_main_process(rigproof):
    with started(rigproof, *ENDLESS) as process:
        worker_of(rigproof, process)
        process.send_signal(signal.SIGSEGV)
        assert "rigproof crashed" in outcome(process, 3)["reason"]


def test_a_solver_that_is_killed(rigproof):
    with started(rigproof, "run", *REACH, "--timeout", 300,
                 *solver(rigproof, "time.sleep(300)")) as process:
        os.kill(solver_pid(rigproof), signal.SIGKILL)
        assert_nobody_is_blamed(rigproof, outcome(process, 3), "killed from outside")


@pytest.mark.parametrize("command", [("run", *REACH), ("bench", "reach.position", "--budget", 0)])
def test_a_pause_is_no_hang(rigproof, command):
    with started(rigproof, *command, "--timeout", 1,
                 *solver(rigproof, "os.kill(os.getpid(), signal.SIGSTOP)")) as process:
        pid = solver_pid(rigproof)
        time.sleep(2)
        os.kill(pid, signal.SIGCONT)
        outcome(process, 0)


def test_waiting_for_a_processor_is_no_hang(rigproof):
    """The solver works for a quarter of its timeout, on a core that it shares with seven others."""
    core = {min(os.sched_getaffinity(0))}
    work = (f"os.sched_setaffinity(0, {core}); end = time.process_time() + 0.25\n"
            "while time.process_time() < end: pass")
    rivals = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(7)]
    try:
        for rival in rivals:
            os.sched_setaffinity(rival.pid, core)
        rigproof("run", *REACH, "--timeout", 1, *solver(rigproof, work))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_the_timeout_is_only_for_solvers(rigproof):
    rigproof("run", "sample", "--suite", "skin.proof", "--suite", "arm.jack", "--cases", 100,
             "--timeout", 0.01)


@pytest.mark.parametrize("act, message", [("abort()", "signal 6"), ("exit(3)", "status 3"),
                                          ("for(;;){}", "hung")])
def test_a_library_that_breaks_down_still_fails(rigproof, act, message):
    subject = (*library(rigproof, act), "--timeout", 0.2)
    assert message in rigproof("run", *REACH, *subject, code=1).stdout
    assert message in rigproof("bench", "reach.position", *subject, code=1).stdout


def test_every_command_tells_of_a_killed_worker(rigproof):
    subject = library(rigproof, "(void)0")
    failure = rigproof.json("run", *REACH, *subject, code=1)["properties"][0]["worst_case"]
    library(rigproof, "raise(SIGKILL)")
    for command in [("replay", failure["failure"]), ("bench", "reach.position", *subject),
                    ("waive", failure["failure"], "--reason", "why", "--until", "2099-01-01")]:
        done = rigproof(*command, "--json", code=3)
        assert json.loads(done.stdout)["verdict"] == "inconclusive"
        assert "killed from outside" in done.stdout


@pytest.mark.skipif(SANITISED, reason="the sanitiser needs descriptors of its own")
def test_too_few_descriptors(rigproof):
    run = rigproof.json("run", "--suite", "arm.reach.position", "--jobs", 64, code=3,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (7, 7)))
    assert_nobody_is_blamed(rigproof, run, "Too many open files")


@pytest.mark.skipif(SANITISED, reason="the sanitiser reserves terabytes of addresses")
def test_a_sound_draco_file_is_never_called_damaged(rigproof):
    """Between too little memory to start and enough, each step of the reading runs out."""
    model = draco_sample(rigproof, "wrong-finger")

    def told(kib):
        return rigproof("skin", "info", model, code=None, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (kib << 10,) * 2))

    enough = next(kib for kib in range(8 << 10, 1 << 20, 1 << 10) if told(kib).returncode == 0)
    short = [told(kib) for kib in range(enough - (4 << 10), enough, 64)]
    assert not any(done.returncode in (1, 2) for done in short)
    assert any("its decoder gave up: out of memory" in done.stderr for done in short)
