/* Skin that its weights carry away from the bone that it lies on; see character/placement.h. */
#include "base/memory.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"misplaced-skin", SEVERITY_ERROR, OF_VERTICES,
     "skin does not go with the bone that it lies on", "cm from where it belongs",
     .blame = BLAME_SLIPPED, .measures_harm = true},
    {0},
};

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    bool *is_placed = NEW(bool, character->body->node_count);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Placement *placement = &character->placements[vertex];
        if (!(placement->share > 1))
            continue;
        Finding *finding = findings_note(findings, rules, vertex, placement->harm_cm);
        if (!is_placed[placement->home])
            *APPEND(finding->places, finding->place_count) =
                (FindingPlace){"skin", vertex, placement->home};
        is_placed[placement->home] = true;
    }
    free(is_placed);
}

const SkinCheck misplaced_skin_check = {rules, inspect};
