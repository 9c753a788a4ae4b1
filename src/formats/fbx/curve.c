#include "formats/fbx/curve.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/model/keys.h"
#include "formats/model/limits.h"

enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_TAKES_NEXT = 0x100, /* of a constant key */
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_CLAMP = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_LEAVES_WEIGHTED = 0x1000000,
    KEY_ARRIVES_WEIGHTED = 0x2000000,
};

enum { TIMES, VALUES, FLAGS, DATA, RUNS, ARRAY_COUNT };
enum { DATA_WIDTH = 4 };

static const float plain_weight = 1.0F / 3;

FbxCurveReader fbx_curve_reader(const FbxTree *tree)
{
    enum { OLD_TICKS = 127, FIRST_HEADER_TO_SAY = 1004 };
    const FbxRecord *header = fbx_child(tree->records, "FBXHeaderExtension");
    const FbxValue *ticks = fbx_field(fbx_child(header, "OtherFlags"), "TCDefinition");
    bool is_old = fbx_number_or(ticks, OLD_TICKS) == OLD_TICKS ||
                  fbx_number_or(fbx_field(header, "FBXHeaderVersion"), 0) < FIRST_HEADER_TO_SAY;
    return (FbxCurveReader){tree, is_old ? 46186158000.0 : 141120000.0};
}

/* Text has each float's bits as an integer. */
static float key_datum(double number, bool is_text)
{
    float datum = fabs(number) < 1e38 ? (float)number : 0;
    if (is_text && number == floor(number) && fabs(number) <= UINT32_MAX)
        memcpy(&datum, &(uint32_t){(uint32_t)(int64_t)number}, sizeof datum);
    return datum;
}

static double slope_between(const FbxCurve *curve, size_t from, size_t to)
{
    double span_s = curve->times_s[to] - curve->times_s[from];
    return span_s > 0 ? (curve->values[to] - curve->values[from]) / span_s : 0;
}

/* As Autodesk's tools set an automatic tangent. `before` and `after` are the neighbouring keys, or
 * the key itself at an end. The bias, a percentage, leans it toward the line to one of them. */
static double automatic_slope(const FbxCurve *curve, size_t before, size_t key, size_t after,
                              double bias)
{
    uint32_t flags = curve->spans[key].flags;
    double in = slope_between(curve, before, key), out = slope_between(curve, key, after);
    double slope = slope_between(curve, before, after);
    bool is_inner = before < key && key < after;
    if ((flags & KEY_CLAMP) && ((before < key && in == 0) || (key < after && out == 0)))
        return 0;
    if (is_inner && !(flags & KEY_TIME_INDEPENDENT)) {
        const double *times_s = curve->times_s;
        double share = (times_s[key] - times_s[before]) / (times_s[after] - times_s[before]);
        slope = lerp((slope + lerp(in, out, share)) / 2, bias > 0 ? out : in, fabs(bias) / 100);
    }
    if (!(flags & KEY_NO_OVERSHOOT))
        return slope;
    if (!is_inner || in * out <= 0)
        return 0;
    double most = fmin(fabs(in) / curve->spans[before].arriving_weight,
                       fabs(out) / curve->spans[key].leaving_weight);
    return copysign(fmin(fabs(slope), most), slope);
}

/* Only a user's tangents are stored. The others follow from the keys on either side. */
static void solve_tangents(FbxCurve *curve, size_t key, const float data[DATA_WIDTH])
{
    FbxSpan *span = &curve->spans[key];
    size_t before = key ? key - 1 : key, after = key + 1 < curve->key_count ? key + 1 : key;
    double arriving, leaving;
    if (span->flags & KEY_TCB) {
        double tension = data[0], continuity = data[1], bias = data[2];
        double share = (1 - tension) / (before < key && key < after ? 2 : 1);
        double in = share * (1 + bias) * slope_between(curve, before, key);
        double out = share * (1 - bias) * slope_between(curve, key, after);
        arriving = (1 - continuity) * in + (1 + continuity) * out;
        leaving = (1 + continuity) * in + (1 - continuity) * out;
        span->arriving = 0;
    } else {
        arriving = automatic_slope(curve, before, key, after, -curve->spans[before].arriving);
        leaving = automatic_slope(curve, before, key, after, data[0]);
    }
    span->leaving = key_datum(leaving, false);
    if (before < key)
        curve->spans[before].arriving = key_datum(arriving, false);
}

