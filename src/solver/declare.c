#include "solver/declare.h"

#include "base/memory.h"

static bool take_length(const char *name, double declared_cm, double *length_cm, Error *error)
{
    if (!(declared_cm >= 0 && isfinite(declared_cm)))
        return error_set(error, "%s: is %g; give a positive length in centimetres", name,
                         declared_cm);
    if (declared_cm > 0)
        *length_cm = declared_cm;
    return true;
}

bool subject_declare_arm(Subject *subject, const DeclaredArm *declared, Error *error)
{
    ArmRig rig = subject->rig;
    const ArmMeasurements *own = &declared->size;
    ArmMeasurements size = {arm_upper_cm(&rig), arm_lower_cm(&rig),
                            vec3_length(rig.effector_cm[ARM_FINGERTIP])};
    if (!take_length("upper_cm", own->upper_cm, &size.upper_cm, error) ||
        !take_length("lower_cm", own->lower_cm, &size.lower_cm, error) ||
        !take_length("hand_cm", own->hand_cm, &size.hand_cm, error))
        return false;
    bool has_lengths = own->upper_cm > 0 || own->lower_cm > 0 || own->hand_cm > 0;
    if (!has_lengths && !declared->has_limits)
        return true;
    if (has_lengths)
        rig = arm_rig_resized(&rig, size);
    if (declared->has_limits)
        rig.limits = declared->limits;
    if (!arm_rig_check(&rig, error))
        return error_at(error, "its own arm");
    subject->rig = rig;
    subject->has_own_rig = true;
    return true;
}

/* Whoever declares any of `given` must declare one of `needed`. */
static const struct {
    unsigned given, needed;
    const char *fault;
} requirements[] = {
    {SUBJECT_REACH, SUBJECT_EFFECTORS,
     "it reaches with no effector; declare the pivot, the palm or the fingertip"},
    {SUBJECT_REACH, SUBJECT_POSES,
     "its reach gives no answer; declare joints or points, or rotations"},
    {SUBJECT_RETARGET, SUBJECT_BLEND, "it retargets but has no blend; declare one"},
};

bool subject_check_abilities(unsigned abilities, Error *error)
{
    if (!(abilities & SUBJECT_OPERATIONS))
        return error_set(error, "it offers no operation; declare at least one, such as reach");
    for (size_t i = 0; i < COUNT_OF(requirements); i++)
        if ((abilities & requirements[i].given) && !(abilities & requirements[i].needed))
            return error_set(error, "%s", requirements[i].fault);
    if ((abilities & SUBJECT_FRAMES) == SUBJECT_FRAMES)
        return error_set(error, "it answers with joints and with rotations; declare one of them");
    if ((abilities & SUBJECT_REACH) && !(abilities & (SUBJECT_FRAMES | SUBJECT_PIVOT)))
        return error_set(error, "two points do not place the palm or the fingertip; declare the "
                                "pivot as an effector, or answer with joints");
    return true;
}
