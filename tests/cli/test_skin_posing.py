"""Hands, pose files, and the commands that pose a body."""
import json
import re
import struct

import numpy as np
import pytest

FINGERS = ["thumb", "index", "middle", "ring", "pinky"]
BENT = [0.5, 0, 0, 0.75 ** 0.5]


def write_json(path, document):
    path.write_text(json.dumps(document))
    return path


def rewrite(source, target, change):
    """Copies a GLB with its JSON changed."""
    data = source.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])
    change(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + data[end:]
    target.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return target


def renamed(sample, wrist, finger):
    """The sample with its wrists named by wrist(side), its fingers by finger(side, digit, n)."""
    def change(document):
        for node in document["nodes"]:
            if match := re.fullmatch(r"hand_([lr])", node["name"]):
                node["name"] = wrist(match[1])
            elif match := re.fullmatch(rf"({'|'.join(FINGERS)})_0(\d)\w*_([lr])", node["name"]):
                node["name"] = finger(match[3], FINGERS.index(match[1]), int(match[2]))
    return rewrite(sample, sample.with_name("renamed.glb"), change)


def vertices(rigproof, body, *posing):
    rigproof("skin", "obj", body, *posing, "-o", "mesh.obj")
    lines = (rigproof.folder / "mesh.obj").read_text().splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)


@pytest.fixture
def sample(rigproof):
    rigproof("skin", "sample", "-o", "sample.glb")
    return rigproof.folder / "sample.glb"


def test_every_expected_figure(rigproof, corpus):
    for name, expected in json.loads((corpus / "expected/poses.json").read_text()).items():
        info = rigproof.json("skin", "info", corpus / name)
        assert (info["vertices"], info["edges"]) == (expected["vertices"], expected["edges"])
        assert info["hand_cm"] == pytest.approx(expected["hand_cm"], abs=0.005)
        within_cm = 0.1 if "centimetres" in name else 0.001
        for pose, figures in expected["poses"].items():
            posing = [corpus / name, "--pose", corpus / f"poses/pose_{pose}.json"]
            stretch = rigproof.json("skin", "stretch", *posing, code=int(figures["torn_edges"] > 0))
            flung = figures["max_displacement_cm"] > 50 * expected["hand_cm"] / 20
            travel = rigproof.json("skin", "displacement", *posing, code=int(flung))
            assert stretch["torn_edges"] == figures["torn_edges"], (name, pose)
            assert abs(stretch["max_growth_cm"] - figures["max_growth_cm"]) <= within_cm
            assert abs(travel["max_cm"] - figures["max_displacement_cm"]) <= within_cm


def test_vertices_match_three_js(rigproof, corpus):
    ours = vertices(rigproof, corpus / "bodies/human-male.glb", "--pose",
                    corpus / "poses/pose_fist.json")
    theirs = np.fromfile(corpus / "expected/human-male-fist.threejs.f32", "<f4").reshape(-1, 3)
    assert np.abs(ours - theirs).max() <= 1e-6


def test_slivers_pass_and_a_misbound_patch_tears(rigproof, corpus):
    fist = ["--pose", corpus / "poses/pose_fist.json"]
    slivers = rigproof.json("skin", "stretch", corpus / "planted/slivers.glb", *fist)
    assert slivers["verdict"] == "pass" and round(slivers["max_ratio"]) == 293
    patch = rigproof.json("skin", "stretch", corpus / "planted/misbound-patch.glb", *fist, code=1)
    assert patch["torn_edges"] == 65


@pytest.mark.parametrize("name, sides, fingers", [
    ("bodies/human-male.glb", "lr", 5), ("bodies/human-female.glb", "lr", 5),
    ("bodies/human-addon-animations.glb", "lr", 5), ("bodies/human-sintel.glb", "lr", 5),
    ("bodies/human-zombie.glb", "lr", 2), ("bodies/human-kenney.glb", "lr", 2),
    ("bodies/AnimationLibrary_Godot_Standard.gltf", "lr", 5), ("bodies/cryptovoxels.vrm", "lr", 5),
    ("bodies/mannequin-meshopt.glb", "lr", 5), ("hands/webxr-right.glb", "r", 5),
    ("hands/Hand_Nails_L.gltf", "l", 5), ("khronos/Fox/glTF-Binary/Fox.glb", "", 0)])
