"""An FBX gets the findings of the same body as a GLB, whatever its exporter's habits."""
import json
import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from clip_edit import Animated, Y, Z
from conftest import CORPUS
from fbx_edit import Scene, doubles, field, from_glb, integers, properties
from glb_edit import Glb
from test_adapters import engine
from validator import gltf_errors

FIELD = CORPUS.parent / "field/fbx"
EXPECTED = json.loads((FIELD / "expected.json").read_text()) if FIELD.is_dir() else {}
QUICK = "--cases", 40, "--jobs", 1


def sample(rigproof, name="figure"):
    rigproof("skin", "sample", name, "-o", "body.glb")
    return rigproof.folder / "body.glb"


def findings(rigproof, *args):
    run = rigproof.json("run", *args, *QUICK, code=None)
    return run["verdict"], sorted((one["code"], one["where"], *one["bones"][:1])
                                  for one in run["findings"] if one["code"] != "implausible-size")


def points_m(rigproof, path, *options):
    rigproof("skin", "obj", path, "-o", "points.obj", *options)
    lines = (rigproof.folder / "points.obj").read_text().splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)


@pytest.mark.parametrize("name, verdict", [
    ("figure", "pass"), ("sword", "pass"), ("curled-rest", "pass"), ("cross-hand", "fail"),
    ("dead-hand", "fail"), ("stiff-finger", "fail"), ("shoulder-seam", "fail"),
    ("forearm-bad-bind", "fail"), ("orphaned-hand", "fail"), ("rigid-tip-wrong", "fail")])
def test_the_findings_are_those_of_the_glb(rigproof, name, verdict):
    glb = sample(rigproof, name)
    expected = findings(rigproof, glb)
    assert expected[0] == verdict
    assert findings(rigproof, from_glb(glb).save(glb.with_suffix(".fbx"))) == expected


@pytest.mark.parametrize("name", ["figure", "finger-on-wrist"])
@pytest.mark.parametrize("unit_cm", [0.01, 2.54, 100.0, 0.0])
def test_a_wrong_unit_changes_no_finding(rigproof, name, unit_cm):
    glb = sample(rigproof, name)
    fbx = from_glb(glb, UnitScaleFactor=unit_cm).save(glb.with_suffix(".fbx"))
    assert findings(rigproof, fbx) == findings(rigproof, glb)


def slid_clip(rigproof, length):
    """A clip with a translation track on every bone, as exporters bake them."""
    rig = Animated(sample(rigproof)).new_clip("wave").add_turns("lowerarm_l", Y, [0, 1], [0, -60])
    for name in rig.names():
        rig.add_track(name, "translation", [0, 1],
                      2 * [np.multiply(rig.node(name)["translation"], length)])
    return rig.save(rigproof.folder / "clip.glb")


@pytest.mark.parametrize("length, verdict", [(1, "pass"), (1.4, "fail")])
@pytest.mark.parametrize("per_m, scale", [(100, 1), (1, 1), (10000, 1), (100 / 2.54, 1), (1, 100)])
def test_a_file_of_clips_is_read_in_its_bodys_unit(rigproof, per_m, scale, length, verdict):
    """Blender writes metres under a scale of 100."""
    scene = from_glb(slid_clip(rigproof, length), per_m, meshes=False)
    top = next(link for link in scene.links if link[1][2] == 0)
    scene.links.remove(top)
    scene.link(top[1][1], scene.node("Armature", {"Lcl Scaling": 3 * [scale]}, kind="Null"))
    scene.save(rigproof.folder / "clip.fbx")
    motion = rigproof.json("skin", "motion", "body.glb", "--clip", "wave", "--clip-from",
                           "clip.fbx", code=None)
    assert motion["verdict"] == verdict
    assert [one["code"] for one in motion["findings"]] == ["foreign-lengths"] * (length > 1)


