/* Which finger is which, where no name says. The thumb starts nearest the wrist and points aside,
 * and the others lie in a row from it. */
#include "base/memory.h"
#include "skin/character/hand_fan.h"

static int bones_before_tip(const HandSurvey *survey, const FingerChain *chain)
{
    int count = 0;
    while (count < chain->count && survey_name(survey, chain->nodes[count])->segment != SEGMENT_TIP)
        count++;
    return count;
}

/* Four bones are a metacarpal and three phalanges, or three phalanges and a tip. A metacarpal is
 * longer than the way to it from the wrist, and a first phalanx shorter. Of three bones, it must
 * be far longer. */
bool fan_starts_in_palm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    const HandLabel *label = &survey->labels[chain->nodes[0]];
    int bones = bones_before_tip(survey, chain);
    if (label->name.segment == SEGMENT_METACARPAL || bones < 3)
        return label->name.segment == SEGMENT_METACARPAL;
    if (bones == 3 && (label->name.segment || chain->palm != NO_NODE))
        return false;
    Vec3 root_cm = survey_at(survey, chain->nodes[0]);
    return vec3_distance(root_cm, survey_at(survey, chain->nodes[1])) >
           (bones > 3 ? 1 : 1.5) * vec3_distance(root_cm, fan->wrist_cm);
}

static int knuckle_of(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    return chain->digit != DIGIT_THUMB && chain->count > 1 &&
           fan_starts_in_palm(survey, fan, chain);
}

Vec3 fan_knuckle_cm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    return survey_at(survey, chain->nodes[knuckle_of(survey, fan, chain)]);
}

Vec3 fan_heading(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    int next = knuckle_of(survey, fan, chain) + 1;
    Vec3 knuckle_cm = fan_knuckle_cm(survey, fan, chain);
    Vec3 outward = vec3_unit_or(vec3_sub(knuckle_cm, fan->wrist_cm), vec3(1, 0, 0));
    return next < chain->count
               ? vec3_unit_or(vec3_sub(survey_at(survey, chain->nodes[next]), knuckle_cm), outward)
               : outward;
}

/* About 1 for a thumb, and under 0.3 for a little finger. */
static double thumb_score(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    Vec3 palm = {0}, heading = {0};
    int least_number = 9;
    FOR_EACH (const FingerChain, other, fan->chains, fan->count) {
        if (other == chain)
            continue;
        int number = survey_name(survey, other->nodes[0])->finger_number;
        least_number = number < least_number ? number : least_number;
        palm = vec3_add(palm, vec3_sub(fan_knuckle_cm(survey, fan, other), fan->wrist_cm));
        heading = vec3_add(heading, fan_heading(survey, fan, other));
    }
    palm = vec3_scale(palm, 1.0 / (fan->count - 1));
    /* A thumb's long first bone may pass for a metacarpal. */
    Vec3 own = vec3_sub(
        vec3_lerp(survey_at(survey, chain->nodes[0]), fan_knuckle_cm(survey, fan, chain), 0.5),
        fan->wrist_cm);
    /* Each of two chains lies behind the other, as seen along that other. */
    Vec3 along = vec3_unit_or(palm, palm);
    if (fan->count == 2)
        along = vec3_unit_or(fan_forearm_cm(survey, fan), along);
    double behind_cm = vec3_dot(vec3_sub(palm, own), along);
    double score = clamp(behind_cm / fmax(vec3_length(palm), vec3_length(own)), -1, 1) +
                   0.4 * vec3_angle_rad(fan_heading(survey, fan, chain), heading);
    int number = survey_name(survey, chain->nodes[0])->finger_number;
    return score + (number < 0 || number >= least_number ? 0 : number == 0 ? 0.5 : 0.1);
}

static void tell_thumb(const HandSurvey *survey, Fan *fan)
{
    if (fan->count < 2 || fan_finger(fan, DIGIT_THUMB))
        return;
    double best = fan->count >= DIGIT_COUNT ? -INFINITY : 0.4;
    FingerChain *thumb = NULL;
    FOR_EACH (FingerChain, chain, fan->chains, fan->count) {
        double score = chain->is_named ? NAN : thumb_score(survey, fan, chain);
        if (score > best) {
            best = score;
            thumb = chain;
        }
    }
    if (thumb)
        thumb->digit = DIGIT_THUMB;
}

