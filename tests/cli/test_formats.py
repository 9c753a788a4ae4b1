"""Files as each release wrote them. Those under fixtures/formats are never rewritten."""
import json
import shutil
import zlib

import pytest

from conftest import ROOT


@pytest.fixture
def project(rigproof, tmp_path):
    rigproof.env["RIGPROOF_MACHINE"] = "fixture"
    shutil.copytree(ROOT / "fixtures/formats/1", tmp_path, dirs_exist_ok=True)
    return tmp_path


def test_a_project_of_version_1_runs_whole(rigproof, project):
    run = rigproof.json("run")
    assert [(p["name"], p["verdict"], p["limit"], p["remembered"]) for p in run["properties"]] == [
        ("arm.reach.legal_poses", "pass", 1e-5, 0),
        ("skin.named_poses", "pass", 1, 0), ("skin.random_poses", "pass", 1, 0),
        ("skin.named_poses", "waived", 1, 0), ("skin.random_poses", "waived", 1, 1)]
    assert run["seed"] == 7
    assert "release" in rigproof("gate", code=3).stdout


def test_a_database_of_release_0_1_gates_as_it_did(rigproof, project):
    """Release 0.1 ran the project, then collapse.json, and then less of the project."""
    def changes(*args, code):
        found = rigproof.json("compare", *args, "--db", "release.db", code=code)["changes"]
        return [(change["kind"], change["name"], change["body"]) for change in found]

    sound, torn = "sample:sound", "sample:cross-hand"
    assert changes("release", 3, code=1) == [
        ("missing", "arm.reach.legal_poses", None), ("missing", "skin.named_poses", sound),
        ("missing", "skin.named_poses", torn), ("looser_limit", None, None),
        ("fewer_cases", "skin.random_poses", sound), ("fewer_cases", "skin.random_poses", torn),
        ("waived", "skin.random_poses", torn), ("input_changed", None, "rig.json")]
    rigproof("run", "--db", "release.db")
    assert changes(code=0) == [("waived", "skin.named_poses", torn),
                               ("waived", "skin.random_poses", torn)]


def test_measures_that_passed_in_release_0_1_have_not_changed(rigproof, project):
    same = "--config", "collapse.json", "--db", "release.db"
    rigproof("run", *same)
    gate = rigproof.json("gate", *same, "--baseline", "collapse")
    assert (gate["changes"], gate["properties_compared"]) == ([], 3)
    found = rigproof.json("history", "skin.*_collapse", "--db", "release.db")["series"]
    assert [(len(series["points"]), series["steps"]) for series in found] == [(2, [])] * 2


def test_a_failure_of_version_1_measures_the_same(rigproof, project):
    stored = json.loads((project / "failures/tear.json").read_text())["value"]
    assert rigproof.json("replay", "failures/tear.json", code=1)["value"] == pytest.approx(stored)


@pytest.mark.parametrize("name", ["rigproof.json", "rig.json", "poses/grab.json",
                                  "failures/tear.json"])
def test_a_file_from_a_later_release_is_refused(rigproof, project, name):
    (project / name).write_text(json.dumps(dict(json.loads((project / name).read_text()),
                                                version=99)))
    message = rigproof.refuses("run")
    assert name in message and "newer" in message


@pytest.mark.parametrize("count, message", [(5788, "nothing shows"), (5787, "has 5787 answers")])
def test_answer_files_of_version_1_are_known_by_their_count(rigproof, tmp_path, count, message):
    """Release 0.1 wrote 5,788 requests, so only that many answers get as far as being read."""
    hello = {"name": "old", "reports": ["joints"],
             "ops": ["reach", "forward", "blend", "retarget", "recipe", "named_pose", "jack"]}
    (tmp_path / "answers.jsonl").write_text(json.dumps(hello) + "\n{}" * count)
    assert message in rigproof.refuses("run", "--answers", "answers.jsonl", "--cases", 2)


def test_the_requests_of_version_1_keep_their_values_and_order(rigproof, tmp_path):
    """The sum is that of release 0.1's requests, rounded, without their ids and the markers."""
    later = ("blend.jumps blend.short_way_round blend.curve blend.retarget_arrives reach.*_jumps "
             "reach.elbow_up reach.hinge reach.free_wrist").split()
    rigproof("arm", "cases", "--cases", 2, "-o", "cases.jsonl",
             *(word for name in later for word in ("--skip", f"arm.{name}")))
    requests = [{**json.loads(line, parse_float=lambda text: round(float(text), 3) + 0), "id": 0}
                for line in (tmp_path / "cases.jsonl").read_text().splitlines()[1:-16]]
    assert zlib.crc32(json.dumps(requests).replace("-0.0", "0").encode()) == 601776614


def gate_against_0_1(rigproof, variant, config, code):
    """Release 0.1 ran every skin property on the sound sample, as hero.glb, with no config."""
    rigproof("skin", "sample", variant, "-o", "hero.glb")
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"bodies": ["hero.glb"], **config}))
    rigproof("run", "--db", "sound.db", code=None)
    changes = rigproof.json("gate", "--db", "sound.db", code=code)["changes"]
    return {change["kind"] for change in changes}


def test_a_baseline_of_release_0_1_still_serves(rigproof, project):
    assert gate_against_0_1(rigproof, "sound", {}, code=0) <= {"input_changed", "added"}
    assert rigproof.json("report", "main", "--db", "sound.db")["findings"] == []


@pytest.mark.parametrize("variant, config, code, kind", [
    ("open-seam", {}, 1, "new_failure"), ("sound", {"cases": 50}, 3, "fewer_cases"),
    ("sound", {"limits": {"skin.lever": 99}}, 1, "looser_limit"),
    ("sound", {"thresholds": {"tear_ratio": 9}}, 1, "looser_limit"),
    ("sound", {"thresholds": {"harm_cm": 9}}, 1, "looser_limit"),
    ("sound", {"ranges": {"elbow": {"flex_deg": [0, 10]}}}, 1, "looser_limit"),
    ("sound", {"suites": ["skin.lint"]}, 1, "missing")])
def test_a_baseline_of_release_0_1_still_stops(rigproof, project, variant, config, code, kind):
    assert kind in gate_against_0_1(rigproof, variant, config, code)


def test_a_failure_of_version_1_passes_on_a_mended_body(rigproof, project):
    assert rigproof.json("replay", "failures/tear.json", "--body", "sample")["verdict"] == "pass"
