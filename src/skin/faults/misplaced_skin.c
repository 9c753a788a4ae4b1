/* Skin that its weights carry away from the bone that it lies on; see character/placement.h. */
#include "base/memory.h"
#include "skin/faults/check.h"

enum { MISPLACED_SKIN, DOUBTFUL_SKIN };

static const Rule rules[] = {
    {"misplaced-skin", SEVERITY_ERROR, OF_VERTICES,
     "skin does not go with the bone that it lies on", "cm from where it belongs",
     .blame = BLAME_SLIPPED, .measures_harm = true},
    {"doubtful-skin", SEVERITY_WARNING, OF_VERTICES,
     "a few vertices stray from the bone that they lie on", "cm from where they belong",
     "look at them in a pose; if it shows, weight them to that bone", .measures_harm = true},
    {0},
};

/* Rough but sound weights leave specks just over the limit, in a web or under a pad. A bone's skin
 * is misplaced when this share of it is over the limit, or any of it is this many times over. */
static const double broad_share = 0.2, plain_share = 1.4;

/* The vertices that lie on one bone. */
typedef struct BoneSkin {
    size_t count, over_count;
    float worst_share;
    bool is_placed;
} BoneSkin;

/* An error that names a vertex already says more of it. A new array. */
static bool *mark_named(const Body *body, const Findings *findings)
{
    bool *is_named = NEW(bool, body->vertex_count);
    FOR_EACH (const Finding, finding, findings->items, findings->count) {
        const Rule *rule = finding->rule;
        if (rule->severity == SEVERITY_ERROR && rule->subject == OF_VERTICES &&
            rule->blame != BLAME_SUM)
            for (size_t i = 0; i < finding->count; i++)
                is_named[finding->items[i]] = true;
    }
    return is_named;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    BoneSkin *skins = NEW(BoneSkin, body->node_count);
    FOR_EACH (const Placement, placement, character->placements, body->vertex_count) {
        if (placement->home == NO_NODE)
            continue;
        BoneSkin *skin = &skins[placement->home];
        skin->count++;
        skin->over_count += is_misplaced(placement);
        skin->worst_share = fmaxf(skin->worst_share, placement->share);
    }
    bool *is_named = mark_named(body, findings);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const Placement *placement = &character->placements[vertex];
        if (!is_misplaced(placement) || is_named[vertex])
            continue;
        BoneSkin *skin = &skins[placement->home];
        bool is_plain = skin->worst_share > plain_share ||
                        (double)skin->over_count > broad_share * (double)skin->count;
        Finding *finding =
            findings_note(findings, &rules[is_plain ? MISPLACED_SKIN : DOUBTFUL_SKIN], vertex,
                          placement->harm_cm);
        if (!skin->is_placed)
            *APPEND(finding->places, finding->place_count) =
                (FindingPlace){"skin", vertex, placement->home};
        skin->is_placed = true;
    }
    free(skins);
    free(is_named);
}

const SkinCheck misplaced_skin_check = {rules, inspect};
