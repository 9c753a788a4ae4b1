"""The commands that move, print and draw the arm, and the scenarios."""
import json
import math

import pytest
from pytest import approx

from conftest import ROOT

DEFAULT_RIG = ROOT / "fixtures/rigs/default.json"
PNG = b"\x89PNG\r\n\x1a\n"
STATE_KEYS = {
    "blend": "blending progress weight",
    "joints": "shoulder_yaw_deg shoulder_pitch_deg shoulder_roll_deg elbow_flex_deg "
              "wrist_roll_deg wrist_flex_deg rod_slide_cm finger_curl",
    "reach": "error_cm reachable limited distance_cm max_reach_cm hand_dir_error_deg "
             "twist_error_deg tolerance_cm source target_arm_m",
    "jack": "active phase time_s feeding aborted reach_error_cm",
}


def rig_file(folder, change):
    rig = json.loads(DEFAULT_RIG.read_text())
    change(rig, {part["name"]: part for part in rig["parts"]})
    (folder / "rig.json").write_text(json.dumps(rig))
    return "rig.json"


def turned(axis, angle_deg, v):
    c, s = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    v = list(v)
    v[a], v[b] = c * v[a] - s * v[b], s * v[a] + c * v[b]
    return v


def on_hand(joints, v):
    """A point of the built-in right hand, in arm space, from the printed angles alone."""
    v = turned(0, -joints["wrist_roll_deg"], turned(1, joints["wrist_flex_deg"], v))
    v = turned(1, -joints["elbow_flex_deg"], [v[0] + 29.2, v[1], v[2]])
    v = turned(0, -joints["shoulder_roll_deg"], [v[0] + 30, v[1], v[2]])
    return turned(2, joints["shoulder_yaw_deg"], turned(1, -joints["shoulder_pitch_deg"], v))


@pytest.mark.parametrize("words", ["pose grip", "curl ring 1", "recipe 45 -5 10 25 40 15",
                                   "reach 60 -10 15", "jack"])
def test_each_command_prints_every_key_and_draws(rigproof, tmp_path, words):
    state = rigproof.json("arm", *words.split(), "--side", "left", "--png", "new/arm.png")
    assert state["side"] == "left" and state["pose"] and len(state["fingertip_world_m"]) == 3
    assert state["shoulder_world_m"][1] == approx(-0.19)
    for group, keys in STATE_KEYS.items():
        assert set(keys.split()) <= set(state[group])
    assert (tmp_path / state["picture"]).read_bytes().startswith(PNG)
    assert rigproof("arm", *words.split()).stdout.startswith("right arm, ")


def test_the_zero_pose_in_the_world(rigproof):
    state = rigproof.json("arm", "pose", "zero")
    assert state["pose"] == "zero"
    assert state["shoulder_world_m"] == approx([-0.05, 0.19, 1.41])
    assert state["fingertip_world_m"] == approx([0.7364, 0.19, 1.41])
    assert state["blend"] == {"blending": False, "progress": 1, "weight": 1}
    assert state["reach"]["source"] is None and state["reach"]["target_arm_m"] is None
    assert state["reach"]["reachable"] is None and state["jack"]["phase"] == "none"


def test_a_blend_is_shown_at_a_time(rigproof):
    end = rigproof.json("arm", "pose", "grip")["joints"]["elbow_flex_deg"]
    state = rigproof.json("arm", "pose", "grip", "--from", "zero", "--time", 0.35 / 4)
    assert state["blend"] == approx({"blending": True, "progress": 0.25, "weight": 0.15625})
    assert state["joints"]["elbow_flex_deg"] == approx(0.15625 * end)


def test_a_curl_moves_one_finger(rigproof):
    expected = rigproof.json("arm", "pose", "idle")["joints"]
    expected["finger_curl"][3] = 0.9
    state = rigproof.json("arm", "curl", "ring", 0.9)
    assert state["joints"] == expected and state["pose"] == "custom"


def test_pinky_is_the_little_finger_and_all_is_the_five(rigproof):
    assert rigproof.json("arm", "curl", "pinky", 0.9) == rigproof.json("arm", "curl", "little", 0.9)
    idle = rigproof.json("arm", "pose", "idle")["joints"]
    assert rigproof.json("arm", "curl", "all", 0.9)["joints"] == idle | {"finger_curl": [0.9] * 5}


