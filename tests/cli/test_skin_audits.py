"""Lint, the lever audit and ownership, on the sample body with one thing changed."""
import base64
import copy
import json

import numpy as np
import pytest
from sample_judge import Body
from test_skin_posing import FINGERS, renamed, word, write_json

COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}


class Edited:
    """The sample as arrays to change, with 12 weight slots for each vertex."""

    def __init__(self, rigproof):
        rigproof("skin", "sample", "--vertices", 3000, "-o", "sample.glb")
        self.rigproof, self.source = rigproof, Body(rigproof.folder / "sample.glb")
        self.json, self.names = copy.deepcopy(self.source.json), list(self.source.names)
        self.bones = np.pad(self.source.bones, [(0, 0), (0, 8)])
        self.weights = np.pad(self.source.weights, [(0, 0), (0, 8)])
        self.binds, self.triangles = self.source.binds.copy(), self.source.triangles

    def node(self, name):
        return next(node for node in self.json["nodes"] if node.get("name") == name)

    def owned_by(self, name):
        heaviest = self.bones[np.arange(len(self.bones)), self.weights.argmax(axis=1)]
        return np.flatnonzero(heaviest == self.names.index(name)).tolist()

    def weigh(self, vertices, *pairs):
        self.weights[vertices] = 0
        for slot, (name, weight) in enumerate(pairs):
            self.bones[vertices, slot] = self.names.index(name)
            self.weights[vertices, slot] = weight

    def move_weight(self, prefixes, side, target):
        for joint, name in enumerate(self.names):
            if name.startswith(prefixes) and name.endswith(side):
                self.bones[self.bones == joint] = self.names.index(target)

    def add_above(self, **node):
        scene = self.json["scenes"][0]
        self.json["nodes"].append({**node, "children": scene["nodes"]})
        scene["nodes"] = [len(self.json["nodes"]) - 1]

    def add_joint(self, name):
        self.json["scenes"][0]["nodes"].append(len(self.json["nodes"]))
        self.json["skins"][0]["joints"].append(len(self.json["nodes"]))
        self.json["nodes"].append({"name": name})
        self.names.append(name)
        self.binds = np.concatenate([self.binds, np.eye(4, dtype="f4")[None]])

    def save(self):
        document = {**self.json, "accessors": [], "bufferViews": [], "buffers": []}
        document.pop("animations")

        def add(array, kind, **more):
            data, index = array.tobytes(), len(document["buffers"])
            document["buffers"].append({"byteLength": len(data), "uri": (
                "data:application/octet-stream;base64," + base64.b64encode(data).decode())})
            document["bufferViews"].append({"buffer": index, "byteLength": len(data)})
            document["accessors"].append({"bufferView": index, "count": len(array), "type": kind,
                                          "componentType": COMPONENTS[array.dtype.name], **more})
            return index

        attributes = {"POSITION": add(self.source.positions, "VEC3")}
        for n in range(3):
            attributes[f"JOINTS_{n}"] = add(self.bones[:, 4 * n:4 * n + 4], "VEC4")
            attributes[f"WEIGHTS_{n}"] = add(self.weights[:, 4 * n:4 * n + 4], "VEC4",
                                             normalized=self.weights.dtype.kind == "u")
        document["meshes"] = [{"primitives": [
            {"attributes": attributes, "indices": add(self.triangles.ravel(), "SCALAR")}]}]
        document["skins"][0]["inverseBindMatrices"] = add(self.binds.transpose(0, 2, 1), "MAT4")
        return write_json(self.rigproof.folder / "edited.gltf", document)

    def audit(self, command, *more, code=0):
        return self.rigproof.json("skin", command, self.save(), *more, code=code)

    def lint(self, code=0):
        return {finding["code"]: finding for finding in self.audit("lint", code=code)["findings"]}


@pytest.fixture
def body(rigproof):
    return Edited(rigproof)


def test_the_sample_is_clean(body):
    assert body.lint() == {}
    assert body.audit("lever")["far"] == []
    assert [hand["idle_fingers"] for hand in body.audit("ownership")["hands"]] == [[], []]


