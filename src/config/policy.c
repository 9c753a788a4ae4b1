#include "config/policy.h"

#include "base/memory.h"
#include "config/waiver.h"

static const struct {
    ChangeKind kind;
    Effect effect; /* when it blocks */
    enum { ALWAYS, UNLESS_ALLOWED, ON_REQUEST } blocks;
} rules[] = {
    {CHANGE_NEW_FAILURE, EFFECT_FAILS, ALWAYS},
    {CHANGE_STILL_FAILING, EFFECT_FAILS, ALWAYS},
    {CHANGE_WAIVER_EXPIRED, EFFECT_FAILS, ALWAYS},
    {CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, ALWAYS},
    {CHANGE_DRIFT, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_SLOWER, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_MISSING, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_SKIPPED, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_SUBJECT, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_LOOSER_LIMIT, EFFECT_FAILS, UNLESS_ALLOWED},
    {CHANGE_FEWER_CASES, EFFECT_UNDECIDED, UNLESS_ALLOWED},
    {CHANGE_PARTIAL_BASELINE, EFFECT_UNDECIDED, UNLESS_ALLOWED},
    {CHANGE_NEW_WARNING, EFFECT_FAILS, ON_REQUEST},
    {CHANGE_UNSURE, EFFECT_UNDECIDED, ON_REQUEST},
    {CHANGE_OTHER_MACHINE, EFFECT_UNDECIDED, ON_REQUEST},
};

static bool read_blocks(const cJSON *json, Policy *policy, Error *error)
{
    const char *keys[COUNT_OF(rules) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *name = change_kind_name(rules[i].kind);
        if (rules[i].blocks == ALWAYS && json_get(json, name))
            return error_set(error, "%s: always blocks, so remove the key", name);
        if (rules[i].blocks != ALWAYS)
            keys[count++] = name;
        if (!json_read_bool(json, name, JSON_OPTIONAL, &policy->blocks[rules[i].kind], error))
            return false;
    }
    return json_check_keys(json, keys, error);
}

static bool read_keys(const cJSON *json, Policy *policy, Error *error)
{
    static const char *const keys[] = {"baseline",    "slower_percent",     "drift_factor",
                                       "drift_floor", "drift_room_percent", "block",
                                       NULL};
    const cJSON *block = NULL;
    if (!json_check_keys(json, keys, error) ||
        !json_read_string(json, "baseline", JSON_OPTIONAL, &policy->baseline, error) ||
        !json_read_positive(json, "slower_percent", &policy->slower_percent, error) ||
        !json_read_positive(json, "drift_factor", &policy->drift_factor, error) ||
        !json_read_positive(json, "drift_floor", &policy->drift_floor, error) ||
        !json_read_positive(json, "drift_room_percent", &policy->drift_room_percent, error) ||
        !json_read_object(json, "block", JSON_OPTIONAL, &block, error))
        return false;
    if (policy->drift_factor < 1)
        return error_set(error, "drift_factor: must be at least 1");
    if (policy->drift_room_percent > 100)
        return error_set(error, "drift_room_percent: must be at most 100");
    return !block || read_blocks(block, policy, error) || error_at(error, "block");
}

bool policy_read(const cJSON *config, Policy *policy, Error *error)
{
    *policy = (Policy){.slower_percent = DEFAULT_SLOWER_PERCENT,
                       .drift_factor = 10,
                       .drift_floor = 1e-6,
                       .drift_room_percent = 50};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        policy->blocks[rules[i].kind] = rules[i].blocks != ON_REQUEST;
    const cJSON *json = NULL;
    return json_read_object(config, "policy", JSON_OPTIONAL, &json, error) &&
           (!json || read_keys(json, policy, error) || error_at(error, "policy"));
}

bool policy_allow(Policy *policy, const char *kind_name, Error *error)
{
    Text names = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].blocks == ALWAYS)
            continue;
        const char *name = change_kind_name(rules[i].kind);
        text_addf(&names, "%s%s", names.length ? ", " : "", name);
        if (text_equal(kind_name, name)) {
            policy->allowed[rules[i].kind] = true;
            found = true;
        }
    }
    if (!found)
        error_write(error, "'%s' cannot be allowed; give one of %s", kind_name, names.data);
    text_free(&names);
    return found;
}

Effect policy_effect(const Policy *policy, ChangeKind kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].kind == kind && policy->blocks[kind] && !policy->allowed[kind] &&
            !text_equal(name, STAGED_PROPERTY))
            return rules[i].effect;
    return EFFECT_NONE;
}
