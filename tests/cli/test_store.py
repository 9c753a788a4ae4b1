"""The database: stored versions, mishaps, --keep all and prune."""
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from conftest import PROGRAM, ROOT

FIXTURES = sorted((ROOT / "fixtures/databases").glob("schema_*.db"))
QUICK = ("run", "--suite", "arm.reach.workspace", "--cases", 40)
DATABASE = "reports/rigproof.db"


@pytest.fixture(autouse=True)
def without_plots(rigproof):
    rigproof.env["PATH"] = str(rigproof.folder)


def rows(path, sql, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql, values).fetchall()


def names(path, kind):
    return [name for (name,) in rows(path, "SELECT name FROM sqlite_master WHERE type = ?", kind)]


def columns(path, view):
    return [name for (name,) in rows(path, "SELECT name FROM pragma_table_info(?)", view)]


def script(name, *args):
    return subprocess.run([sys.executable, ROOT / "scripts" / name, *map(str, args)],
                          capture_output=True, text=True, timeout=900)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_stored_version_opens_whole(rigproof, tmp_path, fixture):
    (tmp_path / "reports").mkdir()
    old, path = shutil.copy(fixture, tmp_path / "old.db"), shutil.copy(fixture, tmp_path / DATABASE)
    runs = rigproof.json("history")["runs"]
    assert [(run["label"], run["verdict"]) for run in runs] == [
        (None, "unfinished"), ("merged", "pass"), ("timed", "pass"), ("failing", "fail"),
        ("passing", "pass")]
    for view in names(old, "view"):
        query = f"SELECT {', '.join(columns(old, view))} FROM {view} ORDER BY 1, 2, 3, 4"
        assert rows(path, query) == rows(old, query), view
    for run in runs[1:]:
        results = rigproof.json("report", run["label"])["properties"]
        assert [(p["name"], p["verdict"], p["cases"], p["worst"]) for p in results] == \
            rows(old, "SELECT property, verdict, cases, worst FROM v_results WHERE run = ?",
                 run["run"])
    timed = rigproof.json("report", "timed")["benchmarks"]
    assert [(b["name"], b["ns_per_op"]) for b in timed] == \
        [(name, pytest.approx(ns)) for name, ns in
         rows(old, "SELECT benchmark, ns_per_op FROM v_benchmarks")]
    failure, value = rows(old, "SELECT failure, value FROM v_failures WHERE body IS NULL")[0]
    assert rigproof.json("replay", failure, code=1)["value"] == value
    again = rigproof.json("run", "--suite", "selftest.expect", "--cases", 40, code=1)
    assert again["properties"][0]["remembered_failures"] > 0
    assert rigproof.json("merge", "new.db", DATABASE, code=3)["copied"] == 5


def test_the_schema_is_that_of_its_fixture(rigproof, tmp_path):
    made = script("write_schema_fixture.py", "--program", PROGRAM, "--out", tmp_path)
    assert made.returncode == 0, made.stderr
    (fresh,) = tmp_path.glob("schema_*.db")
    stored = shutil.copy(ROOT / "fixtures/databases" / fresh.name, tmp_path / "stored.db")
    query = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert rows(fresh, query) == rows(stored, query), \
        "add a migration; or, if this version is unreleased, run scripts/write_schema_fixture.py"
    assert rows(stored, "SELECT DISTINCT folder, machine FROM runs") == [(".", "fixture")]


def test_the_manual_has_every_view_and_column(rigproof, tmp_path):
    rigproof(*QUICK)
    manual = (ROOT / "docs/database.md").read_text()
    table = re.findall(r"^\| `(v_\w+)` \|.*\|(.*)\|$", manual, re.M)
    assert {view: re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", cell)) for view, cell in table} == \
        {view: columns(tmp_path / DATABASE, view) for view in names(tmp_path / DATABASE, "view")}


@pytest.mark.parametrize("newer, words", [(False, "another program's"), (True, "newer")])
def test_no_command_touches_another_database_or_its_log(rigproof, tmp_path, newer, words):
    rigproof(*QUICK)
    if newer:
        shutil.copy(tmp_path / DATABASE, tmp_path / "live.db")
    files = [tmp_path / "other.db", tmp_path / "other.db-wal"]
    with closing(sqlite3.connect(tmp_path / "live.db")) as live:
        live.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 999;"
                           "CREATE TABLE accounts (name)")
        for file in files:
            shutil.copy(tmp_path / file.name.replace("other", "live"), file)
    before = [file.read_bytes() for file in files]
    for command in ([*QUICK, "--db"], ["bench", "arm.blend", "--db"], ["history", "--db"],
                    ["prune", "--db"], ["merge", DATABASE]):
        assert words in rigproof.refuses(*command, "other.db")
    assert words in rigproof.refuses("merge", "other.db", DATABASE)
    assert [file.read_bytes() for file in files] == before


