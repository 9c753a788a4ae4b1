#include "skin/kernels/sieve.h"

#include <float.h>

#include "base/memory.h"
#include "skin/kernels/lanes_layout.h"

struct Sieve {
    Lanes *lanes;
    const double *caps_cm, *slack_cm;
    double weight_error; /* the farthest that a vertex's weights are from summing to 1 */
    uint32_t in_use;     /* lanes, as bits */
    double bar;          /* a strain that some edge has surely had, or the least that counts */
    double margin_cm;    /* which `safe_cm2` allows for; NaN before they are set */
    /* For each span. One that was set under a lower bar is still safe, so each is raised only when
     * it lets an edge through. */
    float *safe_cm2;
    float *volume_scales; /* for each slot */
    uint32_t *vertex_of;
};

Sieve *sieve_new(const LaneMesh *mesh, const double *caps_cm, LaneKernel kernel)
{
    Sieve *sieve = NEW(Sieve, 1);
    Lanes *lanes = lanes_new(mesh, kernel);
    *sieve = (Sieve){lanes, caps_cm, .safe_cm2 = NEW(float, mesh->edge_count),
                     NEW(float, lanes->slot_count), NEW(uint32_t, lanes->slot_count)};
    for (size_t vertex = 0; vertex < mesh->body->vertex_count; vertex++) {
        InfluenceList list = body_influences(mesh->body, vertex);
        double sum = list.count == 0;
        FOR_EACH (const Influence, influence, list.items, list.count)
            sum += influence->weight;
        sieve->weight_error = worse(sieve->weight_error, fabs(sum - 1));
    }
    return sieve;
}

void sieve_free(Sieve *sieve)
{
    if (!sieve)
        return;
    lanes_free(sieve->lanes);
    free(sieve->safe_cm2);
    free(sieve->volume_scales);
    free(sieve->vertex_of);
    free(sieve);
}

void sieve_begin(Sieve *sieve, double least_strain, const double *slack_cm)
{
    sieve->bar = least_strain;
    sieve->slack_cm = slack_cm;
    sieve->margin_cm = NAN;
}

static double error_cm(const Sieve *sieve, uint32_t edge)
{
    return sieve->margin_cm + (sieve->slack_cm ? sieve->slack_cm[edge] : 0);
}

static void set_safe(Sieve *sieve, size_t span)
{
    uint32_t index = sieve->lanes->edges.sources[span].index;
    const SweptEdge *edge = &sieve->lanes->mesh.edges[index];
    double barred_cm = edge->rest_cm + sieve->bar * edge->allowance_cm;
    double cap_cm = sieve->caps_cm[index];
    double safe_cm = (barred_cm < cap_cm ? barred_cm : cap_cm) - error_cm(sieve, index);
    safe_cm = safe_cm > 0 ? clamp(safe_cm, 0, FLOAT_RANGE) : 0;
    sieve->safe_cm2[span] = (float)(safe_cm * safe_cm);
}

/* Rounding grows with the distance from the origin, and a clip may walk far. So each pose is taken
 * from one of its bones, which changes no length as long as weights sum to 1. */
uint32_t sieve_load(Sieve *sieve, Affine *const *palettes, int count)
{
    Lanes *lanes = sieve->lanes;
    sieve->in_use = 0;
    if (lanes->bone_count == 0)
        return 0;
    for (int lane = 0; lane < count; lane++) {
        lanes_set_pose(lanes, lane, palettes[lane]);
        lanes->origins_cm[lane] = palettes[lane][lanes->bones[0].binding].origin;
    }
    lanes_load_poses(lanes);
    double most_cm = 0;
    for (int lane = 0; lane < count; lane++) {
        double margin_cm = lanes->margins_cm[lane] +
                           (2 * sieve->weight_error + 1e-13) * vec3_length(lanes->origins_cm[lane]);
        if (!isfinite(margin_cm))
            continue;
        sieve->in_use |= 1U << lane;
        most_cm = worse(most_cm, margin_cm);
    }
    if (!(most_cm <= sieve->margin_cm && sieve->margin_cm <= 4 * most_cm)) {
        sieve->margin_cm = 1.5 * most_cm;
        for (size_t span = 0; span < lanes->edges.count; span++)
            set_safe(sieve, span);
    }
    return ((1U << count) - 1) & ~sieve->in_use;
}

