"""Fingers do not go through the hand, nor skin through what is worn over it."""
import json

import pytest
from clip_edit import Z
from solid_edit import (Gloved, crossed, curled, figure, fist, hand_in_trunk, playing,
                        through_palm)

LAYERS = "--suite", "skin.*_layers"


def findings(rigproof, body, *options, code=0):
    path = body.save(rigproof.folder / "body.glb")
    return rigproof.json("run", path, *options, code=code)["findings"]


def in_pose(rigproof, turns, code=0, variant="figure"):
    body = figure(rigproof, variant)
    poses = body.save_pose(rigproof.folder / "poses", turns)
    return findings(rigproof, body, "--poses", poses, "--suite", "skin.named_solid", code=code)


def in_clip(rigproof, body, *options, code=0):
    return findings(rigproof, body, "--suite", "skin.clip_solid", *options, code=code)


@pytest.mark.parametrize("finger, side, where", [
    ("index", "l", "left index finger"), ("ring", "r", "right ring finger"),
    ("middle", "l", "left middle finger")])
def test_a_finger_through_the_palm_fails(rigproof, finger, side, where):
    found, = in_pose(rigproof, through_palm(finger, side), code=1)
    assert (found["code"], found["cause"], found["where"], found["pose"]) == (
        "finger-through-palm", "pose", where, "pose")
    assert set(found["bones"]) == set(through_palm(finger, side))
    assert 2 < found["harm_cm"] < 7


@pytest.mark.parametrize("fingers", [("index", "middle", "r"), ("ring", "pinky", "l")])
def test_fingers_through_each_other_fail(rigproof, fingers):
    found, = in_pose(rigproof, crossed(*fingers), code=1)
    assert found["code"] == "finger-through-finger"
    assert set(found["bones"]) >= set(crossed(*fingers))


SOUND = {
    "a fist": fist("l"),
    "a fingertip that sinks in": curled("middle", "l", (100, 105, 40)),
    "fingers that press together": crossed(degrees=6),
    "fingers crossed for luck": {**crossed(), **curled("ring", "l", (0, 50)),
                                 "middle_02_l": curled("middle", "l", (0, -15))["middle_02_l"]},
    "a finger curled over the back": curled("index", "l", (-110, -100, -60)),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_goes_through_nothing_passes(rigproof, name):
    assert in_pose(rigproof, SOUND[name]) == []


def test_bones_that_move_no_skin_go_through_nothing(rigproof):
    turns = {**crossed("index", "middle", "r"), **through_palm("ring", "r")}
    assert in_pose(rigproof, turns, variant="dead-lod0") == []


def test_nor_do_the_bones_in_a_paw(rigproof):
    assert in_pose(rigproof, {**crossed(), "hand_l": (Z, 5)}, variant="paw") == []


def test_what_holds_at_rest_is_not_the_fault_of_a_clip(rigproof):
    body = figure(rigproof)
    for bone, turn in crossed().items():
        body.turn(bone, *turn)
    assert in_clip(rigproof, playing(body, fist("r"))) == []


def test_a_clip_fails_when_it_holds_a_finger_through_the_palm(rigproof):
    body = playing(figure(rigproof), through_palm())
    found, = in_clip(rigproof, body, code=1)
    assert (found["code"], found["cause"], found["clip"]) == ("finger-through-palm", "clip", "Act")
    assert 0.45 < found["time_s"] < 1.05
    assert in_clip(rigproof, body, "--layer", "fist") == []


def test_a_pose_that_snaps_in_and_out_is_held_between_its_keys(rigproof):
    body = playing(figure(rigproof), crossed(), (0, 1, 1.01, 2, 2.01, 3), (0, 0, 1, 1, 0, 0))
    found, = in_clip(rigproof, body, code=1)
    assert found["code"] == "finger-through-finger" and 1 < found["time_s"] < 2


def test_a_brush_of_one_frame_passes(rigproof):
    assert in_clip(rigproof, playing(figure(rigproof), crossed(), (0, 0.47, 0.5, 0.53, 1),
                                     (0, 0, 1, 0, 0))) == []


def test_a_layered_pose_is_judged(rigproof):
    body = playing(figure(rigproof), fist("r"))
    layer = body.save_pose(rigproof.folder / "poses", crossed()) / "pose.json"
    found, = in_clip(rigproof, body, "--layer", layer, code=1)
    assert found["code"] == "finger-through-finger"


def test_a_staged_pose_is_judged_without_failing_the_run(rigproof):
    body = figure(rigproof)
    body.save_pose(rigproof.folder / "staged", crossed())
    (rigproof.folder / "rigproof.json").write_text('{"staged_poses": "staged"}')
    found, = findings(rigproof, body, "--suite", "skin.staged_poses")
    assert found["code"] == "finger-through-finger"


def test_a_hand_in_the_trunk_warns(rigproof):
    found, = in_clip(rigproof, playing(figure(rigproof), hand_in_trunk()))
    assert (found["code"], found["severity"], found["cause"], found["where"], found["bones"]) == (
        "hand-in-trunk", "warning", "clip", "left hand", ["hand_l"])
    assert found["harm_cm"] > 5 and 0.4 < found["time_s"] < 1.1


def test_a_hand_at_the_hip_does_not(rigproof):
    lowered = {"upperarm_l": (Z, -88)}
    assert in_clip(rigproof, playing(figure(rigproof), lowered)) == []


def test_sound_gloves_pass(rigproof):
    assert findings(rigproof, playing(Gloved(rigproof), fist("l")), *LAYERS) == []


def test_a_fingertip_out_of_its_glove_fails_in_poses_and_clips(rigproof):
    body = playing(Gloved(rigproof).stiffen("index_03_l", "index_02_l"), fist("l"))
    for suite, moment in ("skin.named_layers", "pose"), ("skin.clip_layers", "clip"):
        found, = findings(rigproof, body, "--suite", suite, code=1)
        assert (found["code"], found["cause"], found["where"]) == (
            "poke-through", "weights", "left index finger")
        assert "index_02_l" in found["bones"] and 0.6 < found["harm_cm"] < 3 and found[moment]
    assert 0.3 < found["time_s"] < 1.2


def test_a_glove_with_shifted_weights_is_one_finding_that_the_config_can_allow(rigproof):
    body = Gloved(rigproof).shift(2.5)
    found, = findings(rigproof, body, *LAYERS, code=1)
    assert found["where"].startswith("left")
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"thresholds": {"poke_cm": 3}}))
    assert findings(rigproof, body, *LAYERS) == []


def test_fingers_may_bend_out_of_a_fingerless_glove(rigproof):
    body = Gloved(rigproof).cut_beyond("pinky_01_l", 0.5)
    for finger in "index", "middle", "ring", "pinky":
        body.stiffen(f"{finger}_01_l", "hand_l")
    assert findings(rigproof, body, *LAYERS) == []
