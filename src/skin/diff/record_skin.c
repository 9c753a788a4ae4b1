/* A record's skin. A vertex is dropped only for a near one that every pose moves alike, so fingers
 * stay apart and a lone spike stays, and the error is known whatever the order of the vertices. */
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "skin/diff/record_motion.h"

/* At size 1. */
static const double step_cm = 0.02, still_cm = 0.05, rounding_cm = 0.1;

typedef enum Layer { LAYER_MOVING, LAYER_STILL, LAYER_COUNT } Layer;

/* Still skin is kept so that it shows when an arm begins to drag it, and is the first to be
 * thinned. */
enum { MOST_MOVING = 12000, MOST_KEPT = 15000 };
static const double first_radius_cm = 0.05, coarse_still_cm = 2;

static const double radius_growth = 1.4;
/* Of the radius. An arm's weights change more slowly than a hand's, but its error is the same. */
static const double error_share = 0.5, arm_radii = 2;

enum { BUCKETS = 1 << 16, MOST_TRIED = 64, MOST_STEPS = 1 << 30 };

typedef struct Thinner {
    const Character *character;
    const BoneMotion *motion;
    RecordVertex *all;      /* one for each of the body's */
    bool *is_drawn;         /* the same */
    uint32_t *stand_in;     /* the same: the vertex that is kept for it, which may be itself */
    uint32_t *next, *first; /* chains of kept vertices in each bucket, numbered from 1 */
    double radius_cm[LAYER_COUNT];
} Thinner;

static int32_t in_steps(double cm, const Character *character)
{
    double steps = cm / (step_cm * character->size);
    return isnan(steps) ? 0 : (int32_t)lround(clamp(steps, -MOST_STEPS, MOST_STEPS));
}

static Vec3 place_cm(const Thinner *thinner, size_t vertex)
{
    const int32_t *place = thinner->all[vertex].place;
    return vec3_scale(vec3(place[0], place[1], place[2]), step_cm * thinner->character->size);
}

/* `sums` has a zero for each bone, and is left so. The heaviest come first. */
static RecordWeights weights_of(InfluenceList list, const uint16_t *bone_of, double *sums)
{
    RecordWeights skin = {0};
    FOR_EACH (const Influence, one, list.items, list.count)
        sums[bone_of[one->node]] += one->weight;
    int left = RECORD_WHOLE_WEIGHT;
    for (int slot = 0; slot < RECORD_SLOTS; slot++) {
        uint16_t bone = 0;
        FOR_EACH (const Influence, one, list.items, list.count)
            bone = fabs(sums[bone_of[one->node]]) > fabs(sums[bone]) ? bone_of[one->node] : bone;
        int weight = (int)lround(clamp(sums[bone], -2, 2) * RECORD_WHOLE_WEIGHT);
        if (!weight)
            break;
        skin.bones[slot] = bone;
        skin.weights[slot] = (int16_t)weight;
        left -= weight;
        sums[bone] = 0;
    }
    FOR_EACH (const Influence, one, list.items, list.count)
        sums[bone_of[one->node]] = 0;
    skin.weights[0] = (int16_t)(skin.weights[0] + left);
    return skin;
}

static bool move_alike(const BoneMotion *motion, const RecordWeights *a, const RecordWeights *b,
                       Vec3 at_cm, double error_cm)
{
    if (memcmp(a, b, sizeof *a) == 0)
        return true;
    for (int pose = 0; pose < RECORD_POSES; pose++)
        if (vec3_distance(record_carry(motion, a, pose, at_cm),
                          record_carry(motion, b, pose, at_cm)) > error_cm)
            return false;
    return true;
}

static void describe_vertices(Thinner *thinner, const uint16_t *bone_of)
{
    static const RecordWeights unmoved = {.weights = {RECORD_WHOLE_WEIGHT}};
    const Character *character = thinner->character;
    const Body *body = character->body;
    double sums[RECORD_MOST_BONES] = {0};
    for (size_t i = 0; i < body->vertex_count; i++) {
        Vec3 at_cm = character->bind.vertices_cm[i];
        RecordVertex *vertex = &thinner->all[i];
        *vertex = (RecordVertex){{in_steps(at_cm.x, character), in_steps(at_cm.y, character),
                                  in_steps(at_cm.z, character)},
                                 .skin = weights_of(body_influences(body, i), bone_of, sums),
                                 .lod = (uint8_t)body_lod_of(body, i)};
        vertex->is_still = move_alike(thinner->motion, &vertex->skin, &unmoved,
                                      place_cm(thinner, i), still_cm * character->size);
        vertex->is_prop = !vertex->is_still && character->placements[i].is_prop;
    }
}

