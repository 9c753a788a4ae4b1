/* A joint that lies outside the skin swings it wide, although its weights are right.
 *
 * From inside a limb, skin is seen all round, so the directions to it cancel. Weighted by solid
 * angle, their mean has length 0.5 on the surface, and more outside. Linear in the triangles. */
#include "base/memory.h"
#include "skin/body/facet.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"stray-pivot", SEVERITY_ERROR, OF_BONES, "a joint lies outside the skin that it bends",
     "cm from where the skin belongs", "move the joint into the middle of the limb, and bind again",
     .cause = CAUSE_PIVOT, .measures_harm = true},
    {0},
};

/* The length of that mean across the bone. Along it, a gap between two parts is the design. */
static const double outside_lean = 0.6;
/* Of the harm allowed: how far outside the skin a joint may lie. */
static const double gap_share = 0.4;

/* The skin that a joint's bone and its parent's carry, as the joint sees it. */
typedef struct View {
    Vec3 lean;
    double solid_angle, gap_cm;
    bool has_own, has_parents;
} View;

/* By Van Oosterom's formula for the solid angle, and Lambert's for its first moment. */
static void see_triangle(const Character *character, const Triangle *triangle, int joint,
                         View *view)
{
    Vec3 pivot_cm = character->bind.world[character->joints[joint].node].origin, unit[3];
    Facet facet = facet_of(character->bind.vertices_cm, triangle);
    for (int i = 0; i < 3; i++)
        unit[i] = vec3_unit_or(vec3_sub(facet.corners_cm[i], pivot_cm), vec3(0, 0, 0));
    double volume = vec3_dot(unit[0], vec3_cross(unit[1], unit[2])), spread = 1;
    for (int i = 0; i < 3; i++) {
        Vec3 from = unit[i], to = unit[(i + 1) % 3];
        spread += vec3_dot(from, to);
        view->lean = vec3_add_scaled(view->lean, vec3_unit_or(vec3_cross(from, to), vec3(0, 0, 0)),
                                     copysign(vec3_angle_rad(from, to) / 2, volume));
    }
    view->solid_angle += 2 * atan2(fabs(volume), spread);
    view->gap_cm = fmin(view->gap_cm, facet_distance_cm(&facet, pivot_cm));
}

static int owner_of(const Character *character, uint32_t vertex)
{
    InfluenceList list = body_influences(character->body, vertex);
    return list.count ? character->joint_of_node[influence_heaviest(list)->node] : NO_JOINT;
}

static bool is_judged(const Joint *joint)
{
    return joint->parent != NO_JOINT &&
           (joint->role == ROLE_PHALANX || joint->role == ROLE_WRIST || joint->role == ROLE_ELBOW);
}

/* Most joints have a vertex within the gap allowed, which clears them at little cost. Gives, for
 * each joint, the first of its children that is still in doubt, and links the rest in `next`. */
static int *list_doubts(const Character *character, double most_gap_cm, bool *is_doubted, int *next)
{
    int *first = NEW(int, character->joint_count);
    for (size_t joint = 0; joint < character->joint_count; joint++) {
        is_doubted[joint] = is_judged(&character->joints[joint]);
        first[joint] = NO_JOINT;
    }
    /* The outer fingers' bones may well miss a mitten. */
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int joint = 1; joint < hand->joint_count && !character->has_fingers[i]; joint++)
            is_doubted[hand->joints - character->joints + joint] = false;
    }
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        int joint = owner_of(character, vertex);
        if (joint != NO_JOINT &&
            vec3_distance(character->bind.vertices_cm[vertex],
                          character->bind.world[character->joints[joint].node].origin) <
                most_gap_cm)
            is_doubted[joint] = false;
    }
    for (int joint = 0; joint < (int)character->joint_count; joint++) {
        if (!is_doubted[joint])
            continue;
        next[joint] = first[character->joints[joint].parent];
        first[character->joints[joint].parent] = joint;
    }
    return first;
}

static View *look_from_joints(const Character *character, double most_gap_cm)
{
    View *views = NEW(View, character->joint_count);
    bool *is_doubted = NEW(bool, character->joint_count);
    int *next = NEW(int, character->joint_count);
    int *first = list_doubts(character, most_gap_cm, is_doubted, next);
    for (size_t joint = 0; joint < character->joint_count; joint++)
        views[joint].gap_cm = INFINITY;
    FOR_EACH (const Triangle, one, character->body->triangles, character->body->triangle_count) {
        int owners[3];
        for (int i = 0; i < 3; i++) {
            int joint = owners[i] = owner_of(character, one->corners[i]);
            if (joint == NO_JOINT || (i > 0 && joint == owners[0]) || (i > 1 && joint == owners[1]))
                continue;
            if (is_doubted[joint])
                see_triangle(character, one, joint, &views[joint]);
            views[joint].has_own = true;
            for (int child = first[joint]; child != NO_JOINT; child = next[child]) {
                see_triangle(character, one, child, &views[child]);
                views[child].has_parents = true;
            }
        }
    }
    free(is_doubted);
    free(next);
    free(first);
    return views;
}

/* Skin that goes round another bone has the wrong weights instead: then this joint has other skin
 * on it. A new array, for each node. */
static bool *find_clothed(const Character *character, double most_gap_cm)
{
    bool *is_clothed = NEW(bool, character->body->node_count);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Placement *placement = &character->placements[vertex];
        if (placement->home != NO_NODE && is_misplaced(placement) &&
            vec3_distance(character->bind.vertices_cm[vertex],
                          character->bind.world[placement->home].origin) < most_gap_cm)
            is_clothed[placement->home] = true;
    }
    return is_clothed;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    double most_gap_cm = gap_share * character->thresholds.harm_cm;
    View *views = look_from_joints(character, most_gap_cm);
    bool *is_clothed = find_clothed(character, most_gap_cm);
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        const View *view = &views[i];
        if (!view->has_own || !view->has_parents || !(view->gap_cm > most_gap_cm) ||
            is_clothed[joint->node])
            continue;
        Vec3 along = affine_vector(&character->bind.world[joint->node], joint->axes[AXIS_TWIST]);
        Vec3 across = vec3_reject(view->lean, vec3_unit_or(along, vec3(0, 0, 0)));
        if (vec3_length(across) > outside_lean * view->solid_angle)
            findings_note(findings, rules, (size_t)joint->node,
                          view->gap_cm * joint_role_chord(joint->role));
    }
    free(views);
    free(is_clothed);
}

const SkinCheck stray_pivots_check = {rules, inspect};
