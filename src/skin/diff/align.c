/* Any three joints that both records know give a frame, and the one that leaves least astray wins.
 * A least-squares fit would spread one moved joint over the whole body. */
#include "skin/diff/align.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_ANCHORS = 14 };
/* At size 1: a joint this near to another is that one, and one that far is simply elsewhere. */
static const double same_cm = 0.3, astray_cm = 2;

typedef struct Anchor {
    Vec3 before_cm, after_cm;
} Anchor;

static bool have_same_key(const RecordBone *a, const RecordBone *b)
{
    return memcmp(&a->key, &b->key, sizeof a->key) == 0;
}

/* The arms come first. The other bones settle the roll of arms that lie on one line, and marks,
 * which are partly guessed, do so only where there are none. */
static double say_in_frame(const RecordBone *bone)
{
    return bone->key.kind == BONE_JOINT ? 1 : bone->key.kind == BONE_MARK ? 0.01 : 0.05;
}

static bool have_same_role(const RecordBone *a, const RecordBone *b)
{
    return (a->key.kind == BONE_JOINT || a->key.kind == BONE_MARK) && have_same_key(a, b);
}

static bool have_same_node(const RecordBone *a, const RecordBone *b)
{
    return a->node == b->node && a->key.kind != BONE_MARK && b->key.kind != BONE_MARK;
}

typedef bool Likeness(const RecordBone *a, const RecordBone *b);

/* A few, spread over the list of bones. */
static size_t find_anchors(const SkinRecord *before, const SkinRecord *after, Likeness *are_alike,
                           Anchor *anchors)
{
    Anchor all[RECORD_MOST_BONES];
    size_t count = 0;
    FOR_EACH (const RecordBone, bone, before->bones + 1, before->head.bone_count - 1) {
        const RecordBone *other = after->bones + 1, *end = after->bones + after->head.bone_count;
        while (other < end && !are_alike(bone, other))
            other++;
        if (other < end)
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

typedef struct Fit {
    const SkinRecord *before, *after;
    Affine best;
    double least_cm;
} Fit;

/* By place alone, since an export's joints may be read otherwise. It stops once it cannot win. */
static double misfit_cm(const Fit *fit, const Affine *frame)
{
    const SkinRecord *before = fit->before, *after = fit->after;
    Vec3 placed_cm[RECORD_MOST_BONES];
    for (size_t k = 1; k < after->head.bone_count; k++)
        placed_cm[k] = affine_point(frame, record_origin_cm(&after->bones[k]));
    double sum_cm = 0;
    for (size_t i = 1; i < before->head.bone_count && sum_cm < fit->least_cm; i++) {
        Vec3 own_cm = record_origin_cm(&before->bones[i]);
        double least_cm = astray_cm * before->head.size;
        for (size_t k = 1; k < after->head.bone_count; k++) {
            double gap_cm = vec3_distance(placed_cm[k], own_cm);
            least_cm = gap_cm < least_cm ? gap_cm : least_cm;
        }
        sum_cm += say_in_frame(&before->bones[i]) * least_cm;
    }
    return sum_cm;
}

static void try_anchors(Fit *fit, Likeness *are_alike)
{
    Anchor anchors[MOST_ANCHORS];
    const Anchor *end = anchors + find_anchors(fit->before, fit->after, are_alike, anchors);
    for (const Anchor *a = anchors; a < end; a++)
        for (const Anchor *b = a + 1; b < end; b++)
            for (const Anchor *c = b + 1; c < end; c++) {
                Affine to = frame_of_triangle(a->before_cm, b->before_cm, c->before_cm);
                Affine from = frame_of_triangle(a->after_cm, b->after_cm, c->after_cm);
                from = affine_inverse(&from);
                Affine frame = affine_mul(&to, &from);
                double cm = misfit_cm(fit, &frame);
                if (cm < fit->least_cm && isnormal(affine_determinant(&frame))) {
                    fit->least_cm = cm;
                    fit->best = frame;
                }
            }
}

Affine align_frame(const SkinRecord *before, const SkinRecord *after)
{
    Fit fit = {before, after, affine_identity(), INFINITY};
    /* Most exports stand where the last did, so that is preferred to a fit to rounding. */
    fit.least_cm = misfit_cm(&fit, &fit.best) - same_cm * before->head.size;
    try_anchors(&fit, have_same_role);
    try_anchors(&fit, have_same_node);
    return fit.best;
}

/* How sure it is that two bones are one; 0 if they are not. Several may share a place, and a joint
 * that has left its place is still known by its key. */
enum { SURE_BY_KEY = 1, SURE_BY_PLACE, SUREST = SURE_BY_PLACE + 5 };

static int sureness(const RecordBone *own, const RecordBone *other, const Affine *frame,
                    const uint16_t *twins, double size)
{
    if (own->key.kind == BONE_MARK || other->key.kind == BONE_MARK)
        return 0;
    bool has_key = have_same_key(own, other);
    if (vec3_distance(affine_point(frame, record_origin_cm(own)), record_origin_cm(other)) >
        same_cm * size)
        return has_key && own->key.kind == BONE_JOINT ? SURE_BY_KEY : 0;
    Vec3 skin_cm = affine_point(frame, record_point_cm(own->skin_cm));
    return SURE_BY_PLACE + has_key + have_same_node(own, other) +
           2 * (twins[own->file_parent] == other->file_parent) +
           (vec3_distance(skin_cm, record_point_cm(other->skin_cm)) < astray_cm * size);
}

uint16_t *align_bones(const SkinRecord *before, const SkinRecord *after, const Affine *frame)
{
    uint16_t *twins = NEW(uint16_t, after->head.bone_count);
    bool is_taken[RECORD_MOST_BONES] = {0};
    for (int wanted = SUREST; wanted > 0; wanted--)
        for (size_t i = 1; i < after->head.bone_count; i++)
            for (uint16_t k = 1; k < before->head.bone_count && !twins[i]; k++)
                if (!is_taken[k] && sureness(&after->bones[i], &before->bones[k], frame, twins,
                                             before->head.size) >= wanted) {
                    twins[i] = k;
                    is_taken[k] = true;
                }
    return twins;
}
