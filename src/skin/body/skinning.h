/* Linear blend skinning in doubles: the reference that faster kernels are judged against.
 *
 *     posed = Σ weight × joint world × inverse bind × bind position
 *
 * The caller owns every buffer, and nothing here allocates. To pose a body, copy its rest_local,
 * change it, and call skin_world_matrices, skin_palette and skin_vertices in turn. */
#pragma once

#include "skin/body/body.h"

/* `local` and `world` have node_count elements. */
void skin_world_matrices(const Body *body, const Transform *local, Affine *world);
/* World × inverse bind. `palette` has binding_count elements. */
void skin_palette(const Body *body, const Affine *world, Affine *palette);
/* One vertex, from wherever a morph has put its bind position. */
static inline Vec3 skin_morphed_vertex(const Body *body, const Affine *palette, size_t vertex,
                                       Vec3 bind_cm)
{
    InfluenceList list = body_influences(body, vertex);
    if (list.count == 0)
        return bind_cm;
    Vec3 sum = {0};
    for (size_t i = 0; i < list.count; i++) {
        Vec3 image = affine_point(&palette[list.items[i].binding], bind_cm);
        sum = vec3_add_scaled(sum, image, list.items[i].weight);
    }
    return sum;
}

/* One vertex, in centimetres. */
static inline Vec3 skin_vertex(const Body *body, const Affine *palette, size_t vertex)
{
    return skin_morphed_vertex(body, palette, vertex, body->bind_cm[vertex]);
}

/* `posed_cm` has vertex_count elements. Linear in the influences. */
void skin_vertices(const Body *body, const Affine *palette, Vec3 *posed_cm);
/* The weighted sum of the vertex's matrices; the identity when it has none. */
Affine skin_blended_matrix(const Body *body, const Affine *palette, size_t vertex);

/* From the world at rest to a posed one, for what moves with the node; the identity if either is
 * flat. */
static inline Affine skin_carry(const Body *body, const Affine *world, int node)
{
    Affine from_rest = affine_inverse(&body->rest_world[node]);
    Affine carry = affine_mul(&world[node], &from_rest);
    return isnormal(affine_determinant(&carry)) ? carry : affine_identity();
}
