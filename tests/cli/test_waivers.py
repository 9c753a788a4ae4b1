"""A waiver lets one known failure ship, and must hide nothing else."""
import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from conftest import PROGRAM
from glb_edit import Glb
from test_skin_posing import write_json

TERMS = ["--reason", "the glove hides it", "--until", "2099-06-30"]
NAMED, RANDOM = "skin.named_poses", "skin.random_poses"


class Project:
    def __init__(self, rigproof):
        self.rigproof, self.folder = rigproof, rigproof.folder
        self.path = self.folder / "rigproof.json"
        # Without gnuplot, whose plots would take most of the time.
        rigproof.env["PATH"] = str(PROGRAM.parent)

    def config(self):
        return json.loads(self.path.read_text())

    def configure(self, **keys):
        write_json(self.path, {**(self.config() if self.path.exists() else {}), **keys})

    def edit_waiver(self, **keys):
        self.configure(waivers=[{**self.config()["waivers"][0], **keys}])

    def start(self, variant, *suites):
        self.rigproof("skin", "sample", variant, "-o", "hero.glb", "--force")
        self.configure(bodies=["hero.glb"], suites=suites or ["skin.*"], cases=100)

    def results(self, *args, code):
        return self.rigproof.json("run", "--jobs", 1, *args, code=code)["properties"]

    def result(self, *args, code):
        result, = self.results(*args, code=code)
        return result

    def failures(self):
        return [result["worst_case"]["failure"] for result in self.results(code=1)
                if result["verdict"] == "fail"]

    def waive(self, *args):
        return self.rigproof.json("waive", *self.failures(), *TERMS, *args)["waivers"]

    def misbind(self, bone, to, share=1.0):
        """Moves that share of the weight of the vertices at `bone` that mainly follow it."""
        glb = Glb(self.folder / "hero.glb")
        joints, weights, names = glb["JOINTS_0"], glb["WEIGHTS_0"], glb.names()
        mains, sides = joints[np.arange(len(joints)), weights.argmax(1)], glb["POSITION"][:, 0] > 0
        chosen = (mains == names.index(bone)) & (sides == bone.endswith("_l"))
        assert chosen.any()
        joints[chosen] = [names.index(bone), names.index(to), 0, 0]
        weights[chosen] = [1 - share, share, 0, 0]
        glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
        glb.save(self.folder / "hero.glb")


@pytest.fixture
def project(rigproof):
    return Project(rigproof)


@pytest.fixture
def waived(project):
    """The right index fingertip follows the left hand, which tears it far in a fist."""
    project.start("cross-hand", NAMED)
    project.waive()
    return project


def with_verdict(results, verdict):
    return {result["name"] for result in results if result["verdict"] == verdict}


@pytest.mark.parametrize("variant", ["cross-hand", "wrong-finger", "misbound-patch", "dead-hand",
                                     "open-seam", "bad-sums"])
def test_each_planted_fault_can_be_waived_for_another_seed(project, variant):
    project.start(variant)
    names = {waiver["property"] for waiver in project.waive()}
    assert names and with_verdict(project.results(code=0), "waived") == names
    assert names <= with_verdict(project.results("--seed", 2, code=None), "waived")


def test_a_waiver_names_its_terms_and_region_and_is_stored(waived):
    waiver, = waived.config()["waivers"]
    assert (waiver["body"], waiver["hand"], waiver["input"]) == ("hero.glb", "r", {"pose": "fist"})
    assert all(bone.startswith("index_") for bone in waiver["bones"])
    result = waived.result(code=0)
    assert result["verdict"] == "waived"
    assert "until 2099-06-30 (the glove hides it)" in result["reason"]
    with closing(sqlite3.connect(waived.folder / "reports/rigproof.db")) as database:
        stored = database.execute("SELECT config FROM runs ORDER BY id DESC").fetchone()
    assert json.loads(stored[0])["waivers"] == [waiver]


@pytest.mark.parametrize("bone, to", [("ring_03_r", "hand_r"), ("ring_03_l", "hand_l"),
                                      ("index_03_l", "hand_l")])
def test_a_smaller_tear_elsewhere_is_new(project, bone, to):
    project.start("cross-hand", NAMED, RANDOM, "skin.proof", "skin.clips")
    values = {waiver["property"]: waiver["value"] for waiver in project.waive()}
    project.misbind(bone, to)
    results = project.results(code=1)
    assert with_verdict(results, "fail") == set(values) and len(values) == 4
    for result in results:
        assert "a new failure" in result["reason"]
        assert result["name"] == "skin.proof" or result["worst"] < values[result["name"]]
    assert bone[:-5] in results[0]["worst_case"]["explanation"]
    project.rigproof("replay", results[0]["worst_case"]["failure"], code=1)
    project.waive()
    assert len(project.config()["waivers"]) == 8
    project.results(code=0)


