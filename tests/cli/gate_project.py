"""A small project for the tests of the gate, whose solver misses by as much as a test asks."""
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import PROGRAM, ROOT

POSITION = "arm.reach.position"
REACH = "bench.reach.position"
TWO_BONE = PROGRAM.parent / "subjects/two_bone.so"
SOLVER = """
import json, sys
sys.dont_write_bytecode = True
sys.path.insert(0, {folder!r})
import two_bone

exact = two_bone.solve
def solve(upper, lower, target):
    x, y, z = target
    return exact(upper, lower, [x, y + ({miss_cm}), z])
two_bone.solve = solve
two_bone.HELLO.update(json.loads({hello!r}))
two_bone.main()
"""


class Project:
    def __init__(self, rigproof):
        self.rigproof, self.folder = rigproof, rigproof.folder
        # Without gnuplot, whose plots would take most of the time.
        (self.folder / "bin").mkdir()
        git = subprocess.check_output(["sh", "-c", "command -v git"], text=True).strip()
        (self.folder / "bin/git").symlink_to(git)
        rigproof.env.update(PATH=str(self.folder / "bin"), RIGPROOF_MACHINE="here",
                            GIT_CEILING_DIRECTORIES=str(self.folder.parent))
        self.configure(suites=[POSITION, "arm.reach.bone_lengths"], cases=200,
                       subject_cmd=f"{sys.executable} -S solver.py", tolerance={"cm": 0.05})
        self.solver()

    def configure(self, **keys):
        """None removes a key."""
        path = self.folder / "rigproof.json"
        config = {**(json.loads(path.read_text()) if path.exists() else {}), **keys}
        path.write_text(json.dumps({k: v for k, v in config.items() if v is not None}, indent=1))

    def solver(self, miss_cm=1e-10, **hello):
        """`miss_cm` may be an expression in the target's x, y and z."""
        (self.folder / "solver.py").write_text(SOLVER.format(
            folder=str(ROOT / "fixtures/subjects"), miss_cm=miss_cm, hello=json.dumps(hello)))

    def bodies(self, *bodies, suites=("skin.named_poses", "skin.lever")):
        self.configure(subject_cmd=None, tolerance=None, suites=suites, bodies=bodies)

    def run(self, *args, code=0):
        return self.rigproof.json("run", "--jobs", 1, *args, code=code)

    def baseline(self, *args, code=0):
        return self.run("--label", "main", *args, code=code)

    def bench(self, *args, steps=100, paired=None, names=(REACH,)):
        """A real bench run, whose times are then replaced so that no test turns on a clock: each
        benchmark costs `steps` of the calibration loop, and `paired` times the other side's."""
        against = ["--against", TWO_BONE.with_name("repeater_100.so")] if paired else []
        run = self.rigproof.json("bench", *names, "--subject", TWO_BONE, "--budget", 0, *against,
                                 *args, code=None)["run"]
        self.sql("UPDATE runs SET verdict = 'pass' WHERE id = ?", run)
        # The time goes with the steps: their quotient is the machine's speed, which the gate reads.
        self.sql("UPDATE benchmarks SET relative = ?, ns_per_op = ?, spread = 0.001, verdict = ? "
                 "WHERE run_id = ? AND ns_per_op > 0", steps, steps, "same" if paired else "timed",
                 run)
        self.sql(f"UPDATE benchmark_samples SET counted_ns = iterations * iif(is_other, 100, 100 * "
                 f"({paired or 1})) WHERE benchmark_id IN (SELECT id FROM benchmarks WHERE "
                 "run_id = ?)", run)
        return run

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "reports/rigproof.db")) as database, database:
            return database.execute(statement, values).fetchall()

    def plant(self, run, name, worst):
        """As if the first case of that property had measured `worst`, and no other more."""
        where = "WHERE run_id = ? AND name = ?"
        self.sql(f"UPDATE results SET worst = ? {where}", worst, run, name)
        self.sql("INSERT INTO blobs (hash, content) VALUES (0, ?)", json.dumps([[0, worst]]))
        self.sql("UPDATE peaks SET own = (SELECT max(id) FROM blobs) WHERE result_id IN "
                 f"(SELECT id FROM results {where})", run, name)

    def git(self, *args):
        return subprocess.check_output(
            ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args],
            cwd=self.folder, text=True).strip()

    def commit(self):
        self.git("init", "-q")
        self.git("add", "rigproof.json", "solver.py")
        self.git("commit", "-q", "--allow-empty", "-m", "A commit")
        return self.git("rev-parse", "HEAD")

    def gate(self, *args, code=0):
        result = self.rigproof.json("gate", *args, code=code)
        assert result["verdict"] == {0: "pass", 1: "fail", 3: "inconclusive"}[code]
        return result

    def blockers(self, *args, code=1):
        return [c for c in self.gate(*args, code=code)["changes"] if c["effect"] != "none"]

    def blocker(self, kind, *args, code=1):
        """The one change that stops the release, whose reason the plain output must give too."""
        change, = self.blockers(*args, code=code)
        assert change["kind"] == kind
        assert change["reason"] in self.rigproof("gate", *args, code=code).stdout
        return change


def kinds(result):
    """Without the news that solver.py has changed, which is how most tests bring a change about."""
    return [change["kind"] for change in result["changes"] if change["body"] != "solver.py"]


@pytest.fixture(name="project")
def project_fixture(rigproof):
    return Project(rigproof)
