#include "base/memory.h"
#include "picture/body_picture_content.h"

#include "base/sets.h"

/* A ball that holds the hand, with room for a glove and a little of the forearm. */
static Crop hand_ball(const Character *character, const Hand *hand)
{
    double length_cm = hand->finger_count ? hand->length_cm : 20 * character->size;
    return (Crop){hand,
                  .centre_cm =
                      vec3_add_scaled(hand->joints[0].origin_cm, hand->forward, 0.55 * length_cm),
                  .radius_cm = 0.85 * length_cm};
}

static bool holds(const Crop *crop, const Body *body, uint32_t vertex)
{
    return vec3_distance(body->rest_cm[vertex], crop->centre_cm) <= crop->radius_cm &&
           body_lod_of(body, vertex) == crop->lod;
}

static const Hand *hand_at(const Character *character, Vec3 at_cm)
{
    const Hand *nearest = NULL;
    double least = 1;
    for (size_t i = 0; i < character->hands.count; i++) {
        Crop ball = hand_ball(character, &character->hands.items[i]);
        double away = vec3_distance(at_cm, ball.centre_cm);
        if (away <= least * ball.radius_cm) {
            least = away / ball.radius_cm;
            nearest = ball.hand;
        }
    }
    return nearest;
}

const Hand *hand_at_vertex(const Character *character, uint32_t vertex)
{
    return hand_at(character, character->body->rest_cm[vertex]);
}

/* Takes the triangles with a corner that `kept` marks, and frees it. */
static void take_vertices(Crop *crop, const Body *body, bool *kept)
{
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles[i].corners;
        if (kept[corners[0]] || kept[corners[1]] || kept[corners[2]])
            *APPEND(crop->triangles, crop->triangle_count) = body->triangles[i];
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (kept[vertex])
            *APPEND(crop->framed, crop->framed_count) = vertex;
    free(kept);
}

static Crop take_ball(Crop crop, const Body *body)
{
    bool *kept = NEW(bool, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        kept[vertex] = holds(&crop, body, vertex);
    take_vertices(&crop, body, kept);
    return crop;
}

static bool follows_arm(const Character *character, const Hand *hand, uint32_t vertex)
{
    InfluenceList list = body_influences(character->body, vertex);
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].node == character->skeleton.parent[hand->joints[0].node])
            return true;
    return character->vertex_in_hand[vertex];
}

/* The hand and its wrist, without whatever else lies near and would hide it. Whole pieces of
 * surface are kept, not the vertices with hand weight: misbound ones have none. */
static Crop crop_of_hand(const Character *character, const Hand *hand, size_t lod)
{
    const Body *body = character->body;
    Crop crop = hand_ball(character, hand);
    crop.lod = lod;
    uint32_t *links = sets_new(body->vertex_count);
    bool *kept = NEW(bool, body->vertex_count);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if (holds(&crop, body, edge->a) && holds(&crop, body, edge->b))
            sets_join(links, edge->a, edge->b);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (holds(&crop, body, vertex) && follows_arm(character, hand, vertex))
            kept[sets_find(links, vertex)] = true;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        kept[vertex] = kept[sets_find(links, vertex)];
    free(links);
    take_vertices(&crop, body, kept);
    return crop.framed_count ? crop : take_ball(crop, body);
}

static bool is_framed(const Crop *crop, uint32_t vertex)
{
    for (size_t i = 0; i < crop->framed_count; i++)
        if (crop->framed[i] == vertex)
            return true;
    return false;
}

/* The hand that the vertex lies in, or else the skin around it. */
static Crop crop_around(const Character *character, uint32_t vertex)
{
    const Hand *hand = hand_at_vertex(character, vertex);
    size_t lod = body_lod_of(character->body, vertex);
    if (hand) {
        Crop crop = crop_of_hand(character, hand, lod);
        if (is_framed(&crop, vertex))
            return crop;
        crop_free(&crop);
    }
    Crop ball = {.centre_cm = character->body->rest_cm[vertex],
                 .radius_cm = 20 * character->size,
                 .lod = lod};
    return take_ball(ball, character->body);
}

