"""Trends and their steps. Long histories are copies of one real run, with planted values."""
import json
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

from test_run import plots

PROPERTY, BENCHMARK = "arm.reach.workspace", "bench.arm.forward"
SWEEP = ("run", "--suite", PROPERTY, "--cases", 100)
AWKWARD = "a`touch made`'\"<b>@x_1\x1b[31m"


class Past:
    """Takes the only run of a database as a pattern, and replaces it with altered copies."""

    def __init__(self, path, table):
        self.database, self.table = sqlite3.connect(path, isolation_level=None), table
        self.database.row_factory = sqlite3.Row
        self.database.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF")
        self.run, self.row = (dict(self.database.execute(f"SELECT * FROM {name}").fetchone())
                              for name in ("runs", table))
        self.database.execute("DELETE FROM runs")
        self.count = 0

    def insert(self, table, row):
        row = {key: value for key, value in row.items() if key != "uid"}
        self.database.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
            list(row.values()))

    def add(self, values, row=None, inputs=(), **run):
        for value in values:
            number = self.count = self.count + 1
            self.insert("runs", {**self.run, "id": number, "recency": number,
                                 "git_commit": f"{number:04}" * 10, "git_dirty": 0, **run})
            column = "worst" if self.table == "results" else "relative"
            self.insert(self.table,
                        {**self.row, "id": number, "run_id": number, column: value, **(row or {})})
            for kind, path, content in inputs:
                self.insert("inputs", dict(run_id=number, kind=kind, path=path, hash=content))
        return self


@pytest.fixture
def sweeps(rigproof, tmp_path):
    rigproof(*SWEEP)
    past = Past(tmp_path / "reports/rigproof.db", "results")
    with closing(past.database):
        yield past


@pytest.fixture
def benches(rigproof, tmp_path):
    rigproof("bench", BENCHMARK, "--budget", 0.1)
    past = Past(tmp_path / "reports/rigproof.db", "benchmarks")
    with closing(past.database):
        yield past


def noisy(level, count, spread=0.01):
    draws = random.Random(count)
    return [level * draws.lognormvariate(0, spread) for _ in range(count)]


def only_series(rigproof, *args):
    [series] = rigproof.json("history", *args)["series"]
    return series


def stepped_at(series):
    return [step["run"] for step in series["steps"]]


def test_real_runs_name_the_commit_and_the_asset(rigproof, tmp_path):
    def commit(sample, name):
        rigproof("skin", "sample", sample, "-o", name)
        (tmp_path / name).replace(tmp_path / "hero.glb")
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init", "-q"], ["add", "hero.glb"], ["commit", "-qm", sample]):
            subprocess.run(git + words, cwd=tmp_path, check=True, capture_output=True)
        return subprocess.check_output(git + ["rev-parse", "HEAD"], cwd=tmp_path, text=True).strip()

    check = ("run", "hero.glb", "--suite", "skin.named_poses")
    good = commit("sound", "a.glb")
    rigproof(*check)
    rigproof(*check)
    bad = commit("cross-hand", "b.glb")
    rigproof(*check, code=1)
    found = rigproof.json("history", "--steps", "--body", "hero.glb")["series"]
    assert found and all(stepped_at(series) == [3] for series in found)
    [step] = next(series["steps"] for series in found if series["steps"][0]["verdict"] == "fail")
    assert (step["git_commit"], step["before"]["git_commit"]) == (bad, good)
    assert step["causes"] == ["body hero.glb changed"]
    assert f"run 3 (commit {bad[:8]}, after {good[:8]}): pass to fail" in rigproof(
        "history", "--steps").stdout


def test_drift_within_the_limit_is_found_and_drawn(rigproof, sweeps, tmp_path):
    sweeps.add(noisy(1e-10, 20, 1)).add(noisy(1e-3, 10, 0.3))
    series = only_series(rigproof, PROPERTY)
    [step] = series["steps"]
    assert (step["run"], step["changes"], step["confirmed"]) == (21, ["level"], True)
    assert step["git_commit"] == "0021" * 10 and step["causes"] == []
    assert 5e-4 < step["value"] < 2e-3 and len(series["points"]) == 30
    assert "run 21 (commit 00210021, after 00200020): rose" in rigproof("history", PROPERTY).stdout
    page = tmp_path / "reports/index.html"
    assert rigproof("report").stderr == ""
    assert "At run 21 " in page.read_text() and any(">step<" in plot for plot in plots(page))
    rigproof("report", 20)
    assert "0 of 1 series stepped" in page.read_text()
    [steady] = (plot for plot in plots(page) if ">run<" in plot)
    assert ">20<" in steady and ">step<" not in steady


