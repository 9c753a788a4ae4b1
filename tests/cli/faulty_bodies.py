"""A body for each error that a check can find, by its code. Each gives the body and its flags."""
import json
from functools import partial

import numpy as np
from assembly import Assembly
from faulty_clips import FAULTS, faulty_clip
from glb_edit import Glb
from morph_edit import ripped, spiked
from solid_edit import Gloved, crossed, figure, fist, playing, through_palm
from test_engines import requiring
from test_skin_parts import glove_with_no_skin
from test_skin_pieces import NAIL, wearing
from test_skin_repair import sample
from test_skin_slipped import moved


def variant(name, rigproof):
    return [f"sample:{name}"]


def edited(edit, rigproof):
    glb = Glb(sample(rigproof, "sound"))
    edit(glb)
    return [glb.save(rigproof.folder / "edited.glb")]


def first_vertex(name, values):
    def edit(glb):
        array = glb[name]
        array[0] = values
        glb[name] = array
    return partial(edited, edit)


def park_a_fingertip(glb):
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    owners = joints[np.arange(len(joints)), weights.argmax(axis=1)]
    tip = owners == glb.names().index("index_03_l")
    joints[tip], weights[tip] = [glb.names().index("root"), 0, 0, 0], [1, 0, 0, 0]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights


def saved_in_a_fist(rigproof):
    rigproof("skin", "bake", "sample:misbound-patch", "fist", "baked.glb")
    return ["baked.glb"]


def for_godot(rigproof):
    return [*edited(lambda glb: requiring(glb, "KHR_mesh_quantization"), rigproof),
            "--engine", "godot"]


def with_a_limit_on_collapse(rigproof):
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"limits": {"skin.*_collapse": 0.1}}))
    return ["sample"]


BODIES = {
    "engine-refuses": for_godot,
    "non-finite-weight": first_vertex("WEIGHTS_0", [np.nan, 0, 0, 0]),
    "joint-out-of-range": first_vertex("JOINTS_0", [200] * 4),
    "negative-weight": first_vertex("WEIGHTS_0", [1.5, -0.5, 0, 0]),
    "zero-sum": partial(variant, "bad-sums"),
    "bad-sum": partial(variant, "bad-sums"),
    "parked-in-hand": partial(edited, park_a_fingertip),
    "torn-at-rest": saved_in_a_fist,
    "adrift-piece": lambda rigproof: [wearing(rigproof, (NAIL, "hand_r"))[0]],
    "slipped-skin": partial(edited, lambda glb: moved(glb, {"index_02": "index_03",
                                                            "index_03": "index_02"})),
    "misplaced-skin": partial(variant, "stiff-finger"),
    "bad-bind": partial(variant, "forearm-bad-bind"),
    "stray-pivot": partial(variant, "finger-pivots-outside"),
    "misparented-part": partial(variant, "rigid-tip-wrong"),
    "wrong-parent": partial(variant, "orphaned-hand"),
    "unbound-mesh": lambda rigproof: [glove_with_no_skin(Assembly(rigproof))],
    "far-lever": partial(variant, "cross-hand"),
    "dead-hand": partial(variant, "dead-hand"),
    "tears-in-range": partial(variant, "wrong-finger"),
    "opens-in-range": partial(variant, "open-seam"),
    "torn-edge": partial(variant, "misbound-patch"),
    "open-seam": partial(variant, "open-seam"),
    "shredded-patch": partial(variant, "cross-hand"),
    "flung-vertex": partial(variant, "cross-hand"),
    "lost-volume": with_a_limit_on_collapse,
}


def acted(turns, body, rigproof):
    return playing(body(rigproof), turns).save(rigproof.folder / "acted.glb")


# For each code of a pose or a clip: a file whose first clip has it.
CLIPS = {
    "morph-spike": spiked,
    "morph-rip": ripped,
    "finger-through-palm": partial(acted, through_palm(), figure),
    "finger-through-finger": partial(acted, crossed(), figure),
    "poke-through": partial(
        acted, fist("l"), lambda rigproof: Gloved(rigproof).stiffen("index_03_l", "index_02_l")),
    **{code: partial(faulty_clip, code) for code in FAULTS},
}
