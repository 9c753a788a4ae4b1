#include "skin/character/chosen.h"

#include "base/memory.h"

bool chosen_mark_one(const Body *body, const char *pattern, bool *is_chosen, Error *error)
{
    Suggestion suggestion = {pattern};
    bool matched = false;
    for (size_t node = 0; node < body->node_count; node++) {
        const char *name = body->nodes[node].name;
        if (!body->nodes[node].is_joint)
            continue;
        if (bone_name_matches(name, pattern))
            matched = is_chosen[node] = true;
        suggestion_offer(&suggestion, name);
        /* Exporters put the likes of "mixamorig:" before the name that a rigger knows. */
        if (*pattern && text_has_suffix(name, pattern) && (!suggestion.best || suggestion.distance))
            suggestion = (Suggestion){pattern, name};
    }
    if (matched)
        return true;
    error_write(error, "no joint matches '%s'", pattern);
    return suggestion_explain(&suggestion, error);
}

bool chosen_mark(const Body *body, const cJSON *patterns, bool *is_chosen, Error *error)
{
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, patterns)
        if (!chosen_mark_one(body, pattern->valuestring, is_chosen, error))
            return error_at(error, "bones");
    return true;
}

/* Each bone points at its farthest child, or else away from its parent. A new array. */
static Vec3 *bone_directions(const Body *body, const Skeleton *skeleton)
{
    Vec3 *along = NEW(Vec3, skeleton->count);
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (parent == NO_NODE)
            continue;
        Vec3 step = vec3_sub(body->rest_world[node].origin, body->rest_world[parent].origin);
        if (vec3_length(step) > vec3_length(along[parent]))
            along[parent] = step;
        if (vec3_length(along[node]) == 0)
            along[node] = step;
    }
    return along;
}

void chosen_add_joints(const Body *body, const Skeleton *skeleton, const bool *is_chosen,
                       Joint **joints, size_t *count)
{
    bool *is_wanted = memory_copy(is_chosen, skeleton->count, sizeof(bool));
    for (size_t i = 0; i < *count; i++)
        is_wanted[(*joints)[i].node] = false;
    Vec3 *directions = bone_directions(body, skeleton);
    for (int node = 0; node < (int)skeleton->count; node++) {
        if (!is_wanted[node])
            continue;
        Joint *joint = APPEND(*joints, *count);
        *joint = (Joint){node, ROLE_CHOSEN, DIGIT_NONE, .origin_cm = body->rest_world[node].origin};
        /* Nothing is known of its anatomy, so flex is toward glTF's front. */
        Vec3 along = vec3_unit_or(directions[node], vec3(0, 1, 0));
        Vec3 curl = orthonormal_to(vec3(0, 0, 1), along);
        joint_set_axes(joint, body, skeleton, along, curl, vec3_cross(along, curl));
    }
    free(directions);
    free(is_wanted);
}