static bool has_three_corners(const Triangle *triangle)
{
    const uint32_t *at = triangle->corners;
    return at[0] != at[1] && at[1] != at[2] && at[2] != at[0];
}

/* A vertex that no triangle uses is no skin: an export may keep it or drop it. As a new array. */
static bool *find_drawn(const Body *body)
{
    bool *is_drawn = NEW(bool, body->vertex_count);
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count)
        FOR_EACH (const uint32_t, corner, triangle->corners, 3)
            is_drawn[*corner] |= has_three_corners(triangle);
    return is_drawn;
}

/* Cells are two radii wide, so a ball meets those of the eight corners of its box. */
static size_t bucket_at(Vec3 at_cm, int corner, double radius_cm, double cell_cm)
{
    const double centre_cm[] = {at_cm.x, at_cm.y, at_cm.z};
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (int64_t)floor(
            (centre_cm[axis] + (corner >> axis & 1 ? radius_cm : -radius_cm)) / cell_cm);
    return content_hash(cell, sizeof cell) % BUCKETS;
}

/* Gives the vertex itself, and files it, if no other can stand for it. */
static uint32_t find_stand_in(Thinner *thinner, uint32_t vertex, double radius_cm)
{
    const RecordVertex *own = &thinner->all[vertex];
    Vec3 at_cm = place_cm(thinner, vertex);
    double cell_cm = 2 * arm_radii * radius_cm, error_cm = error_share * radius_cm;
    if (!own->is_still && !thinner->character->vertex_in_hand[vertex])
        radius_cm *= arm_radii;
    for (int corner = 0; corner < 8; corner++) {
        uint32_t link = thinner->first[bucket_at(at_cm, corner, radius_cm, cell_cm)];
        for (int tried = 0; link && tried < MOST_TRIED; link = thinner->next[link - 1]) {
            const RecordVertex *other = &thinner->all[link - 1];
            if (other->lod != own->lod || other->is_prop != own->is_prop ||
                vec3_distance(place_cm(thinner, link - 1), at_cm) > radius_cm)
                continue;
            if (move_alike(thinner->motion, &own->skin, &other->skin, at_cm, error_cm))
                return link - 1;
            tried++;
        }
    }
    uint32_t *first = &thinner->first[bucket_at(at_cm, 0, 0, cell_cm)];
    thinner->next[vertex] = *first;
    *first = vertex + 1;
    return vertex;
}

/* Gives how many it kept, or stops at one more than `most`. */
static size_t thin_layer(Thinner *thinner, Layer layer, size_t most)
{
    size_t kept = 0;
    memset(thinner->first, 0, BUCKETS * sizeof *thinner->first);
    for (uint32_t i = 0; i < thinner->character->body->vertex_count; i++) {
        if (!thinner->is_drawn[i] || thinner->all[i].is_still != (layer == LAYER_STILL))
            continue;
        thinner->stand_in[i] = find_stand_in(thinner, i, thinner->radius_cm[layer]);
        if (thinner->stand_in[i] == i && ++kept > most)
            break;
    }
    return kept;
}

/* Gives the number that each of the body's vertices has in the record, as a new array. */
static uint32_t *keep_vertices(const Thinner *thinner, const BodyMap *map, SkinRecord *record)
{
    size_t count = 0, total = thinner->character->body->vertex_count;
    uint32_t *numbers = NEW(uint32_t, total);
    for (uint32_t i = 0; i < total; i++) {
        if (!thinner->is_drawn[i])
            continue;
        uint32_t stand_in = thinner->stand_in[i];
        if (stand_in == i) {
            *APPEND(record->vertices, count) = thinner->all[i];
            record->vertices[count - 1].part = body_map_vertex(map, i);
        }
        numbers[i] = stand_in == i ? (uint32_t)count - 1 : numbers[stand_in];
        double gap_cm = vec3_distance(place_cm(thinner, i), place_cm(thinner, stand_in));
        uint32_t *reach = &record->vertices[numbers[i]].reach;
        *reach = (uint32_t)fmax(*reach, in_steps(gap_cm, thinner->character));
    }
    record->head.vertex_count = (uint32_t)count;
    return numbers;
}

