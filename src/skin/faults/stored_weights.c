/* The weights as stored, whichever engine's rule the body was loaded by. */
#include "skin/faults/stored_weights.h"
#include "base/memory.h"
#include "skin/faults/check.h"

#define DROP_ERROR "cm of error when one joint turns 90°"

enum {
    NON_FINITE_WEIGHT,
    JOINT_OUT_OF_RANGE,
    NEGATIVE_WEIGHT,
    ZERO_SUM,
    BAD_SUM,
    REPEATED_JOINT,
    OVER_4_INFLUENCES,
    OVER_8_INFLUENCES,
    ROUNDED_SUM
};

static const Rule rules[] = {
    {"non-finite-weight", SEVERITY_ERROR, OF_VERTICES, "a weight is NaN or infinite",
     .blame = BLAME_BROKEN, .is_scattered = true},
    {"joint-out-of-range", SEVERITY_ERROR, OF_VERTICES,
     "a weight is on a joint that the skin lacks", .blame = BLAME_BROKEN, .is_scattered = true},
    {"negative-weight", SEVERITY_ERROR, OF_VERTICES, "a weight is below 0", .blame = BLAME_BROKEN,
     .is_scattered = true},
    {"zero-sum", SEVERITY_ERROR, OF_VERTICES,
     "the weights sum to nothing, so no joint moves the vertex", .blame = BLAME_BROKEN,
     .is_scattered = true},
    {"bad-sum", SEVERITY_ERROR, OF_VERTICES, "the weights do not sum to 1", "off",
     .blame = BLAME_SUM, .is_scattered = true},
    {"repeated-joint", SEVERITY_WARNING, OF_VERTICES,
     "one joint has two weights, which glTF forbids", .blame = BLAME_SUM, .is_scattered = true},
    {"over-4-influences", SEVERITY_WARNING, OF_VERTICES,
     "weight lies past the first 4 slots, which is all that three.js reads", DROP_ERROR,
     "export with at most 4 influences, largest first", .is_scattered = true},
    {"over-8-influences", SEVERITY_WARNING, OF_VERTICES,
     "weight lies past the first 8 slots, which is all that Godot reads", DROP_ERROR,
     "export with at most 8 influences, largest first", .is_scattered = true},
    {"rounded-sum", SEVERITY_NOTE, OF_VERTICES,
     "the weights miss 1 by too little to see, or as their compression rounds them", "off",
     "normalise them if a validator objects", .is_scattered = true},
    {0},
};

/* An engine that does not renormalise moves a vertex 1 m from the origin by 1 mm. */
static const double visible_sum_error = 1e-3;
/* What the glTF specification allows for each weight that is not 0. */
static const double rounding_per_weight = 2e-7;
/* Compression that is coarser than this, about 5 bits, has itself spoilt the weights. */
static const double most_packing_error = 0.05;

static const struct {
    WeightFault fault;
    int rule;
} fault_rules[] = {
    {WEIGHT_NOT_FINITE, NON_FINITE_WEIGHT},  {WEIGHT_UNKNOWN_JOINT, JOINT_OUT_OF_RANGE},
    {WEIGHT_NEGATIVE, NEGATIVE_WEIGHT},      {WEIGHT_ZERO_SUM, ZERO_SUM},
    {WEIGHT_REPEATED_JOINT, REPEATED_JOINT},
};

typedef struct StoredWeights {
    const Primitive *primitive;
    size_t vertex;
    const WeightSlot *slots;
    double sum;
    size_t used_count, used_end; /* slots with weight, and the place after the last of them */
} StoredWeights;

static StoredWeights stored_weights(const Primitive *primitive, size_t index)
{
    StoredWeights stored = {primitive, primitive->first_vertex + index,
                            primitive->slots + index * primitive->slots_per_vertex};
    for (size_t i = 0; i < primitive->slots_per_vertex; i++) {
        if (stored.slots[i].weight == 0)
            continue;
        stored.sum += stored.slots[i].weight;
        stored.used_count++;
        stored.used_end = i + 1;
    }
    return stored;
}

