#include "skin/body/facet.h"

Vec3 span_nearest_to_point(Span span, Vec3 point_cm)
{
    Vec3 along = vec3_sub(span.to_cm, span.from_cm);
    double square = vec3_dot(along, along), dot = vec3_dot(vec3_sub(point_cm, span.from_cm), along);
    return vec3_add_scaled(span.from_cm, along, square > 0 ? clamp(dot / square, 0, 1) : 0);
}

/* Starts where the two lines are nearest. If that is off an end, one step each way settles it. */
Vec3 span_nearest_to_span(Span span, Span other)
{
    Vec3 own = vec3_sub(span.to_cm, span.from_cm), theirs = vec3_sub(other.to_cm, other.from_cm);
    Vec3 normal = vec3_cross(own, theirs), gap_cm = vec3_sub(other.from_cm, span.from_cm);
    double square = vec3_dot(normal, normal);
    double share = square > 0 ? vec3_dot(vec3_cross(gap_cm, theirs), normal) / square : 0;
    Vec3 first_cm = vec3_add_scaled(span.from_cm, own, clamp(share, 0, 1));
    return span_nearest_to_point(span, span_nearest_to_point(other, first_cm));
}

Vec3 facet_normal(const Facet *facet)
{
    const Vec3 *at_cm = facet->corners_cm;
    return vec3_unit_or(vec3_cross(vec3_sub(at_cm[1], at_cm[0]), vec3_sub(at_cm[2], at_cm[0])),
                        vec3(0, 0, 0));
}

Vec3 facet_nearest(const Facet *facet, Vec3 point_cm, double shares[3])
{
    const Vec3 *at_cm = facet->corners_cm;
    Vec3 normal = facet_normal(facet), nearest_cm = at_cm[0];
    double areas[3], least_cm = INFINITY;
    shares[0] = 1;
    shares[1] = shares[2] = 0;
    for (int i = 0; i < 3; i++) {
        Span side = {at_cm[i], at_cm[(i + 1) % 3]};
        Vec3 turn = vec3_cross(vec3_sub(side.from_cm, point_cm), vec3_sub(side.to_cm, point_cm));
        areas[(i + 2) % 3] = vec3_dot(turn, normal);
        Vec3 on_side_cm = span_nearest_to_point(side, point_cm);
        double gap_cm = vec3_distance(on_side_cm, point_cm);
        if (!(gap_cm < least_cm))
            continue;
        least_cm = gap_cm;
        nearest_cm = on_side_cm;
        double along_cm = vec3_distance(side.from_cm, on_side_cm);
        double share = along_cm > 0 ? along_cm / vec3_distance(side.from_cm, side.to_cm) : 0;
        shares[i] = 1 - share;
        shares[(i + 1) % 3] = share;
        shares[(i + 2) % 3] = 0;
    }
    if (!(areas[0] > 0 && areas[1] > 0 && areas[2] > 0))
        return nearest_cm;
    for (int i = 0; i < 3; i++)
        shares[i] = areas[i] / (areas[0] + areas[1] + areas[2]);
    return vec3_add_scaled(point_cm, normal, vec3_dot(vec3_sub(at_cm[0], point_cm), normal));
}

double facet_distance_cm(const Facet *facet, Vec3 point_cm)
{
    double shares[3];
    return vec3_distance(facet_nearest(facet, point_cm, shares), point_cm);
}

bool facet_cut(const Facet *facet, Vec3 on_plane_cm, Vec3 normal, Span *cut)
{
    double heights[3];
    for (int i = 0; i < 3; i++)
        heights[i] = vec3_dot(vec3_sub(facet->corners_cm[i], on_plane_cm), normal);
    bool is_cut = false;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if ((heights[i] > 0) == (heights[next] > 0))
            continue;
        *(heights[i] > 0 ? &cut->from_cm : &cut->to_cm) =
            vec3_lerp(facet->corners_cm[i], facet->corners_cm[next],
                      heights[i] / (heights[i] - heights[next]));
        is_cut = true;
    }
    return is_cut;
}

/* By Möller and Trumbore. */
bool facet_crossing(const Facet *facet, Span span, Crossing *crossing)
{
    /* Rounding must not let a span slip between two facets, where it meets their edge. */
    static const double slack = 1e-9;
    const Vec3 *at_cm = facet->corners_cm;
    Vec3 first = vec3_sub(at_cm[1], at_cm[0]), second = vec3_sub(at_cm[2], at_cm[0]);
    Vec3 way = vec3_sub(span.to_cm, span.from_cm), start = vec3_sub(span.from_cm, at_cm[0]);
    Vec3 p = vec3_cross(way, second), q = vec3_cross(start, first);
    double scale = 1 / vec3_dot(first, p);
    double u = vec3_dot(start, p) * scale, v = vec3_dot(way, q) * scale;
    *crossing = (Crossing){vec3_dot(second, q) * scale, {1 - u - v, u, v}};
    return u >= -slack && v >= -slack && u + v <= 1 + slack && crossing->along >= 0 &&
           crossing->along <= 1;
}
