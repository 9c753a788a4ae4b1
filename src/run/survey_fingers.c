#include "run/survey_fingers.h"

#include "base/memory.h"
#include "skin/checks/table.h"

static bool lists(const cJSON *names, Digit digit)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, names)
        if (text_equal(name->valuestring, digit_name(digit)))
            return true;
    return false;
}

/* Marks the fingers that own no skin on any hand. Gives false where the weights have a fault. */
static bool find_idle(const Character *character, bool *is_idle)
{
    Inspector *inspector = inspector_new(character);
    cJSON *json = cJSON_CreateObject();
    Findings owners =
        skin_inspect(skin_check_of("skin.ownership"), (Inspection){inspector, .json = json});
    const cJSON *hands = json_get(json, "hands"), *hand;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        is_idle[digit] = true;
        cJSON_ArrayForEach (hand, hands)
            is_idle[digit] &= lists(json_get(hand, "idle_fingers"), digit);
    }
    bool ok = !owners.failed && !owners.cannot_tell && findings_get(&owners, "idle-finger");
    Findings lint = ok ? skin_inspect_all("lint", (Inspection){inspector}) : (Findings){0};
    ok = ok && !lint.failed;
    findings_free(&lint);
    findings_free(&owners);
    cJSON_Delete(json);
    inspector_free(inspector);
    return ok;
}

/* A finger that follows its neighbour's bones is idle too, but the mesh then has one to spare. */
static bool mesh_has_idle_digit(const Character *character, const bool *is_idle)
{
    int working = 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        working += !is_idle[digit];
    /* Beside a thumb there is at least a mitten. */
    if (working == 1 && !is_idle[DIGIT_THUMB])
        return true;
    for (size_t i = 0; i < character->hands.count; i++) {
        int modelled = character->mesh_digits[i];
        /* A stump counts as one; and what branches off a mitten is its thumb. */
        if ((modelled > 1 && modelled > working) || (modelled == 2 && is_idle[DIGIT_THUMB]))
            return true;
    }
    return false;
}

static bool has_bones(const Character *character, Digit digit)
{
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        if (hand->fingers[digit].count > 0)
            return true;
    return false;
}

/* Whether skin goes round its bones and no other finger's, or lies on them and goes astray. */
static bool has_skin(const Character *character, Digit digit)
{
    /* A paw may go round one of its placeholders. */
    bool has_fingers = false;
    for (size_t i = 0; i < character->hands.count; i++)
        has_fingers |= character->has_fingers[i];
    FOR_EACH (const Placement, placement, character->placements, character->body->vertex_count) {
        const Joint *joint =
            placement->home == NO_NODE ? NULL : character_joint_at(character, placement->home);
        if (joint && joint->digit == digit &&
            (!is_well_placed(placement) ||
             (has_fingers && joint->phalanx > 0 && placement->is_sheath && !placement->is_mitten)))
            return true;
    }
    return false;
}

cJSON *survey_lacked_fingers(const Character *character)
{
    bool is_idle[DIGIT_COUNT] = {false};
    if (!find_idle(character, is_idle) || mesh_has_idle_digit(character, is_idle))
        return NULL;
    cJSON *names = NULL;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        if (!is_idle[digit] || !has_bones(character, digit) || has_skin(character, digit))
            continue;
        names = names ? names : cJSON_CreateArray();
        cJSON_AddItemToArray(names, cJSON_CreateString(digit_name(digit)));
    }
    return names;
}
