"""Failures are shrunk, isolated, remembered, exported and replayed."""
import json
import shlex
import shutil

import pytest

TEAR = ("--suite", "skin.random_poses", "--cases", 200)


def failure_of(rigproof, *args):
    return rigproof.json("run", *args, code=1)["properties"][0]


def test_the_self_tests_fail_each_in_its_own_way(rigproof):
    run = rigproof.json("run", "--suite", "selftest.*", "--suite", "arm.reach.cone", code=1)
    results = {result["name"]: result for result in run["properties"]}
    assert results.pop("arm.reach.cone")["verdict"] == "pass"
    assert results["selftest.expect"]["simplest_case"]["input"] == {
        "length_cm": 80, "irrelevant_deg": 0}
    assert results["selftest.expect"]["worst"] == 100
    assert results["selftest.crash"]["simplest_case"]["input"] == {"length_cm": 80}
    assert "signal 11" in results["selftest.crash"]["worst_case"]["message"]
    assert "hung" in results["selftest.timeout"]["worst_case"]["message"]
    for result in results.values():
        again = rigproof.json("replay", result["worst_case"]["failure"], code=1)
        assert again["input"] == result["worst_case"]["input"]


def test_a_printed_command_replays_the_same_number(rigproof):
    done = rigproof("run", "sample:wrong-finger", *TEAR, "--db", "it's here/runs.db", code=1)
    for words in ("Claim: ", "against a limit of", "Simplest input", "Worst input"):
        assert words in done.stdout
    commands = [line.split("Replay: ")[1] for line in done.stdout.splitlines() if "Replay:" in line]
    result = rigproof.json("report", "--db", "it's here/runs.db")["properties"][0]
    cases = [result["simplest_case"], result["worst_case"]]
    assert commands == [case["replay"] for case in cases]
    for command, case in zip(commands, cases):
        assert rigproof.json(*shlex.split(command)[1:], code=1)["value"] == case["value"]
    moved = [value for value in cases[0]["input"].values() if value]
    assert len(moved) == 1 and moved[0] % 10 == 0
    assert cases[0]["value"] < cases[1]["value"] == result["worst"]


def test_remembered_failures_run_first_until_they_are_mended(rigproof):
    rigproof("skin", "sample", "wrong-finger", "-o", "hero.glb")
    first = failure_of(rigproof, "hero.glb", *TEAR)
    later = failure_of(rigproof, "./hero.glb", "--suite", "skin.random_poses", "--cases", 1,
                       "--seed", 5)
    assert (later["cases"], later["remembered"], later["remembered_failures"]) == (1, 2, 2)
    rigproof("skin", "sample", "-o", "hero.glb")
    assert "has changed" in rigproof("replay", first["worst_case"]["failure"]).stderr
    mended = rigproof.json("run", "hero.glb", *TEAR)["properties"][0]
    assert mended["remembered"] >= 2 and mended["remembered_failures"] == 0


def test_an_exported_failure_travels_with_its_project(rigproof, tmp_path):
    rigproof("skin", "sample", "wrong-finger", "-o", "game/models/hero.glb")
    case = failure_of(rigproof, "game/models/hero.glb", *TEAR)["simplest_case"]
    rigproof("replay", case["failure"], "--export", "game/failures/ring.json")
    shutil.move(tmp_path / "game", tmp_path / "moved")
    shutil.rmtree(tmp_path / "reports")
    assert rigproof.json("replay", "moved/failures/ring.json", code=1)["value"] == case["value"]
    rigproof("replay", "moved/failures/ring.json", "--body", "sample")
    (tmp_path / "moved/rigproof.json").write_text(
        json.dumps({"bodies": ["models"], "failures": ["failures"]}))
    assert failure_of(rigproof, "--config", "moved/rigproof.json", *TEAR)["remembered"] == 1


@pytest.mark.parametrize("drawn, code", [
    ({"length_cm": 10, "irrelevant_deg": 0}, 0),
    ({"length_cm": 76, "irrelevant_deg": 0}, 1),
    ({"length_cm": -500, "irrelevant_deg": 0}, 3),
    ({"width_cm": 90, "irrelevant_deg": 0}, 3),
    ({"length_cm": None}, 2),
])
def test_an_input_that_no_longer_fits_is_no_pass(rigproof, tmp_path, drawn, code):
    (tmp_path / "case.json").write_text(json.dumps({"property": "selftest.expect", "input": drawn}))
    rigproof("replay", "case.json", code=code)


def test_an_unknown_failure_is_refused(rigproof):
    rigproof("run", "--suite", "selftest.expect", code=1)
    assert "has no failure 999" in rigproof.refuses("replay", 999)
    assert "is the database" in rigproof.refuses("replay", 1, "--export", "reports/rigproof.db")


def test_one_case_does_not_pass_a_rate(rigproof):
    rigproof("run", "--suite", "arm.reach.elbow_flips", "--cases", 200)
    assert "cannot decide a rate" in rigproof("replay", 1, code=3).stdout


@pytest.mark.parametrize("body, drawn, code", [
    ("sample", {"index_02_r.flex_deg": 40}, 0),
    ("sample", {"index_02_r.flex_deg": 95, "tail.flex_deg": 0}, 0),
    ("sample", {"index_02_r.flex_deg": 40, "tail.flex_deg": 5}, 3),
    ("sample:cross-hand", {"hand_r.flex_deg": 80}, 1)])
def test_a_stored_pose_outlives_a_change_of_joints_or_ranges(rigproof, tmp_path, body, drawn, code):
    (tmp_path / "case.json").write_text(json.dumps(
        {"property": "skin.random_poses", "input": drawn, "config": {"bodies": [body]}}))
    ran = rigproof.json("replay", "case.json", code=code)["input"]
    if code == 0:
        assert {key: angle for key, angle in ran.items() if angle} == \
            {key: angle for key, angle in drawn.items() if angle}


def test_a_pose_that_fails_only_beyond_the_ranges_decides_nothing(rigproof, tmp_path):
    ranges = {role: {"flex_deg": [0, 0.001]} for role in ("wrist", "phalanx")}
    (tmp_path / "case.json").write_text(json.dumps(
        {"property": "skin.random_poses", "input": {"hand_r.flex_deg": 70},
         "config": {"bodies": ["sample:cross-hand"], "ranges": ranges}}))
    assert "no longer fits" in rigproof("replay", "case.json", code=3).stdout