def test_rounding_noise_is_no_step(rigproof, sweeps):
    sweeps.add([1e-15] * 10).add([1e-13] * 10)
    assert stepped_at(only_series(rigproof, PROPERTY)) == []
    assert "0 of 1 series stepped" in rigproof("history", "--steps").stdout


def test_a_new_level_is_unconfirmed_until_its_third_run(rigproof, sweeps):
    sweeps.add([1e-6] * 10)
    for confirmed in (False, False, True):
        sweeps.add([1e-4])
        [step] = only_series(rigproof, PROPERTY)["steps"]
        assert (step["run"], step["confirmed"]) == (11, confirmed)
        assert ("Unconfirmed" in rigproof("history", PROPERTY).stdout) != confirmed


@pytest.mark.parametrize("change, cause", [
    (dict(seed=77), "to 77"),
    (dict(config=json.dumps({"cases": 5000})), "the budget of cases went from 100 to 5000"),
    (dict(subject_kind="library", subject_name="ours"), "to ours (library)"),
    (dict(subject_version="9"), "to '9'"),
    (dict(inputs=[("rig", "arm.json", "ab")]), "rig arm.json is new"),
    (dict(machine="another"), "the machine changed"),
])
def test_what_else_changed_is_named(rigproof, sweeps, change, cause):
    sweeps.add([1e-6] * 8).add([1e-4] * 8, **change)
    [step] = only_series(rigproof, PROPERTY)["steps"]
    [named] = step["causes"]
    assert step["run"] == 9 and cause in named
    assert f"Possible cause: {named}." in rigproof("history", PROPERTY).stdout


def test_what_cannot_explain_a_step_is_not_named(rigproof, sweeps):
    for seed, value in enumerate([1e-6] * 8 + [1e-3] * 8):
        sweeps.add([value], row={"cases": 100 - seed}, seed=seed,
                   inputs=[("body", "hero.glb", str(value))])
    [step] = only_series(rigproof, PROPERTY)["steps"]
    assert step["run"] == 9 and step["causes"] == []


def test_a_cause_is_sought_wherever_the_step_may_be(rigproof, sweeps):
    old, new = [("rig", "arm.json", "aa")], [("rig", "arm.json", "bb")]
    sweeps.add([9e-6, 11e-6] * 10 + [15e-6], inputs=old).add([18e-6, 22e-6] * 10, inputs=new)
    [step] = only_series(rigproof, PROPERTY)["steps"]
    assert step["run"] < 22 <= step["latest_run"]
    assert step["causes"] == ["rig arm.json changed"]


def test_unfinished_runs_and_shards_never_count(rigproof, sweeps):
    sweeps.add([1e-6] * 5).add([1.0] * 5, verdict=None)
    for shard in ("1/2", "2/2"):
        rigproof("run", "--suite", PROPERTY, "--cases", 5000, "--shard", shard)
    series = only_series(rigproof, PROPERTY)
    assert [point["run"] for point in series["points"]] == [1, 2, 3, 4, 5] and not series["steps"]
    sweeps.database.execute("DELETE FROM runs WHERE id <= 5")
    assert "nothing to follow" in rigproof("history", PROPERTY, code=3).stderr


def test_copied_runs_take_their_place_in_time(rigproof, sweeps, tmp_path):
    sweeps.add([1e-4] * 4).add([1e-6] * 4)
    sweeps.database.execute("UPDATE runs SET recency = recency + 100 WHERE id <= 4")
    series = only_series(rigproof, PROPERTY)
    assert [point["run"] for point in series["points"]] == [5, 6, 7, 8, 1, 2, 3, 4]
    assert stepped_at(series) == [1]
    assert only_series(rigproof, PROPERTY, "--last", 1)["points"][0]["run"] == 4
    rigproof("report", 4)
    assert "At run 1 " in (tmp_path / "reports/index.html").read_text()


