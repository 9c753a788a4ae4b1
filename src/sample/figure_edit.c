#include "sample/figure_edit.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "os/glob.h"
#include "sample/sample_stages.h"

bool figure_bone_matches(const SampleBody *body, int joint, const char *bones)
{
    for (size_t length; *bones; bones += length + (bones[length] == ' ')) {
        char glob[sizeof body->joints[0].name];
        length = strcspn(bones, " ");
        text_put(glob, sizeof glob, "%.*s", (int)length, bones);
        if (glob_matches(glob, body->joints[joint].name))
            return true;
    }
    return false;
}

int figure_bone(const SampleBody *body, const char *bones)
{
    int joint = 0;
    while (joint < body->joint_count && !figure_bone_matches(body, joint, bones))
        joint++;
    assert(joint < body->joint_count);
    return joint;
}

static int target_of(const SampleBody *body, int joint, const char *to)
{
    const char *above = text_equal(to, TO_KNUCKLE) ? "*_01_*"
                        : text_equal(to, TO_WRIST) ? "hand_*"
                                                   : NULL;
    if (above) {
        while (!figure_bone_matches(body, joint, above))
            joint = body->joints[joint].parent;
        return joint;
    }
    if (!text_equal(to, TO_OTHER_SIDE))
        return figure_bone(body, to);
    SampleJoint twin = body->joints[joint];
    figure_swap_side(&twin);
    return figure_bone(body, twin.name);
}

void figure_swap_side(SampleJoint *joint)
{
    char *side = joint->name + strlen(joint->name) - 1;
    if (side[-1] == '_')
        *side = *side == 'l' ? 'r' : 'l';
}

static double strength_at(const Stroke *stroke, const float position_m[3])
{
    double part = stroke->part != 0 ? stroke->part : 1;
    if (stroke->radius_cm == 0)
        return part;
    Vec3 at_cm = vec3_scale(vec3(position_m[0], position_m[1], position_m[2]), 100);
    double inside = 1 - vec3_distance(at_cm, stroke->centre_cm) / stroke->radius_cm;
    return part * (stroke->is_soft ? smoothstep(1.5 * inside) : inside > 0);
}

void figure_paint(SampleBody *body, const Stroke *stroke)
{
    int targets[SAMPLE_MAX_JOINTS];
    for (int j = 0; j < body->joint_count; j++)
        targets[j] =
            figure_bone_matches(body, j, stroke->from) ? target_of(body, j, stroke->to) : j;
    for (size_t v = body->meshes[body->mesh_count - 1].first_vertex; v < body->vertex_count; v++) {
        double part = strength_at(stroke, body->positions[v]), weights[SAMPLE_MAX_JOINTS] = {0};
        bool is_changed = false;
        for (int i = 0; i < SAMPLE_INFLUENCES; i++) {
            int joint = body->bones[v][i];
            double moved = part * body->weights[v][i];
            weights[joint] += body->weights[v][i] - moved;
            weights[targets[joint]] += moved;
            is_changed |= moved > 0 && targets[joint] != joint;
        }
        if (is_changed)
            sample_keep_strongest(weights, 0, body, v);
    }
}

static void make_room(SampleBody *body, size_t more_vertices, size_t more_triangles)
{
    size_t count = body->vertex_count + more_vertices;
    body->positions = memory_resize(body->positions, count, sizeof *body->positions);
    body->normals = memory_resize(body->normals, count, sizeof *body->normals);
    body->bones = memory_resize(body->bones, count, sizeof *body->bones);
    body->weights = memory_resize(body->weights, count, sizeof *body->weights);
    body->triangles = memory_resize(body->triangles, body->triangle_count + more_triangles,
                                    sizeof *body->triangles);
}

static void copy_vertex(SampleBody *body, const SampleBody *source, size_t from, double lift_cm)
{
    size_t to = body->vertex_count++;
    for (int axis = 0; axis < 3; axis++)
        body->positions[to][axis] =
            source->positions[from][axis] + 0.01 * lift_cm * source->normals[from][axis];
    memcpy(body->normals[to], source->normals[from], sizeof *body->normals);
    memcpy(body->bones[to], source->bones[from], sizeof *body->bones);
    memcpy(body->weights[to], source->weights[from], sizeof *body->weights);
}

void figure_add_mesh(SampleBody *body, const SampleBody *source, const Piece *piece)
{
    assert(body->mesh_count < SAMPLE_MAX_MESHES);
    bool is_wanted[SAMPLE_MAX_JOINTS];
    for (int j = 0; j < body->joint_count; j++)
        is_wanted[j] = !piece->bones || figure_bone_matches(body, j, piece->bones);
    NewMesh whole = source->meshes[0], mesh = piece->mesh;
    mesh.first_vertex = body->vertex_count;
    mesh.first_triangle = body->triangle_count;
    make_room(body, whole.vertex_count, whole.triangle_count);
    uint32_t *copies = NEW(uint32_t, whole.vertex_count); /* their numbers plus one */
    for (size_t t = 0; t < whole.triangle_count; t++) {
        const uint32_t *corners = source->triangles[t];
        bool is_owned = false;
        for (int c = 0; c < 3; c++)
            is_owned |= is_wanted[source->bones[corners[c]][0]];
        if (is_owned == piece->is_inverse)
            continue;
        for (int c = 0; c < 3; c++) {
            if (!copies[corners[c]]) {
                copy_vertex(body, source, corners[c], piece->lift_cm);
                copies[corners[c]] = body->vertex_count;
            }
            body->triangles[body->triangle_count][c] = copies[corners[c]] - 1;
        }
        body->triangle_count++;
    }
    free(copies);
    mesh.vertex_count = body->vertex_count - mesh.first_vertex;
    mesh.triangle_count = body->triangle_count - mesh.first_triangle;
    body->meshes[body->mesh_count++] = mesh;
}
