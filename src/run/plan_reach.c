#include "run/plan_reach.h"

#include "arm/import/import.h"
#include "base/memory.h"
#include "run/plan_parts.h"
#include "skin/pose/arm_drive.h"
#include "solver/isolated.h"

/* An arm that makes no whole rig, such as one with a mitten, still has its lengths. */
static ArmRig rig_of_body(const Character *character, const ArmRig *usual)
{
    const Hand *hand = reach_hand(character, HAND_SIDE_UNKNOWN);
    Imported imported;
    Error ignored;
    bool is_imported = import_arm(character, (ImportOptions){0}, &imported, &ignored);
    ArmMeasurements size = {vec3_length(arm_drive_upper_cm(character, hand)),
                            vec3_length(arm_drive_lower_cm(character, hand))};
    size.hand_cm =
        vec3_length(usual->effector_cm[ARM_FINGERTIP]) * size.lower_cm / arm_lower_cm(usual);
    ArmRig rig = is_imported ? imported.rig : arm_rig_resized(usual, size);
    imported_free(&imported);
    return arm_rig_check(&rig, &ignored) ? rig : *usual;
}

static bool have_same_lengths(const ArmRig *a, const ArmRig *b)
{
    static const double rounding_cm = 1e-6;
    return fabs(arm_upper_cm(a) - arm_upper_cm(b)) + fabs(arm_lower_cm(a) - arm_lower_cm(b)) <
           rounding_cm;
}

/* Starts the solver on the body's arm. NULL if it keeps lengths of its own, or does not start. */
static Subject *offer_arm(Plan *plan, const SkinFixture *skin)
{
    ArmRig usual = arm_rig_default(), rig = rig_of_body(skin->character, &usual);
    Error error;
    Subject *subject = plan_start_solver(plan->config, &rig, &error);
    const char *refusal = !subject                                ? error.message
                          : subject->start_failure[0]             ? subject->start_failure
                          : !(subject->abilities & SUBJECT_REACH) ? "it offers no reach then"
                                                                  : NULL;
    if (refusal)
        *APPEND(plan->warnings.paths, plan->warnings.count) = text_format(
            "%s: the solver does not take its arm, so it reaches with the built-in rig: %s",
            skin->name, refusal);
    if (!refusal && !have_same_lengths(&subject->rig, &plan->arm->rig))
        return subject;
    subject_close(subject);
    return NULL;
}

static const char *reason_to_skip(Plan *plan, const SkinFixture *skin)
{
    if (plan->config->answers)
        return "an answer file holds no reaches for a body";
    if (reach_hand(skin->character, HAND_SIDE_UNKNOWN))
        return NULL;
    *APPEND(plan->warnings.paths, plan->warnings.count) = text_format(
        "%s: the solver is not tried on it: no hand has an elbow and a shoulder", skin->name);
    return "no hand has an elbow and a shoulder for the solver to turn";
}

/* Takes `own`. */
static Reacher *reacher_new(const Plan *plan, const char *skip, Subject *own)
{
    const Config *config = plan->config;
    Reacher *reacher = NEW(Reacher, 1);
    reacher->skip = skip;
    if (skip)
        return reacher;
    reacher->own = own;
    reacher->timeout_s = config->timeout_s;
    reacher->is_library = config->subject != NULL;
    Subject *subject =
        subject_open_isolated(reacher->own ? reacher->own : plan->subject, config->timeout_s);
    subject->abilities &= ~SUBJECT_ANY_RIG;
    reacher->arm = arm_fixture_new(&subject->rig, subject);
    reacher->arm->tolerance_cm = plan->arm->tolerance_cm;
    if (!reacher->own)
        return reacher;
    reacher->usual = memory_copy(reacher->arm, 1, sizeof *reacher->arm);
    reacher->usual->rig = plan->arm->rig;
    reacher->usual->rig.side = subject->rig.side;
    return reacher;
}

Reacher *plan_open_reacher(Plan *plan, const SkinFixture *skin)
{
    if (!plan->moves_bodies)
        return NULL;
    const char *skip = reason_to_skip(plan, skin);
    return reacher_new(plan, skip, skip || plan->config->rig ? NULL : offer_arm(plan, skin));
}

void reacher_pack(const Reacher *reacher, Text *packed)
{
    if (!reacher)
        return;
    pack_string(packed, reacher->skip);
    if (reacher->own)
        subject_pack(reacher->own, packed);
}

Reacher *reacher_unpack(const Plan *plan, Unpacker *from)
{
    if (!from->left)
        return NULL;
    const char *skip = unpack_string(from);
    return reacher_new(plan, skip, from->left ? subject_unpack(from) : NULL);
}

void reacher_stop(Reacher *reacher)
{
    if (reacher && reacher->arm)
        subject_isolated_stop(reacher->arm->subject);
}

void reacher_free(Reacher *reacher)
{
    if (reacher && reacher->arm) {
        subject_close(reacher->arm->subject);
        subject_close(reacher->own);
        arm_fixture_free(reacher->arm);
        free(reacher->usual);
    }
    free(reacher);
}
