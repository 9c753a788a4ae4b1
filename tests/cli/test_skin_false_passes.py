"""Faulty bodies and mistaken inputs that must not pass."""
import copy
import json
import re
import struct

import numpy as np
import pytest
from glb_edit import Glb
from test_skin_posing import BENT, FINGERS, renamed, rewrite, vertices, write_json


@pytest.fixture
def torn(rigproof):
    """A body whose right hand tears in the fist."""
    rigproof("skin", "sample", "cross-hand", "-o", "torn.glb")
    return rigproof.folder / "torn.glb"


def changed(body, change):
    return rewrite(body, body.with_name("changed.glb"), change)


def node(document, name):
    return next(item for item in document["nodes"] if item.get("name") == name)


def fist(rigproof, body, code):
    return rigproof.json("skin", "stretch", body, "--pose", "fist", code=code)


def test_a_body_scaled_to_a_point_is_inconclusive(rigproof, torn):
    def change(document):
        scene = document["scenes"][0]
        document["nodes"].append({"scale": [0, 0, 0], "children": scene["nodes"]})
        scene["nodes"] = [len(document["nodes"]) - 1]
    body = changed(torn, change)
    assert "scale of 0" in fist(rigproof, body, 3)["reason"]
    rigproof("run", body, "--cases", 10, code=3)


def test_a_stray_tip_does_not_loosen_the_limits(rigproof, torn):
    def change(document):
        last = node(document, "index_03_l")
        tip = document["nodes"][last["children"][0]]
        tip["name"] = "spare"
        document["nodes"].append({"name": "index_end_l", "translation": [0, 25, 0]})
        last["children"].append(len(document["nodes"]) - 1)
    assert fist(rigproof, changed(torn, change), 1)["size"] == fist(rigproof, torn, 1)["size"]


def test_a_spare_skeleton_does_not_loosen_the_limits(rigproof, torn):
    def change(document):
        count, spare = len(document["nodes"]), copy.deepcopy(document["nodes"])
        for item in spare:
            item.pop("mesh", None)
            item["children"] = [child + count for child in item.get("children", [])]
        roots = [root + count for root in document["scenes"][0]["nodes"]]
        document["nodes"] += spare + [{"scale": [100] * 3, "children": roots}]
        document["skins"].append({"joints": [j + count for j in document["skins"][0]["joints"]]})
    assert fist(rigproof, changed(torn, change), 1)["size"] == fist(rigproof, torn, 1)["size"]


@pytest.mark.parametrize("right_wrist", ["hand_r", "b"])
def test_a_renamed_hand_is_still_judged(rigproof, torn, right_wrist):
    body = renamed(torn, lambda s: "hand_l" if s == "l" else right_wrist,
                   lambda s, d, n: f"{FINGERS[d]}{n}_l" if s == "l" else f"b{d}{n}")
    rigproof("run", body, "--cases", 10, code=1)
    fist(rigproof, body, 1)


@pytest.mark.parametrize("matching, lacking, cause", [
    ("lowerarm_l", "dedo", "none of the hands' bones"),
    ("hand_l", "LeftHandIndex1", "names a finger"),
    ("index_01_l", "index1_r", "names a finger")])
def test_a_pose_that_misses_its_fingers_is_inconclusive(rigproof, tmp_path, matching, lacking,
                                                        cause):
    (tmp_path / "poses").mkdir()
    rest = {"bones": {matching: BENT, lacking: BENT}}
    write_json(tmp_path / "poses/canonical_rest.json", rest)
    pose = write_json(tmp_path / "poses/pose.json", rest)
    assert cause in rigproof.json("skin", "stretch", "sample", "--pose", pose, code=3)["reason"]
    rigproof("run", "sample", "--poses", pose.parent, "--cases", 10, code=3)
    write_json(pose, {"bones": {matching: BENT}})
    rigproof("skin", "stretch", "sample", "--pose", pose)


def test_a_pair_must_be_two_bodies_in_order(rigproof, torn):
    saved = changed(torn, lambda document: node(document, "hand_l").update(rotation=BENT))
    rigproof("skin", "stretch", saved, torn, code=1)
    assert "same" in rigproof.json("skin", "stretch", torn, torn, code=3)["reason"]
    rigproof("skin", "sample", "-o", "sound.glb")
    sound = torn.with_name("sound.glb")
    saved = changed(sound, lambda document: node(document, "index_02_l").update(rotation=BENT))
    assert "first" in rigproof.json("skin", "stretch", sound, saved, code=3)["reason"]


@pytest.mark.parametrize("names", [["Index", "Index_1", "Index_2"],
                                   ["Index", "Index_2", "Index_3"]])
def test_repeated_names_are_numbered_as_one_engine_does(rigproof, torn, tmp_path, names):
    body = renamed(torn, lambda s: f"hand_{s}",
                   lambda s, d, n: "Index" if (s, d) == ("l", 1) and n < 4
                   else f"{FINGERS[d]}{n}{s}")
    turns = [[x, 0, 0, 1] for x in (0.1, 0.3, 0.6)]
    theirs = write_json(tmp_path / "theirs.json", {"bones": dict(zip(names, turns))})
    ours = write_json(tmp_path / "ours.json",
                      {"bones": {f"index_0{n + 1}_l": turn for n, turn in enumerate(turns)}})
    assert np.array_equal(vertices(rigproof, body, "--pose", theirs),
                          vertices(rigproof, torn, "--pose", ours))


