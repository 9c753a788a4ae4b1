/* The rig, the subject and the arm's checks. */
#include <math.h>

#include "base/trouble.h"
#include "run/answer_file.h"
#include "run/plan_parts.h"
#include "suites/arm/ask.h"
#include "suites/arm/explain.h"

static void reports_start(const Check *check, Trial *trial)
{
    const Subject *subject = check->fixture;
    if (subject->start_failure[0])
        trial_fail(trial, "%s", subject->start_failure);
    else
        trial_measure(trial, 0);
    explain_stderr_log(trial, subject);
}

Check plan_start_check(const Subject *subject)
{
    return (Check){{"arm.subject.starts", "The subject starts, and says what it offers.", "faults"},
                   .fixed_cases = 1,
                   .fixture = subject,
                   .run = reports_start};
}

static Subject *open_process(const Config *config, const ArmRig *rig, Error *error)
{
    const char *folder = text_equal(config->subject_folder, ".") ? NULL : config->subject_folder;
    return subject_open_process(config->subject_cmd, folder, rig, config->timeout_s, error);
}

static Subject *open_library(const Config *config, const ArmRig *rig, Run *run, Error *error)
{
    Text bytes = {0};
    if (!file_read(config->subject, SIZE_MAX / 2, &bytes, error))
        return NULL;
    run_add_input(run, "subject", config->subject, content_hash(bytes.data, bytes.length));
    text_free(&bytes);
    return subject_open_library(config->subject, rig, config->timeout_s, error);
}

Subject *plan_start_solver(const Config *config, const ArmRig *rig, Error *error)
{
    return config->subject ? subject_open_library(config->subject, rig, config->timeout_s, error)
                           : open_process(config, rig, error);
}

bool plan_open_subject(const Config *config, Plan *plan, Run *run, Error *error)
{
    ArmRig *rig = &plan->rig;
    uint64_t hash;
    *rig = arm_rig_default();
    if (config->rig) {
        if (!arm_rig_read(config->rig, rig, &hash, error))
            return false;
        run_add_input(run, "rig", config->rig, hash);
    }
    if (config->subject) {
        run->subject_kind = text_copy("library");
        plan->subject = open_library(config, rig, run, error);
    } else if (config->subject_cmd) {
        run->subject_kind = text_copy("process");
        plan->subject = open_process(config, rig, error);
    } else if (config->answers) {
        run->subject_kind = text_copy("answers");
        plan->subject = answer_file_open(config, rig, &plan->answers_hash, error);
        if (plan->subject)
            run_add_input(run, "answers", config->answers, plan->answers_hash);
    } else {
        run->subject_kind = text_copy("builtin");
        plan->subject = subject_open_builtin(rig);
    }
    if (!plan->subject)
        return false;
    plan->subject->abilities |= config->strict ? SUBJECT_STRICT : 0;
    run_set_declared(run, terms_to_json(&plan->subject->terms, plan->subject->abilities));
    run->subject_name = text_copy(plan->subject->name);
    run->subject_version = text_copy(plan->subject->version);
    return true;
}

Check plan_guard_check(const Config *config, Check check)
{
    check.timeout_s = config->subject || config->subject_cmd ? config->timeout_s : 0;
    check.crash_fails = config->subject != NULL;
    return check;
}

/* A tolerance only ever raises a limit, so that one meant for rounding leaves wider ones alone. */
static void apply_config(const Config *config, Check *check)
{
    Property *property = &check->property;
    if (!property->is_rate && text_equal(property->unit, "cm"))
        property->limit = fmax(property->limit, config->tolerance_cm);
    if (!property->is_rate && text_equal(property->unit, "deg"))
        property->limit = fmax(property->limit, config->tolerance_deg);
    *check = plan_guard_check(config, *check);
    if (config->answers)
        answer_file_bind(check);
}

static void add_checks(const Config *config, Plan *plan)
{
    ArmFixture *arm = plan->arm = arm_fixture_new(&plan->rig, plan->subject);
    arm->tolerance_cm = fmax(arm->tolerance_cm, config->tolerance_cm);
    arm->tolerance_deg = fmax(arm->tolerance_deg, config->tolerance_deg);
    arm->accuracy_cm = fmax(arm->accuracy_cm, config->tolerance_cm);
    arm->accuracy_deg = fmax(arm->accuracy_deg, config->tolerance_deg);
    size_t first = plan->checks.count;
    arm_add_checks(arm, &plan->checks);
    for (size_t i = first; i < plan->checks.count; i++)
        apply_config(config, &plan->checks.checks[i]);
}

bool plan_open_arm(const Config *config, Plan *plan, Run *run, Error *error)
{
    if (!plan_open_subject(config, plan, run, error))
        return false;
    add_checks(config, plan);
    return true;
}

void plan_pack_arm(const Plan *plan, Text *packed)
{
    PACK(packed, plan->rig);
    if (!plan->config->answers) {
        subject_pack(plan->subject, packed);
        return;
    }
    PACK(packed, plan->answers_hash);
    PACK(packed, plan->subject->abilities);
}

static Subject *read_answers_again(Plan *plan, Unpacker *from)
{
    uint64_t hash;
    Error error;
    UNPACK(from, hash);
    Subject *subject = answer_file_open(plan->config, &plan->rig, &plan->answers_hash, &error);
    if (!subject)
        trouble_end("the answers could not be read again: %s", error.message);
    if (plan->answers_hash != hash)
        trouble_end("the answers changed during the run");
    UNPACK(from, subject->abilities);
    return subject;
}

void plan_unpack_arm(Plan *plan, Unpacker *from)
{
    UNPACK(from, plan->rig);
    plan->subject = plan->config->answers ? read_answers_again(plan, from) : subject_unpack(from);
    add_checks(plan->config, plan);
}
