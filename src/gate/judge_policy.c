/* One commit must not be able to bring a regression, and the policy that overlooks it. */
#include "config/config.h"
#include "gate/judge.h"

static const char ADVICE[] =
    "; if that is meant, give --allow looser_limit until the baseline has it";

void judge_policy(const Judge *judge)
{
    Config was = {0}, is = {.policy = judge->comparison->policy};
    if (!judge->before->id || !policy_read(judge->before->config, &was.policy, &(Error){0}))
        return;
    /* Either policy's word is enough, or turning off `looser_limit` would excuse itself. */
    Policy stricter = is.policy;
    stricter.blocks[CHANGE_LOOSER_LIMIT] |= was.policy.blocks[CHANGE_LOOSER_LIMIT];
    Effect effect =
        stricter.is_separate ? EFFECT_NONE : policy_effect(&stricter, CHANGE_LOOSER_LIMIT, NULL);
    const char *advice = effect ? ADVICE : "";
    FOR_EACH_SETTING (setting, SECTION_POLICY) {
        if (setting->looser != LOOSER_HIGHER)
            continue;
        double before = setting_number(setting, &was), after = setting_number(setting, &is);
        if (after > before)
            change_set_numbers(comparison_add(judge->comparison, CHANGE_LOOSER_LIMIT, effect, NULL,
                                              NULL, "policy.%s went from %g to %g%s", setting->key,
                                              before, after, advice),
                               before, after, "");
    }
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (was.policy.blocks[kind] && !is.policy.blocks[kind])
            comparison_add(judge->comparison, CHANGE_LOOSER_LIMIT, effect, NULL, NULL,
                           "policy.block.%s was switched off%s", change_kind_name(kind), advice);
}
