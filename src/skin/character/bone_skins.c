#include "skin/character/bone_skins.h"

#include "base/memory.h"

/* With less, a vertex is at the fringe of a bone's paint, or has a stray weight. */
static const double least_weight = 0.1;
enum { MOST_SAMPLES = 512 };

typedef struct CarriedVertex CarriedVertex;

static bool is_carried(const Body *body, const Influence *influence)
{
    return influence->weight >= least_weight && body->nodes[influence->node].is_joint;
}

BoneSkins bone_skins_of(const Body *body)
{
    BoneSkins skins = {body, NEW(uint32_t, body->node_count + 2)};
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        skins.start[body->influences[i].node + 2] += is_carried(body, &body->influences[i]);
    for (size_t node = 0; node < body->node_count; node++)
        skins.start[node + 2] += skins.start[node + 1];
    skins.items = NEW(CarriedVertex, skins.start[body->node_count + 1]);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count)
            if (is_carried(body, one))
                skins.items[skins.start[one->node + 1]++] =
                    (CarriedVertex){vertex, (float)one->weight};
    }
    return skins;
}

void bone_skins_free(BoneSkins *skins)
{
    free(skins->start);
    free(skins->items);
}

double bone_skin_gap_cm(const BoneSkins *skins, int node, Vec3 point_cm)
{
    uint32_t first = skins->start[node], end = skins->start[node + 1];
    double least_cm2 = INFINITY;
    for (uint32_t i = first; i < end; i += 1 + (end - first) / MOST_SAMPLES) {
        Vec3 away_cm = vec3_sub(skins->body->rest_cm[skins->items[i].vertex], point_cm);
        least_cm2 = fmin(least_cm2, vec3_dot(away_cm, away_cm));
    }
    return sqrt(least_cm2);
}

Vec3 bone_skin_centre_cm(const BoneSkins *skins, int node)
{
    Vec3 sum_cm = {0};
    double weight = 0;
    for (uint32_t i = skins->start[node]; i < skins->start[node + 1]; i++) {
        const CarriedVertex *item = &skins->items[i];
        sum_cm = vec3_add_scaled(sum_cm, skins->body->rest_cm[item->vertex], item->weight);
        weight += item->weight;
    }
    return vec3_scale(sum_cm, 1 / weight);
}

void bone_skin_add_blends(const BoneSkins *skins, int node, BoneBlend blends[MOST_BLENDS],
                          int *count)
{
    for (uint32_t i = skins->start[node]; i < skins->start[node + 1]; i++) {
        InfluenceList list = body_influences(skins->body, skins->items[i].vertex);
        FOR_EACH (const Influence, one, list.items, list.count) {
            if (one->node == node || !is_carried(skins->body, one))
                continue;
            int at = 0;
            while (at < *count && blends[at].node != one->node)
                at++;
            if (at == *count && at < MOST_BLENDS)
                blends[(*count)++] = (BoneBlend){one->node};
            if (at < *count)
                blends[at].weight += one->weight * skins->items[i].weight;
        }
    }
}

bool bone_skins_blend(const BoneSkins *skins, int node, int other)
{
    BoneBlend blends[MOST_BLENDS];
    int count = 0;
    bone_skin_add_blends(skins, node, blends, &count);
    FOR_EACH (const BoneBlend, blend, blends, count)
        if (blend->node == other)
            return true;
    return false;
}
