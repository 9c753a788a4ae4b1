"""`skin repair` gives a layer the weights of the skin beneath, and with --from those of a file."""
import json

import numpy as np
import pytest
from skin_edit import Figure

FINGERS = ["index", "middle", "ring", "pinky"]
WRIST_M = 0.71


@pytest.fixture
def sound(rigproof):
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"cases": 4, "skip": ["skin.proof"]}))
    rigproof("skin", "sample", "-o", "sound.glb")
    return rigproof.folder / "sound.glb"


def curled(figure, degrees):
    for finger in FINGERS:
        for phalanx in "321":
            figure.turn(f"{finger}_0{phalanx}_l", [0, 0, 1], -degrees)
    return figure


def apart_cm(sound, skin, weights):
    """In a fist with the elbow bent."""
    figure = curled(Figure(sound), 75).turn("lowerarm_l", [0, 1, 0], -90)
    step = figure.posed(skin) - figure.posed(skin._replace(weights=weights))
    return 100 * np.linalg.norm(step, axis=1).max()


def all_on(figure, skin, bone):
    return figure.moved(skin, [name for name in figure.names() if name != bone], bone)


def left_hand(sound):
    skin = Figure(sound).skin().merged()
    return skin.part(skin.points[:, 0] > WRIST_M - 0.06)


def flared(hand):
    return hand.offset(0.002 + 0.06 * np.clip((WRIST_M - hand.points[:, 0]) / 0.06, 0, 1) ** 2)


@pytest.mark.parametrize("cut", [lambda hand: hand.dual().offset(0.005), flared,
                                 lambda hand: hand.lined(0.001, 0.004)],
                         ids=["thick", "flared", "lined"])
def test_a_stiff_glove_takes_the_weights_of_the_hand(rigproof, sound, cut):
    glove, figure = cut(left_hand(sound)), Figure(sound)
    figure.wear(all_on(figure, glove, "hand_l")).save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb")
    out = Figure(sound.with_name("out.glb"))
    assert set(report["mended"]) == {"matched", "inpainted"}
    assert min(report["vertices"]) >= len(out.skin().points)
    assert apart_cm(sound, glove, out.skin(1).weights) < 0.6
    for finger in FINGERS:
        own = [name.startswith(finger) and name.endswith("_l") for name in out.names()]
        is_on_it = glove.weights[:, own].sum(axis=1) > 0.999
        is_on_it &= glove.points[:, 0] > WRIST_M + 0.125
        assert out.skin(1).weights[is_on_it][:, own].sum(axis=1).min() > 0.98


def test_a_loose_sleeve_follows_the_forearm_and_a_sound_glove_stays(rigproof, sound):
    figure = Figure(sound)
    skin = figure.skin().merged()
    sleeve = skin.part((skin.points[:, 0] > 0) & (skin.points[:, 0] < WRIST_M - 0.07)).offset(0.03)
    figure.wear(all_on(figure, sleeve, "upperarm_l")).wear(left_hand(sound).offset(0.002))
    figure.save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb")
    assert apart_cm(sound, sleeve, Figure(sound.with_name("out.glb")).skin(1).weights) < 0.3
    assert len(report["vertices"]) == len(sleeve.points)


def test_a_glove_follows_the_hand_as_that_is_once_mended(rigproof, sound):
    figure, glove = Figure(sound), left_hand(sound).offset(0.002)
    ring = [f"ring_0{phalanx}_l" for phalanx in "123"]
    figure.set_skin(figure.moved(figure.skin(), ring, "hand_l"))
    figure.wear(figure.moved(glove, ring, "hand_l")).save(sound.with_name("in.glb"))
    rigproof("skin", "repair", "in.glb", "out.glb")
    assert apart_cm(sound, glove, Figure(sound.with_name("out.glb")).skin(1).weights) < 1


def softly_damaged(figure):
    """A patch of the left hand that no check fails, and the vertices in it."""
    skin = figure.skin()
    away_m = np.linalg.norm(skin.points - [0.85, 1.43, 0.008], axis=1)
    share = 0.25 * np.clip(1 - away_m / 0.02, 0, 1)
    damaged = figure.moved(skin, ["middle_01_l", "middle_02_l", "middle_03_l"], "hand_l", share)
    figure.set_skin(damaged)
    return set(np.flatnonzero(np.abs(damaged.weights - skin.weights).sum(axis=1) > 0))


def in_other_axes(figure):
    nodes, scene = figure.json["nodes"], figure.json["scenes"][0]
    for number, node in enumerate(nodes):
        node["name"] = f"Bone.{number * 7 % len(nodes):03}"
    nodes.append({"children": scene["nodes"], "scale": [100] * 3, "translation": [3, 4, 5],
                  "rotation": [0.5 ** 0.5, 0, 0, 0.5 ** 0.5]})
    scene["nodes"] = [len(nodes) - 1]
    return figure


