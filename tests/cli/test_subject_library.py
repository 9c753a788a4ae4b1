"""Solvers in shared libraries: the examples, the ABI's promises, and libraries that misbehave."""
import json
import re
import shutil
import subprocess

import pytest

from conftest import PROGRAM, ROOT

BUILT = PROGRAM.parent / "subjects"
EXAMPLES = ROOT / "fixtures/subjects"
CURRENT = ROOT / "src/include"
FROZEN = ROOT / "tests/cli/abi1"
FLOAT32 = ("--config", EXAMPLES / "two_bone.json")
QUICK = ("--suite", "arm.reach.*", "--cases", 200, *FLOAT32)

# The two-bone example, with room to spoil its declaration `s` and its operation `wrapped`.
VARIANT = """
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <rigproof/subject.h>
#define rigproof_subject example
const RigproofSubject *example(const RigproofRig *rig);
#include "%(example)s"
#undef rigproof_subject
static struct { RigproofSubject s; char later[256]; } room;
static RigproofStatus wrapped(const RigproofRig *rig, const RigproofReach *request,
                              RigproofAnswer *answer) {
    %(call)s; return reach(rig, request, answer);
}
__attribute__((constructor)) static void start(void) { %(start)s; }
const RigproofSubject *rigproof_subject(const RigproofRig *rig) {
    RigproofSubject *s = &room.s;
    *s = *example(rig);
    s->reach = wrapped;
    %(declare)s; return s;
}
"""

# Every operation, answered by the core on the rig that the library is sent.
WHOLE_CORE = """
#include <string.h>
#include <rigproof/subject.h>
#include "arm/blend.h"
#include "arm/kinematics.h"
#include "arm/reach.h"
#define AS(Type, value) (*(Type *)memcpy(&(Type){0}, &(value), sizeof(Type)))
static ArmRig arm;
static RigproofStatus reach(const RigproofRig *rig, const RigproofReach *r, RigproofAnswer *a) {
    ReachResult got = arm_reach(&arm, &(ReachRequest){r->effector, AS(Vec3, r->target_cm),
        r->has_orientation, AS(Quat, r->orientation), AS(Vec3, r->shoulder_shift_cm)});
    ArmPlacement placed;
    arm_place(&arm, &got.pose, &placed);
    *a = (RigproofAnswer){a->size, 0, AS(RigproofPose, got.pose),
        AS(RigproofVec3, placed.parts[ARM_FOREARM]), AS(RigproofVec3, placed.parts[ARM_HAND]),
        got.reachable, got.limited, got.error_cm, got.hand_dir_error_deg, got.twist_error_deg};
    return rig->upper_cm == arm_upper_cm(&arm) && rig->lower_cm == arm_lower_cm(&arm) &&
        !memcmp(&rig->limits, &arm.limits, sizeof arm.limits) &&
        !memcmp(rig->effector_cm, arm.effector_cm, sizeof arm.effector_cm) ? NULL : "wrong rig";
}
static RigproofStatus forward(const RigproofRig *rig, int32_t side, const RigproofPose *pose,
                              RigproofPlacement *out) {
    ArmRig sided = arm;
    ArmPlacement placed;
    sided.side = side;
    arm_place(&sided, &AS(ArmPose, *pose), &placed);
    memcpy(out->parts, placed.parts, sizeof out->parts);
    memcpy(out->boxes, placed.boxes, sizeof out->boxes);
    memcpy(out->tip_cm, placed.tip_cm, sizeof out->tip_cm);
    return NULL;
}
static RigproofStatus give(ArmPose pose, RigproofPose *out) {
    *out = AS(RigproofPose, pose);
    return NULL;
}
static RigproofStatus blend(const RigproofRig *rig, const RigproofBlend *r, RigproofPose *out) {
    ArmBlend b = arm_blend_start(&AS(ArmPose, r->from), &AS(ArmPose, r->to), r->duration_s);
    for (int step = 0; step <= r->step_count; step++) {
        if (r->retargets && step == r->retarget_after)
            arm_blend_retarget(&b, &AS(ArmPose, r->retarget_to), r->retarget_duration_s);
        if (step < r->step_count)
            arm_blend_advance(&b, r->steps_s[step]);
    }
    return give(arm_blend_pose(&b), out);
}
static RigproofStatus recipe(const RigproofRig *rig, const RigproofRecipe *r, RigproofPose *out) {
    ArmRecipe ours = {AS(Vec3, r->pivot_cm), r->elbow_out_deg, r->wrist_roll_deg,
                      r->wrist_flex_deg, .shoulder_shift_cm = AS(Vec3, r->shoulder_shift_cm)};
    memcpy(ours.finger_curl, r->finger_curl, sizeof ours.finger_curl);
    return give(arm_pose_from_recipe(&arm, &ours), out);
}
static RigproofStatus named(const RigproofRig *rig, const char *name, RigproofPose *out) {
    for (int i = 0; i < ARM_POSE_NAME_COUNT; i++)
        if (!strcmp(name, arm_pose_names[i]))
            return give(arm_named_pose(&arm, i), out);
    return "no such pose";
}
__attribute__((visibility("default")))
const RigproofSubject *rigproof_subject(const RigproofRig *rig) {
    static const RigproofSubject s = {RIGPROOF_SUBJECT_HEAD, "whole", "1", (1 << 12) - 1,
        .reach = reach, forward, blend, recipe, named};
    Error error;
    cJSON *json = cJSON_Parse(rig->json);
    bool read = arm_rig_from_json(json, &arm, &error);
    cJSON_Delete(json);
    return read ? &s : NULL;
}
"""


