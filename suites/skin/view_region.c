/* Finds the region of a failure, for its waiver. */
#include "base/memory.h"
#include "base/sets.h"
#include "suites/skin/judge.h"
#include "suites/skin/view.h"

/* A view with notes of the input's faults at one hand, or at the worse one; or NULL. */
static SkinView *view_faults(const Check *check, const cJSON *input, const Region *except,
                             size_t count, HandSide asked)
{
    static const HandSide sides[] = {HAND_LEFT, HAND_RIGHT, HAND_SIDE_UNKNOWN};
    SkinView *worst = NULL;
    double most = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (asked ? sides[i] != asked : !sides[i] && worst)
            continue;
        SkinView *view = skin_view_new(check, &(Region){sides[i]}, except, count, true);
        RegionMeasure measure = skin_view_measure(view, input);
        bool is_worst = measure.failed && measure.value > most;
        skin_view_free(is_worst ? worst : view);
        worst = is_worst ? view : worst;
        most = is_worst ? measure.value : most;
    }
    return worst;
}

/* Notes the faults of all the check's cases. The proof finds tears that few random poses do. */
static void note_all_faults(SkinView *view)
{
    judge_every_case(&view->check);
    if (!view->check.fixed_cases) {
        Findings proof = skin_inspect_all("prove", (Inspection){view->skin.inspector});
        findings_merge(&view->notes, &proof);
    }
}

/* Adds to `found` the vertices of `faulty` that edges among the two sets join to it. */
static void spread(const Body *body, const bool *faulty, bool *found)
{
    uint32_t *sets = sets_new(body->vertex_count);
    bool *reached = NEW(bool, body->vertex_count);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if ((faulty[edge->a] || found[edge->a]) && (faulty[edge->b] || found[edge->b]))
            sets_join(sets, edge->a, edge->b);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        reached[sets_find(sets, vertex)] |= found[vertex];
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        found[vertex] = reached[sets_find(sets, vertex)];
    free(reached);
    free(sets);
}

static cJSON *name_region(const SkinView *view, const bool *faulty, HandSide *side)
{
    const Character *character = &view->character;
    const Body *body = character->body;
    bool *named = skin_view_faulty(view, OF_BONES);
    bool at[HAND_RIGHT + 1] = {false};
    for (size_t node = 0; node < body->node_count; node++)
        at[region_side_at(character, body->rest_world[node].origin)] |= named[node];
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!faulty[vertex])
            continue;
        named[region_bone_of(character, vertex)] = true;
        at[region_side_at(character, body->rest_cm[vertex])] = true;
    }
    *side = at[HAND_LEFT] == at[HAND_RIGHT] ? HAND_SIDE_UNKNOWN
            : at[HAND_LEFT]                 ? HAND_LEFT
                                            : HAND_RIGHT;
    cJSON *bones = NULL;
    for (size_t node = 0; node < body->node_count; node++) {
        if (!named[node])
            continue;
        bones = bones ? bones : cJSON_CreateArray();
        cJSON_AddItemToArray(bones, cJSON_CreateString(body->nodes[node].name));
    }
    free(named);
    return bones;
}

cJSON *skin_find_region(const Check *check, const cJSON *input, const Region *except, size_t count,
                        HandSide *side)
{
    enum { MOST_ROUNDS = 6 };
    SkinView *found = view_faults(check, input, except, count, *side);
    if (!found)
        return NULL;
    Region *known = NEW(Region, count + 1);
    for (size_t i = 0; i < count; i++)
        known[i] = except[i];
    bool *faulty = skin_view_faulty(found, OF_VERTICES);
    cJSON *bones = name_region(found, faulty, side);
    /* A proof stops early once it knows of a tear, so look again outside what is known. */
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int before = cJSON_GetArraySize(bones);
        known[count] = (Region){*side, bones};
        SkinView *rest = skin_view_new(check, NULL, known, count + (round > 0), true);
        note_all_faults(rest);
        bool *more = skin_view_faulty(rest, OF_VERTICES);
        spread(found->character.body, more, faulty);
        free(more);
        skin_view_free(rest);
        cJSON_Delete(bones);
        bones = name_region(found, faulty, side);
        if (round > 0 && cJSON_GetArraySize(bones) == before)
            break;
    }
    free(faulty);
    free(known);
    skin_view_free(found);
    return bones;
}