@pytest.mark.parametrize("words", ["pose grip", "pose hidden", "curl all 1"])
def test_a_blend_takes_the_time_that_it_is_given(rigproof, words):
    def state(*more):
        return rigproof.json("arm", *words.split(), *more, "--from", "zero")

    end, early = state(), state(2, "--time", 0.5)
    assert early["blend"] == approx({"blending": True, "progress": 0.25, "weight": 0.15625})
    assert early["joints"]["finger_curl"] == approx(
        [0.15625 * curl for curl in end["joints"]["finger_curl"]])
    assert state(2) == state(2, "--time", 2) == state(0, "--time", 0) == end


def test_the_distance_to_the_target_pose_runs_down(rigproof):
    words = "arm", "curl", "index", 0.4, 2, "--from", "zero", "--time"
    whole_deg = 0.4 * (85 + 100 + 60)
    assert [rigproof.json(*words, time_s)["target_pose_distance"] for time_s in (0, 1, 2)] == [
        approx(whole_deg), approx(whole_deg / 2), 0]
    assert "49.00° from the target pose" in rigproof(*words, 1).stdout
    assert rigproof.json("arm", "jack")["target_pose_distance"] == 0


@pytest.mark.parametrize("words, target_m", [
    ("reach 60 -10 15", [0.6, -0.1, 0.15]), ("reach 0.5 -0.1 1.5 --world", [0.55, -0.29, 0.09]),
    ("recipe 45 -5 10 25 40 15 --side left", [0.45, 0.05, 0.1]), ("jack", [0.6352, -0.19, 0.24])])
def test_the_state_names_the_target_and_who_set_it(rigproof, words, target_m):
    reach = rigproof.json("arm", *words.split())["reach"]
    assert reach["source"] == words.split()[0]
    assert reach["target_arm_m"] == approx(target_m, abs=5e-5)
    assert "{}, for ({:.4f}, {:.4f}, {:.4f}) m".format(reach["source"], *target_m) in \
        rigproof("arm", *words.split()).stdout


def test_a_recipe_lands_or_says_why_not(rigproof):
    state = rigproof.json("arm", "recipe", 45, -5, 10, 25, -40, 15, "--side", "left")
    assert on_hand(state["joints"], [0, 0, 0]) == approx([45, -5, 10])
    assert state["effectors_cm"]["pivot"] == approx([45, 5, 10])
    assert (state["joints"]["wrist_roll_deg"], state["joints"]["wrist_flex_deg"]) == (-40, 15)
    assert state["reach"]["reachable"] and not state["reach"]["limited"]
    far = rigproof.json("arm", "recipe", 70, 0, 0, 0, 0, 0)["reach"]
    assert not far["reachable"] and far["error_cm"] == approx(10.8)
    held = rigproof("arm", "recipe", 45, 0, 0, 0, 0, 90, "--json")
    assert "70°" in held.stderr and json.loads(held.stdout)["reach"]["limited"]


def test_a_reach_lands_with_the_thumb_up(rigproof):
    state = rigproof.json("arm", "reach", 60, -10, 15, 1, 0, 0, 90)
    assert state["reach"]["error_cm"] < 1e-8 and state["reach"]["reachable"]
    assert on_hand(state["joints"], [19.44, 0, 0]) == approx([60, -10, 15], abs=1e-8)
    assert on_hand(state["joints"], [0, -1, 0]) == approx([40.56, -10, 16], abs=1e-8)
    left = rigproof.json("arm", "reach", 60, 10, 15, 1, 0, 0, 90, "--side", "left")
    assert on_hand(left["joints"], [0, -1, 0]) == approx([40.56, -10, 16], abs=1e-8)


def test_a_target_out_of_range_is_an_answer(rigproof):
    reach = rigproof.json("arm", "reach", 150, 0, 0)["reach"]
    assert not reach["reachable"] and reach["limited"]
    assert [reach[key] for key in ("error_cm", "distance_cm", "max_reach_cm")] == approx(
        [71.36, 150, 78.64])
    assert "unreachable, 71.36 cm short" in rigproof("arm", "reach", 150, 0, 0).stdout


