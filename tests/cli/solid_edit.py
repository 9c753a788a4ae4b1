"""The sample figure with fingers through its hand, and with gloves that do not follow it."""
import numpy as np
from clip_edit import X, Y, Z, Animated
from test_skin_repair import sample

# The palms face down, and the thumbs forward.
CURL = {"l": -Z, "r": Z}
THUMBWARD = {"l": -Y, "r": Y}


def figure(rigproof, variant="figure"):
    return Animated(sample(rigproof, variant))


def curled(finger, side, degrees):
    return {f"{finger}_0{i + 1}_{side}": (CURL[side], angle) for i, angle in enumerate(degrees)}


def through_palm(finger="ring", side="r"):
    return curled(finger, side, (140, 130, 5))


def crossed(first="middle", second="ring", side="l", degrees=20):
    return {f"{first}_01_{side}": (THUMBWARD[side], -degrees),
            f"{second}_01_{side}": (THUMBWARD[side], degrees)}


def fist(side):
    return {bone: turn for finger in ("index", "middle", "ring", "pinky")
            for bone, turn in curled(finger, side, (82, 90, 65)).items()}


def hand_in_trunk():
    return {"upperarm_l": (Z, -60), "lowerarm_l": (Z, -105)}


def playing(body, turns, times=(0, 0.5, 1, 1.5), shares=(0, 1, 1, 0)):
    """With one clip, Act, that goes that share of the way to the pose at each time."""
    body.new_clip("Act")
    for bone, (axis, degrees) in turns.items():
        body.add_turns(bone, axis, times, degrees * np.array(shares))
    return body


class Gloved(Animated):
    """The figure in sound gloves, of which the left is edited."""

    def __init__(self, rigproof):
        super().__init__(sample(rigproof, "sound-glove"))
        self.glove, = self.json["meshes"][self.node("glove_l")["mesh"]]["primitives"]
        self.attributes = self.glove["attributes"]

    def stiffen(self, bone, parent):
        joints = self["JOINTS_0"]
        joints[joints == self.names().index(bone)] = self.names().index(parent)
        return self.weigh(joints, self["WEIGHTS_0"])

    def shift(self, cm):
        """Each vertex takes the weights of the one that is that much nearer to the wrist."""
        at = self["POSITION"]
        source = np.linalg.norm((at - X * cm / 100)[:, None] - at, axis=2).argmin(axis=1)
        return self.weigh(self["JOINTS_0"][source], self["WEIGHTS_0"][source])

    def weigh(self, joints, weights):
        dense = np.zeros((len(joints), len(self.names())), weights.dtype)
        np.add.at(dense, (np.arange(len(joints))[:, None], joints), weights)
        order = np.argsort(-dense, axis=1)[:, :4]
        weights = np.take_along_axis(dense, order, axis=1)
        self["JOINTS_0"], self["WEIGHTS_0"] = (order * (weights > 0)).astype(joints.dtype), weights
        return self

    def cut_beyond(self, bone, cm):
        """Drops all of the glove from that far beyond the bone's joint."""
        triangles = self.read(self.glove["indices"]).reshape(-1, 3)
        is_kept = self["POSITION"][:, 0] < self.world(self.index(bone))[0, 3] + cm / 100
        self["indices"] = triangles[is_kept[triangles].all(axis=1)].ravel()
        self.glove["indices"] = self.attributes.pop("indices")
        self.json["accessors"][self.glove["indices"]]["type"] = "SCALAR"
        return self