def test_a_label_keeps_branches_out(rigproof, sweeps):
    sweeps.add([1e-6] * 5, label="main").add([1e-3] * 5).add([1e-6] * 5, label="main")
    assert stepped_at(only_series(rigproof, PROPERTY)) == [6, 11]
    assert stepped_at(only_series(rigproof, PROPERTY, "--label", "main")) == []
    listed = rigproof.json("history", "--label", "main", "--last", 6)["runs"]
    assert [run["run"] for run in listed] == [15, 14, 13, 12, 11, 5]
    assert "did you mean 'main'" in rigproof.refuses("history", PROPERTY, "--label", "mian")
    assert f"did you mean '{PROPERTY}'" in rigproof.refuses("history", "arm.reach.workspce")
    assert "has no body" in rigproof.refuses("history", "--body", "absent.glb")


@pytest.mark.parametrize("values", [
    [0.0] * 4 + [5.0] * 4, [-3.0] * 4 + [2.0] * 4, [1e-6] * 4 + [float("inf")] * 4,
    [1e-6, None] * 4 + [1e300, None] * 4, [None] * 4 + [1e-6] * 4, [1e-6] * 8], ids=str)
def test_odd_values_are_told_and_drawn(rigproof, sweeps, tmp_path, values):
    sweeps.add(values).add(values[-1:], row={"verdict": "fail"})
    assert "pass to fail" in rigproof("history", PROPERTY).stdout
    assert stepped_at(only_series(rigproof, PROPERTY))[-1] == len(values) + 1
    assert rigproof("report", code=None).stderr == ""
    assert any(">run<" in plot for plot in plots(tmp_path / "reports/index.html"))


def test_a_benchmark_follows_the_calibrated_time_on_one_machine(rigproof, benches):
    benches.add(noisy(50, 12), row={"ns_per_op": 100}, machine="a")
    benches.add(noisy(90, 13), machine="b")
    benches.add(noisy(50, 14), row={"ns_per_op": 200}, machine="a")
    benches.add(noisy(55, 15), machine="a")
    a, b = rigproof.json("history", BENCHMARK)["series"]
    assert (a["machine"], stepped_at(a), b["machine"], stepped_at(b)) == ("a", [40], "b", [])
    [step] = a["steps"]
    ratio = step["value"] / step["before"]["value"]
    assert ratio == pytest.approx(1.1, abs=0.015)
    assert f"{ratio - 1:.0%} more time" in rigproof("history", BENCHMARK).stdout


def test_a_new_workload_is_not_a_slowdown(rigproof, benches):
    benches.add(noisy(50, 10)).add(noisy(500, 10), row={"workload": "larger"})
    [step] = only_series(rigproof, BENCHMARK)["steps"]
    assert (step["run"], step["changes"]) == (11, ["workload"])
    assert "more time" not in rigproof("history", BENCHMARK).stdout


def test_the_report_draws_ratios_and_a_benchmarks_trend(rigproof, benches, tmp_path):
    paired = dict(verdict="slower", ratio=1.2, ratio_low=1.1, ratio_high=1.3, other_ns_per_op=1)
    benches.add(noisy(50, 10)).add(noisy(60, 10), row=paired)
    assert stepped_at(only_series(rigproof, BENCHMARK)) == [11]
    assert rigproof("report", code=None).stderr == ""
    ratios, trend = plots(tmp_path / "reports/index.html")
    assert f">{BENCHMARK}<" in ratios and ">slower<" in ratios and ">faster<" not in ratios
    assert ">1.2<" in ratios and ">step<" in trend


def test_names_and_labels_stay_text(rigproof, benches, tmp_path):
    row = dict(name=AWKWARD, verdict="same", ratio=1, ratio_low=0.99, ratio_high=1.01)
    for level in (50, 80):
        benches.add([level] * 5, row=row, label=AWKWARD, machine=AWKWARD,
                    subject_name=f"{AWKWARD}{level}")
    told = rigproof("history", "*").stdout
    assert told.count("a`touch made`") >= 12 and "\x1b" not in told
    assert rigproof("report", code=None).stderr == ""
    page = tmp_path / "reports/index.html"
    assert len(plots(page)) == 2 and "<b>@" not in page.read_text()
    assert not list(tmp_path.rglob("made"))