/* The arm's skin, with enough of the trunk to show which way the arm points. */
static Crop crop_of_arm(const Character *character, const Reaching *reach, size_t lod)
{
    static const double trunk_share = 0.7; /* of the arm's length */
    const Body *body = character->body;
    const Joint *shoulder = &character->joints[reach->hand->arm.shoulder];
    double arm_cm = vec3_distance(shoulder->origin_cm, reach->hand->joints[0].origin_cm);
    Crop crop = {.centre_cm = shoulder->origin_cm,
                 .radius_cm = trunk_share * arm_cm,
                 .lod = lod,
                 .target_cm = &reach->target_cm};
    bool *kept = NEW(bool, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        kept[vertex] = holds(&crop, body, vertex) ||
                       (body_lod_of(body, vertex) == lod &&
                        character_joint_moves(character, shoulder->node, vertex));
    take_vertices(&crop, body, kept);
    return crop;
}

void crop_free(Crop *crop)
{
    free(crop->triangles);
    free(crop->framed);
    *crop = (Crop){0};
}

Crop crop_of_level(const Body *body, size_t lod)
{
    return take_ball((Crop){.radius_cm = INFINITY, .lod = lod}, body);
}

/* Frames the ball, and draws enough round it that the cut edges fall outside the views. */
static Crop take_ball_in_place(Crop ball, const Body *body)
{
    Crop wider = ball;
    wider.radius_cm *= 2;
    wider = take_ball(wider, body);
    ball = take_ball(ball, body);
    free(ball.triangles);
    free(wider.framed);
    ball.triangles = wider.triangles;
    ball.triangle_count = wider.triangle_count;
    return ball;
}

/* The patch with the skin round it, or with the hand that it lies in. */
static Crop crop_of_patch(const CropSource *source, const WeightPatch *patch)
{
    const Character *character = source->character;
    const Body *body = character->body;
    Crop ball = {.centre_cm = patch->centre_cm,
                 .radius_cm = patch->radius_cm + 6 * character->size,
                 .lod = source->overlay->lod};
    const Hand *hand = hand_at(character, patch->centre_cm);
    if (!hand || patch->radius_cm > hand_ball(character, hand).radius_cm)
        return take_ball_in_place(ball, body);
    Crop own = crop_of_hand(character, hand, ball.lod);
    bool *kept = NEW(bool, body->vertex_count);
    FOR_EACH (const uint32_t, vertex, own.framed, own.framed_count)
        kept[*vertex] = true;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        kept[vertex] |= source->overlay->weights.weights[vertex] != 0 && holds(&ball, body, vertex);
    Crop crop = {hand, own.centre_cm, own.radius_cm, own.lod, .holds_flung = true};
    take_vertices(&crop, body, kept);
    crop_free(&own);
    return crop;
}

static int crops_of_patches(const CropSource *source, const WeightPatch *patches,
                            size_t patch_count, Crop *crops)
{
    int count = 0;
    if (patch_count != 1)
        crops[count++] = crop_of_level(source->character->body, source->overlay->lod);
    for (size_t i = 0; i < patch_count && count < MOST_CROPS; i++)
        crops[count++] = crop_of_patch(source, &patches[i]);
    return count;
}

int crops_choose(const Character *character, const PictureDef *def, const Overlay *overlay,
                 Crop *crops)
{
    long worst_vertex = overlay->worst_vertex;
    size_t lod = overlay->lod;
    if (def->frame == FRAME_WEIGHTS)
        return crops_of_patches(&(CropSource){character, overlay}, overlay->weights.patches,
                                overlay->weights.patch_count, crops);
    int count = 0;
    if (def->reach)
        crops[count++] = crop_of_arm(character, def->reach, lod);
    if (def->frame != FRAME_BODY && def->vertex_count > 0)
        crops[count++] = crop_around(character, def->vertices[0]);
    else if (def->frame == FRAME_FAULT && worst_vertex != NO_VERTEX)
        crops[count++] = crop_around(character, (uint32_t)worst_vertex);
    else if (def->frame != FRAME_BODY)
        for (size_t i = 0; i < character->hands.count && count < MOST_CROPS; i++) {
            const Hand *hand = &character->hands.items[i];
            if (def->side && hand->side != def->side)
                continue;
            crops[count] = crop_of_hand(character, hand, lod);
            count += crops[count].framed_count > 0;
        }
    if (count == 0)
        crops[count++] = crop_of_level(character->body, lod);
    return count;
}

/* What another body has in the place of `crop`: its nearest hand of that side, or the same ball. */
static Crop crop_like(const Crop *crop, const CropSource *source)
{
    const Character *character = source->character;
    const Hand *nearest = NULL;
    double least_cm = INFINITY;
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        double away_cm = vec3_distance(hand_ball(character, hand).centre_cm, crop->centre_cm);
        if (crop->hand && hand->side == crop->hand->side && away_cm < least_cm) {
            least_cm = away_cm;
            nearest = hand;
        }
    }
    Crop ball = {NULL, crop->centre_cm, crop->radius_cm, source->overlay->lod};
    return nearest ? crop_of_hand(character, nearest, ball.lod) : take_ball(ball, character->body);
}

/* Of both bodies' patches, one that lies in another only widens it. */
static int crops_of_both_weights(const CropSource sources[2], Crop crops[2][MOST_CROPS])
{
    WeightPatch patches[MOST_CROPS];
    size_t count = 0;
    for (size_t rank = 0; rank < MOST_CROPS; rank++)
        FOR_EACH (const CropSource, source, sources, 2) {
            if (rank >= source->overlay->weights.patch_count)
                continue;
            const WeightPatch *patch = &source->overlay->weights.patches[rank];
            size_t i = 0;
            for (; i < count; i++) {
                double away_cm = vec3_distance(patch->centre_cm, patches[i].centre_cm);
                if (away_cm <=
                    fmax(patch->radius_cm, patches[i].radius_cm) + source->character->size) {
                    patches[i].radius_cm = fmax(patches[i].radius_cm, away_cm + patch->radius_cm);
                    break;
                }
            }
            if (i == count && count < MOST_CROPS)
                patches[count++] = *patch;
        }
    crops_of_patches(&sources[0], patches, count, crops[0]);
    return crops_of_patches(&sources[1], patches, count, crops[1]);
}

int crops_choose_pair(const CropSource sources[2], const PictureDef *def, Crop crops[2][MOST_CROPS])
{
    if (def->frame == FRAME_WEIGHTS)
        return crops_of_both_weights(sources, crops);
    bool seeks_fault = def->frame == FRAME_FAULT && def->vertex_count == 0;
    int lead = !(seeks_fault && sources[0].overlay->worst_rank > sources[1].overlay->worst_rank);
    const CropSource *other = &sources[!lead];
    int count = crops_choose(sources[lead].character, def, sources[lead].overlay, crops[lead]);
    for (int i = 0; i < count; i++)
        crops[!lead][i] = crop_like(&crops[lead][i], other);
    uint32_t vertex = (uint32_t)other->overlay->worst_vertex;
    if (seeks_fault && other->overlay->has_fault && !is_framed(&crops[!lead][0], vertex)) {
        crops[!lead][count] = crop_around(other->character, vertex);
        crops[lead][count] = crop_like(&crops[!lead][count], &sources[lead]);
        count++;
    }
    return count;
}