@pytest.mark.parametrize("code, severity, bones, weights", [
    ("non-finite-weight", "error", [1, 2], [np.nan, 1]),
    ("non-finite-weight", "error", [1, 2], [np.inf, 1]),
    ("joint-out-of-range", "error", [1, 200], [0.5, 0.5]),
    ("negative-weight", "error", [1, 2], [1.25, -0.25]),
    ("zero-sum", "error", [1, 200], [0, 0]),
    ("bad-sum", "error", [1, 2], [0.5, 0.498]),
    ("bad-sum", "error", [1, 2], [1, 1]),
    ("repeated-joint", "warning", [2, 2], [0.5, 0.5]),
    ("rounded-sum", "note", [1, 2], [0.5, 0.5001])])
def test_a_bad_weight_is_found(body, code, severity, bones, weights):
    body.weights[7] = 0
    body.bones[7, :2], body.weights[7, :2] = bones, weights
    (name, found), = body.lint(code=int(severity == "error")).items()
    assert (name, found["severity"], found["count"], found["vertices"]) == (code, severity, 1, [7])
    assert code in body.rigproof("skin", "lint", body.save(), code=None).stdout


@pytest.mark.parametrize("kind, unit", [("u1", 255), ("u2", 65535)])
def test_integer_weights_must_sum_exactly(body, kind, unit):
    body.weights = (body.weights * unit).astype(kind)
    body.weights[:, 0] += (unit - body.weights.sum(axis=1)).astype(kind)
    assert body.lint() == {}
    body.weights[7, 0] -= 1
    assert body.lint(code=1)["bad-sum"]["vertices"] == [7]


@pytest.mark.parametrize("slot, codes", [(4, ["over-4-influences"]),
                                         (8, ["over-4-influences", "over-8-influences"])])
def test_dropping_influences_is_measured(body, slot, codes):
    vertex = body.owned_by("index_02_l")[0]
    body.weigh(vertex, ("index_01_l", 0.75))
    body.bones[vertex, slot], body.weights[vertex, slot] = body.names.index("index_02_l"), 0.25
    lever_cm = np.linalg.norm(body.source.rest[vertex] - body.source.joint("index_02_l"))
    found = body.lint()
    assert list(found) == codes
    assert found[codes[-1]]["worst"] == pytest.approx(0.25 * 2 ** 0.5 * lever_cm, rel=1e-4)


@pytest.mark.parametrize("bone", ["root", "neutral_bone"])
@pytest.mark.parametrize("loose", [False, True])
def test_a_parked_fingertip_is_an_error(body, bone, loose):
    body.add_joint("neutral_bone")
    patch = body.owned_by("index_03_l")
    body.weigh(patch, (bone, 1))
    if loose:
        body.triangles = body.triangles[np.isin(body.triangles, patch).sum(axis=1) % 3 == 0]
    found = body.lint(code=1)
    assert list(found) == ["parked-in-hand"] and found["parked-in-hand"]["vertices"] == patch