@pytest.mark.parametrize("space", [" ", "\t", "\u00a0", "\u3000"])
def test_three_js_writes_any_space_as_an_underscore(rigproof, torn, tmp_path, space):
    body = renamed(torn, lambda s: f"hand_{s}", lambda s, d, n: f"{FINGERS[d]}{n}{space}{s}")
    pose = write_json(tmp_path / "pose.json", {"bones": {"index2_l": BENT}})
    assert rigproof.json("skin", "stretch", body, "--pose", pose, code=None)["posed_bones"] == 1


def split(body, model, uri):
    """Writes a GLB as a .gltf whose buffer is at `uri`, and gives the buffer's bytes."""
    data = body.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])
    document["buffers"][0]["uri"] = uri
    model.parent.mkdir(exist_ok=True)
    write_json(model, document)
    return data[end + 8:]


def test_obj_spares_the_model_s_buffer(rigproof, torn, tmp_path):
    data = split(torn, tmp_path / "a.gltf", "a%20b.bin")
    (tmp_path / "a b.bin").write_bytes(data)
    assert "is an input" in rigproof.refuses("skin", "obj", "a.gltf", "-o", "./a b.bin")
    assert (tmp_path / "a b.bin").read_bytes() == data


def test_skin_commands_take_the_flag_that_their_error_names(rigproof, torn, tmp_path):
    (tmp_path / "a.bin").write_bytes(split(torn, tmp_path / "in/a.gltf", "../a.bin"))
    command = ["skin", "stretch", "in/a.gltf", "--pose", "fist"]
    assert "--allow-outside" in rigproof.refuses(*command)
    rigproof(*command, "--allow-outside", code=1)


def test_chosen_bones_are_judged_in_clips(rigproof, corpus):
    fox = corpus / "khronos/Fox/glTF-Binary/Fox.glb"
    for bones, verdict, code in ("b_*Leg*", "fail", 1), ("b_Tail03*", "pass", 0):
        found = rigproof.json("run", fox, "--bones", bones, code=code)["properties"]
        assert [(p["verdict"], p["cases"]) for p in found if p["name"] == "skin.clips"] == [
            (verdict, 3)]
        rigproof("skin", "stretch", fox, "--clip", "Run", "--bones", bones, code=code)
        rigproof("skin", "displacement", fox, "--clip", "Run", "--bones", bones, code=3)


def test_chosen_bones_are_turned_without_clips(rigproof, corpus):
    fox = Glb(corpus / "khronos/Fox/glTF-Binary/Fox.glb")
    del fox.json["animations"]
    still = fox.save(rigproof.folder / "still.glb")
    rigproof("run", still, "--bones", "b_*Leg*", code=1)
    rigproof("run", still, "--bones", "b_Tail03*")
    said = rigproof("skin", "repair", still, "out.glb", "--bones", "b_Tail*", code=3).stderr
    assert "lose all their weight: b_Tail01" in said


def test_a_pose_file_checks_chosen_bones(rigproof, corpus, tmp_path):
    fox = corpus / "khronos/Fox/glTF-Binary/Fox.glb"
    pose = write_json(tmp_path / "pose.json", {"bones": {"b_Tail03_014": [0, 0, 0.1, 1]}})
    rigproof("skin", "stretch", fox, "--pose", pose, "--direct", "--bones", "b_Tail*")
    rigproof("skin", "stretch", fox, "--pose", pose, "--direct", "--bones", "b_Head*", code=3)
    found = rigproof.json("skin", "stretch", fox, "--pose", "fist", "--bones", "b_Tail*", code=3)
    assert "has no hands" in found["reason"]


@pytest.mark.parametrize("scale", [1, 0.01])
@pytest.mark.parametrize("variant, code", [("sound", 0), ("misbound-patch", 1)])
def test_a_file_saved_in_the_pose_that_tears_it_fails(rigproof, variant, code, scale):
    def change(document):
        scene = document["scenes"][0]
        document["nodes"].append({"scale": [scale] * 3, "children": scene["nodes"]})
        scene["nodes"] = [len(document["nodes"]) - 1]
    rigproof("skin", "bake", f"sample:{variant}", "fist", "baked.glb")
    body = changed(rigproof.folder / "baked.glb", change)
    findings = rigproof.json("skin", "lint", body, code=code)["findings"]
    found = {v for item in findings if item["code"] == "torn-at-rest" for v in item["vertices"]}
    worst = fist(rigproof, f"sample:{variant}", code)["worst"][0]
    assert {worst["a"], worst["b"]} <= found if code else not found


def test_stretch_warns_that_a_dead_hand_cannot_tear(rigproof):
    said = rigproof("skin", "stretch", "sample:dead-hand", "--pose", "fist").stderr
    assert "the right hand is dead" in said and "left" not in said
    assert rigproof("skin", "stretch", "sample", "--pose", "fist").stderr == ""


def test_hands_of_no_length_do_not_set_the_size(rigproof):
    rigproof("skin", "sample", "figure", "-o", "hero.glb")
    body = Glb(rigproof.folder / "hero.glb")
    for node in body.json["nodes"]:
        if re.fullmatch(r"(thumb|index|middle|ring|pinky)_.*", node.get("name", "")):
            node["translation"] = [1e-15, 0, 0]
    body.save(rigproof.folder / "hero.glb")
    assert 0.5 < rigproof.json("skin", "info", "hero.glb", code=None)["size"] < 2