def test_a_stretching_arm_with_segment_scale_compensation(rigproof):
    glb = sample(rigproof)
    scene = from_glb(glb)
    scene.template = {"InheritType": 2}
    layer = scene.layer(scene.take("stretch"))
    for name in "upperarm_l", "lowerarm_l", "hand_l", "index_01_l":
        scene.keys(layer, scene.named[name], "Lcl Scaling", [0, 1], [[1, 1, 1], [1, 1.1, 1]])
    fbx = scene.save(glb.with_suffix(".fbx"))
    assert findings(rigproof, fbx) == findings(rigproof, glb)
    info = [rigproof.json("skin", "info", path) for path in (fbx, glb)]
    assert [hand["arm"] for hand in info[0]["hands"]] == [hand["arm"] for hand in info[1]["hands"]]
    moment = "--clip", "stretch", "--time", 1
    own = points_m(rigproof, fbx, *moment)
    # On another file's skeleton the compensation is nearly kept: only its shear is lost.
    near = points_m(rigproof, glb, *moment, "--clip-from", fbx)
    scene.template = {}
    uncompensated = points_m(rigproof, scene.save(fbx), *moment)
    assert np.abs(own - near).max() < np.abs(own - uncompensated).max() / 3


def test_a_saved_pose_that_squeezes_an_edge_does_not_lower_its_limit(rigproof):
    """Blender saves the current frame in an FBX, and the bind pose in a GLB."""
    glb = sample(rigproof, "wrong-finger")
    posed = Animated(glb).turn("ring_01_r", Y, 12).turn("ring_02_r", Z, 40)
    limits = []
    for path in glb, from_glb(posed.save(glb.with_name("posed.glb"))).save(glb.with_suffix(".fbx")):
        edges = rigproof.json("skin", "stretch", path, "--pose", "fist", code=None)["worst"]
        limits.append({(edge["a"], edge["b"]): edge["limit_cm"] for edge in edges})
    shared = limits[0].keys() & limits[1].keys()
    assert shared and all(limits[1][edge] > limits[0][edge] - 1e-3 for edge in shared)


def test_vertices_with_no_weight_are_parked_as_in_blenders_glb(rigproof):
    glb = Glb(sample(rigproof))
    weights = glb["WEIGHTS_0"]
    weights[(glb["JOINTS_0"] == glb.names().index("index_03_l")).any(axis=1)] = 0
    glb["WEIGHTS_0"] = weights
    fbx = from_glb(glb.save(rigproof.folder / "body.glb")).save(rigproof.folder / "body.fbx")
    lint = rigproof.json("skin", "lint", fbx, code=1)
    assert "parked-in-hand" in [one["code"] for one in lint["findings"]]


def test_a_loose_control_point_is_no_fault(rigproof):
    glb = sample(rigproof)
    scene = from_glb(glb)
    records = scene.children(scene.geometries[0])
    knuckle_cm = 100 * Animated(glb).world(Animated(glb).index("index_02_l"))[:3, 3]
    records[0] = doubles("Vertices", [*records[0][1][0], *knuckle_cm])
    assert findings(rigproof, scene.save(glb.with_suffix(".fbx"))) == findings(rigproof, glb)


@pytest.mark.parametrize("name", ["dead-hand", "stiff-finger"])
def test_bones_that_are_dummies_count_without_a_cluster(rigproof, name):
    glb = sample(rigproof, name)
    scene = from_glb(glb)
    scene.objects = [(record, (*values[:2], values[2].replace("LimbNode", "Null")), children)
                     for record, values, children in scene.objects]
    assert findings(rigproof, scene.save(glb.with_suffix(".fbx"))) == findings(rigproof, glb)


def test_a_mirrored_nub_with_no_cluster_is_no_finding(rigproof):
    glb = sample(rigproof)
    scene = from_glb(glb)
    scene.node("headNub", {"Lcl Scaling": [-1, -1, -1]}, scene.named["head"])
    assert findings(rigproof, scene.save(glb.with_suffix(".fbx"))) == findings(rigproof, glb)


def test_a_posed_hand_whose_bones_lack_clusters_does_not_pass(rigproof):
    rigproof("skin", "bake", sample(rigproof, "stiff-finger"), "fist", "fist.glb")
    fbx = from_glb(rigproof.folder / "fist.glb").save(rigproof.folder / "fist.fbx")
    done = rigproof("run", fbx, *QUICK, code=None)
    assert done.returncode in (1, 3) and "export it in the bind pose" in done.stdout


