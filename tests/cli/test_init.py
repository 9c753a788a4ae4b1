"""`init`, and what a configured project checks."""
import json
import shutil

import numpy as np
import pytest
from clip_edit import Animated, X, Y, Z
from conftest import ROOT
from fbx_edit import from_glb
from skin_edit import Figure
from test_skin_posing import BENT, write_json


def add_pose(rigproof, folder, bone="index_01"):
    (rigproof.folder / folder).mkdir(parents=True)
    write_json(rigproof.folder / folder / "grip.json",
               {"bones": {f"{bone}_l": BENT, f"{bone}_r": BENT}})


def test_a_bare_run_checks_what_init_found(rigproof):
    rigproof("skin", "sample", "-o", "art/hero.glb")
    rigproof("skin", "sample", "cross-hand", "-o", "art/foes/imp.glb")
    rigproof("skin", "sample", "-o", "build/copy.glb")
    (rigproof.folder / "art/broken.glb").write_text("not a model")
    (rigproof.folder / "loop").symlink_to(".")
    add_pose(rigproof, "art/poses")
    add_pose(rigproof, "art/staged")
    add_pose(rigproof, "art/other", "tentacle")
    result = rigproof.json("init")
    assert result["config"] == json.loads((rigproof.folder / "rigproof.json").read_text()) == {
        "version": 1, "bodies": ["art/hero.glb", "art/foes/imp.glb"], "poses": "art/poses",
        "staged_poses": "art/staged"}
    assert {line.split(":")[0] for line in result["left_out"]} == {
        "build", "loop", "art/broken.glb", "art/other"}
    results = rigproof.json("run", "--cases", 20, code=1)["properties"]
    assert {result["body"] for result in results} == {"art/hero.glb", "art/foes/imp.glb"}
    assert {result["body"] for result in results if result["verdict"] == "fail"} == {
        "art/foes/imp.glb"}


def test_init_says_which_poses_will_not_gate(rigproof):
    for name in ("hero", "imp"):
        rigproof("skin", "sample", "-o", f"{name}/body.glb")
        add_pose(rigproof, f"{name}/wip")
    said = rigproof("init").stdout
    assert "hero/wip" in said and "imp/wip" in said and "staged_poses" in said


def test_init_finds_a_rig(rigproof):
    shutil.copy(ROOT / "fixtures/rigs/default.json", rigproof.folder / "arm.json")
    assert rigproof.json("init")["config"] == {"version": 1, "rig": "arm.json"}


def test_init_never_overwrites(rigproof):
    rigproof("skin", "sample", "-o", "hero.glb")
    (rigproof.folder / "rigproof.json").write_text("mine")
    assert "there already" in rigproof.refuses("init")
    assert json.loads(rigproof("init", "--print").stdout)["bodies"] == ["hero.glb"]
    assert (rigproof.folder / "rigproof.json").read_text() == "mine"


def test_init_writes_nothing_when_it_finds_nothing(rigproof):
    assert "found no" in rigproof.refuses("init")
    assert not list(rigproof.folder.iterdir())


def test_a_config_that_names_nothing_does_not_pass(rigproof):
    write_json(rigproof.folder / "rigproof.json", {})
    assert "names nothing" in rigproof("run", code=3).stderr


QUICK = ("--cases", 20, "--jobs", 1)
SMOOTH, SPIKED = [0, -20, -22, -24, -40], [0, 0, -90, 0, 0]


def sample(rigproof, path, *variant):
    rigproof("skin", "sample", *variant, "-o", path)
    return rigproof.folder / path


def lengthen(path, factor):
    """Another figure with the same names: its arms, which lie along X, are that much longer."""
    figure = Figure(path)
    skin, worlds = figure.skin(), figure.joint_worlds()
    for joint, world in zip(figure.json["skins"][0]["joints"], worlds):
        world[0, 3] *= factor
        if (parent := figure.parent(joint)) is not None:
            figure.place(joint, parent, world)
    figure.json.pop("animations", None)
    figure.rebind(skin._replace(points=skin.points * [factor, 1, 1])).save(path)
    return path


def save_clips(body, path, degrees=SMOOTH, sets_lengths=True):
    """The body's skeleton, with a clip and no mesh."""
    rig = Animated(body)
    rig.new_clip("Swing").add_turns("lowerarm_l", Y, [0, 0.5, 0.53, 0.56, 1], degrees)
    for name in ("lowerarm_l", "hand_l") if sets_lengths else ():
        rig.add_track(name, "translation", [0, 1], [rig.node(name)["translation"]] * 2)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".fbx":
        from_glb(rig.save(path), meshes=False).save(path)
        return
    del rig.json["meshes"]
    for node in rig.json["nodes"]:
        node.pop("mesh", None)
        node.pop("skin", None)
    rig.save(path)


def settings(rigproof, key):
    """Each body's, once `init` has run."""
    config = rigproof.json("init")["config"]
    entries = [{"path": one} if isinstance(one, str) else one for one in config["bodies"]]
    return {one["path"]: one.get(key, config.get(key)) for one in entries}


def test_a_unity_project_passes_and_gates_as_init_leaves_it(rigproof):
    top = rigproof.folder
    hero = sample(rigproof, "Assets/Héros one/hero.glb")
    from_glb(hero).save(hero.with_suffix(".fbx"))
    giant = lengthen(sample(rigproof, "Assets/Library/giant.glb"), 1.3)
    save_clips(hero, top / "Assets/Clips/swing.fbx")
    save_clips(giant, top / "Assets/Clips/smash it.glb")
    from_glb(hero).save(top / "Assets/old.fbx", version=6100)
    for cache in "Library", ".godot", "node_modules":
        sample(rigproof, f"{cache}/stale.glb", "cross-hand")
    assert settings(rigproof, "clip_from") == {
        "Assets/Héros one/hero.fbx": ["Assets/Clips/swing.fbx"],
        "Assets/Héros one/hero.glb": ["Assets/Clips/swing.fbx"],
        "Assets/Library/giant.glb": ["Assets/Clips/smash it.glb"]}
    rigproof("run", *QUICK, "--label", "main")
    rigproof("run", *QUICK)
    rigproof("gate")