def test_kills_a_full_disk_and_two_writers_leave_runs_whole():
    done = script("stress_store.py", "--program", PROGRAM, "--kills", 5, "--full", 2, "--pairs", 2)
    assert done.returncode == 0 and done.stdout.count("whole after") == 3, done.stderr


def test_the_stress_script_sees_a_lost_case(tmp_path):
    lossy = tmp_path / "lossy"
    lossy.write_text(f"""#!{sys.executable}
import sqlite3, subprocess, sys
code = subprocess.call([{str(PROGRAM)!r}, *sys.argv[1:]])
if sys.argv[1] == "history":
    sqlite3.connect(sys.argv[-1]).executescript("DELETE FROM cases WHERE number = 7")
sys.exit(code)
""")
    lossy.chmod(0o755)
    done = script("stress_store.py", "--program", lossy)
    assert done.returncode == 1 and "run 1 is not whole" in done.stderr


def test_kept_cases_add_up_to_the_result(rigproof, tmp_path):
    rigproof("run", "--suite", "selftest.expect", "--suite", "arm.reach.workspace",
             "--cases", 70001, "--keep", "all", code=1)
    path = tmp_path / DATABASE
    assert rows(path, "SELECT property, count(DISTINCT number), sum(status = 'failed'), max(value) "
                      "FROM v_cases GROUP BY 1 ORDER BY 1") == \
        rows(path, "SELECT property, cases, failures, worst FROM v_results ORDER BY 1")


def test_prune_keeps_the_newest_and_the_labelled(rigproof, tmp_path):
    path = tmp_path / DATABASE
    rigproof(*QUICK, "--label", "v1")
    rigproof("run", "--suite", "selftest.expect", "--cases", 5000, "--keep", "all", code=1)
    rigproof("bench", "arm.blend", "--budget", 0)
    for args in (["--label", "main"], ["--label", "main"], [], [], ["--shard", "2/2"]):
        rigproof(*QUICK, *args)
    labelled, before = rigproof.json("report", "v1"), path.read_bytes()
    assert rigproof.json("prune", "--keep", 1, "--dry-run")["removed"] == [2, 6]
    assert rigproof.json("prune")["removed"] == [] and path.read_bytes() == before
    pruned = rigproof.json("prune", "--keep", 1)
    assert (pruned["removed"], pruned["kept"]) == ([2, 6], 6)
    assert pruned["bytes_after"] == path.stat().st_size < len(before)
    assert rigproof.json("prune", "--keep", 0)["removed"] == [3, 7]
    pruned = rigproof.json("prune", "--keep", 0, "--keep-labelled", 1, "--shards")
    assert pruned["removed"] == [4, 8]
    assert rigproof.json("report", "v1") == labelled
    assert rows(path, "SELECT count(*) FROM cases") == [(0,)]
    assert rows(path, "SELECT count(*) > 0 FROM remembered") == [(1,)]
    assert rigproof.json(*QUICK)["run"] == 9


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every unfinished run stays")
def test_prune_spares_a_run_until_its_process_dies(rigproof, tmp_path):
    rigproof(*QUICK)
    endless = subprocess.Popen([PROGRAM, *map(str, QUICK[:-1]), "1000000000", "--jobs", "1"],
                               cwd=tmp_path)
    try:
        while len(rigproof.json("history")["runs"]) < 2:
            assert endless.poll() is None
        pruned = rigproof.json("prune")
        assert (pruned["removed"], pruned["being_written"]) == ([], 1)
    finally:
        endless.kill()
        endless.wait()
    # Its worker holds the claim too, until it sees that its parent has gone.
    for _ in range(600):
        if removed := rigproof.json("prune")["removed"]:
            break
        time.sleep(0.1)
    assert removed == [2]