static void raise_bar(Sieve *sieve, Suspect suspect, const float *squares_cm2)
{
    uint32_t index = sieve->lanes->edges.sources[suspect.span].index;
    const SweptEdge *edge = &sieve->lanes->mesh.edges[index];
    float most_cm2 = 0;
    for (uint32_t bits = suspect.lanes; bits; bits &= bits - 1) {
        float square_cm2 = squares_cm2[__builtin_ctz(bits)];
        most_cm2 = square_cm2 > most_cm2 ? square_cm2 : most_cm2;
    }
    double strain = (sqrtf(most_cm2) - error_cm(sieve, index) - edge->rest_cm) / edge->allowance_cm;
    if (strain > sieve->bar)
        sieve->bar = strain;
}

static uint32_t lanes_not_safe(const Sieve *sieve, Suspect suspect, const float *squares_cm2)
{
    uint32_t kept = 0;
    for (uint32_t bits = suspect.lanes; bits; bits &= bits - 1)
        if (!(squares_cm2[__builtin_ctz(bits)] < sieve->safe_cm2[suspect.span]))
            kept |= bits & -bits;
    return kept;
}

void sieve_edges(Sieve *sieve, Doubts *doubts)
{
    Lanes *lanes = sieve->lanes;
    Suspect *suspects = lanes->scratch.suspects;
    int width = lanes->kernel->width;
    for (int first = 0; sieve->in_use >> first; first += width) {
        size_t count = lanes->kernel->sift_spans(&lanes->plan, lane_matrices(lanes, first),
                                                 &lanes->edges, sieve->safe_cm2, &lanes->scratch);
        for (size_t i = 0; i < count; i++) {
            suspects[i].lanes &= sieve->in_use >> first;
            raise_bar(sieve, suspects[i], lanes->scratch.squares + i * (size_t)width);
        }
        for (size_t i = 0; i < count; i++) {
            set_safe(sieve, suspects[i].span);
            uint32_t kept =
                lanes_not_safe(sieve, suspects[i], lanes->scratch.squares + i * (size_t)width);
            if (kept)
                *APPEND(doubts->items, doubts->count) =
                    (Doubt){lanes->edges.sources[suspects[i].span].index, kept << first};
        }
    }
}

/* An entry of the blend of n matrices is off by at most (n + 2)u × gain, for the rounding unit u.
 * A determinant sums six products of three, which rounds five times more. */
void sieve_set_volume(Sieve *sieve, uint32_t vertex, double enough, double most_gain)
{
    const Lanes *lanes = sieve->lanes;
    double roundings = 3 * ((double)body_influences(lanes->mesh.body, vertex).count + 2) + 8;
    double error = 6 * roundings * (FLT_EPSILON / 2) * most_gain * most_gain * most_gain;
    double least = enough + copysign(error, enough);
    bool fits = fabs(least) > 1 / FLOAT_RANGE && fabs(least) < FLOAT_RANGE;
    sieve->volume_scales[lanes->slot_of[vertex]] = fits ? (float)(1 / least) : 0;
    sieve->vertex_of[lanes->slot_of[vertex]] = vertex;
}

void sieve_volumes(Sieve *sieve, Doubts *doubts)
{
    Lanes *lanes = sieve->lanes;
    for (int first = 0; sieve->in_use >> first; first += lanes->kernel->width) {
        size_t count = lanes->kernel->sift_volumes(&lanes->plan, lane_matrices(lanes, first),
                                                   sieve->volume_scales, lanes->scratch.suspects);
        FOR_EACH (const Suspect, suspect, lanes->scratch.suspects, count)
            if (suspect->lanes << first & sieve->in_use)
                *APPEND(doubts->items, doubts->count) = (Doubt){
                    sieve->vertex_of[suspect->span], suspect->lanes << first & sieve->in_use};
    }
}