def compile_c(source, output, *flags, include=CURRENT):
    subprocess.run(["cc", "-I", include, "-x", "c", "-", "-o", output, *flags, "-lm"],
                   input=source, text=True, check=True)
    return output


@pytest.fixture
def variant(tmp_path):
    def build(start="", declare="", call=""):
        source = VARIANT % dict(example=EXAMPLES / "two_bone.c", start=start, declare=declare,
                                call=call)
        return compile_c(source, tmp_path / "variant.so", "-shared", "-fPIC")
    return build


def named(run, verdict):
    return {p["name"] for p in run["properties"] if p["verdict"] == verdict}


def test_the_two_bone_example_passes_what_it_offers(rigproof):
    run = rigproof.json("run", "--suite", "arm.*", "--subject", BUILT / "two_bone.so")
    assert run["verdict"] == "pass" and run["subject"]["name"] == "two-bone"
    assert {"arm.reach.position", "arm.reach.singular", "arm.reach.bone_lengths",
            "arm.reach.finite"} <= named(run, "pass")
    assert {"arm.reach.legal", "arm.reach.twist"} <= named(run, "skip")


def test_strict_float32_fails_without_its_tolerance(rigproof):
    sweep = ("run", "--suite", "arm.reach.position", "--cases", 200, "--strict", "--subject",
             BUILT / "two_bone.so")
    rigproof(*sweep, *FLOAT32)
    run = rigproof.json(*sweep, code=1)
    assert 1e-8 < run["properties"][0]["worst"] < 1e-4


@pytest.mark.skipif(not (BUILT / "kdl_lma.so").exists(), reason="built without KDL")
@pytest.mark.parametrize("side", ["right", "left"])
def test_kdl_ignores_the_limits_and_its_adapter_is_true(rigproof, tmp_path, side):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    (tmp_path / "rig.json").write_text(json.dumps(dict(rig, side=side)))
    suites = [word for name in ("legal", "reported_error", "repeatable", "finite", "box")
              for word in ("--suite", f"arm.reach.{name}")]
    run = rigproof.json("run", *suites, "--cases", 200, "--rig", "rig.json", "--subject",
                        BUILT / "kdl_lma.so", "--config", EXAMPLES / "kdl_lma.json", code=1)
    found = {p["name"].split(".")[-1]: p for p in run["properties"]}
    assert found["legal"]["verdict"] == "fail" and found["legal"]["worst"] > 10
    # KDL's chain is the judge's arm; and a wrong axis or mirror would miss every orientation.
    assert found["reported_error"]["worst"] < 1e-9
    assert named(run, "fail") == {"arm.reach.legal"} and "arm.reach.box" in named(run, "pass")


