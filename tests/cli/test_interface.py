"""Command lines, exit codes and JSON keys that users' scripts rely on. Rows are only ever added."""
import shlex
import shutil

import pytest
from conftest import PROGRAM, ROOT, Rigproof

QUICK = "--suite arm.reach.position --cases 20"
RUN = "run verdict cases report properties[]:name,body,verdict,cases,failures,worst,limit,unit"
STATE = """pose side fingertip_world_m shoulder_world_m blend:blending,progress,weight
    joints:shoulder_yaw_deg,shoulder_pitch_deg,shoulder_roll_deg,elbow_flex_deg,wrist_roll_deg
    joints:wrist_flex_deg,rod_slide_cm,finger_curl
    reach:error_cm,reachable,limited,distance_cm,max_reach_cm,hand_dir_error_deg,twist_error_deg
    reach:tolerance_cm jack:active,phase,time_s,feeding,reach_error_cm"""
STRETCH = "verdict torn_edges max_growth_cm max_ratio max_seam_gap_cm worst[]:a,b,rest_cm,posed_cm"

# A key is NAME, OBJECT:NAME,NAME, or LIST[]:NAME,NAME for a list that must not be empty.
INTERFACE = [
    (f"run {QUICK} --seed 3 --jobs 2 --db a.db --out site --label x --rig rig.json", 0, RUN),
    (f"run {QUICK} --subject ./two_bone.so --config float.json", 0, RUN),
    (f"run {QUICK} --subject-cmd 'rigproof arm serve' --shard 1/1", 0, RUN),
    ("run good.glb torn.glb --poses poses --cases 20", 1, RUN),
    ("list", 0, "properties[]:name,claim benchmarks[]:name,claim"),
    ("replay failure.json", 1, "verdict"),
    ("bench arm.blend --budget 0", 0, "benchmarks[]:name,ns_per_op"),
    ("bench arm.blend --budget 0 --against ./other", None, "benchmarks[]:name,ratio,verdict"),
    ("compare main latest", 1, "verdict reasons[]:"),
    ("compare 1 2 --db reports/rigproof.db", 0, "verdict reasons"),
    ("gate --baseline main 2", 0, "verdict reasons"),
    ("gate --baseline 1 latest", 1, "verdict reasons[]:"),
    ("gate --baseline absent 2", 3, "verdict reasons[]:"),
    ("history", 0, "runs[]:run,verdict"),
    ("report", 0, RUN),
    ("report main", 0, RUN),
    ("merge out.db reports/rigproof.db", 0, "copied"),
    ("prune", 0, ""),
    ("arm pose idle --png out.png", 0, STATE),
    ("arm curl index 0.5", 0, STATE),
    ("arm recipe 45 -5 10 25 40 15", 0, STATE),
    ("arm reach 40 -10 15 --effector palm", 0, STATE),
    ("arm reach 60 -10 15 1 0 0", 0, STATE),
    ("arm reach 60 -10 15 1 0 0 90 --effector fingertip", 0, STATE),
    ("arm reach 0.4 0.1 1.4 --world --effector pivot", 0, STATE),
    ("arm jack", 0, STATE),
    ("arm jack 0.55 0 1.45 1 0 0", 0, STATE),
    ("arm scenario character", 0, ""),
    ("arm import good.glb -o out.json", 0, ""),
    ("arm cases -o out.jsonl --cases 2", 0, ""),
    ("skin info good.glb", 0, "vertices edges joints hands[]:side,fingers"),
    ("skin stretch torn.glb --pose fist", 1, STRETCH),
    ("skin stretch torn.glb --pose poses/grab.json --canonical poses/canonical_rest.json", 1,
     STRETCH),
    ("skin stretch good.glb --pose poses/grab.json --direct --engine godot", 0, STRETCH),
    ("skin stretch good.glb --clip Grab --clip-from torn.glb --time 0.2 --pose grip", 0, STRETCH),
    ("skin stretch posed.glb good.glb", 0, STRETCH),
    ("skin displacement good.glb --pose relaxed --size 1", 0, "verdict max_cm"),
    ("skin displacement posed.glb good.glb", 0, "verdict max_cm"),
    ("skin prove good.glb", 0, "verdict open_edges"),
    ("skin prove torn.glb --witness out.json", 1, "verdict open_edges"),
    ("skin lint sample:bad-sums", 1, "findings[]:code,severity,count"),
    ("skin lever torn.glb", 1, "far[]: cross_midline[]:"),
    ("skin repair torn.glb out.glb", 0, "vertices[]:"),
    ("skin repair torn.glb out.glb --diagnose", 1, "vertices[]:"),
    ("skin repair good.glb out.glb --vertices 5,6", 0, "vertices"),
    ("skin repair good.glb out.glb --bones index_03_l", 0, "vertices[]:"),
    ("skin ownership good.glb l", 0, "verdict bones:index_01_l"),
    ("skin rest-deviation poses/canonical_rest.json posed.glb", 0, "bones:index_01_l max_deg"),
    ("skin canonical-rest good.glb -o out.json", 0, ""),
    ("skin clips good.glb --clip Grab", 0, "clips[]:name,mean_deg,max_deg,frozen"),
    ("skin harvest good.glb --clip Grab --frame 1 -o out.json", 0, ""),
    ("skin bake good.glb poses/grab.json out.glb", 0, ""),
    ("skin obj good.glb --pose flat --hand r -o out.obj", 0, ""),
    ("skin render good.glb torn.glb --pose fist --hand l -o pictures", 0, ""),
    ("skin sync poses poses_copy", 0, "verdict"),
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Bodies, poses, and three runs: `main`, one like it, and one that fails."""
    folder = tmp_path_factory.mktemp("interface")
    rigproof = Rigproof(folder)
    rigproof.env["PATH"] = str(PROGRAM.parent)
    (folder / "poses").mkdir()
    for line in ("skin sample -o good.glb", "skin sample cross-hand -o torn.glb",
                 "skin canonical-rest good.glb -o poses/canonical_rest.json",
                 "skin harvest good.glb --clip Grab --time 0.5 -o poses/grab.json",
                 "skin bake good.glb fist posed.glb", f"run {QUICK} --label main", f"run {QUICK}"):
        rigproof(*line.split())
    failed, = rigproof.json("run", "--suite", "selftest.expect", code=1)["properties"]
    rigproof("replay", failed["worst_case"]["failure"], "--export", "failure.json")
    shutil.copytree(folder / "poses", folder / "poses_copy")
    shutil.copy(ROOT / "fixtures/rigs/default.json", folder / "rig.json")
    (folder / "float.json").write_text('{"tolerance": {"cm": 0.05}}')
    (folder / "two_bone.so").symlink_to(PROGRAM.parent / "subjects/two_bone.so")
    (folder / "other").symlink_to(PROGRAM)
    return folder


@pytest.mark.parametrize("line, code, keys", INTERFACE, ids=[row[0] for row in INTERFACE])
def test_command_keeps_its_exit_code_and_keys(rigproof, prepared, line, code, keys):
    shutil.copytree(prepared, rigproof.folder, symlinks=True, dirs_exist_ok=True)
    rigproof.env["PATH"] = str(PROGRAM.parent)
    result = rigproof.json(*shlex.split(line), code=code)
    assert isinstance(result, dict)
    for key in keys.split():
        name, _, inner = key.partition(":")
        value = result[name.removesuffix("[]")]
        rows = value if name.endswith("[]") else [value]
        assert rows, key
        assert all(field in row for row in rows for field in inner.split(",") if field), key


@pytest.mark.parametrize("command, least, most", [
    ("init", 0, 0), ("list", 0, 1), ("compare", 0, 2), ("help", 0, 2), ("replay", 1, 1),
    ("skin ownership", 1, 2), ("skin stretch", 1, 2), ("skin bake", 3, 3), ("arm reach", 3, 7),
    ("arm jack", 0, 6), ("run", 0, None), ("skin render", 1, None), ("merge", 2, None)])
def test_usage_line_sets_how_many_operands_a_command_takes(rigproof, command, least, most):
    def said(count):
        return rigproof(*command.split(), *["x"] * count, code=None).stderr

    assert "usage:" not in said(most if most is not None else 9)
    if most is not None:
        assert "unexpected argument 'x'" in said(most + 1)
    if least:
        assert "usage:" not in said(least) and "too few arguments" in said(least - 1)


@pytest.mark.parametrize("command", ["run", "arm cases -o cases.jsonl"])
def test_mistyped_suite_is_refused_with_the_nearest_name(rigproof, command):
    said = rigproof.refuses(*command.split(), "--suite", "arm.reach.positon")
    assert "did you mean 'arm.reach.position'?" in said
