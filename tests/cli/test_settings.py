"""Walks the table of settings, as `help --format settings` prints it."""
import json
import re
import subprocess

import pytest
from conftest import PROGRAM
from gate_project import POSITION, project_fixture  # noqa: F401

# A value and a looser one, for settings that have no default to scale.
STRICT_AND_LOOSE = {
    "off": (True, False),
    "more": (["ring"], ["ring", "little"]),
    "fewer": (["root", "lowerarm_*"], ["root"]),
    "narrower": ({}, {"wrist": {"flex_deg": [-60, 70]}}),
    "wider": ({}, {"wrist": {"flex_deg": [-120, 105]}}),
}
# By what --help calls a flag's value: one to give, and what the config then holds.
FLAG_VALUES = {
    None: (None, True), "N": ("3", 3), "S": ("2", 2), "SECONDS": ("7", 7),
    "DIR": ("poses", "poses"), "POSE": ("fist", "fist"), "PATH": ("kept", ["kept"]),
    "GLOBS": ("root,hand_*", ["root", "hand_*"]), "gltf|godot": ("godot", "godot"),
    "JOINT.AXIS=LOW:HIGH": ("tip.flex=-1:2.5", {"tip": {"flex_deg": [-1, 2.5]}}),
}


@pytest.fixture(name="table", scope="module")
def table_fixture():
    text = subprocess.check_output([PROGRAM, "help", "--format", "settings"], encoding="utf-8")
    head, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]]
                      for line in text.splitlines())
    assert all(len(row) == len(head) for row in rows)
    return [dict(zip(head, row)) for row in rows]


def flags_of(rigproof, *command):
    return re.findall(r"^  (--?[a-z-]+) (\S+)?", rigproof(*command, "--help").stdout, re.M)


def test_each_flag_sets_its_key(project, table):
    rigproof, folder = project.rigproof, project.folder
    (folder / "rigproof.json").unlink()
    (folder / "kept").mkdir()
    (folder / "map.json").write_text('{"l": {"wrist": "hand_l"}}')
    values = {flag: FLAG_VALUES.get(value or None, ("unread", "unread"))
              for flag, value in flags_of(rigproof, "run")}
    values |= {"--clip-from": ("a", ["a"]),
               "--hands": ("map.json", {"l": {"wrist": "hand_l"}})}
    tool = rigproof.json("list", "tools.*")["properties"][0]["name"]
    values["--suite"] = values["--skip"] = tool, [tool]
    for row in filter(lambda row: row["Flag"], table):
        word, expected = values[row["Flag"]]
        rest = {"--suite": tool, "--cases": 1, row["Flag"]: word}
        project.run(*(word for pair in rest.items() for word in pair if word), code=None)
        (config,), = project.sql("SELECT config FROM runs ORDER BY id DESC LIMIT 1")
        assert json.loads(config).get(row["Key"]) == expected, row["Flag"]


def test_no_command_has_a_flag_twice(rigproof):
    """A new setting's flag must not take the name of one of a command's own."""
    for command in re.findall(r"^  ([a-z-]+(?: [a-z-]+)?) +[A-Z]", rigproof("--help").stdout, re.M):
        flags = [flag for flag, _ in flags_of(rigproof, *command.split())]
        assert len(flags) == len(set(flags)), command


def config_of(rows, loose):
    config = {}
    for row in rows:
        strict = float(row["Default"] or 1)
        pair = STRICT_AND_LOOSE.get(row["Looser if"]) or (
            strict, strict * (2 if row["Looser if"] == "higher" else 0.5))
        group, _, key = row["Key"].rpartition(".")
        (config.setdefault(group, {}) if group else config)[key] = pair[loose]
    return config


def test_the_gate_stops_each_setting_that_is_loosened_and_none_that_is_tightened(project, table):
    rows = [row for row in table if row["Looser if"]]
    assert {"thresholds.weld_cm", "thresholds.collapse_share", "thresholds.dead_share"} <= {
        row["Key"] for row in rows if row["Looser if"] == "lower"}
    project.configure(suites=[POSITION, "skin.lint"], bodies=["sample"], cases=5)

    def loosened(before, after):
        project.configure(**config_of(rows, before))
        project.baseline()
        project.configure(**config_of(rows, after))
        project.run()
        return sorted(change["reason"].split()[0]
                      for change in project.rigproof.json("gate", code=None)["changes"]
                      if (change["kind"], change["effect"], change["name"])
                      == ("looser_limit", "fail", None))

    assert loosened(False, True) == sorted(row["Key"].removeprefix("thresholds.") for row in rows)
    assert loosened(True, False) == []


def test_a_folder_s_looser_setting_is_stopped_for_a_body_deep_within_it(project):
    project.rigproof("skin", "sample", "-o", "art/foes/imp.glb")
    project.bodies({"path": "art"}, suites=["skin.named_poses"])
    project.baseline()
    project.bodies({"path": "art", "thresholds": {"tear_ratio": 50}}, suites=["skin.named_poses"])
    project.run()
    assert project.blocker("looser_limit")["reason"] == "tear_ratio went from 5 to 50"
