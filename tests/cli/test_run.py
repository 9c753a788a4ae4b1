"""The main job: sweep, store and report."""
import base64
import os
import pty
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from conftest import PROGRAM

QUICK = ("run", "--suite", "arm.reach.workspace", "--cases", 300)


def rows(path, query):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()


def plots(path):
    found = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', path.read_text())
    return [base64.b64decode(plot).decode() for plot in found]


def test_the_main_job_passes_and_draws_every_plot(rigproof, tmp_path):
    done = rigproof("run")
    assert done.stderr == ""
    assert "Report: reports/index.html" in done.stdout and "the built-in core" in done.stdout
    run = rigproof.json("report")
    generated = {p["name"] for p in rigproof.json("list")["properties"] if p["generated"]}
    cases = {p["name"]: p["cases"] for p in run["properties"]}
    searches = {"arm.reach.elbow_jumps": 1000, "arm.reach.roll_jumps": 1000,
                "arm.blend.jumps": 1000, "arm.blend.short_way_round": 500}
    assert all(count >= searches.get(name, 10000) for name, count in cases.items()
               if name in generated and name.startswith("arm."))
    assert cases["skin.random_poses"] >= 2000
    assert {p["verdict"] for p in run["properties"] if not p["measure"]} == {"pass"}
    assert not any(name.startswith("selftest") for name in cases)
    assert run["cases"] == sum(cases.values())
    drawn = plots(tmp_path / run["report"])
    assert len(drawn) > 10 and all(plot.endswith("</svg>") for plot in drawn)


def test_jobs_and_filters_change_no_result(rigproof):
    def sweep(name, *args):
        run = rigproof.json("run", "sample:wrong-finger", "--cases", 1100, "--seed", 9,
                            "--db", f"{name}/runs.db", *args, code=1)
        for result in run["properties"]:
            for key in {"worst_case", "simplest_case"} & set(result):
                result[key] = result[key]["input"], result[key]["value"]
        return run["properties"]

    suites = ("--suite", "arm.reach", "--suite", "skin.*")
    one = sweep("one", *suites, "--jobs", 1)
    assert one == sweep("two", *suites, "--jobs", 2)
    assert sweep("alone", "--suite", "skin.random_poses")[0] in one


def test_a_body_gets_the_skin_properties_alone(rigproof):
    run = rigproof.json("run", "sample", "--cases", 50)
    assert {(p["name"].split(".")[0], p["body"]) for p in run["properties"]} == {("skin", "sample")}


def test_a_folder_means_its_models(rigproof):
    rigproof("skin", "sample", "-o", "cast/a sound.glb")
    rigproof("skin", "sample", "cross-hand", "-o", "cast/torn.GLB")
    run = rigproof.json("run", "cast", "--suite", "skin.named_poses", code=1)
    assert [(p["body"], p["verdict"]) for p in run["properties"]] == [
        ("cast/a sound.glb", "pass"), ("cast/torn.GLB", "fail")]


def test_a_folder_may_hold_files_that_are_no_bodies(rigproof, tmp_path):
    (tmp_path / "cast").mkdir()
    (tmp_path / "cast/prop.gltf").write_text('{"asset": {"version": "2.0"}}')
    rigproof("run", "cast", code=3)
    rigproof("skin", "sample", "-o", "cast/hero.glb")
    run = rigproof.json("run", "cast", "--suite", "skin.named_poses")
    assert [p["verdict"] for p in run["properties"]] == ["pass", "skip"]
    assert "no skin" in rigproof.refuses("run", "cast/prop.gltf")


def test_the_report_never_replaces_the_database(rigproof):
    assert "is an input" in rigproof.refuses(*QUICK, "--db", "site/index.html")
    assert rigproof.json("history", "--db", "site/index.html") == {"runs": []}


def test_real_bodies(rigproof, corpus):
    poses = ("--poses", corpus / "poses")
    rigproof("run", corpus / "bodies/human-male.glb", *poses)
    text = rigproof("run", corpus / "planted/cross-hand.glb", *poses, code=1).stdout
    assert "457" in text and re.search(r"_0\d_l.*_0\d_r|_0\d_r.*_0\d_l", text, re.S)


def test_a_body_without_hands_is_inconclusive(rigproof, corpus):
    run = rigproof.json("run", corpus / "khronos/Fox/glTF-Binary/Fox.glb", code=3)
    assert run["verdict"] == "inconclusive"


