/* What a solver declares sets the limits of many properties at once, so it is judged once. */
#include "base/memory.h"
#include "gate/judge.h"
#include "gate/terms.h"
#include "harness/pattern.h"
#include "solver/subject.h"
#include "suites/arm/undeclared.h"

void judge_terms(const Judge *judge)
{
    TermChanges changes = term_changes(judge->before, judge->after);
    FOR_EACH (const TermChange, change, changes.items, changes.count)
        change_set_numbers(JUDGE_ADD(judge, change->is_looser ? CHANGE_LOOSER_LIMIT : CHANGE_INPUT,
                                     NULL, NULL, "%s", change->text),
                           change->before, change->after, "");
    term_changes_free(&changes);
    if (judge->after->kind == RUN_SWEEP && terms_are_first_recorded(judge->before, judge->after) &&
        !terms_are_strict(judge->after))
        comparison_note(judge->comparison,
                        "The baseline held the solver to the built-in core's limits and habits, "
                        "which is no longer the default, so that is not counted as a change. To "
                        "keep it, add \"strict\": true to the config.");
}

static bool lost_strictness(const Judge *judge)
{
    return terms_are_first_recorded(judge->before, judge->after) ||
           (terms_are_strict(judge->before) && !terms_are_strict(judge->after));
}

bool judge_terms_explain_skip(const Judge *judge, const Result *result)
{
    const char *reason = result->reason;
    if (text_equal(reason, SUBJECT_NOT_STRICT) || text_equal(reason, UNDECLARED_LIMITS))
        return lost_strictness(judge);
    return text_equal(reason, UNDECLARED_CURVE) || text_equal(reason, UNDECLARED_SOFTENING);
}

static bool has_own_limit(const Run *run, const Result *result)
{
    return pattern_limit_for(json_get(run->config, "limits"), result->name) != NULL;
}

bool judge_terms_explain_limit(const Judge *judge, const Result *result)
{
    if (result->body || result->verdict == VERDICT_WAIVED || has_own_limit(judge->before, result) ||
        has_own_limit(judge->after, result))
        return false;
    TermChanges changes = term_changes(judge->before, judge->after);
    bool explains = lost_strictness(judge);
    FOR_EACH (const TermChange, change, changes.items, changes.count)
        explains |= change->is_looser;
    term_changes_free(&changes);
    return explains;
}
