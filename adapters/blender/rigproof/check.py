"""Runs the export and the program in a temporary folder, and puts their results in Blender's terms.

A check is a generator that yields what it waits for, so Blender stays live, and closing it cancels
it."""
import importlib.util
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generator

import bpy

from .character import Character, chosen_armature, exported_parts
from .glb import Glb, Weights
from .refusal import Refusal

PASSED, FAULT, INCONCLUSIVE = 0, 1, 3
REMARKS = {PASSED: "", FAULT: "They will not mend every fault.",
           INCONCLUSIVE: "rigproof cannot tell whether they mend every fault."}
MODEL, MENDED = "character.glb", "mended.glb"
# The program speaks of a file that the artist never sees, and numbers the vertices as it does.
REWORDINGS = {rf"(run:? )?rigproof skin repair {re.escape(MODEL)}.*": "apply the mended weights",
              r"\b(round|at) vertex \d+": "in this skin",
              r"\bvertex \d+": "a vertex",
              r", as at vertices \d+ and \d+": ""}
START_EXPORT = ("import importlib, pathlib, sys;"
                "package, folder = map(pathlib.Path, sys.argv[-2:]);"
                "sys.path.insert(0, str(package.parent));"
                "importlib.import_module(package.name + '.export').main(folder)")
# The exporter drops a weight of this size.
LEAST_WEIGHT = 1e-4


@dataclass
class Finding:
    severity: str
    where: str
    message: str
    fix: str
    vertices: dict[str, set[int]]  # by object
    bones: dict[str, list[float]]  # each one's motion in its rest space: a matrix, by columns
    shape_keys: list[tuple[str, str, float]]  # object, key and value


@dataclass
class Mend:
    weights: dict[str, dict[int, Weights]] = field(default_factory=dict)  # by object and vertex
    remark: str = ""


@dataclass
class Result:
    character: Character
    verdict: str
    findings: list[Finding]
    mend: Mend


@dataclass
class Ended:
    code: int
    output: str
    errors: str

    def reason(self) -> str:
        """The last thing said, but for Blender's own closing words."""
        lines = [line for line in (self.output + self.errors).splitlines()
                 if line.strip() and not line.startswith(("Blender quit", "Error: script failed"))]
        return lines[-1] if lines else f"it ended with code {self.code}"


def run(stage: str, command: list[str], folder: Path) -> Generator[str, None, Ended]:
    with tempfile.TemporaryFile(dir=folder) as output, tempfile.TemporaryFile(dir=folder) as errors:
        try:
            process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=errors)
        except OSError as error:
            raise Refusal(f"Cannot start {command[0]}: {error.strerror}.") from error
        try:
            while process.poll() is None:
                yield stage
        finally:
            process.terminate()
            process.wait()
        output.seek(0)
        errors.seek(0)
        return Ended(process.returncode, output.read().decode(errors="replace"),
                     errors.read().decode(errors="replace"))


def ask(command: list[str], folder: Path) -> Generator[str, None, Any]:
    ended = yield from run("Checking", [*command, "--json"], folder)
    if ended.code not in (PASSED, FAULT, INCONCLUSIVE):
        raise Refusal(f"The check did not run: {ended.reason()}")
    try:
        return json.loads(ended.output)
    except ValueError as error:
        raise Refusal(f"{command[0]} gave no report. Is it rigproof?") from error


def find_program(preferred: str) -> str:
    found = shutil.which(os.path.expanduser(str(bpy.path.abspath(preferred or "rigproof"))))
    if not found:
        raise Refusal((f"There is no program at {preferred}." if preferred
                       else "rigproof is not on PATH.")
                      + " Give its path in Preferences > Add-ons > rigproof.")
    return os.path.abspath(found)


def config_options() -> list[str]:
    """The nearest rigproof.json beside or above the .blend file."""
    for folder in Path(bpy.data.filepath).parents if bpy.data.filepath else ():
        if (folder / "rigproof.json").is_file():
            return ["--config", str(folder / "rigproof.json")]
    return []


def mark_unsaved() -> None:
    if not bpy.data.is_dirty:
        bpy.ops.ed.undo_push(message="Check Character")


def save_copy(path: str) -> None:
    """Blender then counts the open file as saved, and would quit without asking. It does so after
    the next timers, so the second round of them undoes that."""
    if bpy.data.is_dirty:
        bpy.app.timers.register(lambda: bpy.app.timers.register(mark_unsaved, first_interval=0.1))
    try:
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, compress=False)
    except RuntimeError as error:
        raise Refusal(f"Blender could not save a copy to export: {error}") from error