@pytest.mark.parametrize("name", ["swing.glb", "swing.fbx"])
def test_a_faulty_clip_is_kept_and_fails(rigproof, name):
    save_clips(sample(rigproof, "hero.glb"), rigproof.folder / "clips" / name, SPIKED)
    assert f"clips/{name}" in rigproof("init").stdout
    assert rigproof.json("run", *QUICK, code=1)["findings"][0]["code"] == "motion-spike"


def test_clips_go_to_the_nearest_bodies_or_the_one_that_they_name(rigproof):
    hero = sample(rigproof, "hero/hero.glb")
    sample(rigproof, "imp/imp.glb")
    for path in "hero/clips/own.glb", "shared/all.glb", "hero/imp@leap.glb":
        save_clips(hero, rigproof.folder / path)
    assert settings(rigproof, "clip_from") == {
        "hero/hero.glb": ["hero/clips/own.glb", "shared/all.glb"],
        "imp/imp.glb": ["hero/imp@leap.glb", "shared/all.glb"]}


def test_clips_of_another_skeleton_are_taken_only_if_they_play_or_name_the_body(rigproof):
    sample(rigproof, "hero.glb")
    giant = lengthen(sample(rigproof, "giant.glb"), 1.3)
    save_clips(giant, rigproof.folder / "turns.glb", sets_lengths=False)
    save_clips(giant, rigproof.folder / "lengths.glb")
    save_clips(giant, rigproof.folder / "hero@wrong.glb")
    giant.unlink()
    told = rigproof.json("init")
    assert told["config"]["clip_from"] == ["hero@wrong.glb", "turns.glb"]
    [line] = told["left_out"]
    assert line.startswith("lengths.glb: ") and "another skeleton" in line
    findings = rigproof.json("run", *QUICK, code=1)["findings"]
    assert {(one["code"], one["clip"]) for one in findings if one["severity"] == "error"} == {
        ("foreign-lengths", "hero@wrong.glb: Swing")}


def test_poses_of_a_skeleton_with_other_axes_are_not_taken(rigproof):
    Animated(sample(rigproof, "hero.glb")).save_pose(rigproof.folder / "poses",
                                                     {"index_01_l": (Z, -30)})
    figure = Figure(sample(rigproof, "imp.glb"))
    skin, worlds = figure.skin(), figure.joint_worlds()
    for number, (joint, world) in enumerate(zip(figure.json["skins"][0]["joints"], worlds)):
        world[:3, :3] = world[:3, :3] @ np.roll([X, Y, Z], number, axis=0)
        if (parent := figure.parent(joint)) is not None:
            figure.place(joint, parent, world)
    figure.rebind(skin).save(rigproof.folder / "imp.glb")
    assert settings(rigproof, "poses") == {"hero.glb": "poses", "imp.glb": None}


def without(figure, skin, finger, side, onto, keeps_mesh):
    bones = [name for name in figure.names() if name.startswith(finger) and name.endswith(side)]
    weight = skin.weights[:, [figure.names().index(bone) for bone in bones]].sum(axis=1)
    for bone in bones:
        skin = figure.moved(skin, [bone], bone.replace(finger, onto) if onto else f"hand{side}")
    return skin if keeps_mesh else skin.part(weight < 0.3)


def hero_without(rigproof, fingers, sides=("_l", "_r"), onto=None, keeps_mesh=False):
    figure = Figure(sample(rigproof, "hero.glb"))
    skin = figure.skin()
    for finger in fingers:
        for side in sides:
            skin = without(figure, skin, finger, side, onto, keeps_mesh)
    figure.set_skin(skin).save(rigproof.folder / "hero.glb")


@pytest.mark.parametrize("bones, lacks", [(["pinky"], ["little"]),
                                          (["ring", "pinky"], ["ring", "little"])])
def test_fingers_with_bones_and_no_mesh_are_lacked(rigproof, bones, lacks):
    hero_without(rigproof, bones)
    assert settings(rigproof, "lacks") == {"hero.glb": lacks}
    assert rigproof.json("run", *QUICK)["findings"] == []


def test_a_paw_lacks_every_finger(rigproof):
    sample(rigproof, "cat.glb", "paw")
    assert len(settings(rigproof, "lacks")["cat.glb"]) == 5
    assert "idle-finger" not in {one["code"] for one in rigproof.json("run", *QUICK)["findings"]}


@pytest.mark.parametrize("edit, code, finding", [
    ({"keeps_mesh": True}, 1, "misplaced-skin"),
    ({"keeps_mesh": True, "onto": "ring"}, None, "idle-finger"),
    ({"sides": ["_l"]}, 0, "idle-finger")])
def test_a_finger_that_has_a_mesh_on_any_hand_is_not_lacked(rigproof, edit, code, finding):
    hero_without(rigproof, ["pinky"], **edit)
    assert settings(rigproof, "lacks") == {"hero.glb": None}
    assert finding in {one["code"] for one in rigproof.json("run", *QUICK, code=code)["findings"]}


def test_many_props_are_counted(rigproof):
    sample(rigproof, "hero.glb")
    for number in range(30):
        write_json(rigproof.folder / f"crate{number}.gltf",
                   {"asset": {"version": "2.0"}, "nodes": [{"name": "crate"}]})
    lines = rigproof("init").stderr.splitlines()
    assert len(lines) == 6 and "25 more" in lines[-1]
