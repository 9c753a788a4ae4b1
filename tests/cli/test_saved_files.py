"""Files as people and their editors save them."""
import json
import shutil
import subprocess
from decimal import Decimal

import pytest
from conftest import ROOT

POSE = {"bones": {"index_01_l": [0.6, 0, 0, 0.8], "middle_02_l": [0.25, 0.125, 0, 1]}}
RIG = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
RIG["limits"]["shoulder_cone_deg"] = 62.5
CONFIG = {"size": 1.25, "seed": 1000, "thresholds": {"tear_ratio": 1.125, "tear_floor_cm": 0.1}}

# What each holds, its flag, and a command whose result depends on it.
KINDS = {
    "pose": (POSE, "--pose", ("skin", "displacement", "sample", "--direct")),
    "rig": (RIG, "--rig", ("arm", "reach", -20, 60, 10)),
    "config": (CONFIG, "--config", ("skin", "stretch", "sample", "--pose", "fist")),
}


def backwards_with_exponents(value):
    if isinstance(value, dict):
        return "{%s}" % ",".join(f"{json.dumps(key)}\t:{backwards_with_exponents(item)}"
                                 for key, item in reversed(value.items()))
    if isinstance(value, list):
        return "[%s]" % ",".join(map(backwards_with_exponents, value))
    return f"{Decimal(repr(value)):E}" if type(value) in (int, float) else json.dumps(value)


