#include "run/plan_advice.h"

#include "base/memory.h"
#include "run/plan_parts.h"
#include "suites/skin/repair_advice.h"

void plan_advise_repair(const Plan *plan, size_t first, ResultList *results,
                        Illustrator *illustrator)
{
    const Check *checks = plan->checks.checks + first;
    for (size_t i = 0, end = 0; i < results->count; i = end) {
        while (end < results->count && checks[end].body == checks[i].body)
            end++;
        const Character *character = plan_character(plan, checks[i].body);
        if (!character)
            continue;
        BodySettings settings;
        config_body_settings(plan->config, checks[i].body, &settings);
        RepairAdvice advice = {character, &settings};
        const ResultList own = {results->results + i, end - i};
        FOR_EACH (Result, result, own.results, own.count)
            repair_advice_add_to_result(&advice, result);
        if (illustrator)
            plan_illustrate_body(plan, &own, &advice.glb, illustrator);
        repair_advice_free(&advice);
    }
}

void plan_advise_repair_of(const Plan *plan, const Check *check, Explanation *explanation)
{
    const Character *character = plan_character(plan, check->body);
    if (!character)
        return;
    BodySettings settings;
    Symptoms symptoms = {0};
    config_body_settings(plan->config, check->body, &settings);
    RepairAdvice advice = {character, &settings};
    symptoms_read_lines(text_string(&explanation->symptoms), check->property.name, &symptoms);
    repair_advice_add_line(&advice, &symptoms, &explanation->lines);
    symptoms_free(&symptoms);
    repair_advice_free(&advice);
}