def test_a_parked_elbow_is_named_as_parked_and_fails_as_misplaced(body):
    body.add_joint("neutral_bone")
    vertex = int(body.source.rest[:, 0].argsort()[len(body.bones) // 2])
    body.weigh(vertex, ("neutral_bone", 1))
    found = body.lint(code=1)
    assert found["parked-vertex"]["vertices"] == found["misplaced-skin"]["vertices"] == [vertex]


def test_a_root_may_own_the_skin_beside_its_child(body):
    along_cm = body.source.rest[:, 0] * np.sign(body.source.joint("hand_l")[0])
    along_cm -= along_cm[along_cm > 0].min()
    elbow = (along_cm >= 0) & (along_cm < 3)
    body.weigh(elbow, ("root", 1))
    assert body.lint(code=1)["parked-vertex"]["vertices"] == np.flatnonzero(elbow).tolist()
    body.weigh((along_cm >= 3) & (along_cm < 12), ("spine_01", 1))
    assert "parked-vertex" not in body.lint(code=1)


@pytest.mark.parametrize("code, bone, change", [
    ("mirrored-joint", "index_04_leaf_l", {"scale": [-1, 1, 1]}),
    ("singular-joint", "index_03_l", {"scale": [0, 1, 1]}),
    ("bind-differs", "index_03_l", {"rotation": [0.6, 0, 0, 0.8]})])
def test_a_bad_joint_is_named(body, code, bone, change):
    body.node(bone).update(change)
    assert body.lint()[code]["bones"][0] == bone


@pytest.mark.parametrize("names", [("arm", "arm"), ("a:rm", "a_rm"), ("a.rm", "arm")])
def test_names_clash_in_any_engine_s_spelling(body, names):
    body.node("lowerarm_l")["name"], body.node("lowerarm_r")["name"] = names
    assert body.lint()["name-clash"]["bones"] == list(names)


@pytest.mark.parametrize("scale, codes", [(0.01, ["implausible-size"]), (2, []),
                                          (100, ["implausible-size"])])
def test_a_wrong_unit_is_a_warning_and_no_more(body, scale, codes):
    body.add_above(scale=[scale] * 3)
    assert list(body.lint()) == codes


@pytest.mark.parametrize("place", [{}, {"translation": [5, 0, 0]}, {"scale": [-100, 100, 100]},
                                   {"rotation": [0, 0.6, 0, 0.8]}])
def test_levers_are_ranked_and_the_midline_moves_with_the_body(body, place):
    near = int(body.source.rest[:, 0].argsort()[len(body.bones) // 2])
    side = "l" if body.source.rest[near, 0] * body.source.joint("hand_l")[0] > 0 else "r"
    across = body.owned_by("index_02_" + "lr"[side == "l"])[0]
    body.weigh(near, (f"lowerarm_{side}", 0.5), (f"middle_03_{side}", 0.5))
    body.weigh(across, ("index_02_" + "lr"[side == "l"], 0.999), (f"hand_{side}", 0.001))
    body.add_above(**place)
    found = body.audit("lever", code=1)
    assert (found["far"], found["cross_midline"]) == ([near, across], [across])
    assert found["worst"][0]["bone"] == f"middle_03_{side}"


def test_ownership_counts_match_numpy(body):
    found = body.audit("ownership", "r")
    assert len(found["bones"]) == 20
    for name, count in found["bones"].items():
        touches = (body.bones == body.names.index(name)) & (body.weights > 0)
        assert (count, found["touched"][name]) == (len(body.owned_by(name)), touches.sum())
    assert "give l or r" in body.rigproof.refuses("skin", "ownership", "sample", "both")


@pytest.mark.parametrize("prefixes, cause", [
    (tuple(FINGERS), "no finger owns"), (("ring_02",), "dead at ring_02_r"),
    (tuple(FINGERS[:4]), "the other hand's own")])
def test_each_kind_of_dead_hand_fails(body, prefixes, cause):
    body.move_weight(prefixes, "_r", "hand_r")
    assert cause in body.rigproof("skin", "ownership", body.save(), code=1).stdout
    assert body.audit("ownership", "l")["verdict"] == "pass"


def test_two_dead_hands_fail(body):
    for side in "lr":
        body.move_weight((*FINGERS, "hand"), f"_{side}", f"lowerarm_{side}")
    assert [hand["dead"] for hand in body.audit("ownership", code=1)["hands"]] == [True, True]
    body.rigproof("run", body.save(), "--suite", "skin.ownership", code=1)
    body.audit("lever", code=3)


def test_renamed_fingers_are_not_called_dead(body):
    for number, node in enumerate(body.json["nodes"]):
        if node["name"].startswith(tuple(FINGERS)) and node["name"].endswith("_r"):
            node["name"] = f"b{number}"
    assert body.audit("ownership", "r")["hands"][0]["idle_fingers"] == []


def test_an_idle_finger_warns_unless_it_is_lacked(body, tmp_path):
    body.move_weight(("pinky",), "_r", "hand_r")
    assert body.audit("ownership", "r")["hands"][0]["idle_fingers"] == ["little"]
    config = write_json(tmp_path / "lacks.json", {"lacks": ["little"]})
    assert body.audit("ownership", "r", "--config", config)["hands"][0]["idle_fingers"] == []


@pytest.mark.parametrize("variant, name, told", [
    ("bad-sums", "skin.lint", "zero-sum, 5 vertices"), ("cross-hand", "skin.lever", "midline; it"),
    ("dead-hand", "skin.ownership", "hand_r owns")])
def test_a_run_explains_each_audit(rigproof, variant, name, told):
    rigproof("run", "sample", "--suite", name)
    report = rigproof("run", f"sample:{variant}", "--suite", name, code=1).stdout
    assert told in report and f"rigproof skin repair sample:{variant} " in report


def humanoid(digit, n, thumb=("Metacarpal", "Proximal", "Distal", "Tip")):
    segments = thumb if digit == 0 else ("Proximal", "Intermediate", "Distal", "Tip")
    return [*FINGERS[:4], "little"][digit].title(), segments[n - 1]


def webxr(digit, n):
    segment = humanoid(digit, n)[1].lower()
    return "-".join([FINGERS[digit], *["finger"] * (digit > 0),
                     *["phalanx"] * (segment not in ("metacarpal", "tip")), segment])


CONVENTIONS = {
    "unreal": (lambda s: f"hand_{s}", lambda s, d, n: f"{FINGERS[d]}_0{n}_{s}"),
    "mixamo": (lambda s: f"mixamorig1:{word(s)}Hand",
               lambda s, d, n: f"mixamorig1:{word(s)}Hand{FINGERS[d].title()}{n}"),
    "rigify": (lambda s: f"DEF-hand.{s.upper()}",
               lambda s, d, n: f"DEF-{'f_' * (d > 0)}{FINGERS[d]}.0{n}.{s.upper()}"),
    "godot": (lambda s: f"{word(s)}Hand", lambda s, d, n: word(s) + "".join(humanoid(d, n))),
    "unity": (lambda s: f"{word(s)} Hand", lambda s, d, n: " ".join(
        [word(s), *humanoid(d, n, ("Proximal", "Intermediate", "Distal", "Tip"))])),
    "vroid": (lambda s: f"J_Bip_{s.upper()}_Hand",
              lambda s, d, n: f"J_Bip_{s.upper()}_{humanoid(d, n)[0]}{[1, 2, 3, '3_end'][n - 1]}"),
    "biped": (lambda s: f"Bip001 {s.upper()} Hand",
              lambda s, d, n: f"Bip001 {s.upper()} Finger{d}{['', 1, 2, 'Nub'][n - 1]}"),
    "character creator": (lambda s: f"CC_Base_{s.upper()}_Hand", lambda s, d, n: (
        f"CC_Base_{s.upper()}_{FINGERS[d].title().replace('Middle', 'Mid')}{n}")),
    "webxr": (lambda s: "wrist", lambda s, d, n: webxr(d, n)),
    "xr tools": (lambda s: f"Wrist_{s.upper()}",
                 lambda s, d, n: "_".join([*humanoid(d, n), s.upper()])),
}
DRESSINGS = [str, str.upper, str.lower, "Armature|{}".format, "Hero_{}_jnt".format,
             "{}.001".format, "{}_042".format]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_hands_are_found_under_every_convention(body, convention):
    wrist, finger = CONVENTIONS[convention]
    for dress in DRESSINGS:
        path = renamed(body.rigproof.folder / "sample.glb", lambda s, f=dress: f(wrist(s)),
                       lambda s, d, n, f=dress: f(finger(s, d, n)))
        expected = [(s, dress(wrist(s)), *([dress(finger(s, d, n)) for n in (1, 2, 3, 4)]
                                           for d in range(5))) for s in "lr"]
        hands = body.rigproof.json("skin", "info", path)["hands"]
        assert [(hand["side"], *hand["bones"].values()) for hand in hands] == expected


def test_info_reads_a_skeleton_with_no_mesh(body):
    document = json.loads(body.save().read_text())
    del document["meshes"]
    for node in document["nodes"]:
        node.pop("mesh", None)
        node.pop("skin", None)
    path = write_json(body.rigproof.folder / "bare.gltf", document)
    info = body.rigproof.json("skin", "info", path)
    assert (info["vertices"], len(info["hands"])) == (0, 2)
    assert "no skinned mesh" in body.rigproof.refuses("skin", "lint", path)
