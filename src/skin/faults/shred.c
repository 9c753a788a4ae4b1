#include "skin/faults/shred.h"

#include "base/sets.h"
#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"

typedef struct Tally {
    Patch patch;
    double largest_cm2; /* the gain of the triangle that has patch.vertex */
} Tally;

struct Shredder {
    const Character *character;
    uint32_t *point_of; /* one vertex stands for all those of a seam */
    /* Over points. Between calls each is alone, and its tally number is 0. */
    uint32_t *sets, *tally_number;
};

Shredder *shredder_new(const Character *character, const Seams *seams)
{
    size_t count = character->body->vertex_count;
    Shredder *shredder = NEW(Shredder, 1);
    *shredder = (Shredder){character, sets_new(count), sets_new(count), NEW(uint32_t, count)};
    for (size_t vertex = 0; vertex < count; vertex++)
        if (seams->weld.group_of[vertex] != NO_GROUP)
            shredder->point_of[vertex] =
                weld_members(&seams->weld, seams->weld.group_of[vertex]).items[0];
    return shredder;
}

void shredder_free(Shredder *shredder)
{
    if (!shredder)
        return;
    free(shredder->point_of);
    free(shredder->sets);
    free(shredder->tally_number);
    free(shredder);
}

static inline bool is_overstretched(const Vec3 *rest_cm, const Vec3 *posed_cm, uint32_t a,
                                    uint32_t b, double ratio, double noise_cm)
{
    Vec3 rest = vec3_sub(rest_cm[a], rest_cm[b]), posed = vec3_sub(posed_cm[a], posed_cm[b]);
    return !(vec3_dot(posed, posed) <= ratio * ratio * vec3_dot(rest, rest) + noise_cm * noise_cm);
}

static Triangle *find_stretched(const Character *character, const Triangle *triangles, size_t count,
                                const Vec3 *posed_cm, size_t *found_count)
{
    const Body *body = character->body;
    double ratio = character->thresholds.tear_ratio, noise_cm = ROUNDING_CM * character->size;
    Triangle *found = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = triangles[i].corners;
        if ((is_overstretched(body->rest_cm, posed_cm, at[0], at[1], ratio, noise_cm) ||
             is_overstretched(body->rest_cm, posed_cm, at[1], at[2], ratio, noise_cm) ||
             is_overstretched(body->rest_cm, posed_cm, at[2], at[0], ratio, noise_cm)) &&
            body_is_weighted(body, at[0]) && body_is_weighted(body, at[1]) &&
            body_is_weighted(body, at[2]) && focus_holds(character->focus, at[0], at[1], at[2]))
            *APPEND(found, *found_count) = triangles[i];
    }
    return found;
}

static double area_cm2(const Vec3 *points_cm, const uint32_t at[3])
{
    return vec3_length(vec3_cross(vec3_sub(points_cm[at[1]], points_cm[at[0]]),
                                  vec3_sub(points_cm[at[2]], points_cm[at[0]]))) /
           2;
}

static uint32_t *tally_number_of(Shredder *shredder, const Triangle *triangle)
{
    uint32_t point = shredder->point_of[triangle->corners[0]];
    return &shredder->tally_number[sets_find(shredder->sets, point)];
}

static void add_triangle(Tally *tally, const Character *character, const uint32_t at[3],
                         const Vec3 *posed_cm)
{
    const bool *in_hand = character->vertex_is_judged;
    double gain_cm2 = area_cm2(posed_cm, at) - area_cm2(character->body->rest_cm, at);
    if (tally->patch.triangle_count++ == 0 || gain_cm2 > tally->largest_cm2) {
        tally->largest_cm2 = gain_cm2;
        tally->patch.vertex = at[0];
    }
    tally->patch.gain_cm2 += gain_cm2;
    tally->patch.in_hand |= in_hand[at[0]] || in_hand[at[1]] || in_hand[at[2]];
}

static bool is_shredded(const Character *character, const Patch *patch)
{
    return !(patch->gain_cm2 <= character->thresholds.shred_cm2);
}

static bool is_worse(const Patch *a, const Patch *b)
{
    return ranks_worse(a->in_hand, a->gain_cm2, b->in_hand, b->gain_cm2);
}

static void add_patch(Shred *shred, const Character *character, const Patch *patch)
{
    shred->max_gain_cm2 = worse(shred->max_gain_cm2, patch->gain_cm2);
    if (patch->in_hand)
        shred->max_hand_gain_cm2 = worse(shred->max_hand_gain_cm2, patch->gain_cm2);
    if (!is_shredded(character, patch))
        return;
    shred->shredded_count++;
    shred->shredded_in_hand_count += patch->in_hand;
    KEEP_IF_WORST(shred->worst, shred->worst_count, patch, is_worse);
}

static void forget(Shredder *shredder, const Triangle *stretched, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t point = shredder->point_of[stretched[i].corners[corner]];
            shredder->sets[point] = point;
            shredder->tally_number[point] = 0;
        }
    }
}

Shred shred_measure(Shredder *shredder, const Triangle *triangles, size_t count,
                    const Vec3 *posed_cm, bool *shredded)
{
    const Character *character = shredder->character;
    size_t found = 0;
    Triangle *stretched = find_stretched(character, triangles, count, posed_cm, &found);
    for (size_t i = 0; i < found; i++)
        for (int corner = 1; corner < 3; corner++)
            sets_join(shredder->sets, shredder->point_of[stretched[i].corners[0]],
                      shredder->point_of[stretched[i].corners[corner]]);
    Tally *tallies = NEW(Tally, found + 1);
    uint32_t tally_count = 0;
    for (size_t i = 0; i < found; i++) {
        uint32_t *number = tally_number_of(shredder, &stretched[i]);
        if (*number == 0)
            *number = ++tally_count;
        add_triangle(&tallies[*number], character, stretched[i].corners, posed_cm);
    }
    Shred shred = {0};
    for (size_t number = 1; number <= tally_count; number++)
        add_patch(&shred, character, &tallies[number].patch);
    for (size_t i = 0; (shredded || focus_takes_notes(character->focus)) && i < found; i++) {
        const Patch *patch = &tallies[*tally_number_of(shredder, &stretched[i])].patch;
        const uint32_t *at = stretched[i].corners;
        if (shredded && is_shredded(character, patch))
            shredded[at[0]] = shredded[at[1]] = shredded[at[2]] = true;
        if (patch->in_hand && is_shredded(character, patch))
            focus_note_fault(character->focus, at[0], at[1], at[2]);
    }
    forget(shredder, stretched, found);
    free(tallies);
    free(stretched);
    return shred;
}

void shred_add_patch(const Character *character, const Patch *patch, Text *text)
{
    text_addf(text, "patch of %zu triangles: gains %.1f cm², most at vertex %u, which follows ",
              patch->triangle_count, patch->gain_cm2, patch->vertex);
    character_add_bones(character, patch->vertex, text);
}
