#include "picture/fault_view.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"
#include "picture/fault_frames.h"
#include "picture/fault_mesh.h"
#include "picture/still.h"
#include "skin/body/skinning.h"
#include "skin/character/body_part.h"

/* At size 1: the least that is shown round a fault in a hand, and round any other. */
static const double hand_radius_cm = 7, arm_radius_cm = 24;
/* At size 1. Any skin strays this far from the bone that it lies on, as the joints bend. */
static const double least_astray_cm = 4;
static const double margin = 1.15;
/* Of the view's radius: its corners, and room to zoom out a little. */
static const double near_share = 2;

typedef struct Framer {
    const FaultView *view;
    const Body *body;
    Poser poser;
    Posed *shown, *scratch; /* the first has its vertices */
    BodyMap map;
    size_t lod;
    bool *is_subject; /* what must be in view */
    uint32_t worst;   /* the vertex that is ringed */
    Vec3 gap_cm;      /* how it has gone wrong */
    bool is_slight;   /* so only a close view shows it, as with a seam */
    int home;         /* the node that it should follow, or NO_NODE */
    const Hand *hand; /* that holds all of the subject, or NULL */
} Framer;

/* Then all that the bone moves is shown. */
static bool is_of_motion(const FaultView *view)
{
    return view->cause == CAUSE_POSE || view->cause == CAUSE_CLIP || view->cause == CAUSE_SOLVER;
}

static Vec3 place_cm(const Body *body, const Posed *posed, uint32_t vertex)
{
    return skin_morphed_vertex(body, posed->palette, vertex, posed_bind_cm(posed, body, vertex));
}

/* Where a point at rest goes if it follows that node alone. */
static Vec3 carried_cm(const Body *body, const Posed *posed, int node, Vec3 rest_cm)
{
    Affine carry = skin_carry(body, posed->world, node);
    return affine_point(&carry, rest_cm);
}

/* Where the vertex would be if it followed that node alone. A wrong weight may have moved it even
 * at rest, so it is taken from the bind pose. */
static Vec3 belonging_cm(const Character *character, const Posed *posed, int node, uint32_t vertex)
{
    Affine unbind = affine_inverse(&character->bind.world[node]);
    return affine_point(&posed->world[node],
                        affine_point(&unbind, character->bind.vertices_cm[vertex]));
}

/* The marked skin of the fullest level that has any. False if there is none. */
static bool choose_subject(Framer *framer)
{
    const FaultView *view = framer->view;
    const Body *body = framer->body;
    framer->lod = body->lod_count;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (view->marked[vertex] && body_lod_of(body, vertex) < framer->lod)
            framer->lod = body_lod_of(body, framer->worst = vertex);
    if (framer->lod == body->lod_count)
        return false;
    bool *is_below = NEW(bool, body->node_count);
    if ((is_of_motion(view) || view->cause == CAUSE_BINDS) && view->bone != NO_NODE)
        is_below[view->bone] = true;
    skeleton_mark_below(&view->character->skeleton, is_below);
    framer->hand = hand_at_vertex(view->character, framer->worst);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        int node = body_heaviest_node(body, vertex);
        framer->is_subject[vertex] = body_lod_of(body, vertex) == framer->lod &&
                                     (view->marked[vertex] || (node != NO_NODE && is_below[node]));
        if (framer->is_subject[vertex] && framer->hand &&
            hand_at_vertex(view->character, vertex) != framer->hand)
            framer->hand = NULL;
    }
    free(is_below);
    return true;
}

/* The node that the view moves with, so that a clip's travel does not take the fault out of it. */
static int anchor_of(const Framer *framer)
{
    const Character *character = framer->view->character;
    if (framer->hand && !framer->view->target_cm)
        return framer->hand->joints[0].node;
    int node = body_map_home(&framer->map, framer->worst);
    while (node != NO_NODE && character_moves_node(character, node))
        node = character->skeleton.parent[node];
    return node;
}

static Vec3 anchor_cm(const Posed *posed, int anchor)
{
    return anchor == NO_NODE ? vec3(0, 0, 0) : posed->world[anchor].origin;
}

/* The node that the vertex should follow. Where bones are at fault, none tells where it belongs. */
static int home_of(const Framer *framer, uint32_t vertex)
{
    Cause cause = framer->view->cause;
    bool is_known = cause == CAUSE_WEIGHTS || cause == CAUSE_MESH ||
                    (cause == CAUSE_HIERARCHY && body_is_rigid(framer->body, vertex));
    return is_known ? body_map_home(&framer->map, vertex) : NO_NODE;
}

