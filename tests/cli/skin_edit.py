"""Remeshes, dresses and poses a GLB that has one skin, sharing no code with the program."""
from typing import NamedTuple

import numpy as np
from rig_edit import Rig


class Skin(NamedTuple):
    points: np.ndarray
    triangles: np.ndarray
    weights: np.ndarray  # a row for each point, and a column for each joint

    def part(self, keep):
        triangles = self.triangles[keep[self.triangles].all(axis=1)]
        used, triangles = np.unique(triangles, return_inverse=True)
        return Skin(self.points[used], triangles.reshape(-1, 3), self.weights[used])

    def merged(self, cell_m=1e-5):
        """One point for each cell of a grid, which welds seams or decimates."""
        _, first, group = np.unique(np.round(self.points / cell_m), axis=0, return_index=True,
                                    return_inverse=True)
        triangles = group.ravel()[self.triangles]
        is_whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
        return Skin(self.points[first], triangles[is_whole], self.weights[first])

    def subdivided(self):
        sides = np.stack([self.triangles, np.roll(self.triangles, -1, axis=1)], axis=2)
        edges, middle = np.unique(np.sort(sides).reshape(-1, 2), axis=0, return_inverse=True)
        (a, b, c), (ab, bc, ca) = self.triangles.T, middle.reshape(-1, 3).T + len(self.points)
        triangles = np.hstack([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]).T
        points, weights = (np.vstack([x, x[edges].mean(axis=1)]) for x in (self[0], self[2]))
        return Skin(points, triangles, weights)

    def dual(self):
        """The same surface with none of the same vertices: each slides toward a neighbour."""
        toward = np.arange(len(self.points))
        toward[self.triangles[:, 0]] = self.triangles[:, 1]
        points, weights = (0.7 * x + 0.3 * x[toward] for x in (self[0], self[2]))
        return Skin(points, self.triangles, weights)

    def offset(self, metres):
        a, b, c = self.points[self.triangles.T]
        normals = np.zeros_like(self.points)
        np.add.at(normals, self.triangles, np.cross(b - a, c - a)[:, None])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
        return self._replace(points=self.points + np.reshape(metres, (-1, 1)) * normals)

    def lined(self, inner_m, outer_m):
        """Two walls, joined at their open edges."""
        count, sides = len(self.points), np.c_[self.triangles.ravel(),
                                               np.roll(self.triangles, -1, axis=1).ravel()]
        a, b = sides[~np.isin(sides @ [count, 1], sides @ [1, count])].T
        triangles = np.vstack([self.triangles, self.triangles[:, ::-1] + count,
                               np.c_[b, a, a + count], np.c_[b, a + count, b + count]])
        return Skin(np.vstack([self.offset(outer_m).points, self.offset(inner_m).points]),
                    triangles, np.vstack([self.weights] * 2))


class Figure(Rig):
    def primitives(self):
        return [one for mesh in self.json["meshes"] for one in mesh["primitives"]]

    def skin(self, number=0):
        primitive = self.primitives()[number]
        points, joints, shares = (self.read(primitive["attributes"][name])
                                  for name in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        weights = np.zeros((len(points), len(self.json["skins"][0]["joints"])))
        np.add.at(weights, (np.arange(len(points))[:, None], joints), shares)
        triangles = self.read(primitive["indices"]).reshape(-1, 3).astype(int)
        return Skin(points.astype(float), triangles, weights / weights.sum(axis=1, keepdims=True))

    def primitive_of(self, skin):
        primitive = {"attributes": {"POSITION": self.add_floats(skin.points, "VEC3")}}
        stored, self.attributes = skin.points.astype("<f4"), primitive["attributes"]
        self.json["accessors"][-1].update(min=stored.min(0).tolist(), max=stored.max(0).tolist())
        joints = np.argsort(-skin.weights, axis=1)[:, :4]
        shares = np.take_along_axis(skin.weights, joints, axis=1)
        self["JOINTS_0"] = np.where(shares > 0, joints, 0).astype("<u2")
        self["WEIGHTS_0"] = (shares / shares.sum(axis=1, keepdims=True)).astype("<f4")
        primitive["indices"] = self.add_floats(skin.triangles.astype("<u4").ravel().view("<f4"),
                                               "SCALAR")
        self.json["accessors"][-1]["componentType"] = 5125
        return primitive

    def set_skin(self, skin):
        self.json["meshes"][0]["primitives"] = [self.primitive_of(skin)]
        return self

    def wear(self, skin):
        owner = next(i for i, node in enumerate(self.json["nodes"]) if "skin" in node)
        siblings = (self.json["scenes"][0]["nodes"] if self.parent(owner) is None
                    else self.json["nodes"][self.parent(owner)]["children"])
        siblings.append(len(self.json["nodes"]))
        self.json["nodes"].append({"name": "Layer", "mesh": len(self.json["meshes"]), "skin": 0})
        self.json["meshes"].append({"primitives": [self.primitive_of(skin)]})
        return self

    def joint_worlds(self):
        return np.array([self.world(joint) for joint in self.json["skins"][0]["joints"]])

    def posed(self, skin):
        binds = self.read(self.json["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4)
        palette = self.joint_worlds() @ binds.transpose(0, 2, 1)
        blended = (skin.weights @ palette.reshape(-1, 16)).reshape(-1, 4, 4)
        return np.einsum("vij,vj->vi", blended[:, :3, :3], skin.points) + blended[:, :3, 3]

    def rebind(self, skin):
        """Binds that skin to the skeleton as it now stands."""
        binds = np.linalg.inv(self.joint_worlds()).transpose(0, 2, 1)
        self.json["skins"][0]["inverseBindMatrices"] = self.add_floats(binds, "MAT4")
        return self.set_skin(skin)

    def apply_pose(self):
        return self.rebind(self.skin()._replace(points=self.posed(self.skin())))

    def moved(self, skin, bones, onto, share=1):
        """The skin with a share of those bones' weight on another."""
        weights, columns = skin.weights.copy(), [self.names().index(bone) for bone in bones]
        taken = weights[:, columns] * np.reshape(share, (-1, 1))
        weights[:, columns] -= taken
        weights[:, self.names().index(onto)] += taken.sum(axis=1)
        return skin._replace(weights=weights)
