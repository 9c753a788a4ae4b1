/* Multiplies out the nodes that cannot turn. Nothing is inverted, so any scale will do. */
#include "base/memory.h"
#include "skin/proof/prove_bound.h"

/* Rounding for each node passed, as a share of the magnitudes summed: thousands of ulps. Axes and
 * rotations must be true to a tenth of it. */
static const double ROUNDING_SHARE = 1e-12;
/* A scale this near to uniform loosens the bound by next to nothing when its joint is dropped. */
static const double EVEN_SHARE = 1e-4;
enum { ROUNDINGS_BESIDE_NODES = 10 };

/* Gershgorin's discs of MᵀM hold the squares of the least and the most that M stretches. */
static double largest_gain(const Affine *m, double *least)
{
    double xy = fabs(vec3_dot(m->x, m->y)), yz = fabs(vec3_dot(m->y, m->z));
    double zx = fabs(vec3_dot(m->z, m->x));
    double centres[] = {vec3_dot(m->x, m->x), vec3_dot(m->y, m->y), vec3_dot(m->z, m->z)};
    double radii[] = {xy + zx, xy + yz, yz + zx}, low = INFINITY, high = 0;
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        low = fmin(low, centres[i] - radii[i]);
        high = worse(high, centres[i] + radii[i]);
    }
    if (least)
        *least = sqrt(fmax(low, 0));
    return sqrt(high);
}

static bool turns_rigidly(const Joint *joint, Quat rest)
{
    double error = fabs(quat_dot(rest, rest) - 1);
    for (int a = 0; a < AXIS_COUNT; a++)
        for (int b = a; b < AXIS_COUNT; b++)
            error = worse(error, fabs(vec3_dot(joint->axes[a], joint->axes[b]) - (a == b)));
    return error < ROUNDING_SHARE / 10;
}

/* The joint, if there is one and its ranges let it leave its rest; else NULL. */
static const Joint *if_it_turns(const Joint *joint)
{
    for (int axis = 0; joint && axis < AXIS_COUNT; axis++)
        if (joint->ranges[axis].low_deg != 0 || joint->ranges[axis].high_deg != 0)
            return joint;
    return NULL;
}

typedef struct Place {
    int joint;
    Affine link;           /* from the node to that joint's frame */
    double gain, reach_cm; /* in any pose, the most of its scale and its distance from the origin */
    int depth;
} Place;

static Place place_node(ProofModel *model, const Place *above, const Transform *rest,
                        const Joint *joint)
{
    Vec3 scale = rest->scale;
    Place place = {above->joint,
                   .gain = above->gain * worse(fabs(scale.x), worse(fabs(scale.y), fabs(scale.z))),
                   .reach_cm = above->reach_cm + above->gain * vec3_length(rest->translation),
                   .depth = above->depth + 1};
    Affine own =
        affine_from_parts(rest->translation, rest->rotation, joint ? vec3(1, 1, 1) : scale);
    place.link = affine_mul(&above->link, &own);
    if (!joint)
        return place;
    double least, gain = largest_gain(&place.link, &least);
    if (!turns_rigidly(joint, rest->rotation))
        gain = NAN;
    place.joint = model->joint_count;
    *APPEND(model->joints, model->joint_count) =
        (ProofJoint){joint, above->joint, place.link, gain, gain - least <= EVEN_SHARE * gain};
    place.link = affine_from_parts(vec3(0, 0, 0), quat_identity(), scale);
    return place;
}

static ProofBinding place_binding(const Place *place, const Affine *inverse_bind)
{
    double share = ROUNDING_SHARE * (place->depth + ROUNDINGS_BESIDE_NODES);
    return (ProofBinding){place->joint, affine_mul(&place->link, inverse_bind),
                          share *
                              (place->reach_cm + place->gain * vec3_length(inverse_bind->origin)),
                          share * place->gain * largest_gain(inverse_bind, NULL)};
}

ProofModel proof_model_of(const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    const Body *body = character->body;
    ProofModel model = {character, .bindings = NEW(ProofBinding, body->binding_count)};
    Place *places = NEW(Place, skeleton->count), world = {NO_JOINT, affine_identity(), 1};
    const Joint **joint_at = NEW(const Joint *, skeleton->count);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        joint_at[joint->node] = joint;
    FOR_EACH (const Constraint, one, character->constraints.items, character->constraints.count)
        joint_at[one->stored.node] = &one->bound;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        places[node] = place_node(&model, parent == NO_NODE ? &world : &places[parent],
                                  &skeleton->rest[node], if_it_turns(joint_at[node]));
    }
    for (size_t i = 0; i < body->binding_count; i++)
        model.bindings[i] =
            place_binding(&places[body->bindings[i].node], &body->bindings[i].inverse_bind);
    free((void *)joint_at);
    free(places);
    return model;
}
