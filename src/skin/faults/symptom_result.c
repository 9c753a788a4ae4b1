#include "skin/faults/symptom_result.h"

#include <string.h>

#include "base/memory.h"

enum { DOUBT, UNEXPLAINED };

const Rule result_rules[] = {
    {"cannot-tell", SEVERITY_WARNING, OF_BODY,
     "a part of the body, a pose or a clip is not understood, so the run is inconclusive"},
    {"failed-property", SEVERITY_ERROR, OF_BODY,
     "a property fails for a reason that no rule gives, such as a waiver that has expired"},
    {0},
};

bool code_is_doubt(const char *code)
{
    return text_equal(code, result_rules[DOUBT].code);
}

/* Takes the message. */
static void add_symptom(const Result *result, const Rule *rule, Cause cause, char *message,
                        const char *fix, Symptoms *symptoms)
{
    *APPEND(symptoms->items, symptoms->count) = (Symptom){
        text_copy(rule->code),
        message,
        fix ? text_copy(fix) : text_format("see what the run says of %s", result->name),
        rule->severity,
        cause,
        RANK_OTHER,
        .is_scattered = true,
        .property = text_copy(result->name),
        .harm_cm = NAN,
        .bones = cJSON_CreateArray(),
        .main = PART_OTHER,
    };
}

static void add_unexplained(const Result *result, Symptoms *symptoms)
{
    const Example *worst = result_worst_example(result);
    const char *why = result->reason ? result->reason : worst ? worst->message : NULL;
    add_symptom(result, &result_rules[UNEXPLAINED],
                property_is_of_reach(result->name) ? CAUSE_SOLVER : CAUSE_WEIGHTS,
                text_format("%s fails%s%s", result->name, why ? ": " : "", why ? why : ""), NULL,
                symptoms);
}

static void add_doubt(const Result *result, Cause cause, Symptoms *symptoms)
{
    const char *why = result->reason ? result->reason : "no reason was recorded";
    why = result->counts.discards && result->warning ? result->warning : why;
    /* A reason ends in what to supply. */
    const char *fix = strstr(why, "; ");
    add_symptom(result, &result_rules[DOUBT], cause,
                text_format("%.*s", (int)(fix ? (size_t)(fix - why) : strlen(why)), why),
                fix ? fix + 2 : NULL, symptoms);
}

void result_add_doubt(Result *result, Cause cause)
{
    Symptoms doubt = {0};
    add_doubt(result, cause, &doubt);
    symptom_add_line(doubt.items, &result->symptoms);
    symptoms_free(&doubt);
}

void symptoms_of_result(const Result *result, Symptoms *symptoms)
{
    size_t known = symptoms->count;
    symptoms_read_lines(text_string(&result->symptoms), result->name, symptoms);
    bool fails = result->verdict == VERDICT_FAIL, is_explained = false, has_doubt = false;
    for (size_t i = known; i < symptoms->count; i++) {
        Symptom *symptom = &symptoms->items[i];
        has_doubt |= code_is_doubt(symptom->code);
        if (symptom->severity != SEVERITY_ERROR || symptom->is_waived)
            continue;
        is_explained = true;
        symptom->severity = fails ? SEVERITY_ERROR : SEVERITY_WARNING;
    }
    if (result->verdict == VERDICT_INCONCLUSIVE && !has_doubt)
        add_doubt(result, CAUSE_HIERARCHY, symptoms);
    if (fails && !is_explained)
        add_unexplained(result, symptoms);
}
