#include "skin/faults/displacement.h"

#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"

static bool is_farther(const VertexTravel *a, const VertexTravel *b)
{
    return ranks_worse(true, a->distance_cm, true, b->distance_cm);
}

Displacement displacement_measure(const Character *character, const Vec3 *from_cm,
                                  const Vec3 *to_cm)
{
    Displacement displacement = {0};
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        if (!body_is_weighted(character->body, vertex) ||
            !focus_holds(character->focus, vertex, vertex, vertex))
            continue;
        VertexTravel travel = {vertex, vec3_distance(from_cm[vertex], to_cm[vertex])};
        displacement.max_cm = worse(displacement.max_cm, travel.distance_cm);
        if (!(travel.distance_cm <= character->thresholds.flung_cm)) {
            displacement.flung_count++;
            focus_note_fault(character->focus, vertex, vertex, vertex);
        }
        if (!(travel.distance_cm <= ROUNDING_CM * character->size))
            KEEP_IF_WORST(displacement.worst, displacement.worst_count, &travel, is_farther);
    }
    return displacement;
}

void displacement_add_vertex(const Character *character, VertexTravel travel, Text *text)
{
    text_addf(text, "vertex %u moves %.2f cm; it follows ", travel.vertex, travel.distance_cm);
    character_add_bones(character, travel.vertex, text);
}
