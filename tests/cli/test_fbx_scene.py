"""Small FBX scenes are read as the format's rules say. `skin obj` shows where their points lie."""
import numpy as np
import pytest
from fbx_edit import CONSTANT, CUBIC, Scene, doubles, euler_matrix, field, integers

POINTS = np.array([[10.0, 0, 0], [0, 20, 0], [0, 0, 30]])
T, R, S = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
ENCODINGS = {"7.4": {}, "7.5": {"version": 7500}, "plain": {"deflates": False},
             "text": {"as_text": True}}


def moved(by):
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def scaled(by):
    return np.diag([*by, 1.0])


def through(matrix, points=POINTS):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def obj_of(rigproof, scene, *options, **encoding):
    """The points in centimetres, and the triangles."""
    path = scene.save(rigproof.folder / "scene.fbx", **encoding)
    rigproof("skin", "obj", path, "-o", "scene.obj", *options)
    rows = [line.split() for line in (rigproof.folder / "scene.obj").read_text().splitlines()]
    return (100 * np.array([row[1:] for row in rows if row[:1] == ["v"]], float),
            np.array([row[1:] for row in rows if row[:1] == ["f"]], int) - 1)


def expect_points(rigproof, scene, expected_cm, time_s=None, **encoding):
    options = [] if time_s is None else ["--clip", "take", "--time", time_s]
    np.testing.assert_allclose(obj_of(rigproof, scene, *options, **encoding)[0], expected_cm,
                               atol=1e-3)


def with_triangle(scene, values=(), parent=0):
    node = scene.node("triangle", values, parent, "Mesh")
    return node, scene.geometry(node, POINTS, [[0, 1, 2]])


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("order", enumerate(["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"]))
def test_the_whole_transform(rigproof, order, encoding):
    names = [T, R, S, "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
             "PreRotation", "PostRotation", "GeometricTranslation", "GeometricRotation",
             "GeometricScaling"]
    random = np.random.default_rng(order[0])
    it = {name: random.uniform(*(0.5, 2) if name.endswith("Scaling") else (-80, 80), 3)
          for name in names}
    local = np.linalg.multi_dot([
        moved(it[T] + it["RotationOffset"] + it["RotationPivot"]), euler_matrix(it["PreRotation"]),
        euler_matrix(it[R], order[1]), euler_matrix(it["PostRotation"]).T,
        moved(it["ScalingOffset"] + it["ScalingPivot"] - it["RotationPivot"]), scaled(it[S]),
        moved(-it["ScalingPivot"])])
    geometric = moved(it["GeometricTranslation"]) @ euler_matrix(it["GeometricRotation"]) \
        @ scaled(it["GeometricScaling"])
    scene = Scene()
    node, geometry = with_triangle(scene, {**it, "RotationOrder": order[0]})
    scene.link(geometry, scene.node("instance", parent=node, kind="Mesh"))
    expect_points(rigproof, scene, [*through(local @ geometric), *through(local)],
                  **ENCODINGS[encoding])


def test_a_template_can_switch_the_rotation_space_off(rigproof):
    scene = Scene()
    scene.template = {"RotationActive": 0, T: [1, 2, 3]}
    with_triangle(scene, {R: [10, 20, 30], "PreRotation": [90, 0, 0], "RotationOrder": 5})
    expect_points(rigproof, scene, through(moved([1, 2, 3]) @ euler_matrix([10, 20, 30])))


@pytest.mark.parametrize("animated", [False, True])
@pytest.mark.parametrize("above", [[2, 2, 2], [1, 3, 0.5]])
@pytest.mark.parametrize("mode", ["RrSs", "RSrs", "Rrs"])
def test_how_a_parents_scale_is_inherited(rigproof, mode, above, animated):
    scene, turn, own = Scene(), euler_matrix([20, 40, 60]), scaled([1, 2, 3])
    parent = scene.node("parent", {R: [0, 0, 90], S: [1, 1, 1] if animated else above}, kind="Null")
    with_triangle(scene, {T: [5, 6, 7], R: [20, 40, 60], S: [1, 2, 3],
                          "InheritType": ["RrSs", "RSrs", "Rrs"].index(mode)}, parent)
    if animated:
        scene.keys(scene.layer(scene.take("take")), parent, S, [0, 1], [[1, 1, 1], above])
    linear = {"RrSs": turn @ scaled(above) @ own, "RSrs": scaled(above) @ turn @ own,
              "Rrs": turn @ own}[mode]
    world = euler_matrix([0, 0, 90]) @ moved(np.multiply([5, 6, 7], above)) @ linear
    expect_points(rigproof, scene, through(world), 1 if animated else None)


def test_units_and_axes(rigproof):
    scene = Scene(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1)
    with_triangle(scene, {T: [1, 2, 3]})
    x, y, z = 2.54 * (POINTS + [1, 2, 3]).T
    expect_points(rigproof, scene, np.transpose([x, z, -y]))


@pytest.mark.parametrize("start", range(8))
def test_a_concave_polygon_is_covered_once(rigproof, start):
    outline = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]
    scene = Scene()
    scene.geometry(scene.node("u", kind="Mesh"), np.c_[outline, np.zeros(8)],
                   [np.roll(range(8), start).tolist(), [0, 1]])
    points, triangles = obj_of(rigproof, scene)
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert len(areas) == 6 and areas.min() > -1e-9 and areas.sum() == pytest.approx(7)