@pytest.mark.parametrize("scale", [0.01, 2.54])
def test_a_bone_that_a_file_of_clips_rests_scaled_is_in_no_other_unit(rigproof, scale):
    rig = Animated(slid_clip(rigproof, 1))
    rig.add_track("hand_l", "scale", [0, 1], [3 * [scale], [1, 1, 1]])
    rig.node("hand_l")["scale"] = 3 * [scale]
    glb = rig.save(rigproof.folder / "clip.glb")
    fbx = from_glb(glb, meshes=False).save(glb.with_suffix(".fbx"))
    played = [points_m(rigproof, "body.glb", "--clip", "wave", "--time", 1, "--clip-from", path)
              for path in (fbx, glb)]
    np.testing.assert_allclose(*played, atol=1e-5)


@pytest.mark.parametrize("kind, shares, warns", [
    ("Linear", [], False), ("DualQuaternion", [], True), ("Blend", [0, 0], False),
    ("Blend", [0, 0.5], True)])
def test_a_dual_quaternion_skin_is_reported_as_judged_linearly(rigproof, kind, shares, warns):
    scene = from_glb(sample(rigproof))
    skin = next(record for record in scene.objects if record[1][2] == "Skin")
    skin[2].extend([field("SkinningType", kind), doubles("BlendWeights", shares)])
    done = rigproof("run", scene.save(rigproof.folder / "body.fbx"), *QUICK)
    assert ("judged under linear skinning" in done.stdout) == warns


def test_a_hidden_mesh_counts_only_alone(rigproof):
    glb = sample(rigproof, "sound")
    count = len(points_m(rigproof, glb))
    scene = from_glb(glb)
    scene.link(scene.geometries[0], scene.node("proxy", {"Visibility": 0}, kind="Mesh"))
    assert len(points_m(rigproof, scene.save(glb.with_suffix(".fbx")))) == count
    group = scene.node("spares", {"Visibility": 0}, kind="Null")
    scene.link(scene.geometries[0], scene.node("spare", parent=group, kind="Mesh"))
    layer = scene.layer(scene.take("idle"))
    scene.keys(layer, group, "Visibility", [0, 1], [0, 0])
    assert len(points_m(rigproof, scene.save(glb.with_suffix(".fbx")))) == count
    scene.template = {"Visibility": 0}
    assert len(points_m(rigproof, scene.save(glb.with_suffix(".fbx")))) == 3 * count
    scene.template = {}
    scene.keys(layer, scene.named["proxy"], "Visibility", [0, 1], [0, 1])
    assert len(points_m(rigproof, scene.save(glb.with_suffix(".fbx")))) == 2 * count


def test_an_lod_groups_children_are_levels(rigproof):
    glb = sample(rigproof, "dead-lod0")
    scene = from_glb(glb)
    group = scene.node("levels", kind="LodGroup")
    scene.links = [link for link in scene.links if link[1][1] not in scene.geometries]
    for geometry, name in zip(scene.geometries, ["near", "middle", "far"]):
        scene.link(geometry, scene.node(name, parent=group, kind="Mesh"))
    fbx = scene.save(glb.with_suffix(".fbx"))
    assert findings(rigproof, fbx) == findings(rigproof, glb)
    dead = [rigproof.json("skin", "ownership", path, code=1)["hands"] for path in (fbx, glb)]
    assert dead[0][1]["finger_cm2"] == pytest.approx(dead[1][1]["finger_cm2"])


def dressed(glb):
    """With a blend shape that a take drives, and two materials. A corner's U tells its x."""
    scene, source = from_glb(glb), Glb(glb)
    corners = source.read(source.json["meshes"][0]["primitives"][0]["indices"]).ravel()
    geometry, points = scene.geometries[0], source["POSITION"]
    scene.children(geometry).extend([
        ("LayerElementUV", (0,), [field("MappingInformationType", "ByPolygonVertex"),
                                  doubles("UV", points[:, :2]), integers("UVIndex", corners)]),
        ("LayerElementNormal", (0,), [field("MappingInformationType", "ByVertice"),
                                      doubles("Normals", source["NORMAL"])]),
        ("LayerElementMaterial", (0,), [field("MappingInformationType", "ByPolygon"),
                                        integers("Materials", points[corners[::3], 0] > 0)])])
    node = next(link[1][2] for link in scene.links if link[1][1] == geometry)
    for name in "skin", "cloth":
        scene.add("Material", name, "", properties({"DiffuseColor": [1, 0.5, 0]}), to=node)
    channel = scene.channel(geometry, "swell", 30, {100: (points[:, :1] > 0) * [0, 0.2, 0]})
    scene.keys(scene.layer(scene.take("swell")), channel, "DeformPercent", [0, 1], [0, 100])
    return scene.save(glb.with_suffix(".fbx"))


