"""Hands are found on characters as they come, or else the verdict says what to supply."""
import copy
import re

import numpy as np
import pytest

from rig_edit import Rig
from test_skin_posing import FINGERS, vertices

FINGER = rf"({'|'.join(FINGERS)})_"
HALF_TURN = {"rotation": [0, 1, 0, 0]}


class Figure(Rig):
    """A variant of the sample to edit. Hands are reported by the names that bones had at first."""

    def __init__(self, rigproof, variant="figure"):
        self.rigproof, self.path = rigproof, rigproof.folder / f"{variant}.glb"
        rigproof("skin", "sample", variant, "-o", self.path)
        super().__init__(self.path)
        self.nodes = self.json["nodes"]
        self.first_names = [node["name"] for node in self.nodes]

    def matching(self, pattern):
        return [i for i, name in enumerate(self.first_names) if re.match(pattern, name)]

    def unname(self, pattern=""):
        for i in self.matching(pattern):
            self.nodes[i]["name"] = f"Bone.{i:03}"
        return self

    def swap_sides(self):
        for node in self.nodes:
            node["name"] = re.sub(r"_([lr])$", lambda m: "_" + "lr"[m[1] == "l"], node["name"])
        return self

    def wrap(self, **transform):
        scene = self.json["scenes"][0]
        self.nodes.append({"name": "Armature", "children": scene["nodes"], **transform})
        scene["nodes"] = [len(self.nodes) - 1]
        return self

    def dissolve(self, pattern):
        """Deletes bones. Their weights and children go to the bone above."""
        skin, joints = self.json["skins"][0], self["JOINTS_0"]
        weights, slots = self["WEIGHTS_0"], list(skin["joints"])
        gone = self.matching(pattern)
        for index in gone:
            parent = self.parent(index)
            for child in list(self.nodes[index].get("children", [])):
                self.place(child, parent, self.world(child))
            self.nodes[parent]["children"].remove(index)
            self.nodes[index] = {"name": f"gone {index}"}
            joints[joints == slots.index(index)] = slots.index(parent)
        for later in range(1, 4):
            for earlier in range(later):
                same = joints[:, later] == joints[:, earlier]
                weights[same, earlier] += weights[same, later]
                weights[same, later] = 0
        kept = [slot for slot, index in enumerate(slots) if index not in gone]
        joints = np.searchsorted(kept, joints).astype(joints.dtype)
        joints[weights == 0] = 0
        self["JOINTS_0"], self["WEIGHTS_0"] = joints, np.minimum(weights, 1)
        skin["joints"] = [slots[slot] for slot in kept]
        skin["inverseBindMatrices"] = self.add_floats(
            self.read(skin["inverseBindMatrices"])[kept], "MAT4")
        return self

    def add_twin(self, is_shown=True, **transform):
        """A second character, with its own skeleton and skin."""
        count, twins = len(self.nodes), copy.deepcopy(self.nodes)
        for node in twins:
            node.update(name=node["name"] + ".001",
                        children=[child + count for child in node.get("children", [])])
            if "mesh" in node and is_shown:
                node["skin"] = 1
            elif "mesh" in node:
                del node["mesh"], node["skin"]
        skin, roots = self.json["skins"][0], self.json["scenes"][0]["nodes"]
        self.json["skins"].append({"inverseBindMatrices": skin["inverseBindMatrices"],
                                   "joints": [joint + count for joint in skin["joints"]]})
        self.nodes += twins + [{"name": "Twin", "children": [r + count for r in roots],
                                **transform}]
        self.first_names *= 2
        roots.append(len(self.nodes) - 1)
        return self

    def file(self):
        return self.save(self.path.with_name("edited.glb"))

    def hands(self):
        hands = self.rigproof.json("skin", "info", self.file())["hands"]
        first = {node["name"]: name for node, name in zip(self.nodes, self.first_names)}
        for hand in hands:
            hand["bones"] = {part: first[names] if part == "wrist"
                             else [first.get(name, name) for name in names]
                             for part, names in hand["bones"].items()}
        return hands

    def run(self, *args, code=0):
        return self.rigproof.json("run", self.file(), "--cases", 10, "--jobs", 1, *args, code=code)

    def codes(self, code=0):
        return [finding["code"] for finding in self.run(code=code)["findings"]]


@pytest.fixture
def figure(rigproof):
    return Figure(rigproof)


def bones(hands):
    return [(hand["side"], hand["bones"]) for hand in hands]


def wrists(hands):
    return [(hand["side"], hand["bones"]["wrist"], hand["has_wrist"]) for hand in hands]


def face_down(hands):
    return all(hand["palm"][1] < -0.9 for hand in hands)


@pytest.mark.parametrize("pattern",
                         ["", "hand_", FINGER, "ring_", "thumb_", "index_01", "index_02"])
