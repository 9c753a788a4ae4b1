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

const Hand *hand_at_vertex(const Character *character, uint32_t vertex)
{
    const Hand *nearest = NULL;
    double least = 1;
    for (size_t i = 0; i < character->hands.count; i++) {
        Crop ball = hand_ball(character, &character->hands.items[i]);
        double away = vec3_distance(character->body->rest_cm[vertex], ball.centre_cm);
        if (away <= least * ball.radius_cm) {
            least = away / ball.radius_cm;
            nearest = ball.hand;
        }
    }
    return nearest;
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

/* The hand that the vertex lies in, or else the skin around it. */
static Crop crop_around(const Character *character, uint32_t vertex)
{
    const Hand *hand = hand_at_vertex(character, vertex);
    size_t lod = body_lod_of(character->body, vertex);
    if (hand) {
        Crop crop = crop_of_hand(character, hand, lod);
        for (size_t i = 0; i < crop.framed_count; i++)
            if (crop.framed[i] == vertex)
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

int crops_choose(const Character *character, const PictureDef *def, const Overlay *overlay,
                 Crop *crops)
{
    long worst_vertex = overlay->worst_vertex;
    size_t lod = overlay->lod;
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
