/* The values that a trial draws: random, given by position, or stored by name. */
#include "base/vec.h"
#include "harness/draw_names.h"

double draw_simplest(const Draw *draw)
{
    return clamp(0, draw->low, draw->high);
}

static double ulps_from(double value, double toward, uint32_t count)
{
    while (count-- > 0)
        value = nextafter(value, toward);
    return value;
}

double draw_edge(const Draw *draw, Random *random)
{
    uint64_t bits = random_next(random);
    double span = draw->high - draw->low;
    const double anchors[] = {draw->low, draw->high, draw_simplest(draw),
                              draw->low + span * (double)(1 + (bits >> 8) % 3) / 4};
    double anchor = anchors[bits & 3];
    if (draw->kind >= DRAW_WHOLE)
        return round(anchor);
    bool up = anchor == draw->low || (anchor != draw->high && (bits & 4));
    switch ((bits >> 3) & 3) {
    case 0:
        /* Beside zero an ulp is a denormal, which tells nothing more and is slow. */
        if (anchor != 0)
            return ulps_from(anchor, up ? draw->high : draw->low, 1 + (bits >> 16) % 4);
        return anchor;
    case 1:
        /* From a sixteenth of the range down to rounding error, evenly in the exponent. */
        return anchor +
               ldexp((up ? span : -span) * random_unit(random), -4 - (int)((bits >> 16) % 48));
    default:
        return anchor;
    }
}

/* The case's number in mixed radix, with one digit for each fixed draw. */
static double fixed_value(const Case *record, const Draw *draw)
{
    int64_t number = record->number;
    for (const Draw *earlier = record->draws; earlier < draw; earlier++)
        if (earlier->kind == DRAW_FIXED)
            number /= (int64_t)earlier->high + 1;
    return (double)(draw->is_variant ? number % ((int64_t)draw->high + 1) : number);
}

static double random_value(Trial *trial, const Draw *draw)
{
    if (draw->kind == DRAW_FIXED)
        return fixed_value(&trial->record, draw);
    uint64_t bits = random_next(&trial->random);
    if (draw->kind == DRAW_LASTING)
        return trial->turn < 0 ? 0 : 1 + floor(trial->turn * draw->high);
    if (draw->is_variant)
        return bits & 1 ? 1 + (double)random_below(&trial->random, (uint32_t)draw->high) : 0;
    if ((bits & 255) < trial->edge_chance)
        return draw_edge(draw, &trial->random);
    double unit = (double)(int64_t)(bits >> 11) * 0x1p-53;
    if (draw->kind == DRAW_LATITUDE)
        return degrees(asin(2 * unit - 1));
    if (draw->kind == DRAW_WHOLE)
        return floor(lerp(draw->low, draw->high + 1, unit));
    return lerp(draw->low, draw->high, unit);
}

static double stored_value(Trial *trial, Draw *draw)
{
    char key[448];
    case_draw_key(&trial->record, trial->record.draw_count, key, sizeof key);
    const cJSON *item = json_get(trial->stored, key);
    trial->stored_used += trial_stored_counts(trial, item);
    if (item && cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        double value = item->valuedouble;
        if (trial->draws_pose && trial->may_leave_range && fabs(value) <= 180) {
            trial->left_range |= value < draw->low || value > draw->high;
            draw->low = fmin(draw->low, value);
            draw->high = fmax(draw->high, value);
        }
        trial->record.adjusted |= value < draw->low || value > draw->high;
        return value;
    }
    for (int i = 0; item && draw->labels && i <= (int)draw->high; i++)
        if (text_equal(draw->labels[i], cJSON_GetStringValue(item)))
            return i;
    trial->record.adjusted |= item || !(draw->is_variant || trial->draws_pose);
    return draw_simplest(draw);
}

static inline double take_draw(Trial *trial, DrawKind kind, const char *name, double low,
                               double high, const char *const *labels, bool is_variant)
{
    int index = trial->record.draw_count;
    if (index == TRIAL_MAX_DRAWS || !(low <= high)) {
        trial_fail(trial, "the property drew '%s' from an empty range, or drew too often", name);
        return low;
    }
    Draw *draw = &trial->record.draws[index];
    *draw = (Draw){0, low, high, trial->scope, name, labels, kind, is_variant};
    if (trial->names && !draw_name_is(&trial->names->last[index], draw_name(draw)))
        draw_names_tell(trial->names, index, draw_name(draw));
    double value;
    if (trial->source == SOURCE_RANDOM)
        value = random_value(trial, draw);
    else if (trial->source == SOURCE_STORED)
        value = stored_value(trial, draw);
    else
        value = index < trial->value_count ? trial->values[index] : draw_simplest(draw);
    /* Adding zero turns -0 into 0, which is how it would read back from a file. */
    draw->value = clamp(kind >= DRAW_WHOLE ? round(value) : value, draw->low, draw->high) + 0.0;
    trial->record.draw_count++;
    return draw->value;
}

double trial_draw(Trial *trial, const char *name, double low, double high)
{
    return take_draw(trial, DRAW_REAL, name, low, high, NULL, false);
}

double trial_draw_latitude(Trial *trial, const char *name)
{
    return take_draw(trial, DRAW_LATITUDE, name, -90, 90, NULL, false);
}

int trial_draw_int(Trial *trial, const char *name, int low, int high)
{
    return (int)take_draw(trial, DRAW_WHOLE, name, low, high, NULL, false);
}

int trial_choose(Trial *trial, const char *name, const char *const *labels, int count)
{
    return (int)take_draw(trial, DRAW_WHOLE, name, 0, count - 1, labels, false);
}

int trial_fixed_case(Trial *trial, const char *name, const char *const *labels, int count)
{
    return (int)take_draw(trial, DRAW_FIXED, name, 0, count - 1, labels, false);
}

int trial_variant(Trial *trial, const char *name, const char *const *labels, int count, bool fixed)
{
    return (int)take_draw(trial, fixed ? DRAW_FIXED : DRAW_WHOLE, name, 0, count - 1, labels, true);
}

int trial_lasting_variant(Trial *trial, const char *name, const char *const *labels, int count)
{
    return (int)take_draw(trial, DRAW_LASTING, name, 0, count - 1, labels, true);
}

void trial_scope(Trial *trial, const char *scope)
{
    trial->scope = scope;
}

void trial_draws_pose(Trial *trial)
{
    trial->draws_pose = true;
}
