"""skin render's weight view and its before-and-after, judged by their pixels."""
import numpy as np
import pytest
from fbx_edit import from_glb
from glb_edit import Glb
from PIL import Image
from skin_edit import Figure

SIDE, GAP, LABEL = 160, 8, 24


def views(rigproof, *args):
    """Indexed by row, column, y, x and channel."""
    rigproof("skin", "render", *args, "--pixels", SIDE, "-o", "x.png")
    sheet = np.array(Image.open(rigproof.folder / "x.png")).astype(int)
    tops = [y for y in range(GAP + LABEL, len(sheet) - SIDE, GAP + LABEL + SIDE)
            if (sheet[y:y + SIDE, GAP].min(axis=1) < 255).all()]
    return np.array([[sheet[y:y + SIDE, x:x + SIDE]
                      for x in range(GAP, sheet.shape[1], GAP + SIDE)] for y in tops])


def weighted(view):
    return (view[..., 2] - view[..., 0] > 40) & (view[..., 0] > 0)


def ringed(view):
    return (abs(view - [204, 84, 0]) < 3).all(axis=-1)


def torn(view):
    return view[..., 2] - view[..., 0] > 200


def sample(rigproof, name):
    rigproof("skin", "sample", name, "-o", f"{name}.glb")
    return rigproof.folder / f"{name}.glb"


@pytest.mark.parametrize("bone", ["lowerarm_l", "index_02_r", "ring_0?_l"])
def test_a_sound_bone_takes_one_row_that_holds_all_its_weight(rigproof, bone):
    [row] = views(rigproof, "sample:figure", "--weights", bone, "--pose", "grip")
    blue = weighted(row)
    assert blue.sum() > 100 and not ringed(row).any()
    assert not blue[:, [0, -1]].any() and not blue[:, :, [0, -1]].any()


def test_the_colour_follows_the_weight(rigproof):
    sound, taken = (weighted(views(rigproof, body, "--weights", "ring_*_l", "--hand", "l")).sum()
                    for body in ("sample:figure", "sample:finger-on-wrist"))
    assert sound > 500 and taken == 0


@pytest.mark.parametrize("variant, bone, tints", [
    ("flank-on-forearm", "lowerarm_l", True), ("faint-weights", "hand_l", False)])
def test_stray_weight_is_ringed_and_has_its_own_row(rigproof, variant, bone, tints):
    body, own, stray, *_ = views(rigproof, f"sample:{variant}", "--weights", bone)
    assert all(ringed(view).any() for view in [*body, *stray])
    assert weighted(body).any() and weighted(own).mean() > 0.03
    assert (weighted(stray).mean() > 0.01) == tints


def test_stray_weight_stays_in_frame_when_a_pose_flings_it(rigproof):
    *_, stray = views(rigproof, "sample:cross-hand", "--weights", "index_03_l", "--pose", "fist")
    assert all(ringed(view).any() for view in stray)


def test_weights_go_into_a_model_once(rigproof, tmp_path):
    for name, options in (("weights", ["--weights", "lowerarm_l"]), ("clay", ["--focus", "body"])):
        rigproof("skin", "render", "sample:flank-on-forearm", *options, "-o", f"{name}.glb")
    weights, clay = Glb(tmp_path / "weights.glb"), Glb(tmp_path / "clay.glb")
    assert weights.json["accessors"] == clay.json["accessors"]
    colours = weights["COLOR_0"].astype(float)
    assert 0 < (colours[:, 2] > 2 * colours[:, 0]).mean() < 0.2


def test_a_bone_is_suggested_by_the_end_of_its_name(rigproof):
    glb = Glb(sample(rigproof, "figure"))
    for node in glb.json["nodes"]:
        node["name"] = "Персонаж:" + node.get("name", "")
    glb.save(rigproof.folder / "named.glb")
    assert "did you mean 'Персонаж:hand_l'?" in rigproof.refuses(
        "skin", "render", "named.glb", "--weights", "hand_l", "-o", "x.png")
    assert weighted(views(rigproof, "named.glb", "--weights", "Персонаж:hand_l")).any()


