"""Poses and clips are judged themselves: their joints, their continuity and their fit."""
import json

import numpy as np
import pytest
from clip_edit import X, Y, Z
from faulty_clips import CURL, ELBOW, FAULTS, FINGERS, LOWER, Reach, faulty_clip


def judge(rigproof, clip, *options):
    """The codes of its errors."""
    name = clip.json["animations"][0]["name"]
    report = rigproof.json("skin", "motion", clip.saved(), "--clip", name, *options, code=None)
    codes = {one["code"] for one in report["findings"] if one["severity"] == "error"}
    assert report["verdict"] == ("fail" if codes else "pass")
    return codes


def errors_of(run):
    return [one for one in run["findings"] if one["severity"] == "error"]


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_one_finding_with_its_clip_time_and_bone(rigproof, code):
    run = rigproof.json("run", faulty_clip(code, rigproof), "--cases", 20, code=1)
    finding, = errors_of(run)
    _, bone, time_s = FAULTS[code]
    assert (finding["code"], finding["cause"], finding["clip"][:5]) == (code, "clip", "Reach")
    assert bone in finding["bones"] and finding["where"].startswith("left")
    assert time_s is None or finding["time_s"] == pytest.approx(time_s, abs=0.1)
    assert finding["harm_cm"] > 1 and "skin repair" not in finding["fix"]


def test_a_spike_replays_and_its_harm_is_how_far_the_fingertips_go(rigproof):
    clip = faulty_clip("motion-spike", rigproof)
    run = rigproof.json("run", clip, "--suite", "skin.clip_motion", code=1)
    figure = Reach(rigproof)
    elbow, tip = (figure.world(figure.index(bone))[:3, 3]
                  for bone in ("lowerarm_l", "middle_04_leaf_l"))
    chord_cm = 200 * np.linalg.norm(tip - elbow) * np.sin(np.radians(40) / 2)
    assert errors_of(run)[0]["harm_cm"] == pytest.approx(chord_cm, rel=0.2)
    assert "At 1.467 s, and where it fails at 1.5 s" in (
        rigproof.folder / "reports/index.html").read_text()
    said = rigproof("run", clip, "--suite", "skin.clip_motion", code=1).stdout
    assert "at 1.5 s" in rigproof("replay", said.split("rigproof replay ")[1].split()[0],
                                  code=1).stdout


@pytest.mark.parametrize("code", FAULTS)
@pytest.mark.parametrize("options", [{"rate": 120}, {"rate": 24, "scale": 0.01}], ids=str)
def test_neither_the_key_rate_nor_the_size_hides_a_fault(rigproof, code, options):
    name = "Reach_Loop" if code == "open-loop" else "Reach"
    assert code in judge(rigproof, FAULTS[code][0](Reach(rigproof, name=name, **options)))


HARMFUL = {
    "a spike of two keys": ("motion-spike", lambda r: r.bend(r.bent + r.pulse(50, 50))),
    "a finger's spike": ("motion-spike", lambda r: r.play("middle_01_l", CURL, r.pulse(70))),
    "a spike of scale": ("motion-spike", lambda r: r.add_track(
        "hand_l", "scale", r.times, np.outer(1 + r.pulse(1.5), [1, 1, 1]))),
    "a slid key": ("motion-spike", lambda r: r.lengthen(["hand_l"], 1 + r.pulse(0.7))),
    "a wild last key": ("motion-spike", lambda r: r.bend(r.bent + 110 * (r.times == 2))),
    "a rest frame midway": ("rest-frame", lambda r: r.rest_at(30)),
    "a rest frame at the end": ("rest-frame", lambda r: r.rest_at(-1)),
    "jittering fingers": ("jitter", lambda r: r.play("middle_01_l", CURL, 20 + r.noise(6))),
    "a buzzing wrist": ("jitter", lambda r: r.play(
        "hand_l", CURL, 3 * np.cos(30 * np.pi * r.times))),
    "a finger that overshoots": ("overshoot", lambda r: r.spline(
        "middle_01_l", CURL, [0, 10, 0], [0, 0, -400])),
    "an elbow that ends backwards": ("impossible-joint", lambda r: r.bend(20 - 40 * r.times)),
    "fingers that arch back": ("impossible-joint", lambda r: r.curl(-45)),
    "one knuckle backwards": ("impossible-joint", lambda r: r.curl(-85, ["ring_01_l"])),
    "a finger sideways": ("impossible-joint", lambda r: r.play("index_01_l", -Y, 95 * r.rise)),
    "a hand that faces backwards": ("impossible-joint", lambda r: r.play(
        "hand_l", X, 175 * r.rise ** 0.25)),
    "a folded wrist": ("impossible-joint", lambda r: r.play("hand_l", -CURL, 130 * r.rise)),
    "a raised collarbone": ("impossible-joint", lambda r: r.play("clavicle_l", Z, 95 * r.rise)),
    "an arm through the back": ("impossible-joint", lambda r: r.play(
        "upperarm_l", Y, 150 * r.rise)),
    "a wrung shoulder": ("wrung-skin", lambda r: r.play("upperarm_l", X, 180 * r.rise ** 0.25)),
    "a shorter skeleton": ("foreign-lengths", lambda r: r.lengthen(["lowerarm_l", "hand_l"], 0.75)),
    "wider shoulders": ("foreign-lengths", lambda r: r.lengthen(["upperarm_l"], 2)),
    "longer fingers": ("foreign-lengths", lambda r: r.lengthen(FINGERS, 1.4)),
}


