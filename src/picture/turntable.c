#include "picture/turntable.h"

#include "base/memory.h"

Vec3 *turntable_add_mark(Turntable *table, const char *name, bool has_trail)
{
    TurntableMark *mark = APPEND(table->marks, table->mark_count);
    *mark = (TurntableMark){text_copy(name), has_trail, NEW(Vec3, table->frame_count)};
    return mark->places_cm;
}

Vec3 *turntable_skin(const TurntableMesh *mesh, size_t frame)
{
    Vec3 *places_cm = memory_copy(mesh->bind_cm, mesh->vertex_count, sizeof(Vec3));
    FOR_EACH (const TurntableMorph, morph, mesh->morphs, mesh->morph_count)
        for (size_t i = 0; i < morph->count; i++)
            places_cm[morph->vertices[i]] = vec3_add_scaled(
                places_cm[morph->vertices[i]], morph->offsets_cm[i], morph->weights[frame]);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        Vec3 sum_cm = {0};
        for (size_t i = mesh->influence_start[vertex]; i < mesh->influence_start[vertex + 1]; i++) {
            const Influence *one = &mesh->influences[i];
            const Affine *matrix = &mesh->palettes[frame * mesh->binding_count + one->binding];
            sum_cm = vec3_add_scaled(sum_cm, affine_point(matrix, places_cm[vertex]), one->weight);
        }
        places_cm[vertex] = sum_cm;
    }
    return places_cm;
}

static void free_mesh(TurntableMesh *mesh)
{
    FOR_EACH (TurntableMorph, morph, mesh->morphs, mesh->morph_count) {
        free(morph->vertices);
        free(morph->offsets_cm);
        free(morph->weights);
    }
    FOR_EACH (TurntableJoint, joint, mesh->joints, mesh->joint_count) {
        free(joint->name);
        free(joint->places_cm);
    }
    void *arrays[] = {mesh->name,       mesh->bind_cm,  mesh->triangles, mesh->influence_start,
                      mesh->influences, mesh->palettes, mesh->harm,      mesh->weights,
                      mesh->morphs,     mesh->joints};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

void turntable_free(Turntable *table)
{
    FOR_EACH (TurntableFrame, frame, table->frames, table->frame_count)
        free(frame->label);
    FOR_EACH (TurntableMesh, mesh, table->meshes, table->mesh_count)
        free_mesh(mesh);
    FOR_EACH (TurntableMark, mark, table->marks, table->mark_count) {
        free(mark->name);
        free(mark->places_cm);
    }
    free(table->frames);
    free(table->meshes);
    free(table->marks);
    free(table->harm_title);
    free(table->bone);
    *table = (Turntable){0};
}
