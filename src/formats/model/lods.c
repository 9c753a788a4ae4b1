/* Levels of detail by name, as engines import them: `Body_LOD0` beside `Body_LOD1`. The mark may be
 * on the node, its mesh or a group above it. O(n log n) in the nodes. */
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "formats/model/limits.h"
#include "formats/model/shown.h"

/* Many nodes may bear one mesh's or group's name, so only this much of it is read. */
enum { LONGEST_NAME = 200 };

typedef struct LodName {
    const char *stem; /* what the levels of one mesh share; NULL if the name has no mark */
    size_t stem_length;
    size_t number;
    int node;
} LodName;

/* As in "body_lod1" and "BodyLOD1", but not "Clod1". */
static bool starts_mark(const char *name, const unsigned char *at)
{
    return tolower(at[0]) == 'l' && tolower(at[1]) == 'o' && tolower(at[2]) == 'd' &&
           ((const char *)at == name || !isalpha(at[-1]) || (at[0] == 'L' && islower(at[-1])));
}

static size_t length_to_dot(const char *text)
{
    size_t length = 0;
    while (length < LONGEST_NAME && text[length] && text[length] != '.')
        length++;
    return length;
}

/* What follows the mark is often a material or a copy's number, so it counts only alone. */
static LodName read_name(const char *name)
{
    for (const char *at = name; at && *at && at - name < LONGEST_NAME; at++) {
        if (!starts_mark(name, (const unsigned char *)at))
            continue;
        const char *digits = at + 3 + (at[3] && strchr("_-. ", at[3]));
        if (!isdigit((unsigned char)*digits))
            continue;
        char *rest;
        size_t number = strtoul(digits, &rest, 10);
        if (number < MODEL_MAX_LODS)
            return at > name ? (LodName){name, (size_t)(at - name), number}
                             : (LodName){rest, length_to_dot(rest), number};
    }
    return (LodName){0};
}

static int compare_stems(const LodName *a, const LodName *b)
{
    if (a->stem_length != b->stem_length)
        return a->stem_length < b->stem_length ? -1 : 1;
    return memcmp(a->stem, b->stem, a->stem_length);
}

static int by_stem_then_number(const void *first, const void *second)
{
    const LodName *a = first, *b = second;
    int order = compare_stems(a, b);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* Of the shown meshes that have a mark, as a new array. A bone's name marks nothing. */
static LodName *list_names(const Model *model, size_t *count)
{
    LodName *of_node = NEW(LodName, model->node_count), *names = NULL;
    for (size_t i = 0; i < model->node_count; i++) {
        int index = model->order[i];
        const ModelNode *node = &model->nodes[index];
        LodName name = read_name(node->is_joint ? NULL : node->name);
        if (!name.stem && node->mesh != NO_MESH)
            name = read_name(node->mesh_name);
        if (!name.stem && node->parent != NO_NODE && !node->is_joint)
            name = of_node[node->parent];
        name.node = index;
        of_node[index] = name;
        if (name.stem && node->mesh != NO_MESH && !node->is_hidden)
            *APPEND(names, *count) = name;
    }
    free(of_node);
    return names;
}

/* The fullest level of each mesh is 0, whatever its number: alone, `Hair_LOD2` always shows. */
void model_settle_lods(Model *model)
{
    for (size_t i = 0; i < model->node_count; i++) {
        ModelNode *node = &model->nodes[model->order[i]];
        if (node->lod == 0 && node->parent != NO_NODE)
            node->lod = model->nodes[node->parent].lod;
    }
    size_t count = 0;
    LodName *names = list_names(model, &count);
    if (count > 1)
        qsort(names, count, sizeof *names, by_stem_then_number);
    for (size_t i = 0, fullest = 0; i < count; i++) {
        if (compare_stems(&names[i], &names[fullest]) != 0)
            fullest = i;
        ModelNode *node = &model->nodes[names[i].node];
        if (node->lod == 0 && names[i].number > names[fullest].number)
            node->lod = names[i].number;
    }
    free(names);
}
