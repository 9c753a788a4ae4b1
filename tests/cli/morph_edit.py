"""Gives the sample figure morph targets, and clips that drive them. Offsets are in centimetres."""
import numpy as np
from clip_edit import Animated, Y
from test_skin_repair import sample


class Morphed(Animated):
    def __init__(self, path, mesh=0):
        super().__init__(path)
        self.mesh = self.json["meshes"][mesh]
        self.owner = next(node for node in self.json["nodes"] if node.get("mesh") == mesh)
        self.owner["name"] = "Skin"
        self.primitive = self.mesh["primitives"][0]
        self.attributes = self.primitive["attributes"]
        self.new_clip("Flex")

    @property
    def rest_cm(self):
        return 100 * self["POSITION"].astype(float)

    def joint_cm(self, name):
        return 100 * self.world(self.index(name))[:3, 3]

    def on_top_of(self, bone, end):
        """The vertex above the middle of the bone, and its distance to each vertex."""
        middle = (self.joint_cm(bone) + self.joint_cm(end)) / 2
        vertex = np.linalg.norm(self.rest_cm - middle - 2 * Y, axis=1).argmin()
        return np.linalg.norm(self.rest_cm - self.rest_cm[vertex], axis=1, keepdims=True)

    def spike(self, height_cm, bone="lowerarm_l", end="hand_l"):
        return (self.on_top_of(bone, end) == 0) * height_cm * Y

    def in_hand(self):
        return self.rest_cm[:, :1] > self.joint_cm("hand_l")[0]

    def add_target(self, name, offsets_cm):
        self.mesh.setdefault("extras", {}).setdefault("targetNames", []).append(name)
        self.primitive.setdefault("targets", []).append(
            {"POSITION": self.add_floats(offsets_cm / 100, "VEC3")})
        return self

    def add_integers(self, array, kind):
        self.bin += bytes(-len(self.bin) % 4)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.bin),
                                         "byteLength": array.nbytes})
        self.bin += array.tobytes()
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "count": len(array), "type": kind,
            "componentType": {"uint8": 5121, "int16": 5122, "uint32": 5125}[array.dtype.name],
            "normalized": True})
        return len(self.json["accessors"]) - 1

    def triangles(self):
        return self.read(self.primitive["indices"]).reshape(-1, 3).astype("<u4")

    def add_copies(self, vertices, triangles):
        """Appends copies of the vertices, and takes new triangles for all of the mesh."""
        self.primitive["indices"] = self.add_integers(triangles.ravel().astype("<u4"), "SCALAR")
        del self.json["accessors"][-1]["normalized"]
        for name in list(self.attributes):
            self[name] = rows = np.vstack([self[name], self[name][vertices]])
            self.json["accessors"][-1]["type"] = f"VEC{rows.shape[1]}"

    def drive(self, weights=(0, 1, 0), times=(0, 1, 2), interpolation="LINEAR"):
        return self.add_track("Skin", "weights", times, np.ravel(weights), interpolation)

    @property
    def sampler(self):
        return self.json["animations"][-1]["samplers"][-1]


def figure(rigproof):
    return Morphed(sample(rigproof, "figure"))


def spiked(rigproof, height_cm=5):
    body = figure(rigproof)
    return body.add_target("Thorn", body.spike(height_cm)).drive().save(rigproof.folder / "a.glb")


def ripped(rigproof):
    """One triangle of the forearm has copies of its corners, which a target lifts by 1 cm."""
    body = figure(rigproof)
    triangles, count = body.triangles(), len(body.rest_cm)
    lifted = body.on_top_of("lowerarm_l", "hand_l")[triangles].argmin() // 3
    copied = triangles[lifted].copy()
    triangles[lifted] = count + np.arange(3)
    body.add_copies(copied, triangles)
    body.add_target("Flap", (np.arange(count + 3) >= count)[:, None] * Y).drive()
    return body.save(rigproof.folder / "a.glb")
