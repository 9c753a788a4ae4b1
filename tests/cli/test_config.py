"""The config file, and how flags override it."""
import json
import sqlite3
from contextlib import closing

import pytest


def suites(run):
    return {result["name"].split(".")[0] for result in run["properties"]}


def test_a_bare_run_checks_what_the_config_names(rigproof, tmp_path):
    rigproof("skin", "sample", "-o", "models/hero.glb")
    (tmp_path / "rigproof.json").write_text('{"bodies": ["models"], "cases": 20, "seed": 4}')
    run = rigproof.json("run")
    assert (suites(run), run["seed"]) == ({"skin"}, 4)
    assert {result["body"] for result in run["properties"]} == {"models/hero.glb"}
    run = rigproof.json("run", "--subject-cmd", "rigproof arm serve", "--seed", 5)
    assert (suites(run), run["seed"]) == ({"arm", "skin"}, 5)


def test_a_config_that_lists_nothing_is_no_pass(rigproof, tmp_path):
    (tmp_path / "rigproof.json").write_text('{"bodies": []}')
    assert rigproof.json("run", code=3)["verdict"] == "inconclusive"


def test_limits_and_tolerances(rigproof, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps({
        "suites": ["arm.layout", "arm.reach.cone", "arm.reach.elbow_flips"], "cases": 200,
        "tolerance": {"cm": 0.5}, "limits": {"arm.layout.lengths": 0.25}}))
    run = rigproof.json("run", "--config", "c.json")
    limits = {p["name"]: p["limit"] for p in run["properties"]}
    assert [limits[f"arm.{name}"] for name in (
        "reach.cone", "layout.attached", "layout.lengths", "layout.parts")] == [0.5, 1, 0.25, 0]
    assert limits["arm.reach.elbow_flips"] < 0.5


def test_a_body_has_its_own_settings_in_every_command(rigproof, tmp_path):
    for name in ("a", "b"):
        rigproof("skin", "sample", "-o", f"models/{name}.glb")
    strict = {"tear_floor_cm": 0.1, "tear_ratio": 1.1}
    (tmp_path / "rigproof.json").write_text(json.dumps(
        {"bodies": ["models", {"path": "models/b.glb", "thresholds": strict}]}))
    run = rigproof.json("run", "--suite", "skin.named_poses", code=1)
    assert [p["verdict"] for p in run["properties"]] == ["pass", "fail"]
    rigproof("run", "models/b.glb", "--suite", "skin.named_poses", code=1)
    rigproof("skin", "stretch", "models/a.glb", "--pose", "fist")
    rigproof("skin", "stretch", "./models/b.glb", "--pose", "fist", code=1)
    (tmp_path / "rigproof.json").unlink()
    rigproof("replay", run["properties"][1]["worst_case"]["failure"], code=1)


def test_ranges_bound_the_random_poses(rigproof, tmp_path):
    still = {axis: [-1, 1] for axis in ("flex_deg", "spread_deg", "twist_deg")}
    (tmp_path / "c.json").write_text(json.dumps({"ranges": {"phalanx": still}}))
    sweep = ("run", "sample:wrong-finger", "--suite", "skin.random_poses", "--cases", 100)
    rigproof(*sweep, "--config", "c.json")
    rigproof(*sweep, code=1)


@pytest.mark.parametrize("text, words", [
    ('{"bodies": [\n"a",\n{"path": "b",\n"lakcs": []}]}', "line 4: bodies[1]: unknown key"),
    ('{"lacks": ["pinkie"]}', "'pinkie' is not one of thumb"),
    ('{"ranges": {"wrist": {"flex_deg": [70, -70]}}}', "ranges: wrist: flex_deg"),
    ('{\n"seed": 1,\n"bodys": []\n}', "line 3: unknown key 'bodys'; did you mean 'bodies'"),
    ('{\n"tolerance": {\n"cm": 1,\n"degs": 2}}', "line 4: tolerance: unknown key 'degs'"),
    ('{\n"cases": 0\n}', "line 2: cases"),
    ('{\n"seed": 1,\n}', "line 3, column 1: not valid JSON"),
    ('{\n// ours\n}', "line 2, column 2: not valid JSON"),
    ('{"version": 2, "new": 1}', "upgrade rigproof"),
    ('{"limits": {"arm.reach.coen": 1}}', "did you mean 'arm.reach.cone'"),
])
def test_a_bad_config_is_refused_with_its_line(rigproof, tmp_path, text, words):
    (tmp_path / "rigproof.json").write_text(text)
    assert words in rigproof.refuses("run")


def test_every_flag_reaches_the_stored_config(rigproof, tmp_path):
    (tmp_path / "poses").mkdir()
    (tmp_path / "poses/bent.json").write_text('{"bones": {"index_02_l": [0.3, 0, 0, 1]}}')
    rigproof("run", "sample", "--suite", "skin.named_poses", "--poses", "poses", "--layer", "fist",
             "--engine", "godot", "--size", 2, "--bones", "lowerarm_*,root", "--allow-outside",
             "--seed", 3, "--cases", 5, "--timeout", 7, code=None)
    with closing(sqlite3.connect(tmp_path / "reports/rigproof.db")) as database:
        (config,), = database.execute("SELECT config FROM v_runs")
    assert json.loads(config) == {
        "origin": {"path": None, "by_suite": True, "by_operands": True},
        "bodies": ["sample"], "suites": ["skin.named_poses"], "poses": "poses", "layer": "fist",
        "engine": "godot", "size": 2, "bones": ["lowerarm_*", "root"], "allow_outside": True,
        "seed": 3, "cases": 5, "timeout_s": 7}