double weight_sum_tolerance(const Primitive *primitive)
{
    if (primitive->weight_unit > 1)
        return 0;
    return visible_sum_error + fmin(primitive->packing.sum_rounding, most_packing_error);
}

static void check_sum(const StoredWeights *stored, Findings *findings)
{
    double unit = stored->primitive->weight_unit, off = fabs(stored->sum - unit) / unit;
    if (off > weight_sum_tolerance(stored->primitive))
        findings_note(findings, &rules[BAD_SUM], stored->vertex, off);
    else if (off > rounding_per_weight * (double)stored->used_count)
        findings_note(findings, &rules[ROUNDED_SUM], stored->vertex, off);
}

static int node_of_slot(const Body *body, const StoredWeights *stored, size_t slot)
{
    size_t binding = stored->primitive->first_binding + stored->slots[slot].joint;
    return stored->slots[slot].weight == 0 ? NO_NODE : body->bindings[binding].node;
}

/* Keeping `kept` slots changes the weight that a joint carries, its descendants' included, by some
 * amount. A quarter turn of that joint then misplaces the vertex by up to √2 × that amount × their
 * distance. `change` is zeroed scratch for each node, and is left so. */
static double dropping_error_cm(const Character *character, const StoredWeights *stored,
                                size_t kept, double *change)
{
    const Body *body = character->body;
    const int *parent = character->skeleton.parent;
    double kept_sum = 0, error_cm = 0;
    for (size_t i = 0; i < kept; i++)
        kept_sum += stored->slots[i].weight;
    for (size_t i = 0; i < stored->used_end; i++) {
        double weight = stored->slots[i].weight;
        double step = (i < kept && kept_sum > 0 ? weight / kept_sum : 0) - weight / stored->sum;
        for (int node = node_of_slot(body, stored, i); node != NO_NODE; node = parent[node])
            change[node] += step;
    }
    for (size_t i = 0; i < stored->used_end; i++) {
        for (int node = node_of_slot(body, stored, i); node != NO_NODE; node = parent[node]) {
            double lever_cm =
                vec3_distance(body->rest_cm[stored->vertex], body->rest_world[node].origin);
            if (body->nodes[node].is_joint)
                error_cm = worse(error_cm, sqrt(2) * fabs(change[node]) * lever_cm);
            change[node] = 0;
        }
    }
    return error_cm;
}

static void check_vertex(const Character *character, const StoredWeights *stored, double *scratch,
                         Findings *findings)
{
    unsigned faults = character->body->weight_faults[stored->vertex];
    for (size_t i = 0; faults && i < COUNT_OF(fault_rules); i++)
        if (faults & fault_rules[i].fault)
            findings_note(findings, &rules[fault_rules[i].rule], stored->vertex, 0);
    if (faults & (WEIGHT_NOT_FINITE | WEIGHT_UNKNOWN_JOINT | WEIGHT_ZERO_SUM))
        return;
    check_sum(stored, findings);
    if (stored->used_end > 4)
        findings_note(findings, &rules[OVER_4_INFLUENCES], stored->vertex,
                      dropping_error_cm(character, stored, 4, scratch));
    if (stored->used_end > 8)
        findings_note(findings, &rules[OVER_8_INFLUENCES], stored->vertex,
                      dropping_error_cm(character, stored, 8, scratch));
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    double *scratch = NEW(double, body->node_count);
    for (size_t p = 0; p < body->primitive_count && !body->primitives[p].is_rigid; p++) {
        for (size_t i = 0; i < body->primitives[p].vertex_count; i++) {
            StoredWeights stored = stored_weights(&body->primitives[p], i);
            check_vertex(character, &stored, scratch, findings);
        }
    }
    free(scratch);
}

const SkinCheck stored_weights_check = {rules, inspect};