def test_a_waiver_covers_one_hand_of_two_that_tear(project):
    project.start("cross-hand", NAMED)
    project.misbind("ring_03_l", "hand_l")
    assert project.waive("--hand", "l")[0]["hand"] == "l"
    assert "index_" in project.result(code=1)["worst_case"]["explanation"]


def test_a_second_dead_hand_is_new(project):
    project.start("dead-hand", "skin.ownership")
    project.waive()
    for name in Glb(project.folder / "hero.glb").names():
        if name.endswith(("_01_l", "_02_l", "_03_l")) and "twist" not in name:
            project.misbind(name, "hand_l")
    assert "a new failure" in project.result(code=1)["reason"]


@pytest.mark.parametrize("name", [NAMED, RANDOM, "skin.clips"])
def test_a_failure_that_got_worse_fails(project, name):
    project.start("sound", name)
    project.misbind("index_03_r", "index_03_l", 0.6)
    project.waive()
    project.result(code=0)
    project.start("sound", name)
    project.misbind("index_03_r", "index_03_l", 0.9)
    assert "got worse" in project.result(code=1)["reason"]
    project.waive()
    assert len(project.config()["waivers"]) == 1
    project.result(code=0)


def test_a_failure_that_spread_within_its_region_fails(project):
    project.start("cross-hand", NAMED)
    project.waive("--bones", "*_r,index_*_l")
    project.misbind("ring_03_r", "hand_r")
    assert "extent grew" in project.result(code=1)["reason"]


def test_a_new_pose_that_tears_the_region_further_fails(project):
    def pose(name, turn):
        write_json(project.folder / f"poses/{name}.json",
                   {"bones": {"index_01_l": [turn, 0, 0, 1], "index_01_r": [turn, 0, 0, 1]}})
    (project.folder / "poses").mkdir()
    pose("point", 0.2)
    project.start("cross-hand", NAMED)
    project.configure(poses="poses")
    project.waive()
    project.result(code=0)
    pose("grip", 0.6)
    assert "got worse" in project.result(code=1)["reason"]


@pytest.mark.parametrize("variant", ["cross-hand", "sound"])
def test_an_expired_waiver_fails_even_in_merged_shards(waived, variant):
    waived.edit_waiver(until="2020-02-29")
    waived.start(variant, NAMED)
    assert "expired after 2020-02-29 (the glove hides it)" in waived.result(code=1)["reason"]
    assert "expired after 2020-02-29" in merged(waived, code=1)["reason"]


def merged(project, code):
    for shard in (1, 2):
        project.results("--shard", f"{shard}/2", "--db", f"{shard}.db", code=None)
    result, = project.rigproof.json("merge", "all.db", "1.db", "2.db", code=code)["properties"]
    return result


def test_merged_shards_keep_the_waiver(project):
    project.start("cross-hand", RANDOM)
    project.waive()
    whole, joined = project.result(code=0), merged(project, code=0)
    assert (joined["verdict"], joined["reason"]) == ("waived", whole["reason"])


def test_a_mended_failure_leaves_its_waiver_unused(waived):
    waived.start("sound", NAMED)
    result = waived.result(code=0)
    assert result["verdict"] == "pass" and "no longer needed" in result["warning"]
    assert "no longer needed" in merged(waived, code=0)["warning"]


def test_a_waiver_that_the_run_does_not_reach_is_reported(waived):
    assert "unused" not in waived.rigproof("run").stderr
    said = waived.rigproof("run", "sample").stderr
    assert "unused" in said and f"{NAMED} on hero.glb" in said


def test_a_waiver_is_for_one_body_and_property(waived):
    shutil.copy(waived.folder / "hero.glb", waived.folder / "twin.glb")
    assert waived.result("twin.glb", "--suite", NAMED, code=1)["reason"] is None
    assert waived.result("--suite", RANDOM, code=1)["reason"] is None
    assert waived.result("./hero.glb", "--suite", NAMED, code=0)["verdict"] == "waived"


def test_a_waiver_copied_to_another_body_hides_nothing(waived):
    waived.edit_waiver(body="sample:misbound-patch")
    result = waived.result("sample:misbound-patch", "--suite", NAMED, code=1)
    assert "no longer needed" in result["warning"]


@pytest.mark.parametrize("change", [{"bones": ["gone"]}, {"input": {"pose": "gone"}}])
def test_a_waiver_that_no_longer_fits_covers_nothing(waived, change):
    waived.edit_waiver(**change)
    assert "covers nothing" in waived.result(code=1)["warning"]


@pytest.mark.parametrize("change, said", [
    ({"until": "2099-02-30"}, "not a date"), ({"reason": " "}, "reason"), ({"bones": []}, "bones"),
    ({"hand": "left"}, "hand"), ({"property": "skin.*"}, "no property"), ({"untill": 1}, "untill"),
    ({"property": "skin.staged_poses"}, "never gates")])
