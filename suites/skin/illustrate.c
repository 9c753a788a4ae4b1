#include "suites/skin/illustrate.h"

#include <string.h>

#include "base/memory.h"
#include "picture/fault_view.h"
#include "picture/hand_tiles.h"
#include "picture/still.h"
#include "skin/faults/symptom_result.h"
#include "suites/skin/locate.h"

enum { STILL_PX = 400, STILL_QUALITY = 85, TILE_QUALITY = 75 };
/* A sheet of this many hands at the largest size takes about 1 MB; more share the same pixels. */
enum { LARGEST_HAND_PX = 128, SMALLEST_HAND_PX = 64, HANDS_AT_LARGEST = 400 };

bool finding_can_be_illustrated(const StoredFinding *finding)
{
    for (const Rule *rule = result_rules; rule->code; rule++)
        if (text_equal(finding->code, rule->code))
            return false;
    return !property_is_of_reach(json_first_string(finding->properties));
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

/* At rest, as it is painted: close to the skin at fault, and dark enough for a faint weight to
 * show.
 */
static void add_weights(const Turntable *table, double size, const StoredFinding *finding,
                        Illustrations *list)
{
    static const double margin = 1.6, least_radius_cm = 8, least_weight = 0.02;
    const TurntableMesh *mesh = table->meshes;
    Still still = still_of(table, table->beside);
    Vec3 *places_cm = turntable_skin(mesh, table->beside);
    float *wanted = NEW(float, mesh->vertex_count);
    size_t count = 0;
    still.darkest_weight = least_weight;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        wanted[i] =
            mesh->harm[i] >= 1 &&
            vec3_distance(places_cm[i], table->marks->places_cm[table->beside]) < table->radius_cm;
        if (wanted[i] == 0)
            continue;
        places_cm[count++] = places_cm[i];
        still.darkest_weight = fmax(still.darkest_weight, mesh->weights[i]);
    }
    Ball ball = ball_round(places_cm, count);
    if (count && margin * ball.radius_cm < still.ball.radius_cm)
        still.ball = (Ball){ball.centre_cm, fmax(margin * ball.radius_cm, least_radius_cm * size)};
    still_aim(&still, wanted, vec3(0, 0, 0), vec3(0, 0, 0));
    still.paint = PAINT_WEIGHTS;
    still.mark_count = 1;
    add_still(&still,
              text_format("Weight of %s %s, from 0 (pale) to %.2g (dark)", table->bone,
                          table->frames[table->beside].label, still.darkest_weight),
              finding, list);
    free(wanted);
    free(places_cm);
}

static void add_stills(const Turntable *table, Cause cause, double size,
                       const StoredFinding *finding, Illustrations *list)
{
    const char *label = table->frames[table->shown].label;
    Still fault = still_of(table, table->shown), beside = still_of(table, table->beside);
    fault.paint = PAINT_HARM;
    fault.has_skeleton = beside.has_skeleton =
        cause == CAUSE_HIERARCHY || cause == CAUSE_PIVOT || cause == CAUSE_BINDS;
    beside.mark_count = 1;
    add_still(&fault,
              text_format("Harm (dark), %s. Ring: %s%s%s", label, table->marks[0].name,
                          table->mark_count > 1 ? "; cross: " : "",
                          table->mark_count > 1 ? table->marks[1].name : ""),
              finding, list);
    if (table->meshes->weights)
        add_weights(table, size, finding, list);
    else
        add_still(&beside, text_format("Clay, %s", table->frames[table->beside].label), finding,
                  list);
    if (table->mesh_count == 1)
        return;
    Still repaired = still_of(table, table->shown);
    repaired.mesh = &table->meshes[1];
    repaired.mark_count = 0;
    add_still(&repaired, text_format("Repaired, %s", label), finding, list);
}

/* Marks what the finding's bones move, as a new array; NULL if that is nothing. */
static bool *skin_of_bones(const Character *character, const StoredFinding *finding)
{
    const Body *body = character->body;
    bool *is_moved = NEW(bool, body->node_count), *marks = NEW(bool, body->vertex_count),
         any = false;
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->bones) {
        int node = body_find_node(body, cJSON_GetStringValue(name));
        if (node != NO_NODE)
            is_moved[node] = true;
    }
    skeleton_mark_below(&character->skeleton, is_moved);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        int node = body_heaviest_node(body, vertex);
        any |= marks[vertex] = node != NO_NODE && is_moved[node];
    }
    free(is_moved);
    if (any)
        return marks;
    free(marks);
    return NULL;
}

/* A place such as "fingers" is wider than the fault of a few, and skin lies on no stray joint. In
 * both cases the bones tell better. NULL where the place's own skin will do. */
static bool *better_marks(const Character *character, const Location *location, int bone,
                          Cause cause)
{
    const Joint *joint = bone == NO_NODE ? NULL : character_joint_at(character, bone);
    bool is_of_finger = joint && joint->digit != DIGIT_NONE &&
                        (cause == CAUSE_POSE || cause == CAUSE_CLIP || cause == CAUSE_PIVOT);
    return is_of_finger || !memchr(location->vertices, true, character->body->vertex_count)
               ? skin_of_bones(character, location->finding)
               : NULL;
}

static void illustrate(const Character *character, const Character *repaired,
                       const Location *location, Illustrations *list)
{
    const StoredFinding *finding = location->finding;
    const char *name = json_first_string(finding->bones);
    int bone = name ? body_find_node(character->body, name) : NO_NODE;
    Cause cause = CAUSE_WEIGHTS;
    while (cause < CAUSE_SOLVER && !text_equal(finding->cause, cause_names[cause]))
        cause++;
    bool *marks = better_marks(character, location, bone, cause);
    char *label = finding->pose ? text_format("in %s", finding->pose) : text_copy("posed");
    FaultView view = {character,
                      stored_finding_repair(finding) ? repaired : NULL,
                      location->posed,
                      label,
                      location->playback.motion && isfinite(finding->time_s) ? &location->playback
                                                                             : NULL,
                      finding->time_s,
                      location->beside_s,
                      marks ? marks : location->vertices,
                      bone,
                      cause};
    Turntable table;
    if (fault_turntable(&view, &table)) {
        add_stills(&table, cause, character->size, finding, list);
        turntable_pack(&table, illustrations_add(list, ILLUSTRATION_TURNTABLE, finding, NULL));
    }
    turntable_free(&table);
    free(marks);
    free(label);
}

/* NULL unless its nodes, bindings and vertices are numbered as the original's. */
static Character *open_repaired(const Character *original, const Text *glb)
{
    const Body *was = original->body;
    Body *body = glb->length ? body_load_bytes(was->path, glb->data, glb->length,
                                               &(BodyOptions){was->engine}, &(Error){0})
                             : NULL;
    if (body && body->node_count == was->node_count && body->vertex_count == was->vertex_count &&
        body->binding_count == was->binding_count)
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
