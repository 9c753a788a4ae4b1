#include "skin/character/bind_pose.h"

#include "base/memory.h"
#include "skin/body/skinning.h"

/* Of a bone's length: a joint that slips by less has only been rounded. */
static const double true_share = 0.05;
/* Axes that differ by less are the same. */
static const double same_share = 1e-4;
/* A stretchy rig that is saved in a pose scales its bones by a few percent. */
static const double stretch_share = 0.1;

/* What the binds say of a joint. */
typedef struct Link {
    int above;    /* the nearest joint above it in the same skin, or NO_NODE */
    Affine local; /* in that joint's frame */
    double slip_cm;
    bool is_true;
    bool is_sure; /* true, and both joints move skin */
} Link;

static Link link_between(const Body *body, const Binding *above, const Binding *own)
{
    Affine to_mesh = affine_inverse(&own->inverse_bind);
    Link link = {above->node, affine_mul(&above->inverse_bind, &to_mesh)};
    const Affine *from = &body->rest_world[above->node];
    Vec3 rest_cm = body->rest_world[own->node].origin;
    link.slip_cm = vec3_distance(affine_point(from, link.local.origin), rest_cm);
    link.is_true = link.slip_cm <= true_share * vec3_distance(from->origin, rest_cm) + 1e-3 &&
                   isfinite(affine_determinant(&link.local));
    return link;
}

/* Exporters may write anything as the bind of a joint that moves no skin. So a link with such an
 * end counts where it is true, and is no slip where it is not. */
static void link_joint(const Body *body, const Skeleton *skeleton, const bool *is_used,
                       const Binding *const *of_node, int node, Link *known)
{
    bool moves_skin = is_used[of_node[node] - body->bindings];
    for (int above = skeleton->parent[node]; above != NO_NODE; above = skeleton->parent[above]) {
        if (!of_node[above])
            continue;
        Link link = link_between(body, of_node[above], of_node[node]);
        bool is_sure = moves_skin && is_used[of_node[above] - body->bindings];
        bool is_slip = is_sure && above == skeleton->parent[node];
        link.slip_cm = fmax(known->slip_cm, is_slip ? link.slip_cm : 0);
        link.is_sure = is_sure && link.is_true;
        if (!known->is_true || (link.is_sure && !known->is_sure))
            *known = link;
        known->slip_cm = link.slip_cm;
        if (is_sure || !moves_skin)
            return;
    }
}

static void link_skin(const Body *body, const Skeleton *skeleton, const bool *is_used, size_t skin,
                      const Binding **of_node, Link *links)
{
    const size_t *start = body->model->skin_start;
    const Binding *first = body->bindings + start[skin];
    size_t count = start[skin + 1] - start[skin];
    FOR_EACH (const Binding, one, first, count)
        of_node[one->node] = one;
    FOR_EACH (const Binding, one, first, count)
        link_joint(body, skeleton, is_used, of_node, one->node, &links[one->node]);
    FOR_EACH (const Binding, one, first, count)
        of_node[one->node] = NULL;
}

