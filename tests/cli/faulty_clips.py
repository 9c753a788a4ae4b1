"""A sound clip for the sample figure, and changes to it, harmful or not."""
import numpy as np
from clip_edit import Animated, X, Y, Z
from test_skin_repair import sample

FINGERS = [f"{finger}_0{joint}_l" for finger in ("index", "middle", "ring", "pinky")
           for joint in (1, 2, 3)]
# The axes about which the left arm bends as it should.
LOWER, ELBOW, CURL = -Z, -Y, -Z


class Reach(Animated):
    """For two seconds the left arm hangs at 45°, while its elbow bends by 60° and back."""

    def __init__(self, rigproof, rate=30, name="Reach", scale=1):
        super().__init__(sample(rigproof, "figure", "--scale", scale))
        self.file = rigproof.folder / "clip.glb"
        self.times = np.arange(2 * rate + 1) / rate
        self.rise = np.sin(np.pi * self.times / 2) ** 2
        self.lowered, self.bent = np.full(len(self.times), 45.0), 20 + 60 * self.rise
        self.new_clip(name).play("upperarm_l", LOWER, self.lowered).bend(self.bent)

    def play(self, bone, axis, degrees):
        return self.add_turns(bone, axis, self.times, degrees)

    def bend(self, degrees):
        return self.play("lowerarm_l", ELBOW, degrees)

    def pulse(self, *heights, at_s=1.5, rate=30):
        """Zero, but for keys of those heights at that rate."""
        times = at_s + np.arange(-1, len(heights) + 1) / rate
        return np.interp(self.times, times, [0, *heights, 0])

    def noise(self, degrees):
        return np.random.default_rng(1).normal(0, degrees, len(self.times))

    def rest_at(self, key):
        self.lowered[key] = self.bent[key] = 0
        return self.play("upperarm_l", LOWER, self.lowered).bend(self.bent)

    def lengthen(self, bones, factors):
        for bone in bones:
            keys = np.outer(factors * np.ones(len(self.times)), self.node(bone)["translation"])
            self.add_track(bone, "translation", self.times, keys)
        return self

    def spline(self, bone, axis, degrees, slopes):
        """Cubic keys a second apart, with slopes in degrees a second."""
        def tangent(angle, slope):
            here, ahead = self.turned(bone, axis, angle), self.turned(bone, axis, angle + 0.01)
            return (ahead * np.sign(ahead @ here) - here) * slope / 0.01
        keys = []
        for angle, slope in zip(degrees, slopes):
            here = self.turned(bone, axis, angle)
            sign = np.sign(here @ keys[-2]) if keys else 1
            keys += [sign * part for part in (tangent(angle, slope), here, tangent(angle, slope))]
        return self.add_track(bone, "rotation", np.arange(len(degrees)), keys, "CUBICSPLINE")

    def curl(self, degrees, bones=FINGERS):
        for bone in bones:
            self.play(bone, CURL, degrees * self.rise)
        return self

    def saved(self):
        return self.save(self.file)


# For each code: a change that earns it, the bone to blame and the time.
FAULTS = {
    "motion-spike": (lambda r: r.bend(r.bent + r.pulse(40)), "lowerarm_l", 1.5),
    "rest-frame": (lambda r: r.rest_at(0), "upperarm_l", 0),
    "jitter": (lambda r: r.bend(r.bent + r.noise(3)), "lowerarm_l", None),
    "overshoot": (lambda r: r.spline("lowerarm_l", ELBOW, [20, 30, 20], [0, 0, -400]),
                  "lowerarm_l", 1.65),
    "impossible-joint": (lambda r: r.bend(-60 * r.rise), "lowerarm_l", 1),
    "wrung-skin": (lambda r: r.play("hand_l", X, 170 * r.rise), "hand_l", 1),
    "foreign-lengths": (lambda r: r.lengthen(["lowerarm_l", "hand_l"], 1.3), "lowerarm_l", 1),
    "open-loop": (lambda r: r.bend(20 + 30 * r.times), "lowerarm_l", 2),
}


def faulty_clip(code, rigproof, **options):
    name = "Reach_Loop" if code == "open-loop" else "Reach"
    return FAULTS[code][0](Reach(rigproof, name=name, **options)).saved()
