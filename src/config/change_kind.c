#include "config/change_kind.h"

static const struct {
    const char *name, *title;
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_NEW_FAILURE] = {"new_failure", "new failure"},
    [CHANGE_STILL_FAILING] = {"still_failing", "still failing"},
    [CHANGE_WAIVER_EXPIRED] = {"waiver_expired", "waiver expired"},
    [CHANGE_DRIFT] = {"drift", "drift"},
    [CHANGE_SLOWER] = {"slower", "slower"},
    [CHANGE_MISSING] = {"missing", "missing"},
    [CHANGE_SKIPPED] = {"skipped", "now skipped"},
    [CHANGE_SUBJECT] = {"subject_changed", "subject changed"},
    [CHANGE_LOOSER_LIMIT] = {"looser_limit", "looser limit"},
    [CHANGE_FEWER_CASES] = {"fewer_cases", "fewer cases"},
    [CHANGE_PARTIAL_BASELINE] = {"partial_baseline", "partial baseline"},
    [CHANGE_INCONCLUSIVE] = {"inconclusive", "inconclusive"},
    [CHANGE_NEW_WARNING] = {"new_warning", "new warning"},
    [CHANGE_UNSURE] = {"unsure", "unsure"},
    [CHANGE_OTHER_MACHINE] = {"other_machine", "other machine"},
    [CHANGE_WAIVED] = {"waived", "waived"},
    [CHANGE_FIXED] = {"fixed", "fixed"},
    [CHANGE_IMPROVED] = {"improved", "improved"},
    [CHANGE_FASTER] = {"faster", "faster"},
    [CHANGE_ADDED] = {"added", "added"},
    [CHANGE_INPUT] = {"input_changed", "input changed"},
};

const char *change_kind_name(ChangeKind kind)
{
    return kinds[kind].name;
}

const char *change_kind_title(ChangeKind kind)
{
    return kinds[kind].title;
}

const char *effect_name(Effect effect)
{
    static const char *const names[] = {"none", "inconclusive", "fail"};
    return names[effect];
}
