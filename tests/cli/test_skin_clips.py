"""Clips: posing with them, sweeping them, and the pose files and baked bodies made from them."""
import base64
import json
import struct

import numpy as np
import pytest

ADDON = "bodies/human-addon-animations.glb"
LIBRARY = "bodies/AnimationLibrary_Godot_Standard.gltf"
PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGA"
                       "hKmMIQAAAABJRU5ErkJggg==")


def bones(path):
    return json.loads(path.read_text())["bones"]


def angle_deg(a, b):
    a, b = (np.array(q) / np.linalg.norm(q) for q in (a, b))
    return np.degrees(4 * np.arcsin(min(np.linalg.norm(a - b), np.linalg.norm(a + b)) / 2))


def vertices(rigproof, *args):
    rigproof("skin", "obj", *args, "-o", "mesh.obj")
    lines = (rigproof.folder / "mesh.obj").read_text().splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)


def glb_parts(path):
    data = path.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end + 8:]


def sample_as_gltf(rigproof, name):
    """The sample's tree, with its buffer in a file beside `name`, which is left to write."""
    rigproof("skin", "bake", "sample", "flat", "plain.glb")
    tree, binary = glb_parts(rigproof.folder / "plain.glb")
    (rigproof.folder / name).parent.mkdir(exist_ok=True)
    (rigproof.folder / name).with_name("data.bin").write_bytes(binary)
    tree["buffers"][0]["uri"] = "data.bin"
    return tree


def clip_property(rigproof, *args, code=0):
    return rigproof.json("run", *args, "--suite", "skin.clips", code=code)["properties"][0]


def test_rest_deviations_are_the_expected_ones(rigproof, corpus):
    rest = corpus / "poses/canonical_rest.json"
    for body, expected in json.loads((corpus / "expected/poses.json").read_text()).items():
        for pair in (rest, corpus / body), (corpus / body, rest), (corpus / ADDON, corpus / body):
            found = rigproof.json("skin", "rest-deviation", *pair)["max_deg"]
            assert found == pytest.approx(expected["max_rest_deviation_deg"], abs=0.006), pair
    rigproof("skin", "rest-deviation", rest, corpus / "hands/webxr-right.glb", code=3)


def test_idle_loop_is_frozen(rigproof, corpus):
    clips = rigproof.json("skin", "clips", corpus / LIBRARY)["clips"]
    idle = next(clip for clip in clips if clip["name"] == "Idle_Loop")
    assert (len(clips), idle["frozen"], idle["max_bone"]) == (46, 30, "DEF-thumb.03.R")
    assert (idle["mean_deg"], idle["max_deg"]) == pytest.approx((70.6, 86.8), abs=0.05)
    assert rigproof.json("skin", "clips", "sample", "--clip", "Grab")["clips"][0]["frozen"] < 15
    assert "no clips" in rigproof("skin", "clips", corpus / "hands/webxr-right.glb", code=3).stderr


@pytest.mark.parametrize("pose, clip, mean_deg", [
    ("relaxed", "Head Nod", 11.8), ("grip", "Bow", 45.0), ("fist", "Fighting Left Jab", 64.4)])
def test_harvest_gives_the_corpus_poses(rigproof, corpus, tmp_path, pose, clip, mean_deg):
    rigproof("skin", "canonical-rest", corpus / ADDON, "-o", "rest.json")
    rigproof("skin", "harvest", corpus / ADDON, "--clip", clip, "--time", 0.5, "-o", "pose.json")
    found, rest = bones(tmp_path / "pose.json"), bones(tmp_path / "rest.json")
    expected = bones(corpus / f"poses/pose_{pose}.json")
    assert found.keys() == expected.keys() == rest.keys()
    assert max(angle_deg(found[name], expected[name]) for name in found) < 1e-3
    turns = [angle_deg(found[name], rest[name]) for name in found]
    assert np.mean(turns) == pytest.approx(mean_deg, abs=0.05)


def test_harvest_takes_a_frame_a_hand(rigproof):
    rigproof("skin", "canonical-rest", "sample", "-o", "canonical_rest.json")
    rigproof("skin", "harvest", "sample", "--clip", "Grab", "--left-frame", 0, "--frame", 2,
             "-o", "pose.json")
    posed, rest = vertices(rigproof, "sample", "--pose", "pose.json"), vertices(rigproof, "sample")
    grab = vertices(rigproof, "sample", "--clip", "Grab", "--time", 0.5)
    half = len(rest) // 2
    assert abs(posed - rest)[:half].max() < 1e-6 and abs(posed - grab)[half:].max() < 1e-6
    assert abs(grab - rest).max() > 0.05
    harvest = ["skin", "harvest", "sample", "--clip", "Grab", "--frame"]
    assert "4" in rigproof.refuses(*harvest, 5, "-o", "late.json")
    assert "canonical rest" in rigproof.refuses(*harvest, 1, "-o", "canonical_rest.json")


