#include "config/policy.h"

#include "config/config.h"
#include "skin/checks/shared_properties.h"

static const struct {
    const char *name, *title;
    enum { NEVER, ALWAYS, UNLESS_ALLOWED, ON_REQUEST } blocks;
    Effect effect; /* when it blocks */
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_NEW_FAILURE] = {"new_failure", "new failure", ALWAYS, EFFECT_FAILS},
    [CHANGE_STILL_FAILING] = {"still_failing", "still failing", ALWAYS, EFFECT_FAILS},
    [CHANGE_WAIVER_EXPIRED] = {"waiver_expired", "waiver expired", ALWAYS, EFFECT_FAILS},
    [CHANGE_DRIFT] = {"drift", "drift", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_MOVED] = {"moved", "moved", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_SLOWER] = {"slower", "slower", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_MISSING] = {"missing", "missing", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_SKIPPED] = {"skipped", "now skipped", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_SUBJECT] = {"subject_changed", "subject changed", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_LOOSER_LIMIT] = {"looser_limit", "looser limit", UNLESS_ALLOWED, EFFECT_FAILS},
    [CHANGE_FEWER_CASES] = {"fewer_cases", "fewer cases", UNLESS_ALLOWED, EFFECT_UNDECIDED},
    [CHANGE_PARTIAL_BASELINE] = {"partial_baseline", "partial baseline", UNLESS_ALLOWED,
                                 EFFECT_UNDECIDED},
    [CHANGE_INCONCLUSIVE] = {"inconclusive", "inconclusive", ALWAYS, EFFECT_UNDECIDED},
    [CHANGE_NEW_WARNING] = {"new_warning", "new warning", ON_REQUEST, EFFECT_FAILS},
    [CHANGE_STAGED_DIFFERS] = {"staged_differs", "staged differs", ON_REQUEST, EFFECT_FAILS},
    [CHANGE_UNSURE] = {"unsure", "unsure", ON_REQUEST, EFFECT_UNDECIDED},
    [CHANGE_OTHER_MACHINE] = {"other_machine", "other machine", ON_REQUEST, EFFECT_UNDECIDED},
    [CHANGE_WAIVED] = {"waived", "waived"},
    [CHANGE_STAGED] = {"waived", "staged"},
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

static bool may_be_allowed(ChangeKind kind)
{
    return kinds[kind].blocks == UNLESS_ALLOWED || kinds[kind].blocks == ON_REQUEST;
}

bool policy_read_blocks(const cJSON *json, Config *config, Error *error)
{
    const cJSON *block = json_get(json, "block");
    const char *keys[CHANGE_KIND_COUNT + 1] = {0};
    size_t count = 0;
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        const char *name = kinds[kind].name;
        bool *blocks = &config->policy.blocks[kind];
        *blocks = kinds[kind].blocks == ALWAYS || kinds[kind].blocks == UNLESS_ALLOWED;
        if (kinds[kind].blocks == ALWAYS && json_get(block, name))
            return error_set(error, "block: %s: always blocks, so remove the key", name);
        if (!may_be_allowed(kind))
            continue;
        keys[count++] = name;
        if (!json_read_bool(block, name, JSON_OPTIONAL, blocks, error))
            return error_at(error, "block");
    }
    return !block || json_check_keys(block, keys, error) || error_at(error, "block");
}

bool policy_read(const cJSON *config, Policy *policy, Error *error)
{
    Config read = config_defaults();
    bool ok = settings_read(config, SECTION_POLICY, &read, error);
    *policy = read.policy;
    return ok;
}

bool policy_allow(Policy *policy, const char *kind_name, Error *error)
{
    const char *separator = "";
    error_write(error, "'%s' cannot be allowed; give one of ", kind_name);
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (!may_be_allowed(kind))
            continue;
        if (text_equal(kind_name, kinds[kind].name)) {
            policy->allowed[kind] = true;
            return true;
        }
        error_write(error, "%s%s%s", error->message, separator, kinds[kind].name);
        separator = ", ";
    }
    return false;
}

Effect policy_effect(const Policy *policy, ChangeKind kind, const char *name)
{
    bool blocks = policy->blocks[kind] && !policy->allowed[kind];
    return blocks && !text_equal(name, STAGED_PROPERTY) ? kinds[kind].effect : EFFECT_NONE;
}
