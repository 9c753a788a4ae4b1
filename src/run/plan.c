#include "run/plan.h"

#include <string.h>

#include "base/memory.h"
#include "harness/pattern.h"
#include "run/plan_parts.h"
#include "run/plan_waivers.h"
#include "sample/sample.h"
#include "suites/selftest/suite.h"
#include "suites/tools/suite.h"

static bool share_group(const Check *a, const Check *b)
{
    size_t length = (size_t)(strrchr(a->property.name, '.') - a->property.name) + 1;
    return a->body == b->body && strncmp(a->property.name, b->property.name, length) == 0;
}

/* Brings each group together, keeping the order within it. */
static void gather_groups(CheckList *list)
{
    Check *checks = list->checks;
    for (size_t i = 1; i < list->count; i++) {
        Check check = checks[i];
        size_t place = i;
        while (place > 0 && !share_group(&check, &checks[place - 1]))
            place--;
        if (place > 0) {
            memmove(&checks[place + 1], &checks[place], (i - place) * sizeof check);
            checks[place] = check;
        }
    }
}

const CheckList *plan_catalogue(void)
{
    static ArmFixture any_arm = {.abilities = SUBJECT_EVERYTHING | SUBJECT_STRICT};
    static CheckList all;
    if (all.count)
        return &all;
    *APPEND(all.checks, all.count) = plan_start_check(NULL);
    arm_add_checks(&any_arm, &all);
    skin_add_checks(NULL, &all);
    tools_add_checks(&all);
    selftest_add_checks(&all);
    gather_groups(&all);
    return &all;
}

/* Whether a property with that prefix is chosen, and matches none of `unless`, which may be NULL.
 */
static bool wants_suite(const Config *config, const char *prefix, const cJSON *unless)
{
    const CheckList *catalogue = plan_catalogue();
    for (size_t i = 0; i < catalogue->count; i++) {
        const char *name = catalogue->checks[i].property.name;
        if (text_starts_with(name, prefix) && config_selects(config, name) &&
            !pattern_any_matches(unless, name))
            return true;
    }
    return false;
}

/* A pattern that matches nothing is most likely a slip, and would hide what it meant to check. */
static bool check_pattern(const char *pattern, Error *error)
{
    static const char *const suites[] = {"arm.*", "skin.*", "tools.*", "selftest.*"};
    const CheckList *catalogue = plan_catalogue();
    Suggestion suggestion = {pattern};
    for (size_t i = 0; i < catalogue->count; i++) {
        if (pattern_matches(pattern, catalogue->checks[i].property.name))
            return true;
        suggestion_offer(&suggestion, catalogue->checks[i].property.name);
    }
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        suggestion_offer(&suggestion, suites[i]);
    error_write(error, "no property matches '%s' ('rigproof list' names them)", pattern);
    return suggestion_explain(&suggestion, error);
}

static void keep_selected(const Config *config, CheckList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Check check = list->checks[i];
        const cJSON *limit = pattern_limit_for(config->limits, check.property.name);
        if (limit)
            property_set_limit(&check.property, limit->valuedouble);
        if (!check.skip && pattern_any_matches(config->skip, check.property.name)) {
            check.skip = LEFT_OUT_REASON;
            check.cannot_tell = NULL;
        }
        if (config_selects(config, check.property.name))
            list->checks[kept++] = check;
    }
    list->count = kept;
}

/* A run that names a subject must not pass on the strength of other checks alone. */
static void account_for_subject(const Config *config, Plan *plan)
{
    Check start = plan_start_check(plan->subject);
    bool asked = false, wanted = false;
    FOR_EACH (const Check, check, plan->checks.checks, plan->checks.count) {
        if (check->fixture != plan->arm && !property_is_of_reach(check->property.name))
            continue;
        asked |= !check->skip;
        wanted |= !pattern_any_matches(config->skip, check->property.name);
    }
    bool failed = plan->subject->start_failure[0];
    if (!failed && (asked || !wanted) && pattern_any_matches(config->skip, start.property.name))
        start.skip = LEFT_OUT_REASON;
    else if (!failed && !asked)
        start.cannot_tell = "no chosen property applies to what the subject offers";
    if (failed || !asked || config_selects(config, start.property.name))
        *APPEND(plan->checks.checks, plan->checks.count) = start;
}

