"""A waiver of a finding covers all its properties and nothing else, and so does one of 0.1's."""
import json
import shutil

import pytest
from conftest import ROOT
from test_store import DATABASE, rows
from test_waivers import NAMED, TERMS, Project, with_verdict


class Hero(Project):
    def run(self, *args, code):
        return self.rigproof.json("run", "--jobs", 1, *args, code=code)

    def places(self, *args, code):
        """Those of the errors, and those of the waived findings."""
        findings = self.run(*args, code=code)["findings"]
        return ([f["where"] for f in findings if f["severity"] == "error"],
                [f["where"] for f in findings if f["message"].startswith("waived until 2099")])

    def waive_finding(self, *args):
        self.run(code=1)
        waiver, = self.rigproof.json("waive", "--finding", 1, *TERMS, *args)["waivers"]
        return waiver

    def start_waived_by_0_1(self, variant):
        config = json.loads((ROOT / "fixtures/formats/1/waived.json").read_text())
        self.start(variant)
        self.configure(waivers=[{**waiver, "body": "hero.glb"} for waiver in config["waivers"]
                                if waiver["body"] == f"{variant}.glb"])

    def reasons(self):
        return " ".join(result["reason"] or "" for result in self.results(code=1))


@pytest.fixture
def hero(rigproof):
    return Hero(rigproof)


@pytest.mark.parametrize("variant", [
    "cross-hand", "wrong-finger", "dead-hand", "open-seam", "elbow-on-other-arm", "shoulder-seam",
    "rigid-tip-wrong", "forearm-bad-bind", "finger-pivots-outside", "orphaned-finger",
    "orphaned-hand"])
def test_one_waiver_covers_every_property_under_any_seed(hero, variant):
    hero.start(variant)
    failed = with_verdict(hero.results(code=1), "fail")
    waiver = hero.waive_finding()
    fixed = {name for name in failed if "random" not in name}
    assert with_verdict(hero.results(code=0), "waived") >= fixed
    assert hero.places("--seed", 2, code=0) == ([], [waiver["where"]])


@pytest.mark.parametrize("variant, bone, to, place", [
    ("cross-hand", "ring_03_r", "hand_r", "right ring finger"),
    ("cross-hand", "index_03_l", "hand_l", "left index finger"),
    ("misbound-patch", "pinky_03_r", "hand_r", "right little finger"),
    ("open-seam", "ring_03_r", "ring_01_r", "right ring finger"),
    ("dead-hand", "ring_03_l", "hand_l", "left ring finger")])
@pytest.mark.parametrize("by_0_1", [False, True])
def test_a_fault_elsewhere_is_new(hero, by_0_1, variant, bone, to, place):
    if by_0_1:
        hero.start_waived_by_0_1(variant)
    else:
        hero.start(variant)
        hero.waive_finding()
    _, waived = hero.places(code=0)
    hero.misbind(bone, to)
    errors, still_waived = hero.places(code=1)
    assert place in errors and len(waived) == 1
    assert still_waived == waived or by_0_1
    hero.rigproof("waive", *(f"--finding={i + 1}" for i in range(len(errors))), *TERMS)
    assert hero.places(code=0)[0] == [] or by_0_1


def test_a_waived_bind_does_not_cover_a_finger_below_it(hero):
    hero.start("forearm-bad-bind")
    hero.waive_finding()
    hero.misbind("ring_03_l", "hand_l")
    assert "left ring finger" in hero.places(code=1)[0]


def test_a_waiver_of_scattered_weights_covers_no_tear(hero):
    hero.start_waived_by_0_1("bad-sums")
    hero.run(code=0)
    hero.misbind("ring_03_r", "hand_r")
    assert hero.places(code=1)[0] == ["right ring finger"]


def test_a_finding_that_got_worse_fails_until_it_is_waived_again(hero):
    hero.start("sound")
    hero.misbind("index_03_r", "index_03_l", 0.6)
    hero.waive_finding()
    hero.run("--label", "main", code=0)
    hero.start("sound")
    hero.misbind("index_03_r", "index_03_l", 0.9)
    assert "got worse: the harm of" in hero.reasons()
    hero.waive_finding()
    assert len(hero.config()["waivers"]) == 1
    hero.run(code=0)
    assert "allows more harm" in hero.rigproof("gate", code=1).stdout


def test_a_second_fault_in_the_same_finger_fails(hero):
    hero.start("cross-hand")
    hero.waive_finding()
    hero.misbind("index_01_r", "thumb_03_r")
    assert "got worse" in hero.reasons()


@pytest.mark.parametrize("variant, bone, to, place", [
    ("misbound-patch", "middle_03_r", "middle_03_l", "right middle finger"),
    ("open-seam", "index_03_r", "hand_r", "right index finger")])
def test_a_fault_of_0_1_that_got_worse_fails(hero, variant, bone, to, place):
    hero.start_waived_by_0_1(variant)
    hero.misbind(bone, to)
    assert hero.places(code=1)[0] == [place]


def test_a_waiver_of_0_1_holds_in_a_narrowed_run_and_a_replay(hero):
    hero.start_waived_by_0_1("cross-hand")
    result = hero.result("--suite", "skin.lint", code=0)
    assert result["verdict"] == "waived"
    (case,), = rows(hero.folder / DATABASE, "SELECT id FROM examples")
    assert hero.rigproof.json("replay", case)["verdict"] == "waived"


