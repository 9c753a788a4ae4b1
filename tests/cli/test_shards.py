"""Shards and merging. The judge is the unsharded run."""
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from conftest import PROGRAM, ROOT

FAULTY = PROGRAM.parent / "subjects/faulty.so"
SMALL = ["--suite", "arm.reach.legal_poses", "--cases", 2048]


def rows(path, sql, *values):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql, values).fetchall()


def contents(path):
    """All that the views say of the only run, less its ids."""
    assert len(rows(path, "SELECT * FROM v_runs")) == 1
    assert rows(path, "PRAGMA foreign_key_check") == []
    views = {view: [row[1:] for row in rows(path, f"SELECT * FROM {view} ORDER BY 2, 3, 4")]
             for view in ["v_results", "v_histograms", "v_samples", "v_inputs", "v_cases"]}
    views["v_runs"] = rows(path, "SELECT verdict, seed, cases, shard, shards, config FROM v_runs")
    return views


def outcome(report):
    for result in report["properties"]:
        for case in (result.get("worst_case"), result.get("simplest_case")):
            for key in ["failure", "replay"] if case else []:
                del case[key]
            if case and case.get("explanation"):
                # A shard tells where failures gather from its own sample.
                case["explanation"] = re.sub(r"\d+ of \d+ sampled failures.*", "",
                                             case["explanation"])
    return report["verdict"], report["properties"]


def run_shards(rigproof, *args, shards=4, db="s{}.db"):
    """Under GNU parallel, as docs/gate.md has it."""
    numbers = [str(i + 1) for i in range(shards)]
    done = subprocess.run(
        ["parallel", "--will-cite", "-q", "-j", "4", PROGRAM, "run", *map(str, args), "--jobs", "1",
         "--shard", f"{{}}/{shards}", "--db", db, "--out", "out{}", ":::", *numbers],
        cwd=rigproof.folder, env=dict(rigproof.env, PARALLEL_HOME=str(rigproof.folder)),
        capture_output=True, text=True)
    assert done.stdout.count("This is only shard") == shards, done.stderr
    return [db.format(number) for number in numbers]


def merged_like_whole(rigproof, *args, code):
    whole = rigproof.json("run", *args, "--db", "whole.db", code=code)
    merged = rigproof.json("merge", "merged.db", *run_shards(rigproof, *args), code=code)
    assert outcome(merged) == outcome(whole)
    assert contents(rigproof.folder / "merged.db") == contents(rigproof.folder / "whole.db")
    return merged["properties"]


@pytest.mark.parametrize("cases", [100, 2300])
def test_the_arm_suite_merges_to_the_whole_run(rigproof, cases):
    results = merged_like_whole(rigproof, "--suite", "arm.*", "--cases", cases, code=None)
    assert any(result["discards"] for result in results)
    assert any(result["cases"] not in (0, cases) for result in results), "no fixed cases"
    assert rows(rigproof.folder / "merged.db", "SELECT * FROM results WHERE is_rate AND cases")


def test_a_torn_body_merges_with_its_kept_cases(rigproof):
    merged_like_whole(rigproof, "sample:cross-hand", "--cases", 1100, "--keep", "all", code=1)


def test_a_body_and_a_solver_that_fail_in_every_shard(rigproof):
    rigproof.env["FAULTY_SUBJECT"] = "constant"
    merged_like_whole(rigproof, "sample:cross-hand", "--subject", FAULTY, "--cases", 2100,
                      "--suite", "arm.reach.position", "--suite", "skin.random_poses", code=1)
    for i in range(1, 5):
        assert rows(rigproof.folder / f"s{i}.db", "SELECT DISTINCT body FROM v_results "
                    "WHERE failures ORDER BY 1") == [(None,), ("sample:cross-hand",)]


def test_the_example_in_the_manual(rigproof):
    example = (ROOT / "docs/gate.md").read_text().split("```bash\n")[1].split("```")[0]
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"suites": [SMALL[1]], "cases": 600}))
    folder = str(rigproof.folder)
    subprocess.run(["sh", "-ec", example], cwd=folder, check=True,
                   env=dict(rigproof.env, PARALLEL_HOME=folder, TMPDIR=folder))
    assert rows(rigproof.folder / "reports/rigproof.db", "SELECT verdict, cases FROM v_runs") == \
        [("pass", 600)]