/* To the vertex from the line through the blamed bone and its parent, both at rest. */
static Vec3 off_bone_cm(const Framer *framer, uint32_t vertex)
{
    const Body *body = framer->body;
    int bone = framer->view->bone;
    int parent = bone == NO_NODE ? NO_NODE : body->nodes[bone].parent;
    if (parent == NO_NODE)
        return vec3(0, 0, 0);
    Vec3 joint_cm = body->rest_world[bone].origin;
    return vec3_reject(
        vec3_sub(body->rest_cm[vertex], joint_cm),
        vec3_unit_or(vec3_sub(joint_cm, body->rest_world[parent].origin), vec3(0, 0, 0)));
}

/* From where it belongs, or else from where it was in the scratch pose, to where it is shown. */
static Vec3 gap_of(const Framer *framer, uint32_t vertex, int anchor)
{
    const Body *body = framer->body;
    const Posed *shown = framer->shown, *beside = framer->scratch;
    int home = home_of(framer, vertex);
    if (framer->view->cause == CAUSE_BINDS)
        return framer->view->marked[vertex] ? off_bone_cm(framer, vertex) : vec3(0, 0, 0);
    Vec3 from_cm = home != NO_NODE
                       ? belonging_cm(framer->view->character, shown, home, vertex)
                       : vec3_add(place_cm(body, beside, vertex),
                                  vec3_sub(anchor_cm(shown, anchor), anchor_cm(beside, anchor)));
    return vec3_sub(shown->vertices_cm[vertex], from_cm);
}

static void choose_worst(Framer *framer, const Turntable *table)
{
    int anchor = anchor_of(framer);
    poser_strike(&framer->poser, table->beside, framer->scratch);
    for (uint32_t vertex = 0; vertex < framer->body->vertex_count; vertex++) {
        Vec3 gap_cm = framer->is_subject[vertex] ? gap_of(framer, vertex, anchor) : vec3(0, 0, 0);
        if (vec3_length(gap_cm) > vec3_length(framer->gap_cm)) {
            framer->gap_cm = gap_cm;
            framer->worst = vertex;
        }
    }
    framer->is_slight =
        vec3_length(framer->gap_cm) < least_astray_cm * framer->view->character->size;
    framer->home = framer->is_slight ? NO_NODE : home_of(framer, framer->worst);
}

/* One stray bone may have patches all over a body, and a view of them all would show none. */
static void keep_near_worst(Framer *framer)
{
    const Body *body = framer->body;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        framer->is_subject[vertex] &=
            vec3_distance(body->rest_cm[vertex], body->rest_cm[framer->worst]) <=
            arm_radius_cm * framer->view->character->size;
}

static void add_marks(const Framer *framer, Turntable *table)
{
    const FaultView *view = framer->view;
    const Body *body = framer->body;
    bool has_trail = is_of_motion(view) && view->playback;
    Vec3 *worst_cm =
        turntable_add_mark(table, is_of_motion(view) ? "moves most" : "at fault", has_trail);
    Vec3 *home_cm =
        framer->home == NO_NODE ? NULL : turntable_add_mark(table, "belongs here", false);
    Vec3 *target_cm = view->target_cm ? turntable_add_mark(table, "target", false) : NULL;
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        poser_strike(&framer->poser, frame, framer->scratch);
        worst_cm[frame] = place_cm(body, framer->scratch, framer->worst);
        if (home_cm)
            home_cm[frame] =
                belonging_cm(view->character, framer->scratch, framer->home, framer->worst);
        if (target_cm)
            target_cm[frame] = *view->target_cm;
    }
    if (!has_trail || view->beside_s == view->time_s)
        return;
    Vec3 *left_cm = turntable_add_mark(table, table->frames[table->beside].label, false);
    for (size_t frame = 0; frame < table->frame_count; frame++)
        left_cm[frame] = worst_cm[table->beside];
}

/* What else must be seen, in the scratch pose, to tell where the fault is: its whole hand, or the
 * limb above a joint that is at fault. Gives how many. */
static size_t find_landmarks(const Framer *framer, Vec3 places_cm[2])
{
    const Hand *hand = framer->hand;
    const Posed *posed = framer->scratch;
    const Character *character = framer->view->character;
    int bone = framer->view->bone,
        above = bone == NO_NODE ? NO_NODE : character->skeleton.parent[bone];
    if (hand) {
        const Joint *wrist = hand->joints;
        places_cm[0] = carried_cm(framer->body, posed, wrist->node, wrist->origin_cm);
        places_cm[1] =
            carried_cm(framer->body, posed, wrist->node,
                       vec3_add_scaled(wrist->origin_cm, hand->forward, hand->length_cm));
        return 2;
    }
    if (framer->view->cause == CAUSE_WEIGHTS || above == NO_NODE ||
        !character_moves_node(character, above))
        return 0;
    places_cm[0] = posed->world[above].origin;
    return 1;
}