@pytest.mark.parametrize("compiler", [("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++11")])
def test_the_header_stands_alone(compiler):
    subprocess.run([*compiler, "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                    CURRENT / "rigproof/subject.h"], check=True)


def test_no_released_field_or_constant_has_moved(tmp_path):
    header = (FROZEN / "rigproof/subject.h").read_text()
    facts = re.findall(r"RIGPROOF_\w+", "".join(re.findall(r"enum \{.*?\}", header, re.S)))
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.S):
        fields = re.findall(r"(\w+)(?:\[\w+\])?[,;]", re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", body,
                                                             flags=re.S))
        facts += [f"offsetof({name}, {field})" for field in fields]
        facts += [f"sizeof(({name} *)0)->{field}" for field in fields]
        facts += [] if fields[0] == "size" else [f"sizeof({name})"]
    assert len(facts) > 150
    source = "#include <stdio.h>\n#include <rigproof/subject.h>\nint main(void) {%s}" % "".join(
        f'printf("{fact} %zu\\n", (size_t)({fact}));' for fact in facts)
    frozen, current = (subprocess.check_output(compile_c(source, tmp_path / "facts", include=path),
                                               text=True) for path in (FROZEN, CURRENT))
    assert current.splitlines() == frozen.splitlines()


def test_a_library_built_on_the_first_header_passes_with_every_operation(rigproof, tmp_path):
    sources = [path for folder in ("arm", "base", "os")
               for path in (ROOT / "src" / folder).glob("*.c")]
    libraries = subprocess.check_output(["pkg-config", "--cflags", "--libs", "libcjson"], text=True)
    library = compile_c(WHOLE_CORE, tmp_path / "whole.so", *sources, "-I", ROOT / "src",
                        "-D_GNU_SOURCE", "-shared", "-fPIC", "-fvisibility=hidden",
                        "-ffunction-sections", "-Wl,--gc-sections", *libraries.split(),
                        include=FROZEN)
    run = rigproof.json("run", "--suite", "arm.*", "--cases", 300, "--subject", library, "--strict")
    assert {name.split(".")[1] for name in named(run, "pass")} >= {"reach", "blend", "joints"}
    assert {name for name in named(run, "skip") if re.match(
        r"arm\.(reach|blend|joints|layout|poses)\.", name)} == {
            "arm.blend.curve", *(f"arm.reach.{name}" for name in (
                "shifted", "softens", "pole", "any_start", "free_wrist", "singular_places"))}
    assert "arm.jack.phases" in named(run, "skip")


@pytest.mark.parametrize("declare, call", [
    # Older: what lies past its size is not a blend.
    ("s->size = offsetof(RigproofSubject, forward); memset(&s->forward, 1, 32)", ""),
    # Newer: unknown fields and flags, and it uses fields that our structs lack.
    ("s->size = sizeof room; memset(room.later, 1, 256); s->flags |= 1ull << 63",
     """static const char zero[256];
        if (memcmp(request + 1, zero, 256) || memcmp(rig + 1, zero, 256)) return "not zero";
        if (!RIGPROOF_HAS(answer, twist_error_deg) || request->size != sizeof *request)
            return "wrong size";
        memset(answer + 1, 1, 256)"""),
], ids=["older", "newer"])
def test_other_struct_sizes_load(rigproof, variant, declare, call):
    run = rigproof.json("run", *QUICK, "--suite", "arm.blend.*", "--subject",
                        variant(declare=declare, call=call))
    assert "arm.reach.position" in named(run, "pass")
    assert all(name.startswith("arm.reach.") for name in named(run, "pass"))


@pytest.mark.parametrize("declare, message", [
    ("s->abi++", "update rigproof"),
    ("s->size = 0", "RIGPROOF_SUBJECT_HEAD"),
    ("s->abi = 0", "RIGPROOF_SUBJECT_HEAD"),
    ("s = NULL", "gave NULL"),
    ("s->reach = NULL", "no operation"),
    ("s->flags = RIGPROOF_GIVES_POINTS", "no effector"),
    ("s->flags = RIGPROOF_REACHES_PIVOT", "joints or points"),
    ("s->upper_cm = -1", "upper_cm"),
    ("s->lower_cm = NAN", "lower_cm"),
    ("static RigproofLimits l = {150, {90, 10}}; s->limits = &l", "elbow_flex_deg"),
])
def test_a_wrong_declaration_is_refused(rigproof, variant, declare, message):
    said = rigproof.refuses("run", *QUICK, "--subject", variant(declare=declare))
    assert "variant.so" in said and message in said


