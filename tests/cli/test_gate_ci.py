"""The CI script of the manual, played over several commits."""
import os
import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from gate_project import POSITION, project_fixture  # noqa: F401

# The real program, with a short bench. The policy below keeps a clock from failing it.
RIGPROOF = f"""#!/bin/sh
if [ "$1" = bench ]; then set -- "$@" reach.position --budget 0; fi
exec '{PROGRAM}' "$@"
"""
MAKE = f"""#!/bin/sh
cd "${{2:-.}}" && mkdir -p build &&
PATH='{os.environ["PATH"]}' cc \\
    -shared -fPIC -I '{ROOT}/src/include' solver.c -o build/libsolver.so -lm
"""
GOOD = (ROOT / "fixtures/subjects/two_bone.c").read_text()
SCRIPT = (ROOT / "docs/examples/gate.sh").read_text()


def install(project, name, text):
    (project.folder / "bin" / name).write_text(text)
    (project.folder / "bin" / name).chmod(0o755)


@pytest.fixture(autouse=True)
def runner(project):
    install(project, "rigproof", RIGPROOF)
    install(project, "make", MAKE)
    for name in "cat", "cp", "mkdir", "mktemp", "rm":
        (project.folder / "bin" / name).symlink_to(shutil.which(name))
    (project.folder / "temporary").mkdir()
    project.configure(subject_cmd=None, subject="build/libsolver.so", suites=[POSITION],
                      policy={"slower_percent": 1e6})


def commit(project, source):
    (project.folder / "solver.c").write_text(source)
    project.git("init", "-q")
    project.git("add", "solver.c")
    project.commit()
    shutil.rmtree(project.folder / "reports", ignore_errors=True)


def job(project):
    """Its exit code, and whether this commit is then the baseline."""
    temporary, stored = project.folder / "temporary", project.folder / "baseline/commit"
    done = subprocess.run(["/bin/sh", "-c", SCRIPT], cwd=project.folder, capture_output=True,
                          env={**project.rigproof.env, "TMPDIR": str(temporary)})
    assert not os.listdir(temporary) and len(project.git("worktree", "list").splitlines()) == 1
    head = project.git("rev-parse", "HEAD")
    return done.returncode, stored.exists() and stored.read_text().strip() == head


def test_regression_on_the_default_branch_never_becomes_the_baseline(project):
    drifted = GOOD.replace("span * sinf(pitch)", "span * sinf(pitch) + 0.001f")
    for source, outcome in (GOOD, (3, True)), (drifted, (1, False)), (drifted, (1, False)):
        commit(project, source)
        assert job(project) == outcome
    assert "drift" in (project.folder / "reports/summary.md").read_text()
    commit(project, GOOD)
    assert job(project) == (0, True)
    assert job(project) == (0, True), "again, in the same checkout"


@pytest.mark.parametrize("program, script, code", [
    ("make", "exit 7", 7), ("make", "kill -TERM $PPID", 3), ("make", "kill -HUP $PPID", 3),
    ("cat", "echo no-such-commit", 128), ("rigproof", "exit 2", 1), ("rigproof", "exit 3", 3)])
def test_a_job_that_stops_early_leaves_no_worktree_or_baseline(project, program, script, code):
    commit(project, GOOD)
    (project.folder / "bin" / program).unlink()
    install(project, program, f"#!/bin/sh\n{script}\n")
    assert job(project) == (code, False)
    assert not (project.folder / "baseline").exists()
