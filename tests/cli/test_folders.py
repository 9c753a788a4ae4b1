"""What `run` makes of a folder of models."""
import json
import shutil

import pytest
from glb_edit import Glb

QUICK = ("--suite", "skin.named_poses")


def verdicts(rigproof, *args, code=0):
    run = rigproof.json("run", *args, *QUICK, code=code)
    return {p["body"]: p["verdict"] for p in run["properties"]}


@pytest.fixture
def hero(rigproof):
    rigproof("skin", "sample", "-o", "cast/hero.glb")
    return rigproof.folder / "cast/hero.glb"


def test_subfolders_are_checked(rigproof, hero):
    rigproof("skin", "sample", "cross-hand", "-o", "cast/foes/deep/torn.GLB")
    (hero.parent / "foes/imp.BLEND").write_text("")
    assert verdicts(rigproof, "cast/", code=1) == {
        "cast/hero.glb": "pass", "cast/foes/deep/torn.GLB": "fail"}
    assert "cast/foes/imp.BLEND: not checked" in rigproof("run", "cast", *QUICK, code=1).stderr


def test_links_are_followed_once(rigproof, hero):
    rigproof("skin", "sample", "-o", "art/imp.glb")
    rigproof("skin", "sample", "-o", "cast/own/elf.glb")
    rigproof("skin", "sample", "cross-hand", "-o", "torn.glb")
    for name, target in [("alias", "own"), ("here", "."), ("up", ".."), ("own/root", "/"),
                         ("shared", "../art"), ("../art/back", "../cast"), ("twin.glb", hero)]:
        (hero.parent / name).symlink_to(target)
    assert list(verdicts(rigproof, "cast")) == [
        "cast/hero.glb", "cast/twin.glb", "cast/own/elf.glb", "cast/shared/imp.glb"]


def test_hidden_folders_and_our_reports_are_left_out(rigproof, hero):
    rigproof("run", "cast", *QUICK)
    for folder in [".godot", "reports/pictures", "cast/reports"]:
        (rigproof.folder / folder).mkdir()
        shutil.copy(hero, rigproof.folder / folder)
    assert list(verdicts(rigproof, ".")) == ["cast/hero.glb", "cast/reports/hero.glb"]


def test_the_nearest_folders_settings_apply(rigproof, hero):
    for name in ["cast/a/b/imp.glb", "cast/own/deep/elf.glb"]:
        rigproof("skin", "sample", "-o", name)
    strict = {"tear_floor_cm": 1e-6, "tear_ratio": 1.0001, "tear_growth_cm": 1e-6}
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"bodies": [
        {"path": "cast/own", "size": 1}, {"path": "cast", "thresholds": strict}]}))
    assert verdicts(rigproof, code=1) == {
        "cast/hero.glb": "fail", "cast/a/b/imp.glb": "fail", "cast/own/deep/elf.glb": "pass"}
    rigproof("replay", rigproof.json("run", "cast/a", *QUICK, code=1)
             ["properties"][0]["worst_case"]["failure"], code=1)
    rigproof("run", "imp.glb", "--config", "../../../rigproof.json", *QUICK, code=1,
             cwd=hero.parent / "a/b")


def strip(glb, *parts):
    if "skins" in parts:
        del glb.json["skins"]
    for index, node in enumerate(glb.json["nodes"]):
        if "skin" in parts:
            node.pop("skin", None)
        if "names" in parts or ("fingers" in parts and any(
                word in node["name"] for word in ["thumb", "index", "middle", "ring", "pinky"])):
            node["name"] = f"Bone.{index}"
    if "weights" in parts:
        del glb.attributes["JOINTS_0"], glb.attributes["WEIGHTS_0"]
    return glb


@pytest.mark.parametrize("parts", ["skin", "skin skins", "weights", "skin weights",
                                   "skin skins weights", "skin skins names",
                                   "skin skins weights fingers", "skin skins weights names"])
def test_a_body_that_has_lost_its_skin_does_not_pass(rigproof, hero, parts):
    strip(Glb(hero), *parts.split()).save(hero.with_name("bare.glb"))
    assert verdicts(rigproof, "cast", code=3) == {
        "cast/bare.glb": "inconclusive", "cast/hero.glb": "pass"}
    assert rigproof("run", "cast/bare.glb", *QUICK, code=None).returncode in (2, 3)


def test_init_names_a_body_that_has_lost_its_skin(rigproof, hero):
    strip(Glb(hero), "skin").save(hero.with_name("bare.glb"))
    assert "bare.glb: has a mesh and an arm's skeleton" in rigproof("init").stderr


@pytest.mark.parametrize("names", [
    ["Sword"], ["Armature", "Firearm", "firearm_grip", "Hand_R", "trigger_finger", "Gun"],
    ["armchair.fbx", "Armchair", "armrest_l", "Cushion"]])
def test_props_and_clips_are_skipped(rigproof, hero, names):
    prop = strip(Glb(hero), "skins", "weights")
    prop.json["nodes"] = [{"name": name, "children": [i + 1]} for i, name in enumerate(names[:-1])]
    prop.json["nodes"].append({"name": names[-1], "mesh": 0})
    prop.json["scenes"] = [{"nodes": [0]}]
    prop.save(hero.with_name("prop.glb"))
    clips = strip(Glb(hero), "skin")
    del clips.json["meshes"]
    for node in clips.json["nodes"]:
        node.pop("mesh", None)
    clips.save(hero.with_name("clips.glb"))
    assert verdicts(rigproof, "cast") == {
        "cast/clips.glb": "skip", "cast/hero.glb": "pass", "cast/prop.glb": "skip"}