def test_a_waiver_may_hold_in_one_pose(hero):
    hero.start("cross-hand", NAMED)
    hero.run(code=1)
    assert "does not show" in hero.rigproof.refuses("waive", "--finding=1", "--pose=no", *TERMS)
    failures = hero.result(code=1)["failures"]
    assert hero.waive_finding("--pose", "fist")["pose"] == "fist"
    result = hero.result(code=1)
    assert result["failures"] == failures - 1
    while result["verdict"] == "fail":
        hero.waive_finding("--pose", result["worst_case"]["input"]["pose"])
        result = hero.result(code=None)
        assert len(hero.config()["waivers"]) <= failures
    assert result["verdict"] == "waived"
    assert hero.result("--suite", "skin.lint", code=1)["reason"] is None


def test_a_waiver_may_hold_in_one_clip(hero):
    hero.start("cross-hand", "skin.clips")
    before = hero.result(code=1)
    hero.waive_finding("--clip", before["worst_case"]["input"]["clip"])
    assert hero.result(code=None)["failures"] == before["failures"] - 1
    hero.result("--suite", NAMED, code=1)


def test_dropping_a_waivers_pose_is_a_looser_limit(hero):
    hero.start("cross-hand", NAMED)
    hero.waive_finding("--pose", "fist")
    hero.run("--label", "main", code=1)
    hero.configure(waivers=[])
    hero.waive_finding()
    hero.run(code=0)
    assert "covers other poses" in hero.rigproof("gate", code=1).stdout


def test_a_waiver_ends_with_its_date_or_its_finding(hero):
    hero.start("cross-hand")
    hero.waive_finding()
    hero.start("sound")
    assert any("no longer needed" in (r["warning"] or "") for r in hero.results(code=0))
    hero.edit_waiver(until="2020-02-29")
    finding, = (f for f in hero.run(code=1)["findings"] if f["severity"] == "error")
    assert "misplaced-skin on hero.glb expired" in finding["message"]


def test_a_waiver_is_for_one_body_and_merges(hero):
    hero.start("cross-hand")
    hero.waive_finding()
    whole = hero.run(code=0)["findings"]
    for shard in (1, 2):
        hero.run("--shard", f"{shard}/2", "--db", f"{shard}.db", code=None)
    assert hero.rigproof.json("merge", "all.db", "1.db", "2.db")["findings"] == whole
    shutil.copy(hero.folder / "hero.glb", hero.folder / "twin.glb")
    assert hero.places("twin.glb", code=1) == (["right index finger"], [])


def test_bad_requests_and_entries_are_refused(hero):
    hero.start("cross-hand", "skin.lint")
    hero.run(code=1)
    for args, said in [([], "either"), ([1, "--finding=1"], "either"), (["--finding=9"], "from 1"),
                       (["--finding=x"], "from 1"), ([1, "--pose=fist"], "needs --finding"),
                       (["--finding=1", "--hand=l"], "does not go"),
                       (["--finding=1", "--run=7"], "7")]:
        assert said in hero.rigproof.refuses("waive", *args, *TERMS)
    waiver = hero.waive_finding()
    for change, said in [({"faults": {}}, "faults"), ({"faults": {"a": 1}}, "faults: a"),
                         ({"pose": "a", "clip": "b"}, "its own"), ({"where": 1}, "where"),
                         ({"edition": 99}, "edition"), ({"property": NAMED}, "property")]:
        hero.configure(waivers=[{**waiver, **change}])
        assert said in hero.rigproof.refuses("run")


BY_HAND = {"finding": "misplaced-skin", "body": "hero.glb", "reason": "a glove",
           "until": "2099-06-30"}


def test_a_waiver_written_by_hand_covers_the_one_finding_that_it_names(hero):
    hero.start("cross-hand")
    hero.configure(waivers=[BY_HAND])
    assert hero.places(code=0) == ([], ["right index finger"])
    hero.misbind("ring_03_l", "hand_l")
    assert hero.places(code=1) == (["right index finger", "left ring finger"], [])
    assert "more than one finding is misplaced-skin" in hero.rigproof("run", code=1).stdout
    hero.edit_waiver(where="right index finger")
    assert hero.places(code=1) == (["left ring finger"], ["right index finger"])
    hero.edit_waiver(where="the index")
    assert "one of misplaced-skin (right index finger)" in hero.rigproof("run", code=1).stdout


def test_a_waiver_written_by_hand_takes_the_code_that_a_narrowed_run_gave(hero):
    hero.start("cross-hand", NAMED)
    run = hero.run(code=1)
    hero.configure(waivers=[{**BY_HAND, "finding": run["findings"][0]["code"], "pose": "fist"}])
    assert hero.result(code=1)["failures"] == run["properties"][0]["failures"] - 1
    hero.configure(waivers=[{**BY_HAND, "finding": run["findings"][0]["code"]}])
    hero.run(code=0)
    hero.run("--suite", "skin.*", code=1)


def test_dropping_a_waivers_measure_is_a_looser_limit(hero):
    hero.start("cross-hand", "skin.lint")
    hero.waive_finding()
    hero.run("--label", "main", code=0)
    hero.configure(waivers=[BY_HAND])
    hero.run(code=0)
    assert "allows more harm" in hero.rigproof("gate", code=1).stdout
    hero.rigproof("waive", "--finding", 1, *TERMS)
    waiver, = hero.config()["waivers"]
    assert waiver["faults"]


@pytest.mark.parametrize("change, said", [
    ({"finding": "misplaced"}, "no error has the code"), ({"bones": ["hand_r"]}, "needs faults"),
    ({"finding": None, "code": "misplaced-skin"}, 'needs "finding"')])
def test_a_mistake_in_a_waiver_written_by_hand_is_named(hero, change, said):
    hero.start("cross-hand")
    hero.configure(waivers=[{key: value for key, value in {**BY_HAND, **change}.items() if value}])
    assert said in hero.rigproof.refuses("run")
