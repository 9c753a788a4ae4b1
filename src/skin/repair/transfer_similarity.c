/* Horn's method: about the two centres, the best turn is the quaternion that is the leading
 * eigenvector of a symmetric 4 × 4 matrix of the points' products. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

/* Points that stray from a line by less than this share of their spread say nothing of a roll. */
static const double least_breadth = 0.02;

/* Of a matrix with no negative eigenvalue. Squaring it leaves only the largest. */
static Quat leading_eigenvector(double m[4][4])
{
    enum { SQUARINGS = 30 };
    for (int step = 0; step < SQUARINGS; step++) {
        double square[4][4] = {{0}}, trace = m[0][0] + m[1][1] + m[2][2] + m[3][3];
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 4; column++)
                for (int k = 0; k < 4; k++)
                    square[row][column] += m[row][k] / trace * m[k][column] / trace;
        memcpy(m, square, sizeof square);
    }
    int largest = 0;
    for (int row = 1; row < 4; row++)
        largest = m[row][row] > m[largest][largest] ? row : largest;
    return quat_normalise(quat_from(m[largest]));
}

/* `x`, `y` and `z` are the sums of `to` times that coordinate of `from`; no eigenvalue is larger in
 * size than `bound`. */
static Quat best_turn(Vec3 x, Vec3 y, Vec3 z, double bound)
{
    double m[4][4] = {{bound + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                      {x.y + y.x, bound - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                      {z.x + x.z, y.z + z.y, bound - x.x - y.y + z.z, x.y - y.x},
                      {y.z - z.y, z.x - x.z, x.y - y.x, bound + x.x + y.y + z.z}};
    return leading_eigenvector(m);
}

static bool lie_in_line(const PointPair *pairs, size_t count, Vec3 centre_cm)
{
    Vec3 farthest_cm = {0};
    FOR_EACH (const PointPair, pair, pairs, count)
        if (vec3_distance(pair->from_cm, centre_cm) > vec3_length(farthest_cm))
            farthest_cm = vec3_sub(pair->from_cm, centre_cm);
    FOR_EACH (const PointPair, pair, pairs, count)
        if (vec3_length(vec3_cross(vec3_sub(pair->from_cm, centre_cm), farthest_cm)) >
            least_breadth * vec3_dot(farthest_cm, farthest_cm))
            return false;
    return true;
}

bool similarity_fit(const PointPair *pairs, size_t count, bool is_mirrored, Affine *similarity)
{
    PointPair centre = {0};
    FOR_EACH (const PointPair, pair, pairs, count) {
        centre.from_cm = vec3_add_scaled(centre.from_cm, pair->from_cm, 1 / (double)count);
        centre.to_cm = vec3_add_scaled(centre.to_cm, pair->to_cm, 1 / (double)count);
    }
    double sign = is_mirrored ? -1 : 1, from_cm2 = 0, to_cm2 = 0;
    Vec3 x = {0}, y = {0}, z = {0};
    FOR_EACH (const PointPair, pair, pairs, count) {
        Vec3 from = vec3_scale(vec3_sub(pair->from_cm, centre.from_cm), sign);
        Vec3 to = vec3_sub(pair->to_cm, centre.to_cm);
        x = vec3_add_scaled(x, to, from.x);
        y = vec3_add_scaled(y, to, from.y);
        z = vec3_add_scaled(z, to, from.z);
        from_cm2 += vec3_dot(from, from);
        to_cm2 += vec3_dot(to, to);
    }
    double bound = sqrt(from_cm2 * to_cm2), scale = sign * sqrt(to_cm2 / from_cm2);
    if (!(bound > 0 && isfinite(bound)) || lie_in_line(pairs, count, centre.from_cm))
        return false;
    *similarity =
        affine_from_parts(vec3(0, 0, 0), best_turn(x, y, z, bound), vec3(scale, scale, scale));
    similarity->origin = vec3_sub(centre.to_cm, affine_vector(similarity, centre.from_cm));
    return true;
}