def test_what_is_no_subject_is_refused(rigproof, tmp_path):
    (tmp_path / "text.so").write_text("not a library\n" * 20)
    (tmp_path / "folder.so").mkdir()
    compile_c("int other;", tmp_path / "other.so", "-shared", "-fPIC")
    for name, message in [("missing.so", "No such file"), ("folder.so", "not a file"),
                          ("text.so", "cannot be loaded"), ("other.so", "rigproof_subject")]:
        said = rigproof.refuses("run", *QUICK, "--subject", name)
        assert name in said and message in said


def test_a_bare_name_is_in_the_current_folder(rigproof, tmp_path):
    assert "No such file" in rigproof.refuses("run", *QUICK, "--subject", "libm.so.6")
    shutil.copy(BUILT / "two_bone.so", tmp_path / "libm.so.6")
    assert rigproof.json("run", *QUICK, "--subject", "libm.so.6")["subject"]["name"] == "two-bone"


@pytest.mark.parametrize("spoil, message", [
    (dict(start="raise(SIGABRT)"), "signal 6"),
    (dict(start="_exit(0)"), "exited with status 0"),
    (dict(start="for (;;) pause()"), "hung while starting"),
    (dict(declare="raise(SIGABRT)"), "signal 6"),
])
def test_a_breakdown_at_the_start_is_stored_as_a_failed_run(rigproof, variant, spoil, message):
    timeout_s = 0.3 if "hung" in message else 60
    done = rigproof("run", *QUICK, "--timeout", timeout_s, "--subject", variant(**spoil), code=1)
    assert message in done.stdout + done.stderr
    assert [run["verdict"] for run in rigproof.json("history")["runs"]] == ["fail"]


def test_the_main_process_never_loads_the_library(rigproof, variant):
    library = variant(start='printf("loaded in %d\\n", getpid() == getpgrp() ? getppid() : 0)')
    done = rigproof("run", *QUICK, "--subject", library)
    parents = re.findall(r"loaded in (\d+)", done.stderr)
    assert len(parents) > 1 and len(set(parents)) == 1 and parents[0] != "0"


def test_printing_does_not_spoil_json(rigproof, variant):
    library = variant(start='puts("starting")', declare='puts("declaring")', call='puts("solving")')
    done = rigproof("run", "--suite", "arm.reach.position", "--cases", 20, *FLOAT32, "--json",
                    "--subject", library)
    assert json.loads(done.stdout)["verdict"] == "pass"
    assert {"starting", "declaring", "solving"} <= set(done.stderr.split())


@pytest.mark.parametrize("spoil, message", [
    (dict(call="return RIGPROOF_OK"), "nan"),
    (dict(declare="s->flags |= RIGPROOF_GIVES_ERROR"), "nan"),
    (dict(declare="s->flags |= RIGPROOF_GIVES_REACHABLE"), "'reachable' unset"),
    (dict(call='return "out of ideas"'), "out of ideas"),
])
def test_what_is_left_unanswered_fails(rigproof, variant, spoil, message):
    done = rigproof("run", "--suite", "arm.reach.finite", "--cases", 20, "--subject",
                    variant(**spoil), code=1)
    assert message in done.stdout


def test_a_subject_is_judged_on_its_own_lengths_and_limits(rigproof, variant):
    lengths = "s->upper_cm = 41; s->lower_cm = 23"
    check = 'if (rig->upper_cm != 41 || fabs(rig->lower_cm - 23) > 1e-12) return "wrong rig"'
    run = rigproof.json("run", *QUICK, "--subject", variant(declare=lengths, call=check))
    assert "arm.reach.bone_lengths" in named(run, "pass")
    for elbow_deg, code in [(180, 0), (120, 1)]:
        limits = f"static RigproofLimits l = {{180, {{0, {elbow_deg}}}, {{-9, 9}}, {{-9, 9}}}};"
        run = rigproof.json("run", "--suite", "arm.reach.legal", "--cases", 300, *FLOAT32,
                            "--subject", variant(declare=limits + "s->limits = &l"), code=code)
        assert run["properties"][0]["worst"] == pytest.approx(180 - elbow_deg, abs=5)
