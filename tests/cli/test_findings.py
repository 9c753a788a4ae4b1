"""A run gives one finding for each cause, the worst first, wherever it is told."""
import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from glb_edit import Glb
from rig_edit import Rig
from test_finding_waivers import Hero
from test_store import DATABASE, rows

KEYS = ["code", "severity", "body", "where", "cause", "bones", "harm_cm", "message", "fix"]


@pytest.fixture
def hero(rigproof):
    return Hero(rigproof)


def errors_of(run):
    return [finding for finding in run["findings"] if finding["severity"] == "error"]


@pytest.mark.parametrize("variant, where, bone", [
    ("cross-hand", "right index finger", "index_03_l"),
    ("wrong-finger", "right ring finger", "middle_03_r"),
    ("misbound-patch", "right middle finger", "hand_r"), ("dead-hand", "right hand", "hand_r"),
    ("open-seam", "right index finger", "index_01_r"),
    ("flank-on-forearm", "left flank (trunk)", "lowerarm_l")])
def test_one_fault_is_one_error(hero, variant, where, bone):
    hero.start(variant)
    error, = errors_of(hero.run(code=1))
    assert list(error) == KEYS
    assert (error["body"], error["where"], error["cause"]) == ("hero.glb", where, "weights")
    assert bone in error["bones"] and error["harm_cm"] > 0


def test_a_message_names_the_bone_that_skin_lies_on_and_the_one_that_it_follows(hero):
    hero.start("cross-hand", "skin.lint")
    error, = errors_of(hero.run(code=1))
    assert error["message"].endswith("skin on index_03_r follows index_03_l")


def test_a_pivot_is_named_for_its_joint(hero):
    hero.start("figure", "skin.lint")
    rig = Rig(hero.folder / "hero.glb")
    elbow, skin = rig.index("lowerarm_l"), rig.json["skins"][0]
    children = {child: rig.world(child) for child in rig.node("lowerarm_l")["children"]}
    moved = rig.world(elbow)
    moved[2, 3] += 0.12
    rig.place(elbow, rig.parent(elbow), moved)
    for child, world in children.items():
        rig.place(child, elbow, world)
    skin["inverseBindMatrices"] = rig.add_floats(
        [np.linalg.inv(rig.world(joint)).T.ravel() for joint in skin["joints"]], "MAT4")
    rig.save(hero.folder / "hero.glb")
    error = errors_of(hero.run(code=1))[0]
    assert (error["cause"], error["where"]) == ("pivot", "left elbow and forearm")


def test_separate_faults_stay_apart_with_the_worst_first(hero):
    hero.start("sound")
    hero.misbind("ring_03_r", "hand_r")
    hero.misbind("index_03_r", "index_03_l")
    hero.misbind("ring_03_l", "ring_01_l")
    assert hero.places(code=1)[0] == ["right index finger", "right ring finger", "left ring finger"]


def test_a_fault_of_the_skeleton_comes_before_one_of_weights(hero):
    hero.start("forearm-bad-bind")
    hero.misbind("index_03_r", "index_03_l")
    assert [error["cause"] for error in errors_of(hero.run(code=1))] == ["binds", "weights"]


@pytest.mark.parametrize("suite, keys", [("skin.named_seams", ["pose"]),
                                         ("skin.clips", ["clip", "time_s"])])
def test_what_only_a_pose_or_a_clip_shows_names_it(hero, suite, keys):
    hero.start("open-seam", suite)
    error, = errors_of(hero.run(code=1))
    assert list(error) == KEYS + keys


@pytest.mark.parametrize("variant", ["sound", "figure"])
def test_a_sound_body_has_no_error_or_warning(hero, variant):
    hero.start(variant)
    assert {finding["severity"] for finding in hero.run(code=0)["findings"]} <= {"note"}


def test_a_fault_that_the_limit_allows_is_a_warning(hero):
    hero.start("cross-hand", "skin.lint")
    hero.configure(limits={"skin.lint": 1000})
    assert hero.run(code=0)["findings"][0]["severity"] == "warning"