static bool check_waiver(const cJSON *entry, Plan *plan, Error *error)
{
    const CheckList *catalogue = plan_catalogue();
    const char *body = json_string_or(entry, "body", NULL);
    if (body && !sample_is_name(body) && !file_exists(body))
        *APPEND(plan->warnings.paths, plan->warnings.count) =
            text_format("a waiver names %s, which is not there; remove it", body);
    if (json_get(entry, "finding"))
        return true;
    Suggestion suggestion = {json_string_or(entry, "property", "")};
    for (size_t i = 0; i < catalogue->count; i++) {
        const Property *property = &catalogue->checks[i].property;
        if (text_equal(property->name, suggestion.word))
            return waiver_suits(property, error);
        suggestion_offer(&suggestion, property->name);
    }
    error_write(error, "no property is named '%s' ('rigproof list' names them)", suggestion.word);
    return suggestion_explain(&suggestion, error);
}

bool plan_check_suites(const Config *config, Error *error)
{
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, config->suites)
        if (!check_pattern(pattern->valuestring, error))
            return false;
    cJSON_ArrayForEach (pattern, config->skip)
        if (!check_pattern(pattern->valuestring, error))
            return error_at(error, "skip");
    return true;
}

bool plan_check_limits(const Config *config, Error *error)
{
    const cJSON *limit;
    cJSON_ArrayForEach (limit, config->limits)
        if (!check_pattern(limit->string, error))
            return error_at(error, "the config's limits");
    return true;
}

bool plan_open(const Config *config, Plan *plan, Run *run, Error *error)
{
    *plan = (Plan){config};
    if (!plan_check_suites(config, error) || !plan_check_limits(config, error) ||
        !failure_list_read(config->failures, &plan->failures, error))
        return false;
    for (size_t i = 0; i < plan->failures.count; i++)
        if (!check_pattern(plan->failures.failures[i].property, error))
            return error_at(error, "a failure file");
    const cJSON *waiver;
    cJSON_ArrayForEach (waiver, config->waivers)
        if (!check_waiver(waiver, plan, error))
            return error_at(error, "the config's waivers");
    bool wants_arm = wants_suite(config, "arm.", NULL);
    bool wants_skin = wants_suite(config, "skin.", NULL);
    bool wants_reach = wants_suite(config, REACH_PROPERTIES, NULL);
    bool runs_reach = wants_suite(config, REACH_PROPERTIES, config->skip);
    bool opens_arm = wants_arm || (runs_reach && config_json_starts_solver(config->json));
    if (opens_arm && !plan_open_arm(config, plan, run, error))
        return false;
    plan->moves_bodies = wants_reach && opens_arm && config_json_solver(config->json) &&
                         plan->arm->abilities & SUBJECT_REACH;
    if (wants_skin && !plan_open_bodies(config, plan, run, error))
        return false;
    tools_add_checks(&plan->checks);
    selftest_add_checks(&plan->checks);
    keep_selected(config, &plan->checks);
    gather_groups(&plan->checks);
    if (config->subject || config->subject_cmd || config->answers) {
        if (wants_arm || (opens_arm && plan->subject->start_failure[0]))
            account_for_subject(config, plan);
        else if (!plan->moves_bodies)
            path_list_add(&plan->warnings, "the subject is not tested: no arm property was chosen");
    }
    if (config->answers && plan->failures.count)
        path_list_add(&plan->warnings, "an answer file cannot be asked the failure files' inputs");
    if (!wants_skin && cJSON_GetArraySize(config->bodies) > 0)
        path_list_add(&plan->warnings, "the bodies are not checked: no skin property was chosen");
    if (cJSON_GetArraySize(config->suites) == 0)
        path_list_add(&plan->warnings, "the config names nothing to check; give it bodies, a rig "
                                       "or a subject, or ask for the built-in ones with --suite");
    if (!opens_arm) {
        run->subject_kind = text_copy("none");
        run->subject_name = text_copy("");
        run->subject_version = text_copy("");
    }
    plan_become_source(plan);
    return plan_settle_waivers(config, plan, error);
}

void plan_free(Plan *plan)
{
    plan_free_rulings(plan);
    plan_free_bodies(plan);
    arm_fixture_free(plan->arm);
    subject_close(plan->subject);
    path_list_free(&plan->warnings);
    failure_list_free(&plan->failures);
    free(plan->checks.checks);
    *plan = (Plan){0};
}