static int by_corners(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Triangle));
}

static void keep_triangles(const Body *body, const uint32_t *numbers, SkinRecord *record)
{
    bool *is_used = NEW(bool, record->head.vertex_count);
    Triangle *kept = NULL;
    size_t count = 0, distinct = 0;
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        const uint32_t *at = triangle->corners;
        Triangle one = {{numbers[at[0]], numbers[at[1]], numbers[at[2]]}};
        uint32_t *own = one.corners;
        if (!has_three_corners(&one))
            continue;
        while (own[0] > own[1] || own[0] > own[2])
            one = (Triangle){{own[1], own[2], own[0]}};
        is_used[own[0]] = is_used[own[1]] = is_used[own[2]] = true;
        *APPEND(kept, count) = one;
    }
    for (uint32_t i = 0; i < record->head.vertex_count; i++)
        if (!is_used[i])
            *APPEND(kept, count) = (Triangle){{i, i, i}};
    if (count)
        qsort(kept, count, sizeof *kept, by_corners);
    for (size_t i = 0; i < count; i++)
        if (!distinct || by_corners(&kept[i], &kept[distinct - 1]) != 0)
            kept[distinct++] = kept[i];
    record->triangles = kept;
    record->head.triangle_count = (uint32_t)distinct;
    free(is_used);
}

/* `record` has only its bones. */
static void write_thinned(Thinner *thinner, const BodyMap *map, SkinRecord record, Text *bytes)
{
    size_t moving;
    while ((moving = thin_layer(thinner, LAYER_MOVING, MOST_MOVING)) > MOST_MOVING)
        thinner->radius_cm[LAYER_MOVING] *= radius_growth;
    while (thin_layer(thinner, LAYER_STILL, MOST_KEPT - moving) > MOST_KEPT - moving)
        thinner->radius_cm[LAYER_STILL] *= radius_growth;
    record.head.error_cm =
        error_share * thinner->radius_cm[LAYER_MOVING] + rounding_cm * record.head.size;
    uint32_t *numbers = keep_vertices(thinner, map, &record);
    keep_triangles(thinner->character->body, numbers, &record);
    skin_record_write(&record, bytes);
    free(numbers);
    free(record.vertices);
    free(record.triangles);
}

static void record_character(const Character *character, const BodyMap *map, Text *bytes)
{
    size_t count = character->body->vertex_count;
    SkinRecord record = {
        {RECORD_VERSION, .size = character->size, .step_cm = step_cm * character->size}};
    uint16_t *bone_of = record_add_bones(&record, character);
    Affine in_place = affine_identity();
    BoneMotion *motion = record_motion(&record, &in_place, NULL);
    Thinner thinner = {character,
                       motion,
                       NEW(RecordVertex, count),
                       find_drawn(character->body),
                       NEW(uint32_t, count),
                       NEW(uint32_t, count),
                       NEW(uint32_t, BUCKETS)};
    describe_vertices(&thinner, bone_of);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        thinner.radius_cm[layer] = first_radius_cm * character->size;
    for (write_thinned(&thinner, map, record, bytes); bytes->length > RECORD_MOST_BYTES;
         write_thinned(&thinner, map, record, bytes)) {
        text_free(bytes);
        if (thinner.radius_cm[LAYER_STILL] > coarse_still_cm * character->size)
            thinner.radius_cm[LAYER_MOVING] *= radius_growth;
        thinner.radius_cm[LAYER_STILL] *= radius_growth;
    }
    free(thinner.all);
    free(thinner.is_drawn);
    free(thinner.stand_in);
    free(thinner.next);
    free(thinner.first);
    free(motion);
    free(bone_of);
    skin_record_free(&record);
}

void skin_record_make(const Character *character, Text *bytes)
{
    BodyMap map;
    body_map_init(&map, character);
    Character scaled = *character;
    scaled.bind = bind_pose_scaled(&character->bind, character->body, &character->skeleton);
    record_character(&scaled, &map, bytes);
    bind_pose_free(&scaled.bind, character->body);
    body_map_free(&map);
}
