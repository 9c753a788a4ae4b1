#include "gate/terms.h"

#include <math.h>

#include "arm/reach.h"
#include "base/memory.h"

static const cJSON *term(const Run *run, const char *key)
{
    return json_get(run_declared(run), key);
}

/* The built-in core's are not the project's choice, and a change of solver is told apart. */
static bool has_terms(const Run *run)
{
    return run_declared(run) && !text_equal(run->subject_kind, "builtin");
}

bool terms_are_first_recorded(const Run *before, const Run *after)
{
    return before->id && !text_equal(before->subject_kind, "none") && !has_terms(before) &&
           has_terms(after);
}

bool terms_are_strict(const Run *run)
{
    return cJSON_IsTrue(term(run, "strict"));
}

/* Takes `text`. */
static void add(TermChanges *changes, bool is_looser, double before, double after, char *text)
{
    TermChange *change = APPEND(changes->items, changes->count);
    *change = (TermChange){NULL, is_looser, before, after};
    change->text = text;
}

static void add_number(TermChanges *changes, const char *name, double before, double after,
                       bool is_looser)
{
    if (before != after)
        add(changes, is_looser, before, after,
            text_format("the solver's %s went from %g to %g", name, before, after));
}

static char *value_text(const cJSON *value)
{
    return value ? json_print(value, JSON_COMPACT) : text_copy("none");
}

/* Either value may be NULL. */
static void add_value(TermChanges *changes, const char *kind, const char *name, const cJSON *before,
                      const cJSON *after, bool is_looser)
{
    if (before == after || cJSON_Compare(before, after, true))
        return;
    char *was = value_text(before), *is = value_text(after);
    add(changes, is_looser, cJSON_GetNumberValue(before), cJSON_GetNumberValue(after),
        text_format("the solver's %s%s went from %s to %s", kind, name, was, is));
    free(was);
    free(is);
}

/* Strictness overrules these numbers, and its own loss is told apart. */
static double number_in_force(const Run *run, const cJSON *object, const char *key, double usual)
{
    return terms_are_strict(run) ? usual : json_number_or(object, key, usual);
}

/* A miss that the baseline's tolerance allowed is no new one. */
static void add_accuracy(TermChanges *changes, const Run *before, const Run *after,
                         const char *unit, double usual)
{
    double was = number_in_force(before, term(before, "accuracy"), unit, usual);
    double is = number_in_force(after, term(after, "accuracy"), unit, usual);
    double tolerance = json_number_or(json_get(before->config, "tolerance"), unit, 0);
    char name[32];
    text_put(name, sizeof name, "accuracy.%s", unit);
    add_number(changes, name, was, is, !terms_are_strict(after) && is > fmax(was, tolerance));
}

static void add_parameters(TermChanges *changes, const cJSON *before, const cJSON *after)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, after)
        add_value(changes, "parameter ", item->string, json_get(before, item->string), item, false);
    cJSON_ArrayForEach (item, before)
        if (!json_get(after, item->string))
            add_value(changes, "parameter ", item->string, item, NULL, false);
}

TermChanges term_changes(const Run *before, const Run *after)
{
    TermChanges changes = {0};
    if (!has_terms(after) || !(has_terms(before) || terms_are_first_recorded(before, after)))
        return changes;
    bool is_strict = terms_are_strict(after);
    if (has_terms(before) && terms_are_strict(before) != is_strict)
        add(&changes, !is_strict, NAN, NAN,
            text_copy(is_strict ? "strict is now on"
                                : "strict is now off, so the solver is no longer held to the "
                                  "built-in core's limits and habits"));
    add_accuracy(&changes, before, after, "cm", REACH_TOLERANCE_CM);
    add_accuracy(&changes, before, after, "deg", REACH_TOLERANCE_DEG);
    double was_soft = number_in_force(before, run_declared(before), "soft_from", 1);
    double is_soft = number_in_force(after, run_declared(after), "soft_from", 1);
    add_number(&changes, "soft_from", was_soft, is_soft, is_soft < was_soft);
    if (!has_terms(before))
        return changes;
    add_value(&changes, "", "curve", term(before, "curve"), term(after, "curve"),
              !term(after, "curve") && !is_strict);
    add_value(&changes, "", "axes", term(before, "axes"), term(after, "axes"), false);
    add_value(&changes, "", "takes", term(before, "takes"), term(after, "takes"), false);
    add_parameters(&changes, term(before, "parameters"), term(after, "parameters"));
    return changes;
}

void term_changes_free(TermChanges *changes)
{
    FOR_EACH (TermChange, change, changes->items, changes->count)
        free(change->text);
    free(changes->items);
}
