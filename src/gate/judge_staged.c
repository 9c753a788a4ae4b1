/* Staged poses stand against the candidate's own shipped ones, so they need no baseline. */
#include "base/memory.h"
#include "gate/judge.h"

void judge_staged(const Judge *judge)
{
    FOR_EACH (const StagedPose, pose, judge->after->staged, judge->after->staged_count)
        change_set_numbers(
            JUDGE_ADD(judge, CHANGE_STAGED_DIFFERS, NULL, pose->path, "it %s", pose->difference),
            NAN, pose->turn_deg, isnan(pose->turn_deg) ? "" : "deg");
}
