"""`skin repair` over whole arms: how near it comes to the sound body, what it says of its result,
and when a run recommends it."""
import json
import shlex

import figure_judge
import numpy as np
import pytest
from skin_edit import Figure
from test_skin_repair import apart_cm, changed, sample

FINGERS = ("thumb", "index", "middle", "ring", "pinky")


def harm_cm(rigproof, body, sound="figure"):
    return figure_judge.harm_cm(figure_judge.Figure(body),
                                figure_judge.Figure(sample(rigproof, sound)))


def repaired(rigproof, body):
    assert rigproof.json("skin", "repair", body, "mended.glb")["vertices"]
    return rigproof.folder / "mended.glb"


def repainted(rigproof, paint, sides, variant="figure"):
    figure = Figure(sample(rigproof, variant))
    skin = figure.skin()
    for side in sides:
        skin = paint(figure, skin, side)
    return figure.set_skin(skin).save(rigproof.folder / "in.glb")


def finger(name, side):
    return [f"{name}_0{joint}_{side}" for joint in (1, 2, 3)]


def place(figure, bone):
    return figure.joint_worlds()[figure.names().index(bone), :3, 3]


def finger_on_wrist(figure, skin, side):
    return figure.moved(skin, finger("ring", side), f"hand_{side}")


def palm_on_thumb(figure, skin, side):
    return figure.moved(skin, [f"hand_{side}"], f"thumb_02_{side}")


def forearm_on_upper_arm(figure, skin, side):
    return figure.moved(skin, [f"lowerarm_{side}"], f"upperarm_{side}")


def upper_arm_on_spine(figure, skin, side):
    return figure.moved(skin, [f"upperarm_{side}"], "spine_03")


def stiff_thumb(figure, skin, side):
    return figure.moved(skin, finger("thumb", side)[1:], f"thumb_01_{side}")


def thigh_on_hand(figure, skin, side):
    reach = np.linalg.norm(skin.points - place(figure, f"middle_01_{side}"), axis=1) / 0.05
    return figure.moved(skin, figure.names(), f"thigh_{side}", 0.3 * np.clip(1 - reach ** 2, 0, 1))


def swapped_groups(figure, skin, side):
    first, second = ([figure.names().index(bone) for bone in finger(name, side)]
                     for name in ("index", "ring"))
    weights = skin.weights.copy()
    weights[:, first + second] = weights[:, second + first]
    return skin._replace(weights=weights)