@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_change_fails(rigproof, name):
    code, change = HARMFUL[name]
    assert code in judge(rigproof, change(Reach(rigproof)))


def negated(clip):
    keys = [clip.turned("lowerarm_l", ELBOW, angle) * (-1) ** (i % 3)
            for i, angle in enumerate(clip.bent)]
    return clip.add_track("lowerarm_l", "rotation", clip.times, keys)


def hidden_at_first(clip):
    root = clip.names()[0]
    return clip.rest_at(0).add_track(root, "scale", clip.times, np.outer(clip.times > 0, [1, 1, 1]))


HARMLESS = {
    "no change": lambda r: r,
    "negated keys": negated,
    "a punch": lambda r: r.bend(110 - r.pulse(25, 75, 100, 75, 25)),
    "a jab from sparse keys": lambda r: r.add_turns(
        "lowerarm_l", ELBOW, [0, 1, 1.1, 1.2, 2], [110, 110, 10, 110, 110]),
    "a swing of two frames": lambda r: r.play(
        "upperarm_l", LOWER, np.interp(r.times, [1, 1 + 2 / 30], [-70, 80])),
    "a wave": lambda r: r.bend(60 + 25 * np.sin(8 * np.pi * r.times)),
    "poses blocked out to the last key": lambda r: r.bend(np.repeat([0, 120, 10, 125], 20)[:61]),
    "poses held on twos": lambda r: r.bend(np.resize(np.repeat([20, 60, 100, 60], 2), 61)),
    "a fingertip's spike": lambda r: r.play("middle_03_l", CURL, r.pulse(60)),
    "faint noise": lambda r: r.bend(r.bent + r.noise(0.3)),
    "a rest frame that is scaled to nothing": hidden_at_first,
    "a start from rest": lambda r: r.play("upperarm_l", LOWER, 45 * r.rise).bend(60 * r.rise),
    "an eased spline": lambda r: r.spline("lowerarm_l", ELBOW, [0, 60, 120], [0, 120, 0]),
    "a slack elbow": lambda r: r.bend(-20 * r.rise),
    "an elbow that is not rolled": lambda r: r.play("lowerarm_l", Z, 120 * r.rise),
    "a fist": lambda r: r.curl(80),
    "a brief twist": lambda r: r.play("hand_l", X, r.pulse(40, 85, 130, 170, 170, 130, 85, 40)),
    "a twist that the forearm shares": lambda r: r.play("hand_l", X, 85 * r.rise).play(
        "lowerarm_l", X, 85 * r.rise),
    "an arm that stretches and returns": lambda r: r.lengthen(["hand_l"], 1 + 0.4 * r.rise),
    "nearly the same lengths": lambda r: r.lengthen(["lowerarm_l", "hand_l"], 1.08),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_passes(rigproof, name):
    assert judge(rigproof, HARMLESS[name](Reach(rigproof))) == set()


@pytest.mark.parametrize("rate", [15, 24, 120])
def test_jitter_zigzags_and_a_fast_wave_does_not(rigproof, rate):
    clip = Reach(rigproof, rate)
    assert judge(rigproof, clip.bend(clip.bent + clip.noise(6))) == {"jitter"}
    assert not judge(rigproof, clip.bend(60 + 20 * np.sin(10 * np.pi * clip.times)))


def test_a_spike_explains_the_strain_of_its_joint(rigproof):
    clip = Reach(rigproof)
    run = rigproof.json("run", clip.bend(clip.bent - clip.pulse(130)).saved(), "--suite",
                        "skin.clip_*", code=1)
    assert [one["code"] for one in run["findings"]] == ["motion-spike"]


def test_a_brief_twist_warns(rigproof):
    run = rigproof.json("run", HARMLESS["a brief twist"](Reach(rigproof)).saved(), "--suite",
                        "skin.clip_joints")
    assert [(one["code"], one["severity"], one["cause"], one["bones"])
            for one in run["findings"]] == [("strained-joint", "warning", "clip", ["hand_l"])]


@pytest.mark.parametrize("name, loops", [
    ("idle-loop", True), ("RunCycle", True), ("walkloop", True), ("Run_Loop_InPlace", True),
    ("Rig|LOOP", True), ("Reach", False), ("Spell_Loop_Start", False), ("Wave_NoLoop", False),
    ("Bicycle", False), ("Loophole", False)])
def test_only_a_loop_has_to_close(rigproof, name, loops):
    assert bool(judge(rigproof, FAULTS["open-loop"][0](Reach(rigproof, name=name)))) == loops


def test_a_loop_may_leave_out_its_last_key(rigproof):
    clip = Reach(rigproof, name="Run_Loop")
    assert not judge(rigproof, clip.bend(60 + 50 * np.sin(np.arange(61) * 8 * np.pi / 61)))


def test_two_faults_in_one_clip_are_two_findings(rigproof):
    clip = FAULTS["motion-spike"][0](Reach(rigproof))
    run = rigproof.json("run", clip.play("hand_r", X, 170 * clip.rise).saved(), "--cases", 20,
                        code=1)
    assert {(one["code"], one["where"]) for one in errors_of(run)} == {
        ("motion-spike", "left elbow"), ("wrung-skin", "right wrist")}


@pytest.mark.parametrize("code, turns", [
    ("impossible-joint", {bone: (CURL, -60) for bone in FINGERS}),
    ("wrung-skin", {"hand_l": (X, 160)})])
def test_a_pose_file_fails_whether_shipped_or_layered(rigproof, code, turns):
    clip = Reach(rigproof)
    poses = clip.save_pose(rigproof.folder / "poses", turns, "bad")
    shipped = rigproof.json("run", clip.saved(), "--poses", poses, "--cases", 20, code=1)
    finding, = errors_of(shipped)
    assert (finding["code"], finding["cause"], finding["pose"]) == (code, "pose", "bad")
    layered = rigproof.json("run", clip.add_clip("Other").bend(clip.bent).saved(), "--layer",
                            poses / "bad.json", "--cases", 20, code=1)
    finding, = errors_of(layered)
    assert (finding["code"], finding["cause"]) == (code, "pose") and "bad" in finding["message"]


@pytest.mark.parametrize("code, config", [
    ("impossible-joint", {"joint_limits": {"elbow": {"flex_deg": [-70, 170]}}}),
    ("motion-spike", {"thresholds": {"pop_cm": 50}}),
    ("jitter", {"thresholds": {"jitter_cm": 10}}),
    ("foreign-lengths", {"thresholds": {"length_share": 0.5}}),
    ("open-loop", {"limits": {"skin.clip_fit": 10}})])
def test_the_config_widens_a_limit_and_the_gate_sees_it(rigproof, code, config):
    sweep = "--suite", "skin.clip_*", "--db", "runs.db"
    rigproof("run", Reach(rigproof).saved(), *sweep, "--label", "main")
    (rigproof.folder / "rigproof.json").write_text(json.dumps(config))
    rigproof("run", faulty_clip(code, rigproof), *sweep)
    gate = rigproof.json("gate", "--db", "runs.db", "--baseline", 1, code=None)
    assert "looser_limit" in {change["kind"] for change in gate["changes"]}
