"""The whole arm is turned and judged, and so are the joints that --bones names."""
import json

import numpy as np
import pytest
from rig_edit import Rig, rotation

STILL = {"flex_deg": [0, 0], "spread_deg": [0, 0], "twist_deg": [0, 0]}
ROLES = ["wrist", "metacarpal", "thumb_base", "phalanx", "collarbone", "shoulder", "elbow",
         "forearm"]


def figure(rigproof, variant="figure"):
    rigproof("skin", "sample", variant, "-o", "figure.glb", "--vertices", 2000, "--force")
    return Rig(rigproof.folder / "figure.glb")


def save(rigproof, rig):
    return rig.save(rigproof.folder / "in.glb")


def configure(rigproof, **config):
    (rigproof.folder / "rigproof.json").write_text(json.dumps(config))


def rebind(rig, near_m, bone):
    """Gives that bone the vertex nearest to a point."""
    joints, weights = rig["JOINTS_0"], rig["WEIGHTS_0"]
    distances = np.linalg.norm(rig["POSITION"] - near_m, axis=1)
    chosen = distances == distances.min()
    joints[chosen], weights[chosen] = [rig.names().index(bone), 0, 0, 0], [1, 0, 0, 0]
    rig["JOINTS_0"], rig["WEIGHTS_0"] = joints, weights
    return rig


def test_a_sound_arm_is_proved_and_counted_apart_from_the_hand(rigproof):
    proof = rigproof.json("skin", "prove", "sample:figure")
    assert proof["arm_edges"] > 0 and proof["hand_edges"] > 0
    stretch = rigproof.json("skin", "stretch", "sample:figure", "--pose", "fist")
    assert stretch["torn_arm_edges"] == stretch["torn_hand_edges"] == 0


@pytest.mark.parametrize("variant, count", [("elbow-on-other-arm", "torn_edges"),
                                            ("shoulder-seam", "torn_seams")])
def test_the_proof_and_the_sweeps_find_a_fault_above_the_wrist(rigproof, variant, count):
    body = f"sample:{variant}"
    assert rigproof.json("skin", "prove", body, code=1)[count] > 0
    rigproof("run", body, "--suite", "skin.random_*", "--cases", 50, code=1)
    configure(rigproof, ranges=dict.fromkeys(ROLES[4:], STILL))
    rigproof("skin", "prove", body)


@pytest.mark.parametrize("turns", [
    [], [("upperarm_l", [0, 0, 1], -45)], [("upperarm_l", [0, 0, 1], -85)],
    [("upperarm_l", [0, 0, 1], -60), ("lowerarm_l", [-0.87, -0.5, 0], 40)],
    [("root", [0, 1, 0], 180)]], ids=["t-pose", "a-pose", "hanging", "bent", "facing-back"])
def test_an_elbow_bends_forward(rigproof, turns):
    rig = rebind(figure(rigproof), [0.68, 1.42, 0], "upperarm_l")
    for turn in turns:
        rig.turn(*turn)
    configure(rigproof, ranges={**dict.fromkeys(ROLES, STILL),
                                "elbow": {**STILL, "flex_deg": [0, 130]}})
    rigproof("skin", "prove", save(rigproof, rig), "--witness", "witness.json", code=1)
    rigproof("skin", "bake", "in.glb", "witness.json", "bent.glb", "--direct")
    bent = Rig(rigproof.folder / "bent.glb")
    elbow, wrist = (bent.world(bent.index(name))[:3, 3] for name in ["lowerarm_l", "hand_l"])
    front = rotation([0, 1, 0, 0])[:, 2] if turns and turns[0][0] == "root" else [0, 0, 1]
    assert (wrist - elbow) @ front > 0.7 * np.linalg.norm(wrist - elbow)


def test_a_chosen_joint_is_really_turned(rigproof):
    legs = ["--bones", "thigh_*,calf_*,foot_*"]
    assert rigproof.json("skin", "prove", "sample:figure", *legs)["arm_edges"] > rigproof.json(
        "skin", "prove", "sample:figure")["arm_edges"]
    body = save(rigproof, rebind(figure(rigproof), [0.1, 0.15, 0.05], "thigh_l"))
    rigproof("skin", "prove", body)
    said = rigproof("skin", "prove", body, "--bones", "calf_l", code=1).stdout
    assert "turn calf_l" in said
    rigproof("run", body, "--bones", "calf_l", "--suite", "skin.random_poses", "--cases", 200,
             code=1)


def test_a_sound_trunk_passes_when_it_is_chosen(rigproof):
    rigproof("skin", "prove", "sample:figure", "--bones", "spine_*,thigh_*")


@pytest.mark.parametrize("variant", ["sword", "faint-weights"])
def test_lever_and_travel_spare_what_does_no_harm(rigproof, variant):
    body = f"sample:{variant}"
    lever = rigproof.json("skin", "lever", body)
    assert lever["max_cm"] <= lever["limit_cm"]
    assert bool(lever["far"]) == (variant == "faint-weights")
    run = rigproof.json("run", body, "--suite", "skin.lever", "--suite", "skin.*_travel",
                        "--cases", 200)
    assert not run["findings"]


@pytest.mark.parametrize("config, name", [
    ({"limits": {"skin.lever": 8}}, "skin.lever"), ({"thresholds": {"lever_cm": 8}}, "skin.lever"),
    ({"limits": {"skin.random_travel": 15}}, "skin.random_travel"),
    ({"thresholds": {"flung_cm": 15}}, "skin.random_travel"),
    ({"thresholds": {"tear_growth_cm": 0.5}}, "skin.random_poses")], ids=str)
def test_a_tighter_limit_still_judges_a_hand_that_holds_a_prop(rigproof, config, name):
    configure(rigproof, **config)
    rigproof("run", "sample:sword", "--suite", name, "--cases", 200, code=1)


def test_a_far_vertex_that_follows_the_hand_is_no_prop(rigproof):
    body = save(rigproof, rebind(figure(rigproof), [0.1, 1.0, 0.1], "hand_l"))
    assert rigproof.json("skin", "lever", body, code=1)["far"]
    rigproof("run", body, "--suite", "skin.random_travel", "--cases", 200, code=1)