def envelopes(figure, skin, side):
    """Each bone of the hand takes all the skin within 5 cm, by distance."""
    bones = [bone for name in FINGERS for bone in finger(name, side)] + [f"hand_{side}"]
    columns, weights = [figure.names().index(bone) for bone in bones], skin.weights.copy()
    inside = weights[:, columns].sum(axis=1) > 0.99
    for bone, column in zip(bones, columns):
        centre = weights[:, column] @ skin.points / weights[:, column].sum()
        reach = np.linalg.norm(skin.points[inside] - centre, axis=1) / 0.05
        weights[inside, column] = np.clip(1 - reach ** 2, 1e-3 / (1 + reach), 1)
    return skin._replace(weights=weights / weights.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("fault", [
    "flank-on-forearm", "thigh-on-hand", "elbow-on-other-arm", "shoulder-seam", "finger-on-wrist",
    "stiff-finger", "palm-on-thumb", "sleeve-on-upper-arm", "glove-no-distal"])
def test_a_fault_of_one_arm_is_undone(rigproof, fault):
    assert harm_cm(rigproof, repaired(rigproof, sample(rigproof, fault))) < 1


@pytest.mark.parametrize("paint, limit_cm", [
    (finger_on_wrist, 2), (palm_on_thumb, 2), (forearm_on_upper_arm, 2), (envelopes, 2),
    (thigh_on_hand, 1), (swapped_groups, 0.001)])
def test_a_fault_of_both_arms_is_mended(rigproof, paint, limit_cm):
    assert harm_cm(rigproof, repaired(rigproof, repainted(rigproof, paint, "lr"))) < limit_cm


@pytest.mark.parametrize("right", [finger_on_wrist, palm_on_thumb])
def test_neither_arm_takes_the_other_one_s_fault(rigproof, right):
    def paint(figure, skin, side):
        return (right if side == "r" else thigh_on_hand)(figure, skin, side)

    assert harm_cm(rigproof, repaired(rigproof, repainted(rigproof, paint, "lr"))) < 1


def test_a_bone_that_lost_all_its_skin_gets_back_what_its_twin_has(rigproof):
    """Even on the trunk, where no check finds that skin wrong."""
    mended = Figure(repaired(rigproof, repainted(rigproof, upper_arm_on_spine, "r"))).skin()
    assert abs(mended.weights - Figure(sample(rigproof, "figure")).skin().weights).max() < 0.01


def test_a_stiff_thumb_is_mended_without_repainting_its_base(rigproof, corpus):
    """This artist gave the thumb more of the palm than the skeleton would."""
    sound = corpus / "bodies/human-male.glb"
    figure = Figure(sound)
    skin = stiff_thumb(figure, stiff_thumb(figure, figure.skin(), "l"), "r")
    body = figure.set_skin(skin).save(rigproof.folder / "in.glb")
    assert apart_cm(rigproof, repaired(rigproof, body), sound) < 1.2


def test_a_hand_that_rests_curled_is_painted_as_it_was_bound(rigproof):
    body = repainted(rigproof, finger_on_wrist, "l", "curled-rest")
    assert harm_cm(rigproof, repaired(rigproof, body), "curled-rest") < 0.1


def test_the_other_side_guides_though_its_vertices_differ(rigproof):
    figure = Figure(sample(rigproof, "figure"))
    skin = figure.skin().merged()
    is_right = skin.points[:, [0]] * place(figure, "hand_r")[0] > 0
    skin = skin._replace(points=np.where(is_right, skin.dual().points, skin.points),
                         weights=np.where(is_right, skin.dual().weights, skin.weights))
    sound = figure.set_skin(skin).save(rigproof.folder / "sound.glb")
    body = figure.set_skin(envelopes(figure, skin, "l")).save(rigproof.folder / "in.glb")
    assert figure_judge.harm_cm(figure_judge.Figure(repaired(rigproof, body)),
                                figure_judge.Figure(sound)) < 1


@pytest.mark.parametrize("variant, code", [("stiff-finger", 0), ("orphaned-hand", 1), ("paw", 0)])
def test_the_verdict_is_that_of_a_run_on_the_result(rigproof, variant, code):
    report = rigproof.json("skin", "repair", sample(rigproof, variant), "out.glb", code=code)
    assert not (rigproof.folder / "reports").exists()
    run = rigproof.json("run", "out.glb", code=code)
    assert (report["verdict"], report["findings"]) == (run["verdict"], run["findings"])


def test_what_a_run_lets_pass_does_not_change(rigproof):
    body = sample(rigproof, "stiff-finger")
    (rigproof.folder / "rigproof.json").write_text(json.dumps({"skip": ["skin.lint"]}))
    assert rigproof.json("skin", "repair", body, "out.glb")["vertices"] == []
    assert changed(body, rigproof.folder / "out.glb") == []


def test_the_recommended_command_mends_the_finding(rigproof):
    body = sample(rigproof, "stiff-finger").name
    finding = rigproof.json("run", body, "--cases", 40, code=1)["findings"][0]
    advice, command = finding["fix"].split(", or run: ")
    assert "move weight from middle_01_r to middle_03_r" in advice
    assert "no fault is left" in rigproof(*shlex.split(command)[1:]).stdout


def test_repair_is_not_recommended_where_it_would_not_help(rigproof):
    """Nothing is painted while another part of the skeleton is wrong."""
    body = repainted(rigproof, finger_on_wrist, "l", "finger-pivots-outside")
    assert "skin repair" not in rigproof("run", body, "--cases", 40, code=1).stdout
    findings = rigproof.json("run", body, "--cases", 40, code=1)["findings"]
    fix, = (one["fix"] for one in findings if one["code"] == "misplaced-skin")
    assert "from hand_l to ring_03_l" in fix
    assert rigproof.json("skin", "repair", body, "out.glb", code=1)["vertices"] == []
