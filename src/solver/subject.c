#include "solver/subject.h"

#include <assert.h>

#include "base/memory.h"
#include "rigproof/subject.h"

static const struct {
    unsigned ability;
    uint64_t flag; /* by which a library declares it */
    const char *lack;
} known[] = {
    {SUBJECT_RETARGET, RIGPROOF_RETARGETS, "the subject cannot retarget a blend"},
    {SUBJECT_CONTROLLER, 0, "only the built-in core has a controller"},
    {SUBJECT_PIVOT, RIGPROOF_REACHES_PIVOT, "the subject does not reach with the hand's pivot"},
    {SUBJECT_PALM, RIGPROOF_REACHES_PALM, "the subject does not reach with the palm"},
    {SUBJECT_FINGERTIP, RIGPROOF_REACHES_FINGERTIP,
     "the subject does not reach with the fingertip"},
    {SUBJECT_ORIENTATION, RIGPROOF_TAKES_ORIENTATION, "the subject takes positions only"},
    {SUBJECT_LIMITS, RIGPROOF_KEEPS_LIMITS, "the subject declares no joint limits"},
    {SUBJECT_SHIFT, RIGPROOF_TAKES_SHIFT,
     "the subject does not declare that it takes a shoulder shift"},
    {SUBJECT_JOINTS, RIGPROOF_GIVES_JOINTS, "the subject does not answer with joint angles"},
    {SUBJECT_POINTS, RIGPROOF_GIVES_POINTS,
     "the subject does not answer with elbow and hand positions"},
    {SUBJECT_REACHABLE, RIGPROOF_GIVES_REACHABLE,
     "the subject does not report whether a target is reachable"},
    {SUBJECT_LIMITED, RIGPROOF_GIVES_LIMITED, "the subject does not report whether it was limited"},
    {SUBJECT_ERROR, RIGPROOF_GIVES_ERROR, "the subject does not report its position error"},
    {SUBJECT_ANGLE_ERRORS, RIGPROOF_GIVES_ANGLE_ERRORS,
     "the subject does not report its direction and twist errors"},
    {SUBJECT_ROTATIONS, RIGPROOF_GIVES_ROTATIONS, "the subject does not answer with rotations"},
    {SUBJECT_POLE, RIGPROOF_TAKES_POLE, "the subject takes no pole"},
    {SUBJECT_START, RIGPROOF_TAKES_START, "the subject takes no start pose"},
    {SUBJECT_STRICT, RIGPROOF_STRICT, SUBJECT_NOT_STRICT},
    {SUBJECT_BLENDS_ROTATIONS, RIGPROOF_BLENDS_ROTATIONS},
    {SUBJECT_ANY_RIG, RIGPROOF_TAKES_ANY_RIG},
};

const SubjectWord subject_takes[] = {
    {"pole", SUBJECT_POLE}, {"start", SUBJECT_START}, {"rotations", SUBJECT_BLENDS_ROTATIONS}, {0}};

const char *subject_lack(unsigned abilities, unsigned needs)
{
    for (const Operation *const *operation = operations; *operation; operation++)
        if (needs & ~abilities & (*operation)->ability)
            return (*operation)->lack;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (needs & ~abilities & known[i].ability)
            return known[i].lack;
    return NULL;
}

unsigned subject_flag_abilities(uint64_t flags)
{
    unsigned abilities = 0;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        abilities |= flags & known[i].flag ? known[i].ability : 0;
    return abilities;
}

static const SubjectDriver *const drivers[] = {&builtin_driver, &library_driver, &process_driver};

void subject_pack(const Subject *subject, Text *packed)
{
    size_t kind = 0;
    while (kind + 1 < COUNT_OF(drivers) && drivers[kind] != subject->driver)
        kind++;
    assert(drivers[kind] == subject->driver);
    PACK(packed, kind);
    PACK(packed, *subject);
    if (subject->driver->pack)
        subject->driver->pack(subject, packed);
}

Subject *subject_unpack(Unpacker *from)
{
    Subject *subject = NEW(Subject, 1);
    size_t kind;
    UNPACK(from, kind);
    UNPACK(from, *subject);
    subject->driver = drivers[kind];
    subject->state = NULL;
    if (subject->driver->unpack)
        subject->driver->unpack(subject, from);
    return subject;
}

void subject_close(Subject *subject)
{
    if (subject && subject->driver && subject->driver->close)
        subject->driver->close(subject);
    free(subject);
}