@pytest.mark.parametrize("turn", [{}, HALF_TURN], ids=["forward", "backward"])
def test_names_are_only_hints(figure, pattern, turn):
    named = figure.wrap(**turn).hands()
    found = figure.unname(pattern).hands()
    assert bones(found) == bones(named) and face_down(found)
    assert found[0]["length_cm"] == pytest.approx(named[0]["length_cm"])


@pytest.mark.parametrize("variant", ["finger-on-wrist", "stiff-finger", "palm-on-thumb",
                                     "cross-hand", "orphaned-finger", "orphaned-hand"])
def test_a_fault_hides_no_nameless_finger(rigproof, variant):
    body = Figure(rigproof, variant).unname()
    assert [hand["fingers"] for hand in body.hands()] == [5, 5]
    body.run(code=1)


def test_a_numbered_finger_may_be_no_thumb(figure):
    figure.dissolve("ring_|pinky_")
    for i in figure.matching("middle_"):
        figure.nodes[i]["name"] = "Finger_" + figure.first_names[i][7:]
    left = figure.hands()[0]["bones"]
    assert (left["thumb"][0], left["middle"][0]) == ("thumb_01_l", "middle_01_l")


@pytest.mark.parametrize("unnamed", ["none", ""], ids=["named", "nameless"])
@pytest.mark.parametrize("gone, wrist, fingers", [
    ("index_|ring_|pinky_", "hand", 2), ("hand_", "lowerarm", 5), (FINGER, "hand", 0),
    (f"{FINGER}|hand_", "lowerarm", 0)], ids=["mitten", "no wrist", "no fingers", "neither"])
def test_arms_with_fewer_bones_have_hands(figure, gone, wrist, fingers, unnamed):
    hands = figure.dissolve(gone).unname(unnamed).hands()
    assert wrists(hands) == [(side, f"{wrist}_{side}", wrist == "hand") for side in "lr"]
    assert [hand["fingers"] for hand in hands] == [fingers] * 2 and face_down(hands)


@pytest.mark.parametrize("gone", [FINGER, f"{FINGER}|hand_"])
@pytest.mark.parametrize("variant, code", [("figure", 0), ("sword", 0), ("flank-on-forearm", 1)])
def test_arms_without_fingers_get_a_verdict(rigproof, gone, variant, code):
    Figure(rigproof, variant).dissolve(gone).run(code=code)


def test_arms_of_one_bone_have_hands(figure):
    hands = figure.dissolve(f"{FINGER}|hand_|lowerarm_|clavicle_").hands()
    assert wrists(hands) == [(side, f"upperarm_{side}", False) for side in "lr"]


def test_legs_are_no_arms(figure):
    assert figure.dissolve(f"{FINGER}|hand_|lowerarm_|upperarm_|clavicle_").unname().hands() == []
    figure.run(code=3)


def test_the_middle_of_a_leg_is_no_finger(figure):
    figure.dissolve("middle_")
    figure.node("thigh_l")["name"], figure.node("calf_l")["name"] = "Mid1", "Mid2"
    assert [hand["fingers"] for hand in figure.hands()] == [4, 4]


def test_a_corrective_bone_is_no_second_wrist(figure):
    expected = bones(figure.hands())
    figure.add_helper("wrist_inner_l", "hand_l", "hand_l", "middle_01_l", along=0.5)
    assert bones(figure.hands()) == expected


@pytest.mark.parametrize("gone", ["none", FINGER], ids=["fingers", "no fingers"])
def test_each_character_has_its_hands(figure, gone):
    figure.dissolve(gone).unname().add_twin(translation=[3, 4, 0], scale=[0.5] * 3, **HALF_TURN)
    hands = figure.hands()
    assert wrists(hands) == [(side, f"hand_{side}", True) for side in "llrr"] and face_down(hands)


def test_a_skeleton_with_no_skin_has_no_hands_beside_a_body(figure):
    assert len(figure.add_twin(is_shown=False).hands()) == 2


@pytest.mark.parametrize("bone, parent", [
    ("ring_01_l", "root"), ("ring_02_l", "root"), ("thumb_01_l", "lowerarm_l"),
    ("ring_01_l", "hand_r"), ("hand_l", "root")])
@pytest.mark.parametrize("lowered_deg", [0, 60])
def test_an_orphan_stays_in_its_hand(figure, bone, parent, lowered_deg):
    expected = figure.turn("upperarm_l", [0, 0, -1], lowered_deg).hands()
    found = figure.reparent(bone, parent).hands()
    assert bones(found) == bones(expected)
    assert found[0]["length_cm"] == pytest.approx(expected[0]["length_cm"], rel=1e-3)
    assert "wrong-parent" in figure.codes(code=1)