def in_another_pose(figure):
    curled(figure, 25).turn("upperarm_l", [0, 0, 1], -45).turn("upperarm_r", [0, 0, 1], 45)
    return figure.apply_pose()


def with_a_twist_bone(figure):
    return figure.add_helper("lowerarm_twist_l", "lowerarm_l", "lowerarm_l", "hand_l")


def remeshed(figure):
    return figure.set_skin(figure.skin().merged().subdivided().dual())


def hand_alone(figure):
    return figure.set_skin(figure.skin().part(figure.skin().points[:, 0] > WRIST_M))


@pytest.mark.parametrize("edit", [in_other_axes, in_another_pose, with_a_twist_bone, hand_alone,
                                  remeshed])
def test_from_restores_a_soft_patch_and_nothing_else(rigproof, sound, edit):
    figure, skin = Figure(sound), Figure(sound).skin()
    patch = softly_damaged(figure)
    assert apart_cm(sound, skin, figure.skin().weights) > 1
    figure.save(sound.with_name("in.glb"))
    edit(Figure(sound)).save(sound.with_name("other.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb", "--from", "other.glb")
    out = Figure(sound.with_name("out.glb"))
    assert apart_cm(sound, skin, out.skin().weights) < 0.2
    changed = [vertex for vertex, (a, b) in enumerate(zip(figure.weight_rows(), out.weight_rows()))
               if a != b]
    assert changed == report["vertices"]
    assert len(changed) == report["transfer"]["matched"] + report["transfer"]["inpainted"]
    assert len(set(changed) - patch) <= (len(patch) if edit is remeshed else 0)


def test_from_itself_changes_nothing_even_at_an_open_seam(rigproof, sound):
    body = "sample:open-seam"
    report = rigproof.json("skin", "repair", body, "out.glb", "--from", body, code=1)
    assert report["vertices"] == []
    assert "matched and 0 inpainted" in rigproof("skin", "repair", body, "out.glb", "--from",
                                                 sound).stdout


def test_from_restores_a_bad_sum_and_leaves_weights_that_are_only_rounded(rigproof, sound):
    figure = Figure(sound)
    steps = np.diff(np.round(255 * np.cumsum(figure["WEIGHTS_0"], axis=1)), prepend=0)
    steps[500] //= 2
    figure["WEIGHTS_0"] = steps.astype("u1")
    figure.save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb", "--from", sound)
    assert report["vertices"] == [500]


def test_from_spares_a_prop_and_a_bone_that_the_other_lacks(rigproof, sound):
    figure, hand = with_a_twist_bone(Figure(sound)), left_hand(sound)
    stick = hand._replace(points=(hand.points - [0.8, 1.42, 0]) * [0.1, 0.3, 6] + [0.8, 1.4, 0])
    figure.wear(all_on(Figure(sound), stick, "hand_l")).save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb", "--from", sound)
    assert report["vertices"] == [] and report["transfer"]["kept_bones"] == ["lowerarm_twist_l"]


def test_from_dresses_a_glove_that_is_alone_in_its_file(rigproof, sound):
    figure, glove = Figure(sound), flared(left_hand(sound))
    figure.set_skin(all_on(figure, glove, "hand_l")).save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb", "--from", sound, code=None)
    assert report["transfer"]["inpainted"] > 0
    assert apart_cm(sound, glove, Figure(sound.with_name("out.glb")).skin().weights) < 0.5


def test_bones_narrow_a_transfer_even_to_those_that_lost_their_skin(rigproof, sound):
    figure, skin = Figure(sound), Figure(sound).skin()
    damaged = figure.moved(skin, ["ring_02_l", "ring_03_l"], "ring_01_l")
    figure.set_skin(figure.moved(damaged, ["ring_02_r", "ring_03_r"], "ring_01_r"))
    figure.save(sound.with_name("in.glb"))
    report = rigproof.json("skin", "repair", "in.glb", "out.glb", "--from", sound,
                           "--bones", "ring_0[23]_l", code=1)
    assert skin.points[report["vertices"], 0].min() > 0
    is_left = skin.points[:, :1] > 0
    weights = np.where(is_left, Figure(sound.with_name("out.glb")).skin().weights, skin.weights)
    assert apart_cm(sound, skin, weights) < 0.1


def test_a_file_that_does_not_fit_is_refused_and_a_faulty_one_fails(rigproof, sound):
    figure = Figure(sound)
    figure.set_skin(figure.skin().merged().offset(0.05)).save(sound.with_name("blob.glb"))
    message = rigproof.refuses("skin", "repair", sound, "out.glb", "--from", "blob.glb")
    assert "matches only" in message
    assert not sound.with_name("out.glb").exists()
    assert "is an input" in rigproof.refuses("skin", "repair", "sample", sound, "--from", sound,
                                             "--force")
    done = rigproof("skin", "repair", sound, "out.glb", "--from", "sample:wrong-finger", code=1)
    assert "bring faults" in done.stderr
