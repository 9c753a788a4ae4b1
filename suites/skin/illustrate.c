#include "suites/skin/illustrate.h"

#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "picture/fault_view.h"
#include "picture/hand_tiles.h"
#include "picture/still.h"
#include "skin/faults/symptom_result.h"
#include "suites/skin/locate.h"

enum { STILL_PX = 400, STILL_QUALITY = 85, TILE_QUALITY = 75 };
/* A sheet of this many hands at the largest size takes about 1 MB; more share the same pixels. */
enum { LARGEST_HAND_PX = 128, SMALLEST_HAND_PX = 64, HANDS_AT_LARGEST = 400 };

static const char *first_of(const cJSON *names)
{
    return cJSON_GetStringValue(cJSON_GetArrayItem(names, 0));
}

static bool has_cause(const StoredFinding *finding, Cause cause)
{
    return text_equal(finding->cause, cause_names[cause]);
}

bool finding_can_be_illustrated(const StoredFinding *finding)
{
    for (const Rule *rule = result_rules; rule->code; rule++)
        if (text_equal(finding->code, rule->code))
            return false;
    return !property_is_of_reach(first_of(finding->properties));
}

/* Frees the caption. */
static void add_still(const Still *still, char *caption, const StoredFinding *finding,
                      Illustrations *list)
{
    Image image = still_draw(still, STILL_PX);
    image_jpeg(&image, STILL_QUALITY,
               illustrations_add(list, ILLUSTRATION_STILL, finding, caption));
    image_free(&image);
    free(caption);
}

static void add_stills(const Turntable *table, const StoredFinding *finding, Illustrations *list)
{
    const char *label = table->frames[table->shown].label;
    Still fault = still_of(table, table->shown), beside = still_of(table, table->beside);
    fault.paint = PAINT_HARM;
    fault.has_skeleton = beside.has_skeleton =
        has_cause(finding, CAUSE_HIERARCHY) || has_cause(finding, CAUSE_PIVOT);
    add_still(&fault, text_format("Harm, %s: darker is worse", label), finding, list);
    beside.mark_count = 1;
    beside.paint = table->meshes->weights ? PAINT_WEIGHTS : PAINT_CLAY;
    add_still(&beside,
              table->meshes->weights ? text_format("Weight of %s, %s: darker is more", table->bone,
                                                   table->frames[table->beside].label)
                                     : text_format("Clay, %s", table->frames[table->beside].label),
              finding, list);
    if (table->mesh_count == 1)
        return;
    Still repaired = still_of(table, table->shown);
    repaired.mesh = &table->meshes[1];
    repaired.mark_count = 0;
    add_still(&repaired, text_format("Repaired, %s", label), finding, list);
}

static void illustrate(const Character *character, const Character *repaired,
                       const Location *location, Illustrations *list)
{
    const StoredFinding *finding = location->finding;
    const char *bone = first_of(finding->bones);
    char *label = finding->pose ? text_format("in %s", finding->pose) : text_copy("posed");
    FaultView view = {character,
                      strstr(finding->fix, REPAIR_LEAD) ? repaired : NULL,
                      location->posed,
                      label,
                      location->playback.motion && isfinite(finding->time_s) ? &location->playback
                                                                             : NULL,
                      finding->time_s,
                      location->beside_s,
                      location->vertices,
                      bone ? body_find_node(character->body, bone) : NO_NODE,
                      has_cause(finding, CAUSE_WEIGHTS),
                      has_cause(finding, CAUSE_POSE) || has_cause(finding, CAUSE_CLIP)};
    Turntable table;
    if (fault_turntable(&view, &table)) {
        add_stills(&table, finding, list);
        turntable_pack(&table, illustrations_add(list, ILLUSTRATION_TURNTABLE, finding, NULL));
    }
    turntable_free(&table);
    free(label);
}

/* NULL unless its nodes and vertices are numbered as the original's. */
static Character *open_repaired(const Character *original, const Text *glb)
{
    const Body *was = original->body;
    Body *body = glb->length ? body_load_bytes(was->path, glb->data, glb->length,
                                               &(BodyOptions){was->engine}, &(Error){0})
                             : NULL;
    if (body && body->node_count == was->node_count && body->vertex_count == was->vertex_count)
        return character_with_body(original, body);
    body_free(body);
    return NULL;
}

void illustrate_findings(const SkinFixture *skin, const StoredFinding *const *findings,
                         size_t count, const Text *repaired, Illustrations *list)
{
    if (!count)
        return;
    Location *locations = NEW(Location, count);
    for (size_t i = 0; i < count; i++)
        locations[i].finding = findings[i];
    skin_locate(skin, locations, count);
    skin_fixture_drop_lanes(skin);
    Character *mended = open_repaired(skin->character, repaired);
    FOR_EACH (Location, location, locations, count) {
        illustrate(skin->character, mended, location, list);
        location_free(location);
    }
    character_free(mended);
    free(locations);
}

void illustrate_poses(const SkinFixture *skin, const char *body, size_t body_count,
                      Illustrations *list)
{
    const PoseSet *set = &skin->shipped;
    if (!set->count)
        return;
    double share = sqrt(HANDS_AT_LARGEST / (2.0 * (double)(body_count * set->count)));
    int hand_px = (int)clamp(share * LARGEST_HAND_PX, SMALLEST_HAND_PX, LARGEST_HAND_PX);
    Image *tiles = hand_tiles(skin->character, set->poses, set->count, hand_px);
    for (size_t i = 0; tiles && i < set->count; i++) {
        StoredFinding of = {.body = (char *)body, .pose = (char *)set->names[i]};
        image_jpeg(&tiles[i], TILE_QUALITY, illustrations_add(list, ILLUSTRATION_TILE, &of, NULL));
        image_free(&tiles[i]);
    }
    free(tiles);
}