def farthest_m(points, others):
    return max(np.linalg.norm(others - point, axis=1).min() for point in points[::23])


def test_repair_writes_gltf_with_the_surface_and_says_so(rigproof):
    fbx = dressed(sample(rigproof, "misbound-patch"))
    assert "only glTF is written" in rigproof.refuses("skin", "repair", fbx, "mended.fbx")
    done = rigproof("skin", "repair", fbx, "mended.glb")
    assert "mended.glb: is glTF, not FBX" in done.stderr and "no fault is left" in done.stdout
    path = rigproof.folder / "mended.glb"
    assert gltf_errors(path) == set()
    mended = Glb(path)
    assert [material["name"] for material in mended.json["materials"]] == ["skin", "cloth"]
    np.testing.assert_allclose(mended["TEXCOORD_0"], mended["POSITION"][:, :2] * [1, -1] + [0, 1],
                               atol=1e-6)
    assert mended["POSITION"][:, 0].mean() < 0 and "NORMAL" in mended.attributes
    for moment in [], ["--clip", "swell", "--time", 0.8]:
        assert farthest_m(*(points_m(rigproof, one, *moment) for one in (fbx, path))) < 1e-6


@pytest.mark.parametrize("name", ["fist.glb", "fist.gltf"])
def test_bake_writes_gltf_with_the_same_vertices_and_says_so(rigproof, name):
    fbx = dressed(sample(rigproof, "sound"))
    assert f"{name}: is glTF, not FBX" in rigproof("skin", "bake", fbx, "fist", name).stderr
    assert gltf_errors(rigproof.folder / name) == set()
    np.testing.assert_allclose(points_m(rigproof, name), points_m(rigproof, fbx, "--pose", "fist"),
                               atol=1e-6)
    rigproof("skin", "stretch", name, fbx)


@pytest.mark.parametrize("encoding, newline", [
    ("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")])
def test_text_as_editors_save_it(rigproof, encoding, newline):
    glb = sample(rigproof, "sound")
    scene = from_glb(glb)
    scene.keys(scene.layer(scene.take('a "wave", é')), scene.named["hand_l"], "Lcl Rotation", [0],
               [0, 0, 0])
    fbx = scene.save(glb.with_suffix(".FBX"), as_text=True)
    fbx.write_text(fbx.read_text("utf-8"), encoding, newline=newline)
    np.testing.assert_allclose(points_m(rigproof, fbx), points_m(rigproof, glb), atol=1e-6)
    assert rigproof.json("skin", "info", fbx)["clips"][-1]["name"] == 'a "wave", é'


def test_names_that_are_not_utf_8(rigproof):
    scene = from_glb(sample(rigproof, "sound"))
    scene.node("t\udcea te", parent=scene.named["hand_l"])
    scene.keys(scene.layer(scene.take("\udc83e")), scene.named["hand_l"], "Lcl Rotation", [0],
               [0, 0, 0])
    fbx = scene.save(rigproof.folder / "body.fbx")
    assert rigproof.json("run", fbx, *QUICK)["verdict"] == "pass"
    rigproof("skin", "bake", fbx, "fist", "fist.gltf")
    assert {"name": "t\ufffd te"}.items() <= \
        json.loads((rigproof.folder / "fist.gltf").read_text("utf-8"))["nodes"][-2].items()


@pytest.mark.parametrize("as_text", [False, True])
def test_fbx_6_is_refused_by_name_and_only_mentioned_in_a_folder(rigproof, as_text):
    rigproof("skin", "sample", "-o", "cast/hero.glb")
    from_glb(sample(rigproof, "sound")).save(rigproof.folder / "cast/imp.fbx")
    for name in "old", "hero":
        Scene().save(rigproof.folder / f"cast/{name}.fbx", 6100, as_text)
    message = rigproof.refuses("run", "cast/old.fbx")
    assert "FBX 6.1 (version 6100)" in message and "export it as FBX 2011" in message
    done = rigproof("run", "cast", "--suite", "skin.lint", "--json")
    assert {one["body"] for one in json.loads(done.stdout)["properties"]} == \
        {"cast/hero.glb", "cast/imp.fbx"}
    assert "old.fbx: not checked: it is FBX 6.1" in done.stderr and "hero.fbx" not in done.stderr


