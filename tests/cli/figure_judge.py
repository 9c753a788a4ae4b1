"""How far a variant's skin ends up from the sound figure's, sharing no code with the program."""
import numpy as np

from glb_edit import Glb
from sample_judge import matrix, turn

DIGITS = {"thumb": [(10, 0, 28), (50, 0, 0), (45, 0, 0)],
          **dict.fromkeys(("index", "middle", "ring", "pinky"),
                          [(80, 0, 0), (90, 0, 0), (60, 0, 0)])}


def both_sides(turns_deg):
    return {f"{bone}_{side}": turn(x, sign * y, sign * z) for bone, (x, y, z) in turns_deg.items()
            for side, sign in (("l", 1), ("r", -1))}


FISTS = both_sides({f"{digit}_0{k + 1}": turn_deg for digit, turns_deg in DIGITS.items()
                    for k, turn_deg in enumerate(turns_deg)})
ARMS_LOWERED = both_sides({"upperarm": (0, 0, -70)})
ELBOWS_BENT = both_sides({"lowerarm": (90, 0, 0)})
POSES = [FISTS, ARMS_LOWERED, ELBOWS_BENT]


class Figure(Glb):
    """Joint number j is node j, and the root's bind is the identity. Lengths are in metres."""

    def __init__(self, path):
        super().__init__(path)
        self.nodes = self.json["nodes"]
        self.parents = {child: n for n, node in enumerate(self.nodes)
                        for child in node.get("children", [])}

    def shown(self):
        """The nodes whose meshes are in the default scene."""
        roots = self.json["scenes"][self.json["scene"]]["nodes"]
        return [n for n, node in enumerate(self.nodes)
                if "mesh" in node and (n in roots or n in self.parents)]

    def worlds(self, sound, pose):
        """Each joint is turned from the rest of the sound figure's joint with the same number."""
        worlds = []
        for j, name in enumerate(sound.names()):
            rest = (sound if self.parents.get(j) == sound.parents.get(j) else self).nodes[j]
            local = np.eye(4)
            local[:3, :3] = matrix(rest["rotation"]) @ pose.get(name, np.eye(3))
            local[:3, 3] = self.nodes[j]["translation"]
            worlds.append(worlds[self.parents[j]] @ local if j in self.parents else local)
        return np.array(worlds)

    def attribute(self, n, name):
        mesh = self.json["meshes"][self.nodes[n]["mesh"]]
        return self.read(mesh["primitives"][0]["attributes"][name])

    def binds(self, n):
        skin = self.json["skins"][self.nodes[n]["skin"]]
        return self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)

    def matrices(self, n, worlds):
        """For each vertex of a node's mesh, or one for all of a rigid mesh."""
        if "skin" not in self.nodes[n]:
            return worlds[[self.parents[n]]] @ np.reshape(self.nodes[n]["matrix"], (4, 4)).T
        return np.einsum("vi,viab->vab", self.attribute(n, "WEIGHTS_0"),
                         (worlds @ self.binds(n))[self.attribute(n, "JOINTS_0")])

    def points(self, n):
        """As the file stores them, and as they were modelled."""
        stored = np.insert(self.attribute(n, "POSITION").astype(float), 3, 1, axis=1)
        return stored, stored @ self.binds(n)[0].T if "skin" in self.nodes[n] else stored


def moved(matrices, points):
    return (matrices @ points[..., None])[:, :3, 0]


def nearest(points, among):
    if np.array_equal(points, among):
        return np.arange(len(points))
    squares = (among ** 2).sum(axis=1)
    return np.concatenate([(squares - 2 * block @ among.T).argmin(axis=1)
                           for block in np.array_split(points, 1 + len(points) // 256)])


def harm_cm(body, sound, nodes=None):
    """A vertex belongs where the sound figure's nearest vertex would carry it."""
    whole, worst = sound.shown()[0], 0
    for n in nodes or body.shown():
        stored, modelled = body.points(n)
        under = nearest(modelled, sound.points(whole)[1])
        for pose in POSES:
            right = moved(sound.matrices(whole, sound.worlds(sound, pose))[under], modelled)
            found = moved(body.matrices(n, body.worlds(sound, pose)), stored)
            worst = max(worst, np.linalg.norm(found - right, axis=1).max())
    return 100 * worst