def test_effectors_and_the_world(rigproof):
    state = rigproof.json("arm", "reach", "--effector", "pivot", 40, "-.5", "-1e1")
    assert on_hand(state["joints"], [0, 0, 0]) == approx([40, -0.5, -10])
    palm = rigproof.json("arm", "reach", 40, 0, 5, "--effector", "palm")["effectors_cm"]["palm"]
    assert palm == approx([40, 0, 5], abs=1e-8)
    state = rigproof.json("arm", "reach", 0.5, -0.1, 1.5, "--world")
    assert state["fingertip_world_m"] == approx([0.5, -0.1, 1.5])
    assert on_hand(state["joints"], [19.44, 0, 0]) == approx([55, -29, 9])


@pytest.mark.parametrize("time_s, phase", [(0, "raise"), (0.5, "reach"), (0.85, "plug"),
                                           (1, "feed"), (4.2, "withdraw"), (4.6, "lower"),
                                           (9, "done")])
def test_the_jack_in_at_a_time(rigproof, time_s, phase):
    jack = rigproof.json("arm", "jack", "--time", time_s)["jack"]
    assert (jack["phase"], jack["time_s"]) == (phase, approx(min(time_s, 4.8)))
    assert (jack["active"], jack["feeding"]) == (phase != "done", phase == "feed")


@pytest.mark.parametrize("abort_s, phase", [(0.5, "reach"), (3, "feed")])
def test_an_abort_blends_back_from_where_the_arm_was(rigproof, abort_s, phase):
    jack = "arm", "jack", "--from", "grip"
    abort = *jack, "--abort-at", abort_s
    assert rigproof.json(*abort, "--time", 0.4) == rigproof.json(*jack, "--time", 0.4)
    was = rigproof.json(*jack, "--time", abort_s)["joints"]
    home = rigproof.json("arm", "pose", "grip")["joints"]
    assert rigproof.json(*abort, "--time", abort_s)["joints"] == was
    half = rigproof.json(*abort, "--time", abort_s + 0.175, "--png", "abort.png")
    assert half["joints"]["elbow_flex_deg"] == approx(
        (was["elbow_flex_deg"] + home["elbow_flex_deg"]) / 2)
    end = rigproof.json(*abort)
    assert (end["joints"], end["pose"]) == (home, "grip")
    assert half["jack"] == end["jack"] == {"active": False, "phase": phase, "time_s": abort_s,
                                           "feeding": False, "aborted": True, "reach_error_cm": 0}
    assert f"aborted at {abort_s:.2f} s" in rigproof(*abort).stdout


def test_the_jack_in_holds_the_socket(rigproof):
    state = rigproof.json("arm", "jack")
    assert on_hand(state["joints"], [19.44, 0, 0]) == approx([63.52, -19, 24], abs=0.005)
    assert state["fingertip_world_m"] == approx([0.55, 0, 1.45], abs=1e-11)
    beside = rigproof.json("arm", "jack", 0, -0.5, 1.5, 0, -3, 0)
    assert beside["fingertip_world_m"] == approx([0, -0.5, 1.5], abs=1e-11)
    assert beside["reach"]["hand_dir_error_deg"] < 1e-6
    far = rigproof.json("arm", "jack", 0.95, 0, 1.45, 1, 0, 0)
    miss_cm = 100 * math.dist(far["fingertip_world_m"], [0.95, 0, 1.45])
    assert not far["reach"]["reachable"] and far["jack"]["reach_error_cm"] == approx(miss_cm)


def test_the_rig_comes_from_the_flag_or_the_config(rigproof, tmp_path):
    rig = rig_file(tmp_path, lambda rig, parts: parts["forearm"].update(offset_cm=[30.5, 0, 0]))
    before = (tmp_path / rig).read_bytes()
    assert rigproof.json("arm", "reach", 150, 0, 0, "--rig", rig)["reach"]["error_cm"] == approx(
        70.86)
    (tmp_path / "rigproof.json").write_text('{"rig": "rig.json"}')
    assert rigproof.json("arm", "reach", 150, 0, 0)["reach"]["error_cm"] == approx(70.86)
    for name in (rig, "rigproof.json"):
        assert "is an input" in rigproof.refuses("arm", "pose", "idle", "--png", name)
    assert (tmp_path / rig).read_bytes() == before