def test_skinning_in_a_default_pose_that_is_not_the_bind_pose(rigproof):
    """Ten weights that do not sum to 1, and a point with none, which follows the mesh's node."""
    scene, expected = Scene(), np.zeros((3, 3))
    _, geometry = with_triangle(scene, {T: [0, 50, 0], "GeometricTranslation": [1, 1, 1]})
    skin = scene.skin(geometry)
    for i in range(1, 11):
        to_bone = moved([i, 0, 0]) @ euler_matrix([0, 5 * i, 0])
        scene.cluster(skin, scene.node(f"bone{i}", {T: [0, 0, i], R: [9 * i, 0, 0]}),
                      [0, 1], [i, 2 * (i == 3)], to_bone)
        placed = through(moved([0, 0, i]) @ euler_matrix([9 * i, 0, 0]) @ to_bone, POINTS + 1)
        expected += placed * [[i / 55], [i == 3], [0]]
    expected[2] = POINTS[2] + [1, 51, 1]
    expect_points(rigproof, scene, expected)


@pytest.mark.parametrize("percent, offset", [(0, 0), (20, 2), (40, 4), (70, 2.5), (100, 1),
                                             (160, -2), (-20, -2)])
def test_a_blend_shape_passes_through_its_in_between(rigproof, percent, offset):
    for animated in False, True:
        scene = Scene()
        channel = scene.channel(with_triangle(scene)[1], "bulge", 50 if animated else percent,
                                {100: np.eye(3), 40: 4 * np.eye(3)})
        if animated:
            scene.keys(scene.layer(scene.take("take")), channel, "DeformPercent", [0, 1],
                       [0, percent])
        expect_points(rigproof, scene, POINTS + offset * np.eye(3), 1 if animated else None)


def test_a_shape_inside_its_mesh_as_in_version_7_1(rigproof):
    scene = Scene()
    _, geometry = with_triangle(scene)
    scene.children(geometry).extend([
        ("Properties70", (), [field("P", "bulge", "Number", "", "A", 50)]),
        ("Shape", ("bulge",), [integers("Indexes", [1]), doubles("Vertices", [8, 0, 0])])])
    scene.keys(scene.layer(scene.take("take")), geometry, "bulge", [0, 1], [0, 100])
    for time_s, x in (None, 4), (1, 8):
        expect_points(rigproof, scene, POINTS + [[0, 0, 0], [x, 0, 0], [0, 0, 0]], time_s,
                      version=7100)


def weights_datum(leaving, arriving):
    return np.array([leaving * 1e4, arriving * 1e4], "uint16").view("float32")[0]


def beyond(kind):
    return {"more": [("Post-Extrapolation", (), [field("Type", ord(kind))])]}


# From 0 at 1 s to 12 at 2 s, and on to 12 at 3 s.
@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("how, time_s, x", [
    ({}, 1.5, 6), ({}, 0.5, 0), ({}, 3.5, 12), ({"flags": CONSTANT}, 1.9, 0),
    ({"flags": CONSTANT | 0x100}, 1.1, 12),
    ({"flags": CUBIC, "data": (8, -16, 0, 0)}, 1.5, 9),
    # Halfway along the Bézier curve, its time is (3 × 0.8 + 3 × 0.8 + 1) / 8.
    ({"flags": CUBIC | 0x3000000, "data": (0, 0, weights_datum(0.8, 0.2), 0)}, 1.725, 6),
    # Automatic tangents of 12 and 6; and flat ones, where they may not overshoot.
    ({"flags": 0x108}, 1.5, 6.75), ({"flags": 0x6108}, 2.5, 12),
    (beyond("R"), 3.5, 6), (beyond("M"), 4.5, 6), (beyond("A"), 3.5, 18)])
def test_a_curve(rigproof, how, time_s, x, as_text):
    scene = Scene(TimeMode=1)
    scene.keys(scene.layer(scene.take("take", 0, 5)), with_triangle(scene)[0], T, [1, 2, 3],
               np.repeat([0, 12, 12], 3), **how)
    expect_points(rigproof, scene, POINTS + x, time_s, as_text=as_text)


def test_a_take_is_its_range_and_starts_at_0(rigproof):
    scene = Scene()
    scene.take("empty")
    scene.keys(scene.layer(scene.take("take", 2, 3)), with_triangle(scene)[0], R, [0, 4],
               [[0, 0, 0], [0, 0, 1000]])
    expect_points(rigproof, scene, through(euler_matrix([0, 0, 625])), 0.5)
    assert "among its 1" in rigproof.refuses("skin", "obj", "scene.fbx", "-o", "a.obj",
                                             "--clip", "empty")


@pytest.mark.parametrize("layer, x, degrees", [
    ({"Weight": 50}, 13, 60), ({"BlendMode": 1}, 6, 40), ({"BlendMode": 2, "Weight": 25}, 9, 40),
    ({"Mute": 1}, 10, 40)])
def test_layers(rigproof, layer, x, degrees):
    scene = Scene()
    node, take = with_triangle(scene)[0], scene.take("take")
    for own, along in (scene.layer(take), 10), (scene.layer(take, **layer), 6):
        scene.keys(own, node, T, [0], [along, 0, 0])
        scene.keys(own, node, R, [0], [0, 40, 0])
    expect_points(rigproof, scene, through(moved([x, 0, 0]) @ euler_matrix([0, degrees, 0])), 0)


def test_angles_that_flip_between_baked_frames_do_not_spin(rigproof):
    scene = Scene()
    scene.keys(scene.layer(scene.take("take")), with_triangle(scene)[0], R, [0, 1 / 30],
               [[0, 0, 179], [0, 0, -179]])
    expect_points(rigproof, scene, through(euler_matrix([0, 0, 180])), 1 / 60)