def test_the_gitlab_jobs_in_the_manual(rigproof):
    """Each job has a fresh checkout, and the merge gets every shard's artefact at its own path."""
    jobs = (ROOT / "docs/examples/shards-gitlab.yml").read_text()
    scripts = re.findall(r"script:\n +- (.*)", jobs)
    artefact = re.search(r"paths: \[(.*)\]", jobs)[1]

    def job(name, script):
        folder = rigproof.folder / name
        folder.mkdir(exist_ok=True)
        (folder / "rigproof.json").write_text(json.dumps({"suites": [SMALL[1]], "cases": 600}))
        subprocess.run(["sh", "-ec", script], cwd=folder, check=True,
                       env=dict(rigproof.env, CI_NODE_INDEX=name, CI_NODE_TOTAL="4"))

    (rigproof.folder / "merge").mkdir()
    for index in "1234":
        job(index, f"{scripts[0]}; cp --parents {artefact} ../merge")
    job("merge", scripts[1])
    reports = rigproof.folder / "merge/reports"
    assert rows(reports / "rigproof.db", "SELECT verdict, cases FROM v_runs") == [("pass", 600)]
    assert SMALL[1] in (reports / "junit.xml").read_text()


def test_failures_merge_and_replay(rigproof):
    rigproof.env["FAULTY_SUBJECT"] = "never_straight"
    merged_like_whole(rigproof, "--subject", FAULTY, "--suite", "arm.reach.far*", "--cases", 3000,
                      "--strict", code=1)
    failures = rows(rigproof.folder / "merged.db", "SELECT failure, value FROM v_failures")
    assert failures
    for failure, value in failures[:5]:
        assert rigproof.json("replay", failure, "--db", "merged.db", code=1)["value"] == value


def test_a_rate_is_judged_over_all_shards(rigproof):
    rigproof("run", "--suite", "arm.reach.*", "--cases", 1, "--db", "names.db", code=None)
    name = rows(rigproof.folder / "names.db", "SELECT name FROM results WHERE is_rate")[0][0]
    args = ["--subject", PROGRAM.parent / "subjects/kdl_lma.so", "--suite", name, "--cases", 2048,
            "--strict"]
    rate = rigproof.json("run", *args, code=None)["properties"][0]["worst"]
    assert 0 < rate < 1
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"limits": {name: rate}}))
    merged_like_whole(rigproof, *args, code=0)
    verdicts = [rows(rigproof.folder / f"s{i}.db", "SELECT verdict FROM v_results")[0][0]
                for i in range(1, 5)]
    assert set(verdicts) == {"pass", "inconclusive"}


@pytest.mark.parametrize("suite", ["selftest.crash", "selftest.timeout"])
def test_a_breakdown_stops_where_the_whole_run_does(rigproof, suite):
    results = merged_like_whole(rigproof, "--suite", suite, "--cases", 5000, "--keep", "all",
                                code=1)
    assert "stopped early" in results[0]["reason"]


def test_remembered_failures_run_once_and_count_apart(rigproof):
    args = ["--suite", "selftest.expect", "--cases", 2048]
    rigproof("run", *args, "--db", "old.db", code=1)
    for i in range(1, 5):
        rigproof("merge", f"s{i}.db", "old.db")
    whole = rigproof.json("run", *args, "--db", "old.db", code=1)
    merged = rigproof.json("merge", "merged.db", *run_shards(rigproof, *args), code=1)
    assert outcome(merged) == outcome(whole)
    assert merged["properties"][0]["remembered_failures"] == 2 and merged["cases"] == 2048


def test_merging_in_steps_and_again(rigproof):
    files = run_shards(rigproof, *SMALL, "--label", "main")
    before = [(rigproof.folder / name).read_bytes() for name in files]
    for _ in range(2):
        step = rigproof.json("merge", "a.db", files[0], files[2], files[0], code=3)
        assert (step["verdict"], step["missing"]) == ("unfinished", [2, 4])
    assert rows(rigproof.folder / "a.db", "SELECT verdict FROM v_runs") == [("unfinished",)] * 2
    for name in ["latest", "main"]:
        assert "no finished run" in rigproof.refuses("report", name, "--db", "a.db")
    assert "missing: 1, 3, 4" in rigproof("merge", "b.db", files[1], code=3).stdout
    rigproof("merge", "b.db", "a.db", code=3)
    merged = rigproof.json("merge", "b.db", files[3])
    assert (merged["verdict"], merged["cases"], merged["label"]) == ("pass", 2048, "main")
    for again in [files, files[:1], ["a.db"], ["b.db"]]:
        assert rigproof.json("merge", "b.db", *again) == merged
    rigproof("merge", "c.db", *files)
    for out in ["a.db", "c.db"]:
        rigproof("merge", out, "b.db")
        assert contents(rigproof.folder / out) == contents(rigproof.folder / "b.db")
    assert before == [(rigproof.folder / name).read_bytes() for name in files]


def test_shards_in_one_database(rigproof):
    rigproof("run", *SMALL, "--db", "whole.db")
    run_shards(rigproof, *SMALL, db="shared.db")
    rigproof("run", *SMALL, "--shard", "2/4", "--db", "shared.db")
    for out in ["other.db", "shared.db", "shared.db"]:
        assert rigproof.json("merge", out, "shared.db")["cases"] == 2048
        assert contents(rigproof.folder / out) == contents(rigproof.folder / "whole.db")


