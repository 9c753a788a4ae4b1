/* Triangles and line segments in space, and how near they come to other things. */
#pragma once

#include "skin/body/body.h"

typedef struct Span {
    Vec3 from_cm, to_cm;
} Span;

/* The point of `span` that is nearest to the other thing. */
Vec3 span_nearest_to_point(Span span, Vec3 point_cm);
Vec3 span_nearest_to_span(Span span, Span other);

static inline double span_distance_cm(Span span, Vec3 point_cm)
{
    return vec3_distance(span_nearest_to_point(span, point_cm), point_cm);
}

/* A triangle with its corners in place. */
typedef struct Facet {
    Vec3 corners_cm[3];
} Facet;

static inline Facet facet_of(const Vec3 *vertices_cm, const Triangle *triangle)
{
    const uint32_t *at = triangle->corners;
    return (Facet){{vertices_cm[at[0]], vertices_cm[at[1]], vertices_cm[at[2]]}};
}

/* At length 1; or 0 if it has no area. */
Vec3 facet_normal(const Facet *facet);
/* Its point that is nearest to another; `shares` gets the weight of each corner in that. */
Vec3 facet_nearest(const Facet *facet, Vec3 point_cm, double shares[3]);
double facet_distance_cm(const Facet *facet, Vec3 point_cm);
/* Whether the plane cuts it, and where. */
bool facet_cut(const Facet *facet, Vec3 on_plane_cm, Vec3 normal, Span *cut);

typedef struct Crossing {
    double along;     /* from 0 at the span's start to 1 at its end */
    double shares[3]; /* the weight of each corner in that point */
} Crossing;

/* Whether the span passes through it, from either side. */
bool facet_crossing(const Facet *facet, Span span, Crossing *crossing);