@pytest.mark.parametrize("out", ["out.glb", "far/out.gltf"])
@pytest.mark.parametrize("body", [
    "bodies/human-sintel.glb", "hands/webxr-right.glb", "bodies/mannequin-meshopt.glb",
    "bodies/cryptovoxels.vrm", "hands/Hand_Nails_L.gltf"])
def test_bake_then_skin_is_skinning_in_the_pose(rigproof, corpus, body, out):
    rigproof("skin", "bake", corpus / body, "fist", out)
    posed = vertices(rigproof, corpus / body, "--pose", "fist")
    assert abs(vertices(rigproof, out) - posed).max() < 1e-6
    assert abs(vertices(rigproof, corpus / body) - posed).max() > 0.02


def test_bake_keeps_textures_and_inputs(rigproof, tmp_path):
    tree = sample_as_gltf(rigproof, "art/body.gltf")
    tree["images"] = [{"uri": "my%20skin.png"}, {"uri": "missing.png"}]
    tree["extensions"] = {"X_unknown": {"value": 0.1 + 0.2}}
    (tmp_path / "art/my skin.png").write_bytes(PNG)
    (tmp_path / "art/body.gltf").write_text(json.dumps(tree))
    rigproof("skin", "bake", "art/body.gltf", "fist", "game/body.gltf")
    text = json.loads((tmp_path / "game/body.gltf").read_text())
    assert text["images"] == [{"uri": "../art/my%20skin.png"}, {"uri": "../art/missing.png"}]
    assert text["extensions"] == tree["extensions"]
    rigproof("skin", "bake", "art/body.gltf", "fist", "once.glb")
    packed, binary = glb_parts(tmp_path / "once.glb")
    view = packed["bufferViews"][packed["images"][0]["bufferView"]]
    assert binary[view["byteOffset"]:][:view["byteLength"]] == PNG
    rigproof("skin", "bake", "once.glb", "flat", "twice.glb")
    assert glb_parts(tmp_path / "twice.glb")[1] == binary
    for out in "art/body.gltf", "art/data.bin", "art/new/../body.gltf":
        assert "input" in rigproof.refuses("skin", "bake", "art/body.gltf", "fist", out)
    assert json.loads((tmp_path / "art/body.gltf").read_text()) == tree


def test_a_clip_is_judged_at_its_worst(rigproof):
    stretch = ["skin", "stretch", "sample:misbound-patch", "--clip", "Grab"]
    assert rigproof.json(*stretch, "--time", 0)["verdict"] == "pass"
    assert rigproof.json(*stretch, code=1)["time_s"] == pytest.approx(0.5, abs=0.1)
    assert rigproof.json("skin", "displacement", "sample", "--clip", "Grab")["max_cm"] > 5
    assert "Grab" in rigproof.refuses("skin", "stretch", "sample", "--clip", "Grap")
    assert "--clip" in rigproof.refuses("skin", "stretch", "sample", "--pose", "fist", "--time", 1)


def test_a_layered_pose_leaves_the_wrist_to_the_clip(rigproof):
    fist = vertices(rigproof, "sample", "--pose", "fist")
    layered = ["sample", "--pose", "fist", "--time", 0.25, "--clip"]
    assert abs(vertices(rigproof, *layered, "Grab") - fist).max() < 1e-6
    assert abs(vertices(rigproof, *layered, "Wave") - fist).max() > 0.01


def test_clips_match_bones_by_name(rigproof, tmp_path):
    tree = sample_as_gltf(rigproof, "body.gltf")
    names = [node.get("name", "") for node in tree["nodes"]]
    for file, prefix in ("body.gltf", "rig:"), ("godot.gltf", "rig_"), ("other.gltf", "x."):
        for node, name in zip(tree["nodes"], names):
            node["name"] = prefix + name
        (tmp_path / file).write_text(json.dumps(tree))
    grab = ["body.gltf", "--clip", "Grab", "--time", 0.5]
    own = vertices(rigproof, *grab)
    assert (vertices(rigproof, *grab, "--clip-from", "godot.gltf") == own).all()
    rigproof("skin", "stretch", *grab, "--clip-from", "other.gltf", code=3)
    clip_property(rigproof, "body.gltf", "--clip-from", "other.gltf", code=3)
    rigproof.refuses("skin", "obj", "sample", *grab[1:], "--clip-from", "godot.gltf",
                     "-o", "data.bin")