def test_hands_are_found_and_close(rigproof, corpus, name, sides, fingers):
    info = rigproof.json("skin", "info", corpus / name)
    assert [(hand["side"], hand["fingers"]) for hand in info["hands"]] == [
        (side, fingers) for side in sides]
    if not sides:
        rigproof("skin", "stretch", corpus / name, "--pose", "fist", code=3)
        return
    rest = vertices(rigproof, corpus / name)
    assert np.abs(vertices(rigproof, corpus / name, "--pose", "flat") - rest).max() < 1e-6
    moved = vertices(rigproof, corpus / name, "--pose", "fist") - rest
    assert 100 * np.linalg.norm(moved, axis=1).max() > 0.4 * info["hand_cm"]
    if name.startswith("bodies/"):  # these stand with their palms down
        moved = vertices(rigproof, corpus / name, "--pose", "relaxed") - rest
        assert moved[rest[:, 0] > 0, 1].sum() < 0 and moved[rest[:, 0] < 0, 1].sum() < 0


def word(side):
    return {"l": "Left", "r": "Right"}[side]


CONVENTIONS = {
    "mixamo": (lambda s: f"mixamorig:{word(s)}Hand",
               lambda s, d, n: f"mixamorig:{word(s)}Hand{FINGERS[d].title()}{n}"),
    "biped": (lambda s: f"Bip01 {s.upper()} Hand",
              lambda s, d, n: f"Bip01 {s.upper()} Finger{d}{['', '1', '2', 'Nub'][n - 1]}"),
    "from one": (lambda s: f"wrist.{s}", lambda s, d, n: f"finger{d + 1}-{n}.{s}"),
    "no sides": (lambda s: "hand", lambda s, d, n: f"{FINGERS[d]}{n}"),
    "swapped sides": (lambda s: "hand_" + "lr"[s == "l"], lambda s, d, n: f"{FINGERS[d]}{n}"),
    "odd wrist": (lambda s: f"mano_{s}", lambda s, d, n: f"{FINGERS[d].upper()}{n}_{s}"),
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_names_do_not_change_the_fist(rigproof, sample, convention):
    body = renamed(sample, *CONVENTIONS[convention])
    assert [hand["side"] for hand in rigproof.json("skin", "info", body)["hands"]] == ["l", "r"]
    assert np.allclose(vertices(rigproof, body, "--pose", "fist"),
                       vertices(rigproof, sample, "--pose", "fist"), rtol=0, atol=1e-8)


@pytest.mark.parametrize("scale", [[-1, 1, 1], [-1, -1, -1], [100] * 3, [0.01] * 3])
def test_a_scaled_or_mirrored_rig_makes_the_same_fist(rigproof, sample, scale):
    def change(document):
        scene = document["scenes"][0]
        document["nodes"].append({"scale": scale, "children": scene["nodes"]})
        scene["nodes"] = [len(document["nodes"]) - 1]
    body = rewrite(sample, sample.with_name("scaled.glb"), change)
    assert np.allclose(vertices(rigproof, body, "--pose", "fist") / scale,
                       vertices(rigproof, sample, "--pose", "fist"), rtol=0, atol=1e-7)
    rigproof("skin", "stretch", body, "--pose", "fist")


def test_a_map_names_unusual_bones(rigproof, sample, tmp_path):
    body = renamed(sample, lambda s: f"w{s}", lambda s, d, n: f"b{s}{d}{n}")
    hands = {s: {"wrist": f"w{s}", **{finger: [f"b{s}{d}{n}" for n in (1, 2, 3)] for d, finger
                                      in enumerate(FINGERS[:4] + ["little"])}} for s in "lr"}
    mapped = ["--pose", "fist", "--hands", write_json(tmp_path / "map.json", hands)]
    assert np.array_equal(vertices(rigproof, body, *mapped),
                          vertices(rigproof, sample, "--pose", "fist"))
    for bones, cause in [(["bl11x"], "did you mean 'bl11'"), (["br14"], "does not continue")]:
        hands["l"]["index"] = bones
        write_json(tmp_path / "map.json", hands)
        assert cause in rigproof.refuses("skin", "stretch", body, *mapped)


def test_a_vrm_bone_map_names_the_bones(rigproof, sample):
    def change(document):
        bones = {}
        for number, node in enumerate(document["nodes"]):
            if match := re.fullmatch(r"(hand|index_01)_([lr])", node["name"]):
                part = "Hand" if match[1] == "hand" else "IndexProximal"
                bones[word(match[2]).lower() + part] = {"node": number}
            node["name"] = f"bone{number}"
        document["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}
    info = rigproof.json("skin", "info", rewrite(sample, sample.with_name("a.vrm"), change))
    assert [len(hand["bones"]["index"]) for hand in info["hands"]] == [4, 4]


@pytest.mark.parametrize("body_name, pose_name, side", [
    ("rig:Index.{n}_{s}", "rig_Index.2_r", "r"), ("rig:Index.{n}_{s}", "rigIndex2_r", "r"),
    ("rig_Index{n}_{s}", "rig:Index2_r", "r"), ("Index{n}", "Index2", "l"),
    ("Index{n}", "Index2_2", "r"), ("Index{n}", "Index2_1", "r")])
def test_engine_spellings_match(rigproof, sample, tmp_path, body_name, pose_name, side):
    body = renamed(sample, lambda s: f"hand_{s}",
                   lambda s, d, n: body_name.format(s=s, n=n) if d == 1 else f"{FINGERS[d]}{n}{s}")
    theirs = write_json(tmp_path / "theirs.json", {"bones": {pose_name: BENT}})
    ours = write_json(tmp_path / "ours.json", {"bones": {f"index_02_{side}": BENT}})
    assert np.array_equal(vertices(rigproof, body, "--pose", theirs),
                          vertices(rigproof, sample, "--pose", ours))


def test_poses_are_rest_relative_or_warn(rigproof, tmp_path):
    pose = write_json(tmp_path / "pose.json", {"bones": {"index_02_l": BENT, "tail": BENT}})
    command = ["skin", "displacement", "sample", "--pose", pose]
    assert "applied directly" in rigproof(*command).stderr
    assert rigproof(*command, "--direct").stderr == ""
    write_json(tmp_path / "canonical_rest.json", {"bones": {"index_02_l": BENT}})
    relative = rigproof.json(*command)
    assert relative["max_cm"] < 1e-9 and relative["skipped_bones"] == 1
    assert rigproof.json(*command, "--direct")["max_cm"] > 1


@pytest.mark.parametrize("command", ["stretch", "displacement"])
@pytest.mark.parametrize("bones", [{}, {"tail": BENT}])
def test_a_pose_that_matches_nothing_is_inconclusive(rigproof, tmp_path, command, bones):
    pose = write_json(tmp_path / "pose.json", {"bones": bones})
    result = rigproof.json("skin", command, "sample", "--pose", pose, code=3)
    assert result["verdict"] == "inconclusive" and "matches none" in result["reason"]


@pytest.mark.parametrize("text, cause", [
    ('{"bones": {"a": [0, 0, 0, 1]', "line 1"), ("[]", "object"), ("{}", "bones"),
    ('{"bones": []}', "bones"), ('{"bones": {"thumb": [0, 0, 1]}}', "thumb"),
    ('{"bones": {"thumb": [0, 0, 0, 0]}}', "no rotation"),
    ('{"bones": {"thumb": [0, 0, "0", 1]}}', "thumb"),
    ('{"bones": {"thumb": [0, 0, 1e999, 1]}}', ""),
    ('{"bones": {"thumb": [0, 0, 0, 1], "thumb": [0, 0, 0, 1]}}', "thumb")])
def test_malformed_poses_are_refused(rigproof, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    message = rigproof.refuses("skin", "stretch", "sample", "--pose", "bad.json")
    assert "bad.json" in message and cause in message


def test_bad_usage_is_refused(rigproof, sample):
    assert "--pose" in rigproof.refuses("skin", "stretch", sample)
    assert "'fist'" in rigproof.refuses("skin", "stretch", sample, "--pose", "fst")
    assert "--direct" in rigproof.refuses("skin", "stretch", sample, "--pose", "fist", "--direct")
    assert "is an input" in rigproof.refuses("skin", "obj", sample, "-o", sample)
    assert "vertex order" in rigproof.refuses("skin", "stretch", "sample:fused", sample)


def test_tears_are_named_with_their_bones(rigproof):
    text = rigproof("skin", "stretch", "sample:cross-hand", "--pose", "fist", code=1).stdout
    assert re.search(r"torn edge \d+-\d+: .* follows \w+_l ", text)
    rigproof("skin", "stretch", "sample:cross-hand", "--pose", "fist", "--size", 1000)


def test_a_saved_pose_is_compared_with_its_original(rigproof, sample, tmp_path):
    def change(document):
        next(n for n in document["nodes"] if n["name"] == "index_02_l")["rotation"] = BENT
    saved = rewrite(sample, tmp_path / "saved.glb", change)
    pose = write_json(tmp_path / "pose.json", {"bones": {"index_02_l": BENT}})
    for command, key in [("stretch", "max_growth_cm"), ("displacement", "max_cm")]:
        expected = rigproof.json("skin", command, sample, "--pose", pose)[key]
        assert rigproof.json("skin", command, saved, sample)[key] == pytest.approx(expected)
        assert expected > 0.01


def test_obj_crops_to_a_hand(rigproof):
    left = vertices(rigproof, "sample", "--hand", "l")
    assert left[:, 0].min() > 0 and 0 < len(left) < len(vertices(rigproof, "sample")) / 2