def export(folder: Path) -> Generator[str, None, Character]:
    context = bpy.context
    armature = chosen_armature(context)
    parts = exported_parts(context, armature)
    if not importlib.util.find_spec("numpy"):
        raise Refusal("Blender's glTF exporter needs numpy. On Debian, install python3-numpy.")
    copy = str(folder / "temporary copy.blend")
    save_copy(copy)
    character = Character.of(armature, parts)
    request = {"model": MODEL, "objects": [obj.name_full for obj in [armature, *parts]]}
    (folder / "request.json").write_text(json.dumps(request), "utf-8")
    # Drivers may need the file's scripts, which run there only if they are trusted here.
    trusts = context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
    ended = yield from run("Exporting", [
        bpy.app.binary_path, "--background", "--factory-startup",
        "--enable-autoexec" if trusts else "--disable-autoexec", copy,
        "--python-exit-code", "1", "--python-expr", START_EXPORT,
        "--", str(Path(__file__).parent), str(folder)], folder)
    if not (folder / "trace.json").exists():
        print(ended.output, ended.errors)
        raise Refusal(f"Blender could not export the character: {ended.reason()}")
    return character


def reworded(text: str) -> str:
    for pattern, words in REWORDINGS.items():
        text = re.sub(pattern, words, text)
    return text


def read_finding(found: Any, glb: Glb, sources: Any) -> Finding:
    vertices: dict[str, set[int]] = {}
    for part in found["vertices"]:
        name, rows = sources.get(str(part["node"]), (None, None))
        row = rows[part["primitive"]] if rows else []
        for source in {row[index] for index in part["indices"] if row} - {None}:
            vertices.setdefault(name, set()).add(source)
    moment = (f"In {found['clip']}, at {found['time_s'] or 0:.2f} s: " if "clip" in found
              else f"In the pose {found['pose']}: " if "pose" in found else "")
    return Finding(
        found["severity"], found["where"], moment + reworded(found["message"]),
        reworded(found["fix"]), vertices,
        {glb.nodes[joint["node"]]["name"]: joint["matrix"] for joint in found["joints"]},
        [(sources[str(morph["node"])][0],
          glb.mesh(morph["node"])["extras"]["targetNames"][morph["target"]], morph["weight"])
         for morph in found["morphs"] if str(morph["node"]) in sources])


def differ(old: Weights, new: Weights) -> bool:
    return any(abs(old.get(bone, 0) - new.get(bone, 0)) > LEAST_WEIGHT for bone in {*old, *new})


def changed_weights(before: Glb, after: Glb, originals: Any) -> dict[str, dict[int, Weights]]:
    changed: dict[str, dict[int, Weights]] = {}
    for node, (name, rows) in originals.items():
        for primitive, row in enumerate(rows):
            for source, old, new in zip(row, before.weights(int(node), primitive),
                                        after.weights(int(node), primitive)):
                if source is not None and differ(old, new):
                    changed.setdefault(name, {})[source] = new
    return changed


def mend(program: str, config: list[str], trace: Any, folder: Path) -> Generator[str, None, Mend]:
    ended = yield from run(
        "Mending", [program, "skin", "repair", trace["cage"], MENDED, *config], folder)
    if ended.code not in (PASSED, FAULT, INCONCLUSIVE) or not (folder / MENDED).exists():
        return Mend(remark=f"The weights cannot be mended: {ended.reason()}")
    weights = changed_weights(Glb(folder / trace["cage"]), Glb(folder / MENDED), trace["originals"])
    for name, modifier in trace["painted_by"].items():
        if name in weights or not weights:
            return Mend(remark=f"The modifier '{modifier}' makes the weights of '{name}'. Apply "
                               "it, and check again.")
    if not weights:
        return Mend(remark="Mending would change none of the vertices that you can paint.")
    return Mend(weights, REMARKS[ended.code])


def check(preferred_program: str) -> Generator[str, None, Result]:
    program, config = find_program(preferred_program), config_options()
    with tempfile.TemporaryDirectory(prefix="rigproof-", dir=bpy.app.tempdir) as name:
        folder = Path(name)
        character = yield from export(folder)
        listed = yield from ask([program, "list"], folder)
        # To choose a reach, even one that is skipped, would start the solver that a config names.
        suites = [word for row in listed["properties"] for word in ("--suite", row["name"])
                  if re.match(r"skin\.(?!reach_)", row["name"])]
        report = yield from ask([program, "run", MODEL, "--locate", *suites, *config], folder)
        trace = json.loads((folder / "trace.json").read_text("utf-8"))
        glb = Glb(folder / MODEL)
        findings = [read_finding(found, glb, trace["sources"]) for found in report["findings"]]
        mended = Mend()
        if any("rigproof skin repair" in found["fix"] for found in report["findings"]):
            mended = yield from mend(program, config, trace, folder)
        return Result(character, report["verdict"], findings, mended)