def test_a_clip_of_siblings_plays_through_the_chain(rigproof, corpus, tmp_path):
    hand = corpus / "hands/webxr-right.glb"
    rigproof("skin", "bake", hand, "fist", "fist.glb")
    fist, (tree, binary) = glb_parts(tmp_path / "fist.glb")[0], glb_parts(hand)

    def accessor(kind, numbers):
        nonlocal binary
        tree["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(binary), "byteLength": 4 * len(numbers)})
        binary += np.array(numbers, "<f4").tobytes()
        tree["accessors"].append({"bufferView": len(tree["bufferViews"]) - 1, "count": 1,
                                  "componentType": 5126, "type": kind})
        return len(tree["accessors"]) - 1

    clip = {"name": "Fist", "channels": [], "samplers": []}
    for index, node in enumerate(fist["nodes"]):
        for path, kind in ("translation", "VEC3"), ("rotation", "VEC4"):
            if path in node:
                clip["channels"].append(
                    {"sampler": len(clip["samplers"]), "target": {"node": index, "path": path}})
                clip["samplers"].append(
                    {"input": accessor("SCALAR", [0]), "output": accessor(kind, node[path])})
    tree.update(animations=[clip], buffers=[{"uri": "hand.bin", "byteLength": len(binary)}])
    (tmp_path / "hand.bin").write_bytes(binary)
    (tmp_path / "hand.gltf").write_text(json.dumps(tree))
    expected = vertices(rigproof, "fist.glb")
    for posing in ["hand.gltf"], [hand, "--clip-from", "hand.gltf"]:
        assert abs(vertices(rigproof, *posing, "--clip", "Fist") - expected).max() < 1e-6


def test_the_idle_clip_drives_the_mannequin(rigproof, corpus):
    body = corpus / "bodies/mannequin-meshopt.glb"
    source = ["--clip-from", corpus / "bodies/mannequin-idle-clip.glb"]
    posed = vertices(rigproof, body, *source, "--clip", "Idle_Loop_Rig", "--time", 1)
    assert np.ptp(posed[:, 0]) < 0.6 * np.ptp(vertices(rigproof, body)[:, 0]), "the arms come down"
    assert clip_property(rigproof, body, *source)["cases"] == 1
    done = rigproof("run", body, *source, "--suite", "skin.clips")
    assert "30 finger tracks are frozen" in done.stdout


def test_run_sweeps_clips(rigproof):
    assert clip_property(rigproof, "sample")["cases"] == 2
    assert clip_property(rigproof, "sample:misbound-patch", code=1)["failures"] == 1
    layered = clip_property(rigproof, "sample:misbound-patch", "--layer", "fist", code=1)
    assert layered["failures"] == 2


def test_sound_clips_pass_and_none_is_a_skip(rigproof, corpus):
    found = clip_property(rigproof, corpus / ADDON)
    assert (found["verdict"], found["cases"]) == ("pass", 37)
    assert clip_property(rigproof, corpus / "hands/webxr-right.glb", code=3)["verdict"] == "skip"


def test_sync(rigproof, tmp_path):
    sync = ["skin", "sync", "staged", "shipped"]
    for folder in sync[2:]:
        (tmp_path / folder).mkdir()
    rigproof(*sync, code=3)
    for folder in sync[2:]:
        (tmp_path / folder / "b.json").write_text("{}")
    assert rigproof.json(*sync)["identical"] == ["b.json"]
    rigproof("skin", "sync", "staged", "./staged", code=3)
    (tmp_path / "staged/a.json").write_text("{}")
    assert rigproof.json(*sync, code=1)["staged_only"] == ["a.json"]
    rigproof(*sync, "--allow-unshipped")
    (tmp_path / "shipped/b.json").write_text("{}\n")
    (tmp_path / "shipped/c.json").write_text("{}")
    found = rigproof.json(*sync, "--allow-unshipped", code=1)
    assert (found["different"], found["shipped_only"]) == (["b.json"], ["c.json"])


def test_the_config_names_files_of_clips(rigproof):
    tree = sample_as_gltf(rigproof, "moves.gltf")
    tree["buffers"][0]["uri"] = "../data.bin"
    own = [clip["name"] for clip in tree["animations"]]
    tree["animations"] = [dict(tree["animations"][own.index("Grab")], name=name)
                          for name in ("Clutch", "Grab")]
    moves = rigproof.folder / "clips/moves.gltf"
    moves.parent.mkdir()
    moves.write_text(json.dumps(tree))
    grab = vertices(rigproof, "plain.glb", "--clip", "Grab", "--time", 0.5)
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"bodies": [
        {"path": "plain.glb", "clip_from": ["clips/moves.gltf"], "allow_outside": True}]}))

    for how in ["Clutch"], ["Grab", "--clip-from", moves], ["Grab", "--clip-from", "plain.glb"]:
        assert (vertices(rigproof, "plain.glb", "--time", 0.5, "--clip", *how) == grab).all()
    listed = rigproof.json("skin", "clips", "plain.glb")["clips"]
    assert [clip["name"] for clip in listed] == [*own, "Clutch", "Grab"]
    assert listed[-1]["file"].endswith("moves.gltf")
    assert "both have" in rigproof.refuses("skin", "stretch", "plain.glb", "--clip", "Grab")
    assert "'Clutch'" in rigproof.refuses("skin", "stretch", "plain.glb", "--clip", "Clutc")
    harvest = "skin", "harvest", "plain.glb", "--clip", "Clutch", "--frame", 0, "-o"
    rigproof(*harvest, "pose.json")
    for output in moves, "data.bin":
        assert "is an input" in rigproof.refuses(*harvest, output)
