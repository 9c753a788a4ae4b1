#include "solver/subject.h"

#include "base/memory.h"

static const struct {
    unsigned ability;
    const char *lack;
} lacks[] = {
    {SUBJECT_REACH, "the subject has no reach operation"},
    {SUBJECT_FORWARD, "the subject has no forward kinematics operation"},
    {SUBJECT_BLEND, "the subject has no blend operation"},
    {SUBJECT_RETARGET, "the subject cannot retarget a blend"},
    {SUBJECT_RECIPE, "the subject has no recipe operation"},
    {SUBJECT_NAMED_POSE, "the subject has no named poses"},
    {SUBJECT_JACK, "the subject has no jack-in operation"},
    {SUBJECT_CONTROLLER, "only the built-in core has a controller"},
    {SUBJECT_PIVOT, "the subject does not reach with the hand's pivot"},
    {SUBJECT_PALM, "the subject does not reach with the palm"},
    {SUBJECT_FINGERTIP, "the subject does not reach with the fingertip"},
    {SUBJECT_ORIENTATION, "the subject takes positions only"},
    {SUBJECT_LIMITS, "the subject declares no joint limits"},
    {SUBJECT_SHIFT, "the subject does not declare that it takes a shoulder shift"},
    {SUBJECT_JOINTS, "the subject does not answer with joint angles"},
    {SUBJECT_POINTS, "the subject does not answer with elbow and hand positions"},
    {SUBJECT_REACHABLE, "the subject does not report whether a target is reachable"},
    {SUBJECT_LIMITED, "the subject does not report whether it was limited"},
    {SUBJECT_ERROR, "the subject does not report its position error"},
    {SUBJECT_ANGLE_ERRORS, "the subject does not report its direction and twist errors"},
};

const char *subject_lack(unsigned abilities, unsigned needs)
{
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (needs & ~abilities & lacks[i].ability)
            return lacks[i].lack;
    return NULL;
}

void subject_close(Subject *subject)
{
    if (subject && subject->operations && subject->operations->close)
        subject->operations->close(subject);
    free(subject);
}