static Link *read_links(const Body *body, const Skeleton *skeleton)
{
    Link *links = NEW(Link, body->node_count);
    bool *is_used = NEW(bool, body->binding_count);
    const Binding **of_node = NEW(const Binding *, body->node_count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        is_used[body->influences[i].binding] = true;
    for (size_t skin = 0; skin < body->model->skin_count; skin++)
        link_skin(body, skeleton, is_used, skin, of_node, links);
    free((void *)of_node);
    free(is_used);
    return links;
}

static bool is_same(Vec3 a, Vec3 b)
{
    return vec3_distance(a, b) <= same_share * vec3_length(a);
}

static Vec3 *skinned_cm(const Body *body, const Affine *world)
{
    Affine *palette = NEW(Affine, body->binding_count);
    Vec3 *vertices_cm = NEW(Vec3, body->vertex_count);
    skin_palette(body, world, palette);
    skin_vertices(body, palette, vertices_cm);
    free(palette);
    return vertices_cm;
}

BindPose bind_pose_of(const Body *body, const Skeleton *skeleton)
{
    BindPose pose = {NEW(Affine, body->node_count), body->rest_cm, NEW(double, body->node_count)};
    Link *links = read_links(body, skeleton);
    bool rests_so = true;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        const Link *link = &links[node];
        Affine *world = &pose.world[node], own = transform_to_affine(&skeleton->rest[node]);
        *world = link->is_true       ? affine_mul(&pose.world[link->above], &link->local)
                 : parent == NO_NODE ? own
                                     : affine_mul(&pose.world[parent], &own);
        pose.slip_cm[node] = link->slip_cm;
        const Affine *rest = &body->rest_world[node];
        rests_so &= is_same(rest->x, world->x) && is_same(rest->y, world->y);
    }
    free(links);
    if (rests_so) {
        for (size_t node = 0; node < body->node_count; node++)
            pose.world[node] = body->rest_world[node];
        return pose;
    }
    pose.vertices_cm = skinned_cm(body, pose.world);
    return pose;
}

/* Gives whether it changed the axis. */
static bool stretch_to(Vec3 *axis, double length)
{
    if (fabs(length - vec3_length(*axis)) <= stretch_share * vec3_length(*axis))
        return false;
    *axis = vec3_scale(vec3_unit_or(*axis, vec3(0, 0, 0)), length);
    return true;
}

/* What a node takes from those above it. */
typedef struct Stretch {
    Affine carry;
    double unit; /* the bind pose's, against the rest's; 0 above the first joint with skin */
} Stretch;

static void stretch_joint(const Affine *bound, const Affine *rest, Stretch *stretch)
{
    double volumes = affine_determinant(bound) / affine_determinant(rest);
    if (stretch->unit == 0 && isnormal(volumes))
        stretch->unit = cbrt(fabs(volumes));
    if (stretch->unit == 0 || !isnormal(affine_determinant(bound)))
        return;
    Affine own = affine_mul(&stretch->carry, bound), unbind = affine_inverse(bound);
    bool has_changed = stretch_to(&own.x, stretch->unit * vec3_length(rest->x));
    has_changed |= stretch_to(&own.y, stretch->unit * vec3_length(rest->y));
    has_changed |= stretch_to(&own.z, stretch->unit * vec3_length(rest->z));
    if (has_changed)
        stretch->carry = affine_mul(&own, &unbind);
}

BindPose bind_pose_scaled(const BindPose *bind, const Body *body, const Skeleton *skeleton)
{
    Affine *world = NEW(Affine, body->node_count);
    Stretch *stretches = NEW(Stretch, body->node_count);
    bool *is_used = NEW(bool, body->node_count);
    FOR_EACH (const Influence, one, body->influences, body->influence_start[body->vertex_count])
        is_used[one->node] = true;
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int parent = skeleton->parent[*node];
        Stretch *stretch = &stretches[*node];
        *stretch = parent == NO_NODE ? (Stretch){affine_identity()} : stretches[parent];
        if (is_used[*node])
            stretch_joint(&bind->world[*node], &body->rest_world[*node], stretch);
        world[*node] = affine_mul(&stretch->carry, &bind->world[*node]);
    }
    free(is_used);
    free(stretches);
    return (BindPose){world, skinned_cm(body, world)};
}

void bind_pose_free(BindPose *pose, const Body *body)
{
    if (pose->vertices_cm && pose->vertices_cm != body->rest_cm)
        free(pose->vertices_cm);
    free(pose->world);
    free(pose->slip_cm);
    *pose = (BindPose){0};
}

Affine bind_pose_carry(const BindPose *pose, const Body *body, int node)
{
    Affine from_rest = affine_inverse(&body->rest_world[node]);
    Affine carry = affine_mul(&pose->world[node], &from_rest);
    return isfinite(affine_determinant(&carry)) ? carry : affine_identity();
}