@pytest.mark.parametrize("faulty", [0, 1])
def test_a_pair_is_framed_on_the_fault_of_either(rigproof, faulty):
    old, new = np.roll(["sample:misbound-patch", "sample"], faulty)
    rows = views(rigproof, new, "--against", old, "--pose", "fist", "--heat", "--focus", "fault")
    assert len(rows) == 2 and torn(rows[faulty]).any() and not torn(rows[1 - faulty]).any()
    assert (rows[0, :3] == rows[1, :3]).all(axis=-1).mean() > 0.8, "the rest is drawn alike"


def test_faults_in_two_places_are_both_shown(rigproof):
    figure = Figure(sample(rigproof, "figure"))
    skin = figure.skin()
    for side in "lr":
        figure.set_skin(figure.moved(skin, [f"middle_03_{side}"], f"hand_{side}"))
        figure.save(rigproof.folder / f"{side}.glb")
    rows = views(rigproof, "r.glb", "--against", "l.glb", "--pose", "fist", "--heat",
                 "--focus", "fault")
    assert [torn(row[:3]).any() for row in rows] in ([True, False, False, True],
                                                     [False, True, True, False])


def test_a_pair_shares_its_cameras(rigproof):
    figure = Figure(sample(rigproof, "figure"))
    skin = figure.skin()
    figure.set_skin(skin.part(skin.points[:, 0] > 0)).save(rigproof.folder / "half.glb")
    whole, half = views(rigproof, "half.glb", "--against", "figure.glb", "--focus", "body")[:, 0]
    same = (whole == half).all(axis=-1)
    assert same[:, SIDE // 2 + 8:].all() and not same[:, :SIDE // 2].all()


@pytest.mark.parametrize("options", [[], ["--heat"], ["--weights", "index_01_l"], ["--hand", "r"]])
def test_a_pair_may_differ_in_format_and_vertices(rigproof, options):
    glb = sample(rigproof, "figure")
    from_glb(glb).save(glb.with_suffix(".fbx"))
    figure = Figure(glb)
    figure.set_skin(figure.skin().subdivided()).save(rigproof.folder / "fine.glb")
    rows = views(rigproof, "fine.glb", "--against", "figure.fbx", "--pose", "fist", *options)
    assert len(rows) == (2 if len(options) == 2 else 4)
    assert (abs(rows[::2] - rows[1::2]).max(axis=-1) < 40).mean() > 0.98


def test_stray_weight_that_is_gone_keeps_its_row(rigproof):
    *_, before, after = views(rigproof, "sample:figure", "--against", "sample:flank-on-forearm",
                              "--weights", "lowerarm_l")
    assert weighted(before).mean() > 0.01 > weighted(after).mean()
    assert ringed(before).any() and not ringed(after).any()


def test_a_vertex_is_counted_in_the_body_and_not_the_old_file(rigproof):
    figure = Figure(sample(rigproof, "figure"))
    fine = figure.skin().subdivided()
    figure.set_skin(fine).save(rigproof.folder / "fine.glb")
    rows = views(rigproof, "fine.glb", "--against", "figure.glb", "--vertex", len(fine.points) - 1)
    assert [(row.sum(axis=-1) == 0).any() for row in rows] == [False, True]


@pytest.mark.parametrize("arguments, message", [
    ("sample --weights hnad_l -o x.png", "no joint matches 'hnad_l'; did you mean 'hand_l'?"),
    ("sample --weights hand_l --heat -o x.png", "drop one"),
    ("sample:figure --against sample:nameless --weights hand_l -o x.png", "nameless: --weights"),
    ("sample --against sample --with-rest -o x.png", "drop one"),
    ("sample --against sample -o x.glb", "give -o a .png"),
    ("sample --against gone.glb -o x.png", "gone.glb"),
    ("x.obj --against sample -o x.png", "drop --against")])
def test_what_cannot_be_drawn_is_refused(rigproof, tmp_path, arguments, message):
    assert message in rigproof.refuses("skin", "render", *arguments.split())
    assert not list(tmp_path.iterdir())