/* Holds the subject and the marks in the two frames that are compared. */
static void frame_subject(const Framer *framer, Turntable *table)
{
    const Body *body = framer->body;
    int anchor = anchor_of(framer);
    Vec3 *points_cm = NULL;
    size_t count = 0;
    const size_t frames[] = {table->shown, table->beside};
    FOR_EACH (const size_t, frame, frames, COUNT_OF(frames)) {
        poser_strike(&framer->poser, *frame, framer->scratch);
        Vec3 from_cm = anchor_cm(framer->scratch, anchor);
        for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
            if (framer->is_subject[vertex])
                *APPEND(points_cm, count) =
                    vec3_sub(place_cm(body, framer->scratch, vertex), from_cm);
        FOR_EACH (const TurntableMark, mark, table->marks, table->mark_count)
            *APPEND(points_cm, count) = vec3_sub(mark->places_cm[*frame], from_cm);
        Vec3 landmarks_cm[2];
        for (size_t i = framer->is_slight ? 0 : find_landmarks(framer, landmarks_cm); i-- > 0;)
            *APPEND(points_cm, count) = vec3_sub(landmarks_cm[i], from_cm);
    }
    Ball ball = ball_round(points_cm, count);
    table->radius_cm =
        fmax(margin * ball.radius_cm,
             (framer->hand ? hand_radius_cm : arm_radius_cm) * framer->view->character->size);
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        poser_strike(&framer->poser, frame, framer->scratch);
        table->frames[frame].centre_cm =
            vec3_add(anchor_cm(framer->scratch, anchor), ball.centre_cm);
    }
    free(points_cm);
}

static Excerpt excerpt_round(const Framer *framer, const Turntable *table)
{
    const Body *body = framer->body;
    uint8_t *details = NEW(uint8_t, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        double away_cm = vec3_distance(framer->shown->vertices_cm[vertex],
                                       table->frames[table->shown].centre_cm);
        details[vertex] = body_lod_of(body, vertex) != framer->lod  ? FINENESS_NONE
                          : framer->is_subject[vertex]              ? FINENESS_FAULT
                          : away_cm < near_share * table->radius_cm ? FINENESS_NEAR
                                                                    : FINENESS_FAR;
    }
    Excerpt excerpt = excerpt_make(body, details);
    free(details);
    return excerpt;
}

/* The view should look along neither the limb nor the way that the skin has gone. */
static void aim(const Framer *framer, const Excerpt *excerpt, Turntable *table)
{
    static const float carried_share = 0.04F; /* of skin that only moves with the fault */
    int bone = framer->hand ? framer->hand->joints[0].node : framer->view->bone;
    Vec3 limb_cm = bone == NO_NODE ? vec3(0, 0, 0)
                                   : vec3_sub(framer->shown->vertices_cm[framer->worst],
                                              framer->shown->world[bone].origin);
    float *wanted = NEW(float, excerpt->vertex_count);
    for (size_t i = 0; i < excerpt->vertex_count; i++)
        wanted[i] = !framer->is_subject[excerpt->vertices[i]]    ? 0
                    : framer->view->marked[excerpt->vertices[i]] ? 1
                                                                 : carried_share;
    Still still = still_of(table, table->shown);
    if (framer->is_slight && !is_of_motion(framer->view))
        still_aim(&still, wanted, vec3(0, 0, 0), vec3(0, 0, 0));
    else
        still_aim(&still, wanted, framer->gap_cm, limb_cm);
    table->forward = still.forward;
    table->up = still.up;
    free(wanted);
}

bool fault_turntable(const FaultView *view, Turntable *table)
{
    const Character *character = view->character;
    const Body *body = character->body;
    Framer framer = {view, body, .is_subject = NEW(bool, body->vertex_count), .home = NO_NODE};
    *table = (Turntable){0};
    if (!choose_subject(&framer)) {
        free(framer.is_subject);
        return false;
    }
    FaultFrames frames;
    framer.poser = fault_frames(view, table, &frames);
    framer.shown = posed_new(character);
    framer.scratch = posed_new(character);
    poser_strike(&framer.poser, table->shown, framer.shown);
    posed_update(framer.shown, character);
    body_map_init(&framer.map, character);
    choose_worst(&framer, table);
    if (view->cause == CAUSE_WEIGHTS)
        keep_near_worst(&framer);
    add_marks(&framer, table);
    frame_subject(&framer, table);
    table->harm_title = text_copy("harm, as a share of the limit");
    table->bone = view->bone == NO_NODE ? NULL : text_copy(body->nodes[view->bone].name);
    Excerpt excerpt = excerpt_round(&framer, table);
    fault_add_mesh(view, character, &excerpt, &framer.poser, table);
    if (view->repaired)
        fault_add_mesh(view, view->repaired, &excerpt, &framer.poser, table);
    aim(&framer, &excerpt, table);
    excerpt_free(&excerpt);
    body_map_free(&framer.map);
    posed_free(framer.shown);
    posed_free(framer.scratch);
    free(framer.is_subject);
    return true;
}