def test_runs_are_stored_and_found_again(rigproof, tmp_path):
    first = rigproof.json(*QUICK, "--label", "main")
    rigproof("run", "--suite", "selftest.expect", code=1)
    history = rigproof.json("history")["runs"]
    assert [(run["run"], run["verdict"], run["label"]) for run in history] == [
        (2, "fail", None), (1, "pass", "main")]
    assert "main" in rigproof("history").stdout
    assert rigproof.json("report", "main") == first
    assert rigproof.json("report", "--out", "site")["run"] == 2
    assert "selftest.expect" in (tmp_path / "site/index.html").read_text()
    assert "did you mean 'main'" in rigproof.refuses("report", "mian")

    database = tmp_path / "reports/rigproof.db"
    assert rows(database, "SELECT cases, worst FROM v_results WHERE run = 1") == [
        (300, first["properties"][0]["worst"])]
    assert rows(database, "SELECT sum(cases) FROM v_histograms WHERE run = 1") == [(300,)]
    [(sampled, located)] = rows(database, "SELECT count(*), count(x) FROM v_samples WHERE run = 1")
    assert sampled > 200
    assert 0.4 < located / sampled < 0.6, "the half that ran on the given rig has a target"
    assert rows(database, "SELECT DISTINCT run FROM v_failures") == [(2,)]


@pytest.mark.parametrize("args, words", [
    (["missing.glb"], "missing.glb: cannot open"),
    (["notes.glb"], "notes.glb"),
    (["empty"], "holds no .glb"),
    (["sample:cross-hnad"], "did you mean"),
    (["--rig", "notes.glb"], "notes.glb: line 1"),
    (["--rig", "notes.glb", "sample"], "notes.glb: line 1"),
    (["--poses", "nowhere"], "nowhere"),
    (["--suite", "arm.raech.cone"], "did you mean 'arm.reach.cone'"),
    (["--suite", "arm.*", "--suite", "skni.*"], "did you mean 'skin.*'"),
    (["--cases", "0"], "--cases"),
    (["--seed", "-1"], "--seed"),
    (["--jobs", "two"], "--jobs"),
    (["--sede", "1"], "did you mean '--seed'"),
    (["--label", "12"], "label"),
    (["--out", "notes.glb"], "cannot make the folder"),
    (["--subject", "a.so", "--subject-cmd", "b"], "only one"),
])
def test_bad_input_is_refused_and_harms_nothing(rigproof, tmp_path, args, words):
    (tmp_path / "notes.glb").write_text("not a model")
    (tmp_path / "empty").mkdir()
    rigproof(*QUICK)
    before = (tmp_path / "reports/rigproof.db").read_bytes()
    assert words in rigproof.refuses("run", *args)
    assert (tmp_path / "reports/rigproof.db").read_bytes() == before


def test_other_databases_are_refused_untouched(rigproof, tmp_path):
    rows(tmp_path / "foreign.db", "CREATE TABLE accounts (name)")
    (tmp_path / "text.db").write_text("some notes that are no database" * 20)
    rigproof(*QUICK, "--db", "newer.db")
    rows(tmp_path / "newer.db", "PRAGMA user_version = 999")
    for name, words in [("foreign.db", "another program's"), ("text.db", "not a database"),
                        ("newer.db", "newer")]:
        before = (tmp_path / name).read_bytes()
        for command in (QUICK, ["history"], ["report"]):
            assert words in rigproof.refuses(*command, "--db", name)
        assert (tmp_path / name).read_bytes() == before
    assert "no such database" in rigproof.refuses("history", "--db", "absent.db")
    assert not (tmp_path / "absent.db").exists()


def test_without_gnuplot_the_report_says_so_and_keeps_its_tables(rigproof, tmp_path):
    done = rigproof(*QUICK, env={"PATH": str(tmp_path)})
    page = (tmp_path / "reports/index.html").read_text()
    assert "gnuplot is not installed" in done.stderr and "gnuplot is not installed" in page
    assert "arm.reach.workspace" in page and "<img" not in page


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour(rigproof, tmp_path, no_colour):
    ours, theirs = pty.openpty()
    env = dict(rigproof.env, TERM="xterm", NO_COLOR=no_colour)
    subprocess.run([PROGRAM, *map(str, QUICK)], stdout=theirs, stderr=theirs, cwd=tmp_path,
                   env=env, check=True)
    shown = ""
    while "Report:" not in shown:
        shown += os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert re.search(r"\[#+-*\] +\d+%", shown)
    assert ("\033[32m" in shown) == (not no_colour)


def test_every_command_has_help_with_an_example(rigproof):
    names = re.findall(r"^  ([a-z]+(?: [a-z-]+)?)  +[A-Z]", rigproof("--help").stdout, re.M)
    assert {"run", "list", "report", "history", "skin stretch"} <= set(names)
    for name in names:
        assert f"rigproof {name}" in rigproof(*name.split(), "--help").stdout.split("Example:")[1]
    assert "did you mean 'history'" in rigproof.refuses("histroy")
