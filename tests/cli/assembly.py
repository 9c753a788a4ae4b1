"""Takes the sample figure apart, and puts it together as other meshes."""
from dataclasses import dataclass, replace
from fnmatch import fnmatch

import numpy as np

from figure_judge import Figure
from glb_edit import TYPES, WIDTHS


@dataclass
class Piece:
    """Triangles, over all the figure's vertices. `weights` has a column for each bone."""
    names: list
    positions: np.ndarray
    normals: np.ndarray
    weights: np.ndarray
    triangles: np.ndarray

    def bones(self, globs):
        return np.array([any(fnmatch(name, glob) for glob in globs.split()) for name in self.names])

    def owners(self):
        return self.weights[self.triangles].sum(axis=1).argmax(axis=1)

    def of(self, globs):
        return replace(self, triangles=self.triangles[self.bones(globs)[self.owners()]])

    def without(self, globs):
        return replace(self, triangles=self.triangles[~self.bones(globs)[self.owners()]])

    def lifted(self, cm):
        return replace(self, positions=self.positions + self.normals * cm / 100)

    def moved(self, *cm):
        return replace(self, positions=self.positions + np.array(cm) / 100)

    def painted(self, globs, bone):
        """With the weight of some bones on another."""
        weights = self.weights * ~self.bones(globs)
        weights[:, self.names.index(bone)] += 1 - weights.sum(axis=1)
        return replace(self, weights=weights.round(6))


class Assembly(Figure):
    """The figure's skeleton with no mesh. `whole` is the mesh that it had."""

    def __init__(self, rigproof, *options):
        self.folder = rigproof.folder
        rigproof("skin", "sample", "figure", "-o", "figure.glb", "--force", *options)
        super().__init__(self.folder / "figure.glb")
        self.roots = self.json["scenes"][0]["nodes"]
        node = self.shown()[0]
        self.inverse_binds = self.binds(node)
        weights = np.zeros((len(self["POSITION"]), len(self.names())))
        np.add.at(weights, (np.arange(len(weights))[:, None], self["JOINTS_0"]), self["WEIGHTS_0"])
        indices = self.read(self.json["meshes"][0]["primitives"][0]["indices"])
        self.whole = Piece(self.names(), self["POSITION"], self["NORMAL"], weights,
                           indices.reshape(-1, 3))
        self.roots.remove(node)
        del self.nodes[node], self.json["meshes"][0]

    def store(self, array, kind):
        array = np.ascontiguousarray(array, kind).reshape(len(array), -1)
        self.bin += bytes(-len(self.bin) % 4)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.bin),
                                         "byteLength": array.nbytes})
        self.bin += array.tobytes()
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "count": len(array),
            "componentType": next(code for code, known in TYPES.items() if array.dtype == known),
            "type": next(name for name, width in WIDTHS.items() if width == array.shape[1]),
            "min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()})
        return len(self.json["accessors"]) - 1

    def add_node(self, name, piece, has_weights, **keys):
        used, corners = np.unique(piece.triangles, return_inverse=True)
        attributes = {"POSITION": self.store(piece.positions[used], "<f4")}
        if has_weights:
            joints = np.argsort(-piece.weights[used], axis=1, kind="stable")[:, :4]
            weights = np.take_along_axis(piece.weights[used], joints, axis=1)
            attributes["JOINTS_0"] = self.store(joints * (weights > 0), "u1")
            attributes["WEIGHTS_0"] = self.store(weights / weights.sum(axis=1)[:, None], "<f4")
        self.json["meshes"].append({"primitives": [
            {"attributes": attributes, "indices": self.store(corners.ravel(), "<u4")}]})
        self.nodes.append({"name": name, "mesh": len(self.json["meshes"]) - 1, **keys})
        return len(self.nodes) - 1

    def skinned(self, name, piece, in_scene=True, **keys):
        node = self.add_node(name, piece, True, skin=0, **keys)
        if in_scene:
            self.roots.append(node)
        return node

    def rigid(self, name, piece, bone, has_weights=False):
        """It stays where it lies. With no bone, it is a root of the scene."""
        node = self.add_node(name, piece, has_weights)
        if bone is None:
            self.roots.append(node)
        else:
            parent = self.names().index(bone)
            self.nodes[node]["matrix"] = self.inverse_binds[parent].T.ravel().tolist()
            self.nodes[parent].setdefault("children", []).append(node)
        return node

    def extend(self, node, name, value):
        self.nodes[node].setdefault("extensions", {})[name] = value
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), name})

    def write(self):
        return self.save(self.folder / "parts.glb")
