#include "suites/tools/verdicts.h"

#include "skin/checks/table.h"

/* `details` gets the checks' JSON. */
static Findings findings_of(const Character *character, PoseRecipe recipe, cJSON *details)
{
    Findings all = {0};
    HandPose pose = recipe_pose(character, recipe);
    Posed *posed = skin_in_pose(character, &pose);
    Inspector *inspector = inspector_new(character);
    for (const CheckRow *row = skin_checks; row->check; row++) {
        if (!row->check->command || row->check->is_costly || !row->check->inspect ||
            row->check->spares_built_in_poses)
            continue;
        Findings own = skin_inspect(row, skin_check_applies(row->check, AT_REST)
                                             ? (Inspection){inspector, AT_REST, .json = details}
                                             : (Inspection){inspector, IN_NAMED_POSE, posed});
        findings_merge(&all, &own);
    }
    inspector_free(inspector);
    posed_free(posed);
    hand_pose_free(&pose);
    return all;
}

static int differs(Trial *trial, const char *what, bool before, bool after)
{
    if (before != after)
        trial_explain(trial, "%s: only %s", what, before ? "before" : "after");
    return before != after;
}

int count_changed_verdicts(Trial *trial, const Character *before, const Character *after,
                           PoseRecipe recipe)
{
    cJSON *details[] = {cJSON_CreateObject(), cJSON_CreateObject()};
    Findings was = findings_of(before, recipe, details[0]),
             is = findings_of(after, recipe, details[1]);
    int count =
        differs(trial, "inconclusive", was.cannot_tell, is.cannot_tell) +
        differs(trial, "levers across the midline", json_get(details[0], "cross_midline")->child,
                json_get(details[1], "cross_midline")->child);
    for (const CheckRow *row = skin_checks; row->check; row++)
        for (const Rule *rule = row->check->rules; rule->code; rule++)
            if (!text_equal(rule->code, "implausible-size")) /* the one rule that is about scale */
                count += differs(trial, rule->code, findings_get(&was, rule->code),
                                 findings_get(&is, rule->code));
    findings_free(&was);
    findings_free(&is);
    cJSON_Delete(details[0]);
    cJSON_Delete(details[1]);
    return count;
}
