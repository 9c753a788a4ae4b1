"""What a torn hand's failure shows: the place, the blame, the repair command and the pictures."""
import json
import re
import sqlite3
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from glb_edit import Glb
from PIL import Image
from validator import gltf_errors

NAMED = ("--suite", "skin.named_poses")
RANDOM = ("--suite", "skin.random_poses", "--cases", 300)


def sample(rigproof, variant, name=None):
    path = rigproof.folder / (name or f"{variant}.glb")
    rigproof("skin", "sample", variant, "-o", path)
    return path


def explanation(rigproof, *args):
    return rigproof.json("run", *args, code=1)["properties"][0]["worst_case"]["explanation"]


def blame(text):
    listed = re.search(r"^vertices to blame: ([\d, ]*\d)", text, re.M)[1]
    return (set(re.findall(r"^weights to blame: those on (.*) drag", text, re.M)),
            {int(number) for number in listed.split(",")})


def shell(rigproof, command):
    done = subprocess.run(["sh", "-c", command], cwd=rigproof.folder, env=rigproof.env,
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("variant, place, bones", [
    ("cross-hand", "right index", {"index_02_l", "index_03_l"}),
    ("wrong-finger", "right ring", {"middle_03_r"}),
    ("misbound-patch", "right middle", {"hand_r"})])
def test_only_what_was_planted_is_blamed(rigproof, variant, place, bones):
    torn, sound = sample(rigproof, variant), sample(rigproof, "sound")
    rows = zip(Glb(torn).weight_rows(), Glb(sound).weight_rows())
    planted = {vertex for vertex, (a, b) in enumerate(rows) if a != b}
    text = explanation(rigproof, torn, *RANDOM)
    assert f"where: the {place} finger" in text
    assert blame(text)[0] == bones and blame(text)[1] <= planted


def test_a_light_weight_on_a_real_body_is_blamed_and_not_the_heaviest(rigproof, corpus):
    text = explanation(rigproof, corpus / "bodies/human-sintel.glb", "--suite", "skin.proof")
    assert "18380 follows clavicle_r" in text and "where: the right shoulder" in text
    assert blame(text)[0] == {"hand_l"}


def test_an_open_seam_blames_both_sides_and_no_bone(rigproof):
    for suite in "skin.named_seams", "skin.clips":
        text = explanation(rigproof, "sample:open-seam", "--suite", suite)
        ends = re.search(r"open seam (\d+)-(\d+)", text).groups()
        assert blame(text) == (set(), set(map(int, ends)))


def test_replay_saves_pictures_of_the_pose_that_fails(rigproof, tmp_path):
    rigproof("run", "sample:misbound-patch", *NAMED, code=1)
    files = rigproof.json("replay", 1, "--out", "out", "--png", "one.png", code=1)["files"]
    assert sorted(files) == ["one.png", "out/edge_lengths.svg", "out/fault.glb", "out/fault.png",
                             "out/pose.json"]
    assert (tmp_path / "one.png").read_bytes() == (tmp_path / "out/fault.png").read_bytes()
    pixels = np.asarray(Image.open(tmp_path / "one.png").convert("RGB")).astype(int)
    torn = pixels[..., 2] - pixels[..., 0] > 150
    assert not torn[:260].any() and torn[280:520].sum() > 200, "blue lines in the posed row only"
    assert "limit" in "".join(ElementTree.parse(tmp_path / "out/edge_lengths.svg").getroot()
                              .itertext())

    rigproof("skin", "obj", "sample:misbound-patch", "--pose", "out/pose.json", "--direct",
             "-o", "posed.obj")
    posed_m = np.array([line.split()[1:] for line in (tmp_path / "posed.obj").open()
                        if line.startswith("v ")], float)
    model = Glb(tmp_path / "out/fault.glb")
    positions_m = model["POSITION"]
    assert max(np.linalg.norm(posed_m - at, axis=1).min() for at in positions_m) < 1e-5
    triangles = model.read(model.json["meshes"][0]["primitives"][0]["indices"]).reshape(-1, 3)
    sides_m = np.linalg.norm(positions_m[triangles[:, 0]] - positions_m[triangles[:, 1]], axis=1)
    green = model["COLOR_0"][:, 1] / 65535
    assert green[triangles[sides_m.argmax(), :2]].max() < 0.05 and np.median(green) > 0.5


@pytest.mark.parametrize("variant, suite", [("cross-hand", "skin.clips"), ("bad-sums", "skin.lint"),
                                            ("fused", "skin.named_patches")])
def test_posed_models_are_valid_gltf(rigproof, tmp_path, variant, suite):
    rigproof("run", f"sample:{variant}", "--suite", suite, code=1)
    rigproof("replay", 1, "--out", ".", code=1)
    rigproof("skin", "render", f"sample:{variant}", "--pose", "fist", "--heat", "-o", "hands.glb")
    assert gltf_errors(tmp_path / "fault.glb") == gltf_errors(tmp_path / "hands.glb") == set()


def test_replay_does_not_write_over_an_input(rigproof):
    body = sample(rigproof, "cross-hand", "fault.glb")
    before = body.read_bytes()
    rigproof("run", "fault.glb", *NAMED, code=1)
    assert "is an input" in rigproof.refuses("replay", 1, "--out", ".")
    assert "is an input" in rigproof.refuses("replay", 1, "--png", "reports/rigproof.db")
    assert body.read_bytes() == before


def test_one_fault_gets_one_set_of_pictures(rigproof, tmp_path):
    text = rigproof("run", "sample:cross-hand", "--cases", 20, code=1).stdout
    failed = re.findall(r"^fail +(skin\S+)", text, re.M)
    assert len(failed) > 5 and re.findall(r"^fail: (\S+)", text, re.M) == failed[:1]
    others = re.findall(r"^    (skin\S+): rigproof replay (\d+)$", text, re.M)
    assert [name for name, _ in others] == failed[1:]
    assert rigproof.json("replay", others[-1][1], code=1)["name"] == failed[-1]
    page = (tmp_path / "reports/index.html").read_text()
    assert page.count('download="fault.glb"') == 1
    links = re.findall(r'pictures of the right index finger are under <a href="#(.*?)"', page)
    assert len(links) == len(failed) - 1 and len(set(links)) == 1
    assert 'download="fault.glb"' in page.split(f'id="{links[0]}"')[1].split('class="row"')[0]


def test_a_place_with_no_picture_says_how_to_draw_one(rigproof, tmp_path):
    rigproof("run", "sample:cross-hand", *NAMED, code=1)
    with sqlite3.connect(tmp_path / "reports/rigproof.db") as database:
        database.execute("DELETE FROM attachments")
    rigproof("report", code=None)
    [command] = re.findall(r"For its pictures, run <code.*?>rigproof (.*?)<",
                           (tmp_path / "reports/index.html").read_text())
    rigproof(*command.split(), code=1)
    assert (tmp_path / "pictures/fault.png").exists()


def test_a_waived_result_says_what_its_measure_is_of(rigproof, tmp_path):
    page = tmp_path / "reports/index.html"
    rigproof("run", "sample:cross-hand", *NAMED, code=1)
    assert "Outside what is waived" not in page.read_text()
    rigproof("waive", 1, "--reason", "a glove", "--until", "2099-01-01")
    rigproof("run", "sample:cross-hand", *NAMED)
    assert "Outside what is waived, 0 of 4 cases failed" in page.read_text()


def test_the_same_place_on_another_body_is_told_again(rigproof):
    bodies = [sample(rigproof, "cross-hand", name).name for name in ("a.glb", "b.glb")]
    text = rigproof("run", *bodies, "--suite", "skin.named_*", code=1).stdout
    assert re.findall(r"^fail: \S+ on (.*)", text, re.M) == bodies


@pytest.mark.parametrize("failure", [("1", "--db", "my runs.db"), ("kept/tear.json",)])
@pytest.mark.parametrize("flags", [("--hands", "map.json", "--engine", "godot"),
                                   ("--config", "project.json")])
def test_the_repair_command_of_a_replay_reads_the_body_as_the_run_did(rigproof, tmp_path, flags,
                                                                      failure):
    model = Glb(sample(rigproof, "misbound-patch"))
    names = {node["name"]: f"os{i}" for i, node in enumerate(model.json["nodes"]) if "name" in node}
    for node in model.json["nodes"]:
        node["name"] = names.get(node.get("name"), "")
    model.save(tmp_path / "hero.glb")
    hands = {side: {"wrist": names[f"hand_{side}"], **{
        digit.replace("pinky", "little"): [names[f"{digit}_0{joint}_{side}"] for joint in (1, 2, 3)]
        for digit in ("thumb", "index", "middle", "ring", "pinky")}} for side in "lr"}
    (tmp_path / "map.json").write_text(json.dumps(hands))
    (tmp_path / "project.json").write_text(
        json.dumps({"bodies": [{"path": "hero.glb", "hands": hands}]}))
    rigproof("run", "hero.glb", *flags, *NAMED, "--db", "my runs.db", code=1)
    rigproof("replay", 1, "--db", "my runs.db", "--export", "kept/tear.json")

    [command] = re.findall(r"^ *to mend: (.*)", rigproof("replay", *failure, code=1).stdout, re.M)
    shell(rigproof, command)
    rigproof("replay", *failure, "--body", "hero-mended.glb")


def test_repair_refuses_a_failure_that_cannot_give_its_settings(rigproof):
    rigproof("run", "--suite", "selftest.*", "--cases", 20, "--timeout", 0.2, code=1)
    repair = ("skin", "repair", "sample", "--diagnose", "--failure", 1)
    assert "judges no body" in rigproof.refuses(*repair)
    assert "only one of" in rigproof.refuses(*repair, "--config", "any.json")


@pytest.mark.parametrize("bones, cause", [(["index_01_r", "index_2_r"], "no bone 'index_2_r'"),
                                          (["index_01_r", "index_02_l"], "does not continue"),
                                          ("index_01_r", "index: ")])
@pytest.mark.parametrize("flag, wrap", [
    ("--hands", lambda hands: hands),
    ("--config", lambda hands: {"seed": 2, "hands": hands}),
    ("--config", lambda hands: {"bodies": ["sample:slivers", {"path": "sample", "hands": hands}]})])
def test_a_mistake_in_a_hand_map_gives_its_line(rigproof, tmp_path, flag, wrap, bones, cause):
    text = json.dumps(wrap({"l": {"wrist": "hand_l"}, "r": {"wrist": "hand_r", "index": bones}}),
                      indent=1)
    (tmp_path / "my.json").write_text(text)
    line = text[:text.index('"index"')].count("\n") + 1
    for command in ("run",), ("skin", "info"):
        message = rigproof.refuses(*command, "sample", flag, "my.json")
        assert f"sample: my.json: line {line}: " in message and cause in message


def test_properties_that_cannot_run_for_one_reason_share_a_row(rigproof, tmp_path):
    model = Glb(sample(rigproof, "sound"))
    nodes = model.json["nodes"]
    joints = model.json["skins"][0]["joints"]
    for i, joint in enumerate(joints):
        nodes[joint].update(name=f"os{i}", children=joints[i + 1:i + 2], translation=[0, 0.1, 0])
    del nodes[joints[-1]]["children"], model.json["animations"]
    model.json["skins"][0].pop("inverseBindMatrices")
    model.save(tmp_path / "blob.glb")
    text = rigproof("run", "blob.glb", code=3).stdout
    [more] = re.findall(r"^inconclusive .* and (\d+) more: no hands were found", text, re.M)
    assert text.count("no hands were found") == 2, "in the finding, and in one row"
    assert f"{int(more) + 1} inconclusive" in text

    rigproof("run", "blob.glb", "sample:cross-hand", *NAMED, code=1)
    page = (tmp_path / "reports/index.html").read_text()
    assert re.findall(r'<h3 id="body-.*?">(.*?)<', page) == ["sample:cross-hand", "blob.glb"]


@pytest.mark.parametrize("name", ["<script>", '"; DROP', "`touch ran`", "手_L", "$(touch ran)'",
                                  "\x1b[2J\nto mend: touch ran"])
def test_names_stay_text(rigproof, tmp_path, name):
    """The name is both the guilty bone's and the file's. Repair needs the hand map too."""
    model = Glb(sample(rigproof, "misbound-patch"))
    next(node for node in model.json["nodes"] if node.get("name") == "hand_r")["name"] = name
    fingers = {digit.replace("pinky", "little"): [f"{digit}_0{joint}_r" for joint in (1, 2, 3)]
               for digit in ("thumb", "index", "middle", "ring", "pinky")}
    shown = name.replace("\n", " ")
    (tmp_path / "my map.json").write_text(json.dumps({"r": {"wrist": shown, **fingers}}))
    stem = name if name.isprintable() else "hero"
    model.save(tmp_path / f"{stem}.glb")

    text = rigproof("run", f"{stem}.glb", "--hands", "my map.json", *NAMED, code=1).stdout
    assert f"those on {shown} drag".replace("\x1b", "\ufffd") in text and "\x1b" not in text
    assert "<script>" not in (tmp_path / "reports/index.html").read_text()
    rigproof("replay", 1, "--out", "out", code=1)
    ElementTree.parse(tmp_path / "out/edge_lengths.svg")
    [command] = re.findall(r"^ *to mend: (.*)", text, re.M)
    shell(rigproof, command)
    rigproof("replay", 1, "--body", f"{stem}-mended.glb")
    assert not (tmp_path / "ran").exists()