def test_a_malformed_waiver_is_refused(waived, change, said):
    waived.edit_waiver(**change)
    assert said in waived.rigproof.refuses("run")


def test_waive_keeps_the_rest_of_the_config(project):
    project.start("cross-hand", NAMED)
    project.configure(seed=2 ** 53 - 1, tolerance={"cm": 0.1 + 0.2, "deg": 1e-7},
                      bodies=[{"path": "./hero.glb", "lacks": ["little"]}])
    before, real = project.config(), project.path.rename(project.folder / "real.json")
    real.chmod(0o640)
    project.path.symlink_to(real)
    waivers = project.waive()
    assert list(project.config().items()) == [*before.items(), ("waivers", waivers)]
    assert project.path.is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_waive_writes_paths_from_the_config(project):
    project.start("cross-hand", NAMED)
    (project.folder / "ci").mkdir()
    write_json(project.folder / "ci/all.json", {"bodies": ["../hero.glb"], "suites": [NAMED]})
    project.waive("--config", "ci/all.json")
    project.rigproof("run", "--config", "all.json", cwd=project.folder / "ci")


def test_a_refused_waive_changes_nothing(project):
    project.start("cross-hand", NAMED)
    (failure,), before = project.failures(), project.path.read_bytes()
    for args, said in [([*TERMS[:2]], "--until"), ([*TERMS[:3], "2020-01-01"], "has passed"),
                       (["--reason", "", *TERMS[2:]], "reason"), ([*TERMS, 999], "999"),
                       ([*TERMS, "--hand", "l"], "does not fail"),
                       ([*TERMS, "--bones", "ring_*"], "does not fail"),
                       ([*TERMS, "--bones", "tail"], "no bone"),
                       ([*TERMS, "--ceiling", 9], "region")]:
        assert said in project.rigproof.refuses("waive", failure, *args)
    assert json.loads(project.rigproof("waive", failure, *TERMS, "--print").stdout)["waivers"]
    assert project.path.read_bytes() == before
    project.path.write_text("{broken")
    project.rigproof.refuses("waive", failure, *TERMS)
    assert project.path.read_text() == "{broken"


def test_a_waiver_with_no_body_has_a_ceiling(project):
    project.rigproof.env["FAULTY_SUBJECT"] = "stretches"
    project.configure(subject=str(PROGRAM.parent / "subjects/faulty.so"), cases=200,
                      suites=["arm.reach.bone_lengths"])
    waiver, = project.waive()
    assert waiver["ceiling"] == 2 * waiver["value"]
    assert project.result(code=0)["verdict"] == "waived"
    project.edit_waiver(value=waiver["value"] / 2)
    assert "got worse" in project.result(code=1)["reason"]


def test_a_crash_cannot_be_waived(project):
    project.configure(suites=["selftest.crash"], cases=200)
    assert "no number" in project.rigproof.refuses("waive", *project.failures(), *TERMS)


def test_only_shipped_poses_gate(project):
    for folder, side in [("calm", "ring"), ("rough", "index")]:
        (project.folder / folder).mkdir()
        write_json(project.folder / folder / "grip.json",
                   {"bones": {f"{side}_01_{hand}": [0.5, 0, 0, 1] for hand in "lr"}})
    project.start("cross-hand", NAMED, "skin.staged_poses")
    project.configure(bodies=[{"path": "hero.glb", "poses": "calm", "staged_poses": "rough"}])
    results = {result["name"]: result for result in project.results(code=0)}
    staged = results["skin.staged_poses"]
    assert (staged["verdict"], staged["failures"]) == ("waived", 1)
    assert results[NAMED]["verdict"] == "pass"
    project.configure(bodies=[{"path": "hero.glb", "poses": "rough", "staged_poses": "calm"}])
    assert with_verdict(project.results(code=1), "fail") == {NAMED}
    project.configure(bodies=[{"path": "hero.glb", "poses": "calm", "staged_poses": "rough"}])
    (project.folder / "rough/grip.json").write_text("{")
    assert "staged poses" in project.rigproof("run").stderr


@pytest.mark.parametrize("variant, name, limit", [("open-seam", "skin.clips", 0.3),
                                                  ("misbound-patch", NAMED, 2)])
def test_the_extent_does_not_follow_the_configs_limit(project, variant, name, limit):
    """So a stored extent keeps its meaning, whichever limit the waiver was made under."""
    project.start(variant, name)
    project.waive()
    project.configure(limits={name: limit})
    assert project.result(code=0)["verdict"] == "waived"
    project.edit_waiver(extent=project.config()["waivers"][0]["extent"] - 1)
    assert "its extent grew" in project.result(code=1)["reason"]
