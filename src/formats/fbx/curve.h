/* Animation curves: one number over time. A curve node gathers those of one property. */
#pragma once

#include "formats/fbx/objects.h"

/* What holds from a key to the next. Slopes are per second; a weight is the share of the span that
 * a Bézier handle reaches along. */
typedef struct FbxSpan {
    uint32_t flags;
    float leaving, arriving;
    float leaving_weight, arriving_weight;
} FbxSpan;

typedef struct FbxExtrapolation {
    int type;       /* the file's letter */
    double repeats; /* below 0 for no end */
} FbxExtrapolation;

typedef struct FbxCurve {
    size_t key_count;
    double *times_s; /* never falling */
    double *values;
    FbxSpan *spans;
    FbxExtrapolation before, after;
    double without_keys;
    bool is_constant;
    bool is_stepped; /* every key holds until the next */
} FbxCurve;

typedef struct FbxCurveNode {
    FbxCurve curves[3];
} FbxCurveNode;

typedef struct FbxCurveReader {
    const FbxTree *tree;
    double ticks_per_s;
    size_t key_count; /* so far, which is held to the limits */
} FbxCurveReader;

FbxCurveReader fbx_curve_reader(const FbxTree *tree);
/* `own` has the property's `width` numbers, 1 or 3. Free the node even after a failure. */
bool fbx_curve_node_read(FbxCurveReader *reader, const FbxObject *object, const double *own,
                         size_t width, FbxCurveNode *node, Error *error);
void fbx_curve_node_free(FbxCurveNode *node);
/* O(log keys). */
double fbx_curve_at(const FbxCurve *curve, double time_s);