def test_an_inconclusive_run_says_once_what_to_supply(hero):
    hero.start("sound", "skin.named_*")
    (hero.folder / "poses").mkdir()
    (hero.folder / "poses/wave.json").write_text(json.dumps({"bones": {"tail": [1, 0, 0, 1]}}))
    finding, = hero.run("--poses", "poses", code=3)["findings"]
    assert (finding["code"], finding["severity"], finding["cause"]) == \
        ("cannot-tell", "warning", "pose")
    assert "wave" in finding["message"] and finding["fix"]


def test_a_doubts_cause_does_not_depend_on_names(hero):
    hero.start("sound", "skin.named_*")
    (hero.folder / "poses").mkdir()
    (hero.folder / "poses/clip on.json").write_text(json.dumps({"bones": {"tail": [1, 0, 0, 1]}}))
    finding, = hero.run("--poses", "poses", code=3)["findings"]
    assert finding["cause"] == "pose"
    assert finding["code"] in {rule["code"] for rule in hero.rigproof.json("list")["run_rules"]}


def test_idle_fingers_are_named_for_each_hand(hero):
    hero.start("sound", "skin.ownership")
    for bone in ("ring_0{}_l", "pinky_0{}_r"):
        glb = Glb(hero.folder / "hero.glb")
        joints, names = glb["JOINTS_0"], glb.names()
        for phalanx in (1, 2, 3):
            joints[joints == names.index(bone.format(phalanx))] = names.index("hand" + bone[-2:])
        glb["JOINTS_0"] = joints
        glb.save(hero.folder / "hero.glb")
    assert {f["where"]: f["message"].split(": ")[1] for f in hero.run(code=0)["findings"]} == \
        {"left hand": "ring", "right hand": "little"}


def test_every_form_of_report_tells_it_and_names_stay_text(hero):
    hero.start("misbound-patch")
    glb, name = Glb(hero.folder / "hero.glb"), "hand_r<b>*&\x1b[2J"
    next(node for node in glb.json["nodes"] if node["name"] == "hand_r")["name"] = name
    glb.save(hero.folder / "hero.glb")
    said = hero.rigproof("run", "--junit", "j.xml", "--markdown", "m.md", code=1).stdout
    assert said.startswith("error: right middle finger of hero.glb (finding 1, misplaced-skin)")
    assert "Bones: hand_r<b>*&" in said and "\x1b" not in said
    assert r"Bones: hand\_r\<b\>\*\&" in (hero.folder / "m.md").read_text()
    page = (hero.folder / "reports/index.html").read_text()
    assert "Bones: hand_r&lt;b&gt;*&amp;" in page and "hand_r<b>" not in page
    failures = ET.parse(hero.folder / "j.xml").findall(".//failure")
    assert failures and all("right middle finger" in failure.text for failure in failures)
    assert errors_of(hero.rigproof.json("report"))[0]["bones"] == [name]


def test_the_store_keeps_them_through_shards_merges_and_prunes(hero):
    hero.start("cross-hand")
    hero.misbind("ring_03_l", "hand_l")
    hero.configure(cases=1100)
    whole = hero.run(code=1)["findings"]
    query = "SELECT finding, code, place, bones, harm_cm FROM v_findings"
    assert [(*row[:3], json.loads(row[3]), row[4]) for row in rows(hero.folder / DATABASE, query)] \
        == [(i + 1, f["code"], f["where"], f["bones"], f["harm_cm"]) for i, f in enumerate(whole)]
    for shard in (1, 2):
        hero.run("--shard", f"{shard}/2", "--db", f"{shard}.db", code=None)
    assert hero.rigproof.json("merge", "all.db", "1.db", "2.db", code=1)["findings"] == whole
    hero.rigproof("merge", "all.db", DATABASE)
    assert hero.rigproof.json("report", "--db", "all.db")["findings"] == whole
    hero.rigproof("prune", "--db", "all.db", "--keep", 1)
    assert rows(hero.folder / "all.db", query) == rows(hero.folder / DATABASE, query)
