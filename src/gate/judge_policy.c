/* One commit must not be able to bring a regression, and the policy that overlooks it. */
#include "base/memory.h"
#include "gate/judge.h"

static const char ADVICE[] =
    "if that is meant, give --allow looser_limit until the baseline has it";

/* Either policy's word is enough, or turning off `looser_limit` would excuse itself. */
static Effect effect_of_laxer(const Policy *was, const Policy *is)
{
    Policy stricter = *is;
    stricter.blocks[CHANGE_LOOSER_LIMIT] |= was->blocks[CHANGE_LOOSER_LIMIT];
    return is->is_separate ? EFFECT_NONE : policy_effect(&stricter, CHANGE_LOOSER_LIMIT, NULL);
}

void judge_policy(const Judge *judge)
{
    Policy baseline;
    const Policy *was = &baseline, *is = judge->policy;
    Error unreadable;
    if (!judge->before->id || !policy_read(judge->before->config, &baseline, &unreadable))
        return;
    Effect effect = effect_of_laxer(was, is);
    const char *separator = effect ? "; " : "", *advice = effect ? ADVICE : "";
    const struct {
        const char *name;
        double before, after;
    } rows[] = {{"slower_percent", was->slower_percent, is->slower_percent},
                {"drift_factor", was->drift_factor, is->drift_factor},
                {"drift_floor", was->drift_floor, is->drift_floor},
                {"drift_room_percent", was->drift_room_percent, is->drift_room_percent}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].after > rows[i].before)
            change_set_numbers(comparison_add(judge->comparison, CHANGE_LOOSER_LIMIT, effect, NULL,
                                              NULL, "policy.%s went from %g to %g%s%s",
                                              rows[i].name, rows[i].before, rows[i].after,
                                              separator, advice),
                               rows[i].before, rows[i].after, "");
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (was->blocks[kind] && !is->blocks[kind])
            comparison_add(judge->comparison, CHANGE_LOOSER_LIMIT, effect, NULL, NULL,
                           "policy.block.%s was switched off%s%s", change_kind_name(kind),
                           separator, advice);
}