def saved_forms(value):
    text = json.dumps(value, indent=2).replace("\n", "\r\n") + "\r\n"
    forms = [text.encode(), text.replace("\n", "").encode(),
             backwards_with_exponents(value).encode(), text.encode("utf-16-le")]
    return forms + [("\ufeff" + text).encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be")]


def result(rigproof, kind, path, **options):
    _, flag, command = KINDS[kind]
    done = rigproof(*command, flag, path, "--json", code=None, **options)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", KINDS)
def test_every_form_gives_the_same_result(rigproof, tmp_path, kind):
    value, _, command = KINDS[kind]
    (tmp_path / "a.json").write_text(json.dumps(value))
    clean = result(rigproof, kind, "a.json")
    assert clean != rigproof(*command, "--json", code=None).stdout
    path = tmp_path / "Mes données 手/a.json"
    path.parent.mkdir()
    for form in saved_forms(value):
        path.write_bytes(form)
        told = result(rigproof, kind, path).replace(f"{path.parent}/", "")
        assert told.replace("'a.json'", "a.json") == clean, form[:40]


@pytest.mark.parametrize("order", [list, reversed])
def test_the_order_of_overlapping_limits_changes_nothing(rigproof, tmp_path, order):
    limits = [("arm.layout.lengths", 3), ("arm.layout.*", 2), ("arm.*", 1), ("arm.*.parts", 5),
              ("arm.*attached", 4), ("arm.l*ttached", 3.5)]
    (tmp_path / "rigproof.json").write_text(json.dumps({"limits": dict(order(limits))}))
    run = rigproof.json("run", "--suite", "arm.layout", "--cases", 10)
    found = {p["name"]: p["limit"] for p in run["properties"]}
    assert [found[f"arm.layout.{name}"] for name in ("lengths", "parts", "attached")] == [3, 2, 3.5]


@pytest.fixture(scope="module")
def comma_locale(tmp_path_factory):
    """The environment of a locale with a decimal comma, in which I is not the capital of i."""
    folder = tmp_path_factory.mktemp("locales")
    if not shutil.which("localedef") or subprocess.run(
            ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"]).returncode:
        pytest.skip("needs the locales package")
    env = {"LOCPATH": str(folder), "LC_ALL": "tr_TR"}
    assert subprocess.check_output(["locale", "decimal_point"], env=env) == b",\n"
    return env


def test_the_locale_changes_nothing(rigproof, tmp_path, comma_locale):
    for kind, (value, _, _) in KINDS.items():
        (tmp_path / "é.json").write_text(json.dumps(value))
        assert (result(rigproof, kind, "é.json", env=rigproof.env | comma_locale)
                == result(rigproof, kind, "é.json", env=rigproof.env | {"LC_ALL": "C"}))


@pytest.mark.parametrize("escaped", [False, True])
def test_a_config_names_paths_with_spaces_and_accents(rigproof, tmp_path, escaped):
    rigproof("skin", "sample", "-o", "mon jeu/modèles 3D/héros 𠮷.glb")
    config = {"bodies": ["modèles 3D\\héros 𠮷.glb"], "suites": ["skin.lint"]}
    (tmp_path / "mon jeu/c.json").write_text(json.dumps(config, ensure_ascii=escaped), "utf-16")
    lint, = rigproof.json("run", "--config", "mon jeu/c.json")["properties"]
    assert (lint["body"], lint["verdict"]) == ("mon jeu/modèles 3D/héros 𠮷.glb", "pass")


def test_a_windows_path_that_reads_as_an_escape_is_explained(rigproof, tmp_path):
    (tmp_path / "rigproof.json").write_text(r'{"bodies": ["bodies\troll.glb"]}')
    assert "write a backslash as" in rigproof.refuses("run")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("encoding, slip, words", [
    ("utf-16", '"a": [1,],', "line 3, column 9: not valid JSON"),
    ("utf-8-sig", "/* ours */", "line 3, column 2: not valid JSON"),
    ("cp1252", '"é": 1,', "line 3, column 2: not UTF-8"),
])
def test_a_slip_gets_its_line_and_cause(rigproof, tmp_path, kind, encoding, slip, words):
    value, flag, command = KINDS[kind]
    (tmp_path / "a.json").write_text("{\r\n\r\n" + slip + json.dumps(value)[1:], encoding)
    assert f"a.json: {words}" in rigproof.refuses(*command, flag, "a.json")


@pytest.mark.parametrize("name, command", [("a.json", ("run", "--config")),
                                           ("a.gltf", ("skin", "info"))])
@pytest.mark.parametrize("ending", [b"}", b"\x00\xd8}\x00"])
def test_broken_utf16_is_named(rigproof, tmp_path, name, command, ending):
    (tmp_path / name).write_bytes("\ufeff{".encode("utf-16-le") + ending)
    assert f"{name}: byte 4: the UTF-16 text is broken" in rigproof.refuses(*command, name)


def test_a_mistake_in_a_rig_part_gets_its_own_line(rigproof, tmp_path):
    rig = json.loads(json.dumps(RIG))
    rig["parts"][3]["ofset_cm"] = 1
    text = json.dumps(rig, indent=1)
    (tmp_path / "a.json").write_text(text)
    line = text[:text.index("ofset_cm")].count("\n") + 1
    assert f"line {line}: parts: " in rigproof.refuses("arm", "pose", "idle", "--rig", "a.json")


@pytest.mark.parametrize("name, start", [
    ("hero.glb", b"BLENDER-v402"), ("hero.BLEND", b"\x28\xb5\x2f\xfd"), ("hero.glb", b"\x1f\x8b")])
def test_blend_files_get_the_way_to_convert_them(rigproof, tmp_path, name, start):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / name).write_bytes(start + bytes(101))
    for command in (("run", "models"), ("skin", "info", f"models/{name}")):
        message = rigproof.refuses(*command)
        assert f"models/{name}: " in message and "Export > glTF 2.0" in message


def test_a_source_with_no_export_beside_it_is_mentioned(rigproof, tmp_path):
    rigproof("skin", "sample", "-o", "models/hero.glb")
    for name in ("hero.blend", "imp.blend"):
        (tmp_path / "models" / name).write_bytes(b"source")
    warnings = rigproof("run", "models", "--suite", "skin.lint").stderr
    assert "imp.blend: not checked" in warnings and "Export > glTF 2.0" in warnings
    assert "hero.blend" not in warnings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_glb_that_was_saved_as_text_is_named(rigproof, tmp_path, encoding):
    rigproof("skin", "sample", "--vertices", "400", "-o", "a.glb")
    (tmp_path / "b.glb").write_text((tmp_path / "a.glb").read_text("latin-1"), encoding)
    assert "b.glb: is a GLB that was saved as text" in rigproof.refuses("skin", "info", "b.glb")
