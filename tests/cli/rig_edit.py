"""Changes a GLB's skeleton and keeps its rest pose, sharing no code with the program."""
import numpy as np
from glb_edit import Glb


def rotation(xyzw):
    x, y, z, w = np.array(xyzw) / np.linalg.norm(xyzw)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def quaternion(m):
    """The eigenvector of Bar-Itzhack's matrix."""
    torque = [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]]
    k = np.block([[m + m.T - np.trace(m) * np.eye(3), np.c_[torque]],
                  [np.array(torque), np.trace(m)]])
    return np.linalg.eigh(k)[1][:, -1]


def parts(matrix):
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    return {"translation": matrix[:3, 3].tolist(), "scale": scale.tolist(),
            "rotation": quaternion(matrix[:3, :3] / scale).tolist()}


class Rig(Glb):
    def index(self, name):
        return next(i for i, node in enumerate(self.json["nodes"]) if node.get("name") == name)

    def node(self, name):
        return self.json["nodes"][self.index(name)]

    def parent(self, index):
        return next((i for i, node in enumerate(self.json["nodes"])
                     if index in node.get("children", [])), None)

    def world(self, index):
        if index is None:
            return np.eye(4)
        node, own = self.json["nodes"][index], np.eye(4)
        own[:3, :3] = rotation(node.get("rotation", [0, 0, 0, 1])) * node.get("scale", [1, 1, 1])
        own[:3, 3] = node.get("translation", [0, 0, 0])
        if "matrix" in node:
            own = np.reshape(node["matrix"], (4, 4)).T
        return self.world(self.parent(index)) @ own

    def place(self, index, parent, world):
        nodes = self.json["nodes"]
        if (old := self.parent(index)) is not None:
            nodes[old]["children"].remove(index)
            if not nodes[old]["children"]:
                del nodes[old]["children"]
        nodes[parent].setdefault("children", []).append(index)
        nodes[index].pop("matrix", None)
        nodes[index].update(parts(np.linalg.inv(self.world(parent)) @ world))

    def reparent(self, name, parent):
        self.place(self.index(name), self.index(parent), self.world(self.index(name)))
        return self

    def add_floats(self, array, kind):
        data = np.asarray(array, "<f4")
        self.bin += bytes(-len(self.bin) % 4)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.bin),
                                         "byteLength": data.nbytes})
        self.bin += data.tobytes()
        self.json["accessors"].append({"bufferView": len(self.json["bufferViews"]) - 1,
                                       "componentType": 5126, "count": len(data), "type": kind})
        return len(self.json["accessors"]) - 1

    def add_helper(self, name, parent, limb, end, along=0.5):
        """A bone partway from `limb` to `end`, which takes the limb's weight from there on."""
        world, end_m = self.world(self.index(limb)), self.world(self.index(end))[:3, 3]
        span = end_m - world[:3, 3]
        reach = (self["POSITION"] - world[:3, 3]) @ span / (span @ span)
        world[:3, 3] += along * span
        skin = self.json["skins"][0]
        self.json["nodes"].append({"name": name})
        self.place(self.index(name), self.index(parent), world)
        skin["joints"].append(self.index(name))
        skin["inverseBindMatrices"] = self.add_floats(
            [*self.read(skin["inverseBindMatrices"]), np.linalg.inv(world).T.ravel()], "MAT4")
        joints, weights = self["JOINTS_0"], self["WEIGHTS_0"]
        for vertex, slot in np.argwhere((joints == self.names().index(limb)) & (weights > 0)):
            moved = weights[vertex, slot] * np.clip(4 * (reach[vertex] - along) + 0.5, 0, 1)
            if moved > 0 and (moved == weights[vertex, slot] or weights[vertex].min() == 0):
                weights[vertex, slot] -= moved
                spare = weights[vertex].argmin()
                joints[vertex, spare], weights[vertex, spare] = len(skin["joints"]) - 1, moved
        joints[weights == 0] = 0
        self["JOINTS_0"], self["WEIGHTS_0"] = joints, weights
        return self

    def constrain(self, name, kind, source, **fields):
        self.json["extensionsUsed"] = ["VRMC_node_constraint"]
        self.node(name)["extensions"] = {"VRMC_node_constraint": {
            "specVersion": "1.0", "constraint": {kind: {"source": self.index(source), **fields}}}}
        return self

    def set_clip(self, *frames):
        """One clip, from rigs that differ from this one only in their poses, at 30 a second."""
        times = self.add_floats(np.arange(len(frames)) / 30, "SCALAR")
        self.json["accessors"][times].update(min=[0], max=[(len(frames) - 1) / 30])
        clip = {"name": "Wave", "samplers": [], "channels": []}
        for index in self.json["skins"][0]["joints"]:
            keys = [parts(np.linalg.inv(frame.world(self.parent(index))) @ frame.world(index))
                    for frame in frames]
            for path, kind in [("translation", "VEC3"), ("rotation", "VEC4")]:
                clip["channels"].append({"sampler": len(clip["samplers"]),
                                         "target": {"node": index, "path": path}})
                clip["samplers"].append(
                    {"input": times, "output": self.add_floats([key[path] for key in keys], kind)})
        self.json["animations"] = [clip]
        return self

    def turn(self, name, axis, degrees):
        """About an axis of the world."""
        index, half = self.index(name), np.radians(degrees) / 2
        world = self.world(index)
        world[:3, :3] = rotation([*np.sin(half) * np.array(axis), np.cos(half)]) @ world[:3, :3]
        self.node(name).update(parts(np.linalg.inv(self.world(self.parent(index))) @ world))
        return self