@pytest.mark.parametrize("words, message", [
    ("pose gripp", "did you mean 'grip'"),
    ("pose idle --from x", "--from"),
    ("pose idle --side up", "--side"),
    ("pose idle --rig absent.json", "absent.json"),
    ("pose idle --time -1", "--time"),
    ("curl indx 1", "did you mean 'index'"),
    ("curl index -0.1", "from 0 (straight) to 1"),
    ("curl al 1", "did you mean 'all'"),
    ("curl index 1 -1", "blend time"),
    ("pose grip inf", "blend time"),
    ("jack --abort-at 5", "from 0 to 4.8"),
    ("recipe 1e300 0 0 0 0 0", "1e300 is not from"),
    ("reach 1 2 nan", "'nan' is not a number"),
    ("reach 1 2 3 4", "three numbers"),
    ("reach 1 2 3 0 0 0", "no length"),
    ("reach 1e308 0 0 --world", "too far"),
    ("reach 1 2 3 --effector plam", "did you mean 'palm'"),
    ("jack 1 2 3", "six numbers"),
    ("jack 1 2 3 0 0 0", "no length"),
    ("jack 1e308 0 0 1 0 0", "smaller numbers"),
    ("scenario jak", "did you mean 'jack'"),
])
def test_bad_input_is_refused(rigproof, words, message):
    assert message in rigproof.refuses("arm", *words.split())


@pytest.mark.parametrize("name, pictures", [
    ("showcase", "pose-hidden pose-idle pose-reach pose-grip pose-point pose-plug pose-hold_tool "
                 "blend curls fist thumb reach miss left"),
    ("jack", "1-raise 2-reach 3-plug 4-feed 5-withdraw 6-lower filmstrip"),
    ("character", "on-foot wall seated"),
])
def test_a_scenario_passes_and_draws_with_no_other_program(rigproof, tmp_path, name, pictures):
    result = rigproof.json("arm", "scenario", name, env=dict(rigproof.env, PATH=""))
    assert {check["verdict"] for check in result["checks"]} == {result["verdict"]} == {"pass"}
    assert result["pictures"] == [f"reports/scenarios/{name}/{p}.png" for p in pictures.split()]
    files = {(tmp_path / path).read_bytes() for path in result["pictures"]}
    assert len(files) == len(result["pictures"]) and all(f.startswith(PNG) for f in files)


@pytest.mark.parametrize("name, change, failing", [
    ("showcase", lambda rig, parts: [parts[f"ring_{i}"].update(axis=[0, -1, 0]) for i in "123"],
     "curls_inward"),
    ("jack", lambda rig, parts: rig["limits"].update(wrist_flex_deg=[-5, 5]), "along_axis"),
    ("character", lambda rig, parts: rig["view"].update(depth_scale=1), "short_of_wall"),
])
def test_a_scenario_fails_on_a_faulty_rig(rigproof, tmp_path, name, change, failing):
    result = rigproof.json("arm", "scenario", name, "--rig", rig_file(tmp_path, change),
                           "--side", "left", "--out", "out", code=1)
    assert result["verdict"] == "fail"
    assert failing in [check["name"] for check in result["checks"] if check["verdict"] == "fail"]
    assert len(list((tmp_path / "out").glob("*.png"))) == len(result["pictures"]) > 0


@pytest.mark.parametrize("soft, verdict", [(False, "fail"), (True, "skip")])
def test_overlap_counts_only_on_a_rigid_rig(rigproof, tmp_path, soft, verdict):
    def widen(rig, parts):
        rig["soft"] = soft
        parts["ring_1"]["box"]["half_cm"][1] = 2

    result = rigproof.json("arm", "scenario", "showcase", "--rig", rig_file(tmp_path, widen),
                           code=0 if soft else 1)
    assert {c["name"]: c["verdict"] for c in result["checks"] if c["verdict"] != "pass"} == {
        "poses_clear": verdict, "fist_clear": verdict}
    for check in result["checks"]:
        assert ("boxes bound skin" in (check["reason"] or "")) == (check["verdict"] == "skip")