def test_controls_stacked_on_a_knuckle_are_no_phalanges(figure):
    del figure.json["animations"]
    expected, skin = (bones(figure.hands()), figure.codes()), figure.json["skins"][0]
    binds = list(figure.read(skin["inverseBindMatrices"]))
    for bone in figure.matching(FINGER + "0[123]_l"):
        for kind in "rot", "fk":
            world, control = figure.world(bone), len(figure.nodes)
            figure.nodes.append({"name": f"c_{kind}_{figure.first_names[bone]}"})
            figure.place(control, figure.parent(bone), world)
            figure.place(bone, control, world)
            skin["joints"].append(control)
            binds.append(np.linalg.inv(world).T.ravel())
    skin["inverseBindMatrices"] = figure.add_floats(binds, "MAT4")
    assert (bones(figure.hands()), figure.codes()) == expected


def test_a_sixth_finger_is_inconclusive_until_it_is_chosen(figure):
    figure.add_helper("extra2", "hand_l", "pinky_01_l", "pinky_02_l")
    figure.add_helper("extra3", "extra2", "pinky_02_l", "pinky_03_l")
    figure.node("extra2")["translation"][0] += 0.02
    doubt = figure.rigproof.json("skin", "info", figure.file())["doubt"]
    assert "--bones" in doubt
    for command in ["prove"], ["ownership"], ["stretch", "--pose", "flat"]:
        figure.rigproof("skin", command[0], figure.file(), *command[1:], code=3)
    assert not figure.rigproof.json("skin", "info", figure.file(), "--bones", "extra*")["doubt"]


def test_a_saved_fist_changes_neither_size_nor_fist(rigproof, figure):
    curled = Figure(rigproof, "curled-rest")
    assert curled.hands()[0]["length_cm"] == pytest.approx(figure.hands()[0]["length_cm"], rel=1e-4)
    apart_m = vertices(rigproof, curled.path, "--pose", "fist") - vertices(
        rigproof, figure.path, "--pose", "fist")
    # A thumb is taken clear of the fingers from wherever it rests.
    thumb = [slot for slot, name in enumerate(figure.names()) if name.startswith("thumb")]
    in_thumb = (np.isin(figure["JOINTS_0"], thumb) & (figure["WEIGHTS_0"] > 0)).any(axis=1)
    assert np.linalg.norm(apart_m[~in_thumb], axis=1).max() < 0.01


@pytest.mark.parametrize("transform", [{}, HALF_TURN, {"rotation": [0.5 ** 0.5, 0, 0, 0.5 ** 0.5]}],
                         ids=["forward", "backward", "lying"])
def test_only_swapped_sides_warn(figure, transform):
    assert "swapped-sides" not in figure.wrap(**transform).codes()
    if transform.get("rotation", [0])[0] == 0:
        [finding] = [f for f in figure.swap_sides().run()["findings"] if f["severity"] != "note"]
        assert (finding["code"], finding["cause"]) == ("swapped-sides", "hierarchy")
        assert face_down(figure.hands())


@pytest.mark.parametrize("gone", ["none", FINGER], ids=["fingers", "no fingers"])
@pytest.mark.parametrize("transform", [{"scale": [-1, 1, 1]}, HALF_TURN],
                         ids=["mirror", "backward"])
def test_a_mirrored_or_backward_body_does_not_warn(figure, gone, transform):
    assert "swapped-sides" not in figure.dissolve(gone).wrap(**transform).codes()


def test_swapped_sides_show_without_thumbs(figure):
    assert "swapped-sides" in figure.dissolve(FINGER).swap_sides().codes()


def test_a_hand_beside_one_that_is_not_understood_is_inconclusive(rigproof):
    body = Figure(rigproof, "sound").unname(r".*_r$")
    for number, finger in enumerate(FINGERS):
        body.turn(body.nodes[body.first_names.index(f"{finger}_01_r")]["name"], [0, 1, 0],
                  72 * number)
    body.json["skins"][0]["inverseBindMatrices"] = body.add_floats(
        [np.linalg.inv(body.world(joint)).T.ravel() for joint in body.json["skins"][0]["joints"]],
        "MAT4")
    assert "like a second" in rigproof.json("skin", "prove", body.file(), code=3)["reason"]


def test_palm_bones_named_hand_are_no_hands(figure):
    whole = bones(figure.hands())
    for number, finger in enumerate(["index", "middle", "ring", "pinky"]):
        palm, knuckle = f"hand{number}_l", f"{finger}_01_l"
        figure.add_helper(palm, "hand_l", "hand_l", knuckle, 0.3).reparent(knuckle, palm)
    found = bones(figure.hands())
    assert [(side, hand["wrist"], hand["ring"][-4:]) for side, hand in found] == \
        [(side, hand["wrist"], hand["ring"][-4:]) for side, hand in whole]


def test_a_second_finger_of_one_name_does_not_continue_the_first(figure):
    figure.dissolve(r"(thumb|index)_0[34]")
    for node in figure.nodes:
        node["name"] = re.sub(r"index_(.*)", r"thumb_\1.001", node["name"])
    for hand in figure.hands():
        assert len({name[:5] for name in hand["bones"]["thumb"]}) == 1, hand["bones"]