typedef struct Row {
    FingerChain *chains[FAN_MAX_CHAINS];
    Vec3 knuckles_cm[FAN_MAX_CHAINS];
    int count;
} Row;

/* Lower on the thumb's side, by a name or a number; or -1. */
static int stated_order(const HandSurvey *survey, const FingerChain *chain)
{
    return chain->is_named ? (int)chain->digit
                           : survey_name(survey, chain->nodes[0])->finger_number;
}

/* Along the row of knuckles, away from the thumb. */
static Vec3 row_direction(const HandSurvey *survey, const Fan *fan, const Row *row)
{
    int from = 0, to = 0;
    for (int i = 0; i < row->count; i++)
        for (int j = 0; j < i; j++)
            if (vec3_distance(row->knuckles_cm[i], row->knuckles_cm[j]) >
                vec3_distance(row->knuckles_cm[from], row->knuckles_cm[to]))
                from = j, to = i;
    Vec3 middle_cm = vec3_lerp(row->knuckles_cm[from], row->knuckles_cm[to], 0.5);
    Vec3 across = vec3_reject(vec3_sub(row->knuckles_cm[to], row->knuckles_cm[from]),
                              vec3_unit_or(vec3_sub(middle_cm, fan->wrist_cm), vec3(0, 0, 0)));
    const FingerChain *thumb = fan_finger(fan, DIGIT_THUMB);
    int first = stated_order(survey, row->chains[from]),
        last = stated_order(survey, row->chains[to]);
    /* Thumbs face the front in a T or an A pose. */
    double sign = -across.z * (survey_figure(survey, fan->wrist)->facing < 0 ? -1 : 1);
    if (thumb)
        sign = vec3_dot(across,
                        vec3_sub(middle_cm, survey_at(survey, thumb->nodes[thumb->count / 2])));
    else if (first >= 0 && last >= 0 && first != last)
        sign = last - first;
    else if (row->chains[from]->digit == DIGIT_INDEX || row->chains[to]->digit == DIGIT_INDEX)
        sign = row->chains[from]->digit == DIGIT_INDEX ? 1 : -1;
    return vec3_scale(across, sign < 0 ? -1 : 1);
}

/* The first that no chain has, from `digit` on and then round again; or DIGIT_NONE. */
static Digit free_digit(const Fan *fan, int digit)
{
    enum { FINGERS = DIGIT_COUNT - DIGIT_INDEX };
    for (int step = 0; step < FINGERS; step++) {
        Digit tried = (Digit)(DIGIT_INDEX + (digit - DIGIT_INDEX + step) % FINGERS);
        if (!fan_finger(fan, tried))
            return tried;
    }
    return DIGIT_NONE;
}

void fan_tell_digits(const HandSurvey *survey, Fan *fan)
{
    FOR_EACH (FingerChain, chain, fan->chains, fan->count)
        chain->digit = chain->is_named ? chain->digit : DIGIT_NONE;
    tell_thumb(survey, fan);
    Row row = {0};
    FOR_EACH (FingerChain, chain, fan->chains, fan->count) {
        if (chain->digit != DIGIT_THUMB) {
            row.chains[row.count] = chain;
            row.knuckles_cm[row.count++] = fan_knuckle_cm(survey, fan, chain);
        }
    }
    if (row.count == 0)
        return;
    Vec3 across = row_direction(survey, fan, &row);
    /* A mitten's one finger is its middle one. */
    for (int next = row.count == 1 ? DIGIT_MIDDLE : DIGIT_INDEX; row.count > 0; row.count--) {
        int first = 0;
        for (int i = 1; i < row.count; i++)
            if (vec3_dot(vec3_sub(row.knuckles_cm[i], row.knuckles_cm[first]), across) < 0)
                first = i;
        FingerChain *chain = row.chains[first];
        if (chain->digit == DIGIT_NONE)
            chain->digit = free_digit(fan, next);
        next = chain->digit == DIGIT_NONE ? next : (int)chain->digit + 1;
        row.chains[first] = row.chains[row.count - 1];
        row.knuckles_cm[first] = row.knuckles_cm[row.count - 1];
    }
}
