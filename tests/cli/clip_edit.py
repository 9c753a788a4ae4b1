"""Writes clips and poses for the sample figure, whose arms lie along X and who faces +Z."""
import json

import numpy as np
from rig_edit import Rig, quaternion, rotation

X, Y, Z = np.eye(3)


def about(axis, degrees):
    half = np.radians(degrees) / 2
    return rotation([*np.sin(half) * np.array(axis), np.cos(half)])


class Animated(Rig):
    """Turns are about axes of the world at rest, and each is carried along by those above it."""

    def turned(self, name, axis, degrees):
        """The bone's local rotation after that turn."""
        index = self.index(name)
        above = self.world(self.parent(index))[:3, :3]
        own = np.linalg.inv(above) @ about(axis, degrees) @ self.world(index)[:3, :3]
        return quaternion(own / np.linalg.norm(own, axis=0))

    def new_clip(self, name):
        """Drops the clips that it came with."""
        self.json["animations"] = []
        return self.add_clip(name)

    def add_clip(self, name):
        self.json["animations"].append({"name": name, "samplers": [], "channels": []})
        return self

    def add_track(self, name, path, times, values, interpolation="LINEAR"):
        """To the last clip, in place of any that it has for that bone and path."""
        clip, target = self.json["animations"][-1], {"node": self.index(name), "path": path}
        keys = self.add_floats(times, "SCALAR")
        self.json["accessors"][keys].update(min=[float(np.float32(times[0]))],
                                            max=[float(np.float32(times[-1]))])
        kind = {"rotation": "VEC4", "weights": "SCALAR"}.get(path, "VEC3")
        clip["channels"] = [one for one in clip["channels"] if one["target"] != target]
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
        clip["samplers"].append({"input": keys, "output": self.add_floats(values, kind),
                                 "interpolation": interpolation})
        return self

    def add_turns(self, name, axis, times, degrees, interpolation="LINEAR"):
        keys = [self.turned(name, axis, angle) for angle in degrees]
        return self.add_track(name, "rotation", times, keys, interpolation)

    def save_pose(self, folder, turns, name="pose"):
        """A folder for --poses. `turns` has an axis and degrees for each bone."""
        folder.mkdir(exist_ok=True)
        rest = {bone: self.turned(bone, X, 0) for bone in self.names()}
        posed = {bone: self.turned(bone, *turn) for bone, turn in turns.items()}
        for file, bones in ("canonical_rest", rest), (name, posed):
            (folder / f"{file}.json").write_text(
                json.dumps({"bones": {bone: list(turn) for bone, turn in bones.items()}}))
        return folder