def test_two_runs_in_one_database_are_refused(rigproof):
    for seed in [1, 2]:
        run_shards(rigproof, *SMALL, "--seed", seed, shards=2, db="shared.db")
    assert "seed" in rigproof.refuses("merge", "shared.db", "shared.db")
    assert len(rigproof.json("prune", "--shards", "--db", "shared.db")["removed"]) == 4


def test_a_killed_shard_is_missing(rigproof):
    files = run_shards(rigproof, *SMALL, shards=2)
    with closing(sqlite3.connect(rigproof.folder / files[1])) as database:
        database.executescript("PRAGMA foreign_keys = ON; DELETE FROM results;"
                               "UPDATE runs SET shard_verdict = NULL")
    assert rigproof.json("merge", "m.db", *files, code=3)["missing"] == [2]
    rigproof("run", *SMALL, "--shard", "2/2", "--db", files[1])
    assert rigproof.json("merge", "m.db", *files)["cases"] == 2048


@pytest.mark.parametrize("change, named", [
    ("runs SET seed = 2", "seed"),
    ("runs SET shards = 3", "number of shards"),
    ("runs SET config = json_set(config, '$.cases', 9)", "setting 'cases'"),
    ("runs SET config = json_set(config, '$.size', 9)", "setting 'size'"),
    ("runs SET tool_version = '9'", "rigproof version"),
    ("runs SET subject_version = '9'", "subject"),
    ("runs SET git_commit = 'abc'", "commit"),
    ("runs SET git_dirty = 1 - git_dirty", "commit"),
    ("inputs SET hash = '0000000000000000'", "hash of the subject"),
    ("results SET limit_value = 9", "property"),
])
def test_shards_of_different_runs_are_refused(rigproof, change, named):
    rigproof.env["FAULTY_SUBJECT"] = "sound_two_bone"
    for i in [1, 2]:
        rigproof("run", *SMALL, "--subject", FAULTY, "--shard", f"{i}/2", "--db", f"s{i}.db",
                 code=None)
    with closing(sqlite3.connect(rigproof.folder / "s2.db")) as database:
        database.executescript(f"UPDATE {change}")
    rigproof("merge", "m.db", "s1.db", code=3)
    before = (rigproof.folder / "m.db").read_bytes()
    assert named in rigproof.refuses("merge", "m.db", "s2.db")
    assert (rigproof.folder / "m.db").read_bytes() == before
    assert named in rigproof.refuses("merge", "new.db", "s1.db", "s2.db")
    assert named == "property" or not (rigproof.folder / "new.db").exists()


@pytest.mark.parametrize("absolute", [False, True])
def test_shards_from_other_machines_and_folders(rigproof, absolute):
    rigproof("skin", "sample", "-o", "hero.glb")
    args = ["--suite", "skin.random_poses", "--cases", 1100]
    for i in range(1, 4):
        folder = rigproof.folder / f"checkout{i}"
        folder.mkdir()
        body = shutil.copy(rigproof.folder / "hero.glb", folder) if absolute else "hero.glb"
        shutil.copy(rigproof.folder / "hero.glb", folder)
        rigproof("run", body, *args, "--shard", f"{i}/3", "--db", f"../s{i}.db", cwd=folder,
                 env=dict(rigproof.env, RIGPROOF_MACHINE=f"node{i // 2}"))
    merged = rigproof.json("merge", "m.db", "s3.db", "s1.db", "s2.db")
    whole = rigproof.json("run", "hero.glb", *args)
    assert merged["machine"] == "node0 + node1"
    assert [(p["cases"], p["worst"]) for p in merged["properties"]] == \
        [(p["cases"], p["worst"]) for p in whole["properties"]]


def test_whole_runs_are_copied_once_and_stay_older(rigproof):
    rigproof("run", "--suite", "selftest.expect", "--label", "main", "--keep", "all",
             "--db", "base.db", code=1)
    rigproof("merge", "copy.db", "base.db")
    assert contents(rigproof.folder / "copy.db") == contents(rigproof.folder / "base.db")
    head = rigproof.json("run", *SMALL, "--db", "head.db")
    assert [rigproof.json("merge", "head.db", "base.db", "copy.db")["copied"]
            for _ in range(2)] == [1, 0]
    assert rigproof.json("report", "latest", "--db", "head.db")["run"] == head["run"]
    assert outcome(rigproof.json("report", "main", "--db", "head.db")) == \
        outcome(rigproof.json("report", "--db", "base.db"))


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1", "1/", "a/b", "1/4x", "-1/4", "1/99999999999"])
def test_bad_shards(rigproof, shard):
    assert "I/N" in rigproof.refuses("run", *SMALL, f"--shard={shard}")


def test_bad_inputs_make_no_database(rigproof):
    (rigproof.folder / "notes.db").write_text("not a database, though long enough to be read")
    for name in ["notes.db", "absent.db"]:
        assert name in rigproof.refuses("merge", "m.db", name)
    assert not (rigproof.folder / "m.db").exists()
