"""Skins a sample GLB with numpy and measures it, sharing no code with the program."""
import json
import struct

import numpy as np

TYPES = {5121: "u1", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def matrix(quaternion):
    x, y, z, w = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def turn(*vector_deg):
    half = np.radians(vector_deg) / 2
    angle = np.linalg.norm(half)
    return matrix([*half * np.sinc(angle / np.pi), np.cos(angle)])


class Body:
    """Lengths are in centimetres. A pose maps joint names to turns from rest."""

    def __init__(self, path):
        data = path.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.bin = json.loads(data[20:20 + length]), data[28 + length:]
        primitive = self.json["meshes"][0]["primitives"][0]
        self.positions, self.bones, self.weights = (
            self.read(primitive["attributes"][key])
            for key in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        self.triangles = self.read(primitive["indices"]).reshape(-1, 3)
        skin = self.json["skins"][0]
        self.binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        self.nodes = [self.json["nodes"][j] for j in skin["joints"]]
        self.names = [node["name"] for node in self.nodes]
        self.parents = {child: j for j, node in enumerate(self.nodes)
                        for child in node.get("children", [])}
        self.rest = self.skin({})
        self.joints = 100 * self.worlds({})[:, :3, 3]
        self.size = np.linalg.norm(self.joint("middle_04_leaf_l", "index_04_leaf_l")
                                   - self.joint("hand_l")) / 20
        self.rest_sides = self.sides(self.rest)
        _, first, group = np.unique(self.positions, axis=0, return_index=True, return_inverse=True)
        self.twins = first[group.ravel()]

    def joint(self, *names):
        return next(self.joints[self.names.index(name)] for name in names if name in self.names)

    def read(self, index):
        accessor = self.json["accessors"][index]
        width = WIDTHS[accessor["type"]]
        offset = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return np.frombuffer(self.bin, TYPES[accessor["componentType"]], accessor["count"] * width,
                             offset).reshape(-1, width)

    def worlds(self, pose):
        worlds = []
        for j, node in enumerate(self.nodes):
            local = np.eye(4)
            local[:3, :3] = matrix(node["rotation"]) @ pose.get(node["name"], np.eye(3))
            local[:3, 3] = node["translation"]
            worlds.append(worlds[self.parents[j]] @ local if j in self.parents else local)
        return np.array(worlds)

    def blended(self, pose):
        return np.einsum("vi,viab->vab", self.weights,
                         (self.worlds(pose) @ self.binds)[:, :3][self.bones])

    def skin(self, pose):
        blended = self.blended(pose)
        return 100 * (np.einsum("vab,vb->va", blended[..., :3], self.positions) + blended[..., 3])

    def sides(self, points):
        corners = points[self.triangles]
        return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)

    def areas(self, points):
        a, b, c = points[self.triangles.T]
        return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2

    def room(self):
        """How far each side may grow before it is torn."""
        rest = self.rest_sides
        return np.minimum(np.maximum(3 * self.size, 5 * rest), rest + 8 * self.size) - rest

    def tear_bound(self):
        """No pose in the default ranges has a larger `tear`: each joint adds at most the chord
        that its largest turn sweeps, over the lever between the two ends of a side."""
        carried = np.zeros((len(self.names), len(self.rest)))
        np.add.at(carried, (self.bones, np.arange(len(self.rest))[:, None]), self.weights)
        growth = 0
        for j, name in reversed(list(enumerate(self.names))):
            if name.startswith("hand") or name[:-2].endswith(("_01", "_02", "_03")):
                turn_deg = 80 if "hand" in name else 62 if "thumb_01" in name else 94
                lever = self.sides(carried[j, :, None] * (self.rest - self.joints[j]))
                whole = carried[j, self.triangles] > 1 - 1e-6
                lever[whole & np.roll(whole, 1, axis=1)] = 0
                growth += 2 * np.sin(np.radians(turn_deg) / 2) * lever
                carried[self.parents[j]] += carried[j]
            elif "leaf" in name:
                carried[self.parents[j]] += carried[j]
        return (growth / self.room()).max()

    def measure(self, pose):
        """`tear`, `shred` and `seam` are parts of their limits. `shred` counts all patches."""
        posed, rest, size = self.skin(pose), self.rest_sides, self.size
        sides = self.sides(posed)
        stretched = sides > 5 * rest
        gain = (self.areas(posed) - self.areas(self.rest))[stretched.any(axis=1)]
        return {"tear": ((sides - rest) / self.room()).max(),
                "shred": gain.clip(0).sum() / (10 * size ** 2),
                "seam": np.linalg.norm(posed - posed[self.twins], axis=1).max() / (0.1 * size),
                "ratio": (sides / rest).max(), "stretched": stretched.sum() // 2}

    def extreme_pose(self, random):
        """Each joint at a random corner of its default range."""
        def pick(*values):
            return random.choice(values)

        pose = {}
        for name in self.names:
            if name.startswith("hand"):
                pose[name] = turn(pick(-20, 20), 0, pick(-70, 70)) @ turn(0, pick(-30, 30), 0)
            elif name[:-2].endswith(("_01", "_02", "_03")):
                base = name.startswith("thumb_01")
                flex, spread = ((-40, 40), (-40, 40)) if base else ((-10, 90), (-15, 15))
                pose[name] = turn(pick(*flex), 0, pick(*spread)) @ turn(0, pick(-15, 15), 0)
        return pose

    def curl(self, *fingers):
        return {name: turn(80, 0, 0) for name in self.names if name.startswith(fingers)}


def corpus_pose(corpus, name):
    rest, pose = (json.loads((corpus / "poses" / file).read_text())["bones"]
                  for file in ("canonical_rest.json", f"pose_{name}.json"))
    return {bone: matrix(rest[bone]).T @ matrix(pose[bone]) for bone in pose}
