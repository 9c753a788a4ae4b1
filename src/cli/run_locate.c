#include "cli/run_locate.h"

#include "base/memory.h"
#include "suites/skin/locate.h"

static void add_vertices(const Body *body, const bool *marks, cJSON *array)
{
    FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count) {
        cJSON *indices = NULL;
        for (size_t i = 0; i < primitive->vertex_count; i++) {
            if (!marks[primitive->first_vertex + i])
                continue;
            if (!indices) {
                cJSON *item = json_append_object(array);
                cJSON_AddNumberToObject(item, "node", (double)primitive->node);
                cJSON_AddNumberToObject(item, "primitive", (double)primitive->index);
                indices = cJSON_AddArrayToObject(item, "indices");
            }
            cJSON_AddItemToArray(indices, cJSON_CreateNumber((double)i));
        }
    }
}

/* A joint's motion is told in its own rest space, so it holds whatever the tool's axes, the
 * joint's parent there, or the place of the whole character. */
static void add_joints(const Body *body, const Posed *posed, cJSON *array)
{
    for (size_t node = 0; node < body->node_count; node++) {
        if (!body->nodes[node].is_joint || affine_determinant(&body->rest_world[node]) == 0)
            continue;
        Affine to_rest = affine_inverse(&body->rest_world[node]);
        Affine m = affine_mul(&to_rest, &posed->world[node]);
        Vec3 origin_m = vec3_scale(m.origin, 0.01);
        cJSON *item = json_append_object(array);
        cJSON_AddNumberToObject(item, "node", (double)node);
        json_add_numbers(item, "matrix",
                         (double[]){m.x.x, m.x.y, m.x.z, 0, m.y.x, m.y.y, m.y.z, 0, m.z.x, m.z.y,
                                    m.z.z, 0, origin_m.x, origin_m.y, origin_m.z, 1},
                         16);
    }
}

static void add_morphs(const Posed *posed, cJSON *array)
{
    FOR_EACH (const MorphWeight, it, posed->morphs, posed->morph_count) {
        cJSON *item = json_append_object(array);
        cJSON_AddNumberToObject(item, "node", it->morph->node);
        cJSON_AddNumberToObject(item, "target", (double)it->morph->index);
        cJSON_AddNumberToObject(item, "weight", it->morph->default_weight + it->change);
    }
}

/* Those of the findings, from number `first` on, that have the same body as that one. A file that
 * has lost its skin has a finding, but opens as no body. */
static void locate_in_body(const Config *config, const StoredFindings *findings, size_t first,
                           cJSON **items)
{
    const char *path = findings->items[first].body;
    Location *locations = NULL;
    size_t count = 0;
    for (size_t i = first; i < findings->count; i++)
        if (text_equal(findings->items[i].body, path))
            *APPEND(locations, count) = (Location){&findings->items[i]};
    BodySettings settings;
    Error ignored;
    config_body_settings(config, path, &settings);
    SkinFixture *skin = skin_fixture_open(path, NULL, &settings, &ignored);
    if (skin)
        skin_locate(skin, locations, count);
    FOR_EACH (Location, location, locations, count) {
        cJSON *json = items[location->finding - findings->items];
        cJSON *vertices = cJSON_AddArrayToObject(json, "vertices");
        cJSON *joints = cJSON_AddArrayToObject(json, "joints");
        cJSON *morphs = cJSON_AddArrayToObject(json, "morphs");
        if (!skin)
            continue;
        add_vertices(skin->character->body, location->vertices, vertices);
        add_joints(skin->character->body, location->posed, joints);
        add_morphs(location->posed, morphs);
        location_free(location);
    }
    free(locations);
    skin_fixture_free(skin);
}

void findings_add_locations(const Config *config, const StoredFindings *findings, cJSON *json)
{
    size_t count;
    cJSON **items = json_index(json, &count);
    for (size_t i = 0; i < count; i++)
        if (!json_get(items[i], "vertices"))
            locate_in_body(config, findings, i, items);
    free(items);
}