def deflated_array(count, data):
    return b"d" + struct.pack("<III", count, 1, len(data)) + data


def nested(depth):
    return "Inner", (), [nested(depth - 1)] if depth else []


ZEROS = zlib.compress(bytes(24_000_000))
DAMAGE = {
    "more levels of records than the limit of 64": nested(100),
    "more unpacked bytes than the limit": field("UV", *2 * [deflated_array(90_000_000, b"x")]),
    "more elements in one array than": field("UV", b"b" + deflated_array(2 ** 29, b"x")[1:]),
    "asks for 1[0-9]+ .* from only": field("Vertices", deflated_array(30_000_000, ZEROS)),
    "compressed data is damaged": field("Vertices", deflated_array(9, ZEROS)),
    "control point 1 is not finite": doubles("Vertices", [0, 0, 0, 1, np.nan, 0, 0, 1, 0]),
    "3 is out of range": integers("PolygonVertexIndex", [0, 1, ~3]),
    "of no known type": field("UV", b"?"),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_damage_and_limits(rigproof, words):
    scene = Scene()
    geometry = scene.geometry(scene.node("mesh", kind="Mesh"), np.eye(3), [[0, 1, 2]])
    scene.children(geometry).insert(0, DAMAGE[words])
    scene.save(rigproof.folder / "bad.fbx")
    message = rigproof.refuses("skin", "obj", "bad.fbx", "-o", "a.obj")
    assert re.search(f"bad.fbx: .*{words}", message), message


def test_a_cycle_and_an_endless_take_are_refused(rigproof):
    scene = from_glb(sample(rigproof, "sound"))
    layer = scene.layer(scene.take("long"))
    for name in scene.named:
        scene.keys(layer, scene.named[name], "Lcl Rotation", 100 * np.arange(2000), np.arange(6000))
    assert "AnimationStack 'long': more keys than the limit" in rigproof.refuses(
        "skin", "motion", scene.save(rigproof.folder / "long.fbx"), "--clip", "long")
    first = scene.node("first", parent=None)
    scene.link(first, scene.node("second", parent=first))
    assert "cycle" in rigproof.refuses("skin", "info", scene.save(rigproof.folder / "cycle.fbx"))


@pytest.mark.parametrize("name, verdict", [("figure", "pass"), ("palm-on-thumb", "fail")])
def test_blenders_two_exports_get_the_same_findings(rigproof, name, verdict):
    script = Path(__file__).with_name("blender_exports.py")
    subprocess.run([engine("RIGPROOF_BLENDER"), "--background", "--factory-startup",
                    "--python-exit-code", "1", "--python", script, "--", sample(rigproof, name)],
                   cwd=rigproof.folder, capture_output=True, timeout=900, check=True)
    expected = findings(rigproof, "exported-body.glb")
    assert expected[0] == verdict and findings(rigproof, "exported-body.fbx") == expected


@pytest.mark.parametrize("name", EXPECTED)
def test_a_public_file(rigproof, name):
    expected = EXPECTED[name]
    if expected.get("refuse"):
        assert str(expected["fbx_version"]) in rigproof.refuses("skin", "info", FIELD / name)
        return
    moments = [([], expected)]
    if clip := expected.get("animated"):
        moments.append((["--clip", clip["clip"], "--time", clip["time_s"]], clip))
    for options, values in moments:
        points = points_m(rigproof, FIELD / name, *options)
        assert len(points) == expected["control_points"]
        for point in values["sample_m"]:
            # 0.1 mm at human size, though the values are rounded to 0.001 mm.
            assert np.linalg.norm(points - point, axis=1).min() < \
                1e-6 + 1e-4 * expected["height_m"] / 1.8
    if expected["skinning"] != "none":
        assert len(rigproof.json("skin", "info", FIELD / name)["hands"]) == expected["hands"]
    if expected["hands"]:
        assert findings(rigproof, FIELD / name)[0] == "pass"