static void set_span(FbxCurve *curve, size_t key, uint32_t flags, const float data[DATA_WIDTH])
{
    uint16_t weights[2]; /* in ten-thousandths */
    memcpy(weights, &data[2], sizeof weights);
    curve->spans[key] = (FbxSpan){flags, data[0], data[1],
                                  flags & KEY_LEAVES_WEIGHTED ? weights[0] * 1e-4F : plain_weight,
                                  flags & KEY_ARRIVES_WEIGHTED ? weights[1] * 1e-4F : plain_weight};
    if ((flags & KEY_CUBIC) && (!(flags & KEY_USER) || (flags & KEY_TCB)))
        solve_tangents(curve, key, data);
}

/* A run of keys shares one set of flags and data. */
static bool read_spans(FbxCurve *curve, const FbxArray *arrays, bool is_text, Error *error)
{
    size_t run_count = arrays[RUNS].count, key = 0;
    curve->spans = NEW(FbxSpan, curve->key_count);
    bool fits = arrays[FLAGS].count == run_count && arrays[DATA].count == DATA_WIDTH * run_count;
    for (size_t run = 0; fits && run < run_count; run++) {
        float data[DATA_WIDTH];
        for (size_t i = 0; i < DATA_WIDTH; i++)
            data[i] = key_datum(arrays[DATA].items[DATA_WIDTH * run + i], is_text);
        double flags = arrays[FLAGS].items[run];
        for (size_t i = 0; (double)i < arrays[RUNS].items[run] && key < curve->key_count; i++)
            set_span(curve, key++, fabs(flags) <= UINT32_MAX ? (uint32_t)(int64_t)flags : 0, data);
    }
    return key == curve->key_count ||
           error_set(error, "its key attributes do not fit its keys; export the take again");
}

static bool check_keys(FbxCurve *curve, double ticks_per_s, Error *error)
{
    for (size_t key = 0; key < curve->key_count; key++) {
        curve->times_s[key] /= ticks_per_s;
        if (!isfinite(curve->times_s[key] + curve->values[key]))
            return error_set(error, "key %zu: is not a finite number; mend the key", key);
        if (key > 0 && curve->times_s[key] < curve->times_s[key - 1])
            return error_set(error, "key %zu: comes before the one above it; export the take again",
                             key);
    }
    return true;
}

static void classify(FbxCurve *curve)
{
    for (size_t key = 0; key + 1 < curve->key_count; key++) {
        const FbxSpan *span = &curve->spans[key];
        curve->is_constant &=
            curve->values[key] == curve->values[key + 1] &&
            (!(span->flags & KEY_CUBIC) || (span->leaving == 0 && span->arriving == 0));
        curve->is_stepped &= (span->flags & (KEY_CONSTANT | KEY_TAKES_NEXT)) == KEY_CONSTANT;
    }
}

static FbxExtrapolation read_extrapolation(const FbxRecord *record)
{
    double type = fbx_number_or(fbx_field(record, "Type"), 0);
    return (FbxExtrapolation){fbx_is_index(type, 128) ? (int)type : 0,
                              fbx_number_or(fbx_field(record, "Repetition"), -1)};
}

static bool read_curve(FbxCurveReader *reader, const FbxRecord *record, FbxCurve *curve,
                       Error *error)
{
    static const char *const names[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                        "KeyAttrDataFloat", "KeyAttrRefCount"};
    size_t count = fbx_array_count(record, names[TIMES]);
    reader->key_count += count;
    bool ok =
        model_within_expansion(reader->key_count, reader->tree->file->length, "keys", error) &&
        model_within_limit(reader->key_count, 3 * MODEL_MAX_CLIP_KEYS, "keys", error);
    for (size_t i = 0; ok && i < ARRAY_COUNT; i++) {
        size_t own = fbx_array_count(record, names[i]);
        ok = (i == VALUES ? own == count : own <= DATA_WIDTH * (count + 1)) ||
             error_set(error, "%s: does not fit its %zu keys; export the take again", names[i],
                       count);
    }
    FbxArray arrays[ARRAY_COUNT] = {{0}};
    for (size_t i = 0; ok && i < ARRAY_COUNT; i++)
        ok = fbx_array(reader->tree, record, names[i], &arrays[i], error);
    curve->key_count = count;
    curve->times_s = arrays[TIMES].items;
    curve->values = arrays[VALUES].items;
    curve->before = read_extrapolation(fbx_child(record, "Pre-Extrapolation"));
    curve->after = read_extrapolation(fbx_child(record, "Post-Extrapolation"));
    ok = ok && check_keys(curve, reader->ticks_per_s, error) &&
         read_spans(curve, arrays, !fbx_is_binary(reader->tree->file), error);
    if (ok)
        classify(curve);
    for (size_t i = FLAGS; i < ARRAY_COUNT; i++)
        free(arrays[i].items);
    return ok;
}

