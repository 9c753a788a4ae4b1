/* The stages of a transfer: pairing bones, laying the source over the target, matching points and
 * painting. All places are in the target's bind pose, where skin lies as it was modelled. */
#pragma once

#include "skin/body/facet_tree.h"
#include "skin/repair/transfer.h"

/* transfer_bones.c: for each node of the source, its counterpart in the target or NO_NODE, as a new
 * array. By name, then by role. */
int *transfer_pair_bones(const Character *target, const Character *source);
/* Pairs the bones that are left with those that lie where `moves` puts them. */
void transfer_pair_by_place(const Character *target, const Character *source, const Affine *moves,
                            int *pairs);
/* The node that takes each node's weight, as a new array: its pair, or its nearest ancestor's. */
int *transfer_heirs(const Character *target, const Character *source, const int *pairs);
/* The target's hand whose wrist is the pair of that hand's, or NULL. */
const Hand *transfer_paired_hand(const Character *target, const int *pairs, const Hand *hand);

/* transfer_similarity.c: the turn, scale and shift that best take some points to others. */
typedef struct PointPair {
    Vec3 from_cm, to_cm;
} PointPair;

/* False if the points lie in a line. */
bool similarity_fit(const PointPair *pairs, size_t count, bool is_mirrored, Affine *similarity);
static inline double similarity_scale(const Affine *similarity)
{
    return cbrt(fabs(affine_determinant(similarity)));
}

/* transfer_pose.c: ways to lay the source's skeleton on the target's. */
typedef enum Posing {
    POSING_NONE,   /* it is there already */
    POSING_WHOLE,  /* as one piece: the same mesh, whose joints may have been moved */
    POSING_JOINTS, /* bone by bone, from joint to joint */
    POSING_AXES,   /* the same, rolled as the bones' own axes say: one rig in two poses */
    POSING_COUNT,
} Posing;

/* Gives each node of the source its move, which is not finite where nothing says where it goes.
 * False if that way does not apply. */
bool transfer_pose(const Character *target, const Character *source, const int *pairs,
                   Posing posing, Affine *moves);
/* transfer_fit.c: the source's vertices in the way that fits the target best, as a new array; or
 * NULL. A vertex with no place is not finite. Adds the pairs that places show. */
Vec3 *transfer_fit(const Character *target, const Character *source, int *pairs);

/* transfer_shape.c: a welded surface, and the vertices that it was made of. */
typedef struct Shape {
    Surface surface;
    Vec3 *vertices_cm;
} Shape;

/* As a new array. A vertex with no weights goes with its neighbours. */
Vec3 *transfer_bound_vertices(const Character *character);
/* Takes the vertices. */
Shape shape_of(const Character *character, Vec3 *vertices_cm);
void shape_free(Shape *shape);

/* Of the triangles whose corners are all marked. The vertices must outlive it. */
FacetTree transfer_tree(const Body *body, const Vec3 *vertices_cm, const bool *marked);

typedef enum Fit {
    FIT_NONE,
    FIT_OVER,    /* it stands off the source, or faces another way */
    FIT_MATCHED, /* it has a point of the source */
    FIT_TWIN,    /* the source has a vertex in the same place */
} Fit;

typedef struct Match {
    Fit fit;
    Triangle triangle; /* of the source */
    float shares[3];   /* of its corners */
    float gap_cm;
} Match;

typedef struct Transfer {
    const Shape *target, *source; /* which may be the same */
    const int *heirs;             /* for each node of the source, the target's or NO_NODE */
    const bool *gives;            /* for each vertex of the source */
    FacetTree tree;               /* of those */
    uint32_t *rigs;               /* for each node of the target; see BoneMap */
    /* For each node of the target: itself if the source has skin on it, or else the nearest above
     * it that has, or NO_NODE. */
    int *stand_ins;
    Match *matches;  /* for each point of the target */
    uint32_t *twins; /* for each vertex in a point with FIT_TWIN */
} Transfer;

/* Nothing is matched yet. `heirs` is NULL within one body. The arguments must outlive it. */
Transfer transfer_new(const Shape *target, const Shape *source, const int *heirs,
                      const bool *gives);
void transfer_free(Transfer *transfer);

static inline int transfer_heir(const Transfer *transfer, int node)
{
    return transfer->heirs ? transfer->heirs[node] : node;
}

Vec3 match_place_cm(const Transfer *transfer, const Match *match);
/* Adds the weights of a vertex of the source, on the target's nodes. */
void transfer_add_source(const Transfer *transfer, uint32_t vertex, double factor, Blend *blend);
/* What the source has for a vertex of the target whose point is matched. */
Blend transfer_offer(const Transfer *transfer, uint32_t vertex);

/* transfer_twins.c: matches the marked points that have twins, and clears their marks. */
void transfer_match_twins(Transfer *transfer, bool *open);
/* transfer_match.c: matches the marked points. */
void transfer_match(Transfer *transfer, const bool *points);

/* transfer_compare.c: how far a point would move, for each radian that the joints turn, if it had
 * the source's weights. */
typedef struct Difference {
    float cm;
    float sure_cm; /* without what another tessellation, or rounding, may explain */
} Difference;

/* For each point, as a new array; 0 unless it is matched. Without `is_everywhere`, only weight that
 * is on an arm, or should be, counts. */
Difference *transfer_differences(const Transfer *transfer, bool is_everywhere);
/* Whether its numbers in the file are faulty, which is a difference however it moves. */
bool transfer_is_stored_badly(const Body *body, uint32_t vertex);
/* Gives back to the bones that the source lacks the weight that the vertex has on them. */
Blend transfer_keep_own_bones(const Transfer *transfer, uint32_t vertex, const Blend *offer);

/* transfer_paint.c: widens the marked points to all of the patches that differ round them, and to
 * the unmatched skin that those enclose. */
void transfer_grow(const Transfer *transfer, const Difference *differences, bool *changed);
/* Drafts the vertices of the marked points. */
void transfer_paint(const Transfer *transfer, const bool *changed, Draft *draft, uint16_t *region);
