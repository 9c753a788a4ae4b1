/* Any three joints that both records know give a frame, and the one that leaves least astray wins.
 * A least-squares fit would spread one moved joint over the whole body. */
#include "skin/diff/align.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_ANCHORS = 14, MOST_SCORED = 64 };
/* At size 1: a joint this near to another is that one, and one that far is simply elsewhere. */
static const double same_cm = 0.3, astray_cm = 2;

typedef struct Anchor {
    Vec3 before_cm, after_cm;
} Anchor;

static bool have_same_key(const RecordBone *a, const RecordBone *b)
{
    return memcmp(&a->key, &b->key, sizeof a->key) == 0;
}

/* A few, spread over the list of bones. */
static size_t find_anchors(const SkinRecord *before, const SkinRecord *after, Anchor *anchors)
{
    Anchor all[RECORD_MOST_BONES];
    size_t count = 0;
    FOR_EACH (const RecordBone, bone, before->bones + 1, before->head.bone_count - 1) {
        const RecordBone *other = after->bones, *end = other + after->head.bone_count;
        while (other < end && !have_same_key(bone, other))
            other++;
        if (other < end && bone->key.kind != BONE_DRIVEN)
            all[count++] = (Anchor){record_origin_cm(bone), record_origin_cm(other)};
    }
    size_t kept = count < MOST_ANCHORS ? count : MOST_ANCHORS;
    for (size_t i = 0; i < kept; i++)
        anchors[i] = all[i * count / kept];
    return kept;
}

/* Square axes as long as the triangle's perimeter. */
static Affine frame_of_triangle(Vec3 a, Vec3 b, Vec3 c)
{
    double length = vec3_distance(a, b) + vec3_distance(b, c) + vec3_distance(c, a);
    Vec3 x = vec3_unit_or(vec3_sub(b, a), vec3(1, 0, 0)), y = orthonormal_to(vec3_sub(c, a), x);
    return (Affine){vec3_scale(x, length), vec3_scale(y, length),
                    vec3_scale(vec3_cross(x, y), length), a};
}

/* By place alone, since an export may name its joints' roles otherwise. */
static double misfit_cm(const SkinRecord *before, const SkinRecord *after, const Affine *frame)
{
    Vec3 placed_cm[RECORD_MOST_BONES];
    for (size_t k = 1; k < after->head.bone_count; k++)
        placed_cm[k] = affine_point(frame, record_origin_cm(&after->bones[k]));
    double sum_cm = 0;
    for (size_t i = 1; i < before->head.bone_count;
         i += 1 + before->head.bone_count / MOST_SCORED) {
        Vec3 own_cm = record_origin_cm(&before->bones[i]);
        double least_cm = astray_cm * before->head.size;
        for (size_t k = 1; k < after->head.bone_count; k++) {
            double gap_cm = vec3_distance(placed_cm[k], own_cm);
            least_cm = gap_cm < least_cm ? gap_cm : least_cm;
        }
        sum_cm += least_cm;
    }
    return sum_cm;
}

Affine align_frame(const SkinRecord *before, const SkinRecord *after)
{
    Anchor anchors[MOST_ANCHORS];
    const Anchor *end = anchors + find_anchors(before, after, anchors);
    Affine best = affine_identity();
    /* Most exports stand where the last did, so that is preferred to a fit to rounding. */
    double least_cm = misfit_cm(before, after, &best) - same_cm * before->head.size;
    for (const Anchor *a = anchors; a < end; a++)
        for (const Anchor *b = a + 1; b < end; b++)
            for (const Anchor *c = b + 1; c < end && least_cm > 0; c++) {
                Affine to = frame_of_triangle(a->before_cm, b->before_cm, c->before_cm);
                Affine from = frame_of_triangle(a->after_cm, b->after_cm, c->after_cm);
                from = affine_inverse(&from);
                Affine frame = affine_mul(&to, &from);
                double cm = misfit_cm(before, after, &frame);
                if (cm < least_cm && isnormal(affine_determinant(&frame))) {
                    least_cm = cm;
                    best = frame;
                }
            }
    return best;
}

uint16_t *align_joints(const SkinRecord *before, const SkinRecord *after, const Affine *frame)
{
    /* Two joints may share a place, and a pivot may have been moved. */
    static const struct {
        bool by_key, by_place;
    } passes[] = {{true, true}, {false, true}, {true, false}};
    uint16_t *twins = NEW(uint16_t, after->head.bone_count);
    bool is_taken[RECORD_MOST_BONES] = {0};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
        for (size_t i = 1; i < after->head.bone_count; i++) {
            const RecordBone *own = &after->bones[i];
            Vec3 own_cm = affine_point(frame, record_origin_cm(own));
            for (uint16_t k = 1; k < before->head.bone_count && !twins[i]; k++) {
                const RecordBone *other = &before->bones[k];
                if (own->key.kind != BONE_JOINT || other->key.kind != BONE_JOINT || is_taken[k] ||
                    (passes[pass].by_key && !have_same_key(own, other)) ||
                    (passes[pass].by_place &&
                     vec3_distance(own_cm, record_origin_cm(other)) > same_cm * before->head.size))
                    continue;
                twins[i] = k;
                is_taken[k] = true;
            }
        }
    return twins;
}