bool fbx_curve_node_read(FbxCurveReader *reader, const FbxObject *object, const double *own,
                         size_t width, FbxCurveNode *node, Error *error)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        node->curves[i] = (FbxCurve){.is_constant = true, .is_stepped = true};
    assert(width <= COUNT_OF(axes));
    for (size_t i = 0; i < width; i++) {
        node->curves[i].without_keys =
            width == 1 ? own[i] : fbx_property_or(object->record, axes[i], own[i]);
        const FbxObject *curve = NULL;
        FBX_EACH_LINK (link, object->sources, FBX_CURVE)
            if (!curve && (width == 1 || fbx_is_string(link->property, axes[i])))
                curve = link->other;
        if (curve && !read_curve(reader, curve->record, &node->curves[i], error))
            return fbx_object_error(curve, error);
    }
    return true;
}

void fbx_curve_node_free(FbxCurveNode *node)
{
    FOR_EACH (FbxCurve, curve, node->curves, COUNT_OF(node->curves)) {
        free(curve->times_s);
        free(curve->values);
        free(curve->spans);
    }
}

static double bezier_at(double from, double first, double second, double to, double t)
{
    double u = 1 - t;
    return u * u * (u * from + 3 * t * first) + t * t * (3 * u * second + t * to);
}

/* Weighted handles make time itself a Bézier curve, which rises, so halving finds its parameter. */
static double bezier_parameter(const FbxSpan *span, double share)
{
    if (!(span->flags & (KEY_LEAVES_WEIGHTED | KEY_ARRIVES_WEIGHTED)))
        return share;
    double t = 0.5;
    for (int bit = 2; bit < 32; bit++) {
        bool is_early = bezier_at(0, span->leaving_weight, 1 - span->arriving_weight, 1, t) < share;
        t += ldexp(is_early ? 1 : -1, -bit);
    }
    return t;
}

static double between_keys(const FbxCurve *curve, double time_s)
{
    size_t key = key_before(curve->times_s, curve->key_count, time_s);
    const FbxSpan *span = &curve->spans[key];
    double from = curve->values[key];
    if (key + 1 == curve->key_count || time_s <= curve->times_s[key])
        return from;
    double to = curve->values[key + 1], span_s = curve->times_s[key + 1] - curve->times_s[key];
    double share = (time_s - curve->times_s[key]) / span_s;
    if (span->flags & KEY_CONSTANT)
        return span->flags & KEY_TAKES_NEXT ? to : from;
    if (!(span->flags & KEY_CUBIC))
        return lerp(from, to, share);
    return bezier_at(from, from + span_s * span->leaving_weight * span->leaving,
                     to - span_s * span->arriving_weight * span->arriving, to,
                     bezier_parameter(span, share));
}

static double slope_at_end(const FbxCurve *curve, bool is_last)
{
    size_t key = is_last ? curve->key_count - 2 : 0;
    const FbxSpan *span = &curve->spans[key];
    if (span->flags & KEY_CUBIC)
        return is_last ? span->arriving : span->leaving;
    return span->flags & KEY_CONSTANT ? 0 : slope_between(curve, key, key + 1);
}

/* Past an end a curve may repeat (R), mirror (M), repeat and climb (A) or keep its slope (K). */
static double beyond_keys(const FbxCurve *curve, bool is_after, double time_s)
{
    size_t last = curve->key_count - 1, end = is_after ? last : 0;
    FbxExtrapolation how = is_after ? curve->after : curve->before;
    double past_s = time_s - curve->times_s[end], whole_s = curve->times_s[last] - *curve->times_s;
    if (how.type == 'K')
        return curve->values[end] + past_s * slope_at_end(curve, is_after);
    if ((how.type != 'R' && how.type != 'M' && how.type != 'A') || whole_s == 0)
        return curve->values[end];
    double turns = fmin(fabs(past_s) / whole_s, how.repeats < 0 ? INFINITY : how.repeats);
    double count = ceil(turns), share = 1 - (count - turns);
    bool is_reversed = (how.type == 'M' && fmod(count, 2) == 1) == is_after;
    double climb = how.type == 'A' ? curve->values[last] - curve->values[0] : 0;
    return between_keys(curve, *curve->times_s + whole_s * (is_reversed ? 1 - share : share)) +
           (is_after ? count : -count) * climb;
}

double fbx_curve_at(const FbxCurve *curve, double time_s)
{
    if (curve->is_constant)
        return curve->key_count ? curve->values[0] : curve->without_keys;
    bool is_after = time_s > curve->times_s[curve->key_count - 1];
    return is_after || time_s < curve->times_s[0] ? beyond_keys(curve, is_after, time_s)
                                                  : between_keys(curve, time_s);
}
