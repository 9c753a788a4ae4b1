/* The figure's variants. Each is placed by anatomy, so that it appears at any density. */
#include "base/memory.h"
#include "sample/figure_edit.h"
#include "sample/sample_stages.h"

#define FINGERS(tail) "index_" tail " middle_" tail " ring_" tail " pinky_" tail
#define DIGITS(side) "thumb_*_" side " " FINGERS("*_" side)

static void build_figure(SampleVariant variant, double vertices, SampleBody *body)
{
    sample_build(variant, vertices, 1, body);
    body->meshes[body->mesh_count++] = (NewMesh){"figure", .vertex_count = body->vertex_count,
                                                 .triangle_count = body->triangle_count};
}

static void add_sleeve(SampleBody *body)
{
    figure_add_mesh(body, body, &(Piece){{"sleeve_l"}, "lowerarm_l", .lift_cm = 0.6});
}

static void add_gloves(SampleBody *body)
{
    figure_add_mesh(body, body, &(Piece){{"glove_r"}, "hand_r " DIGITS("r"), .lift_cm = 0.2});
    figure_add_mesh(body, body, &(Piece){{"glove_l"}, "hand_l " DIGITS("l"), .lift_cm = 0.2});
}

static void add_hidden_copy(SampleBody *body)
{
    figure_add_mesh(body, body, &(Piece){{"copy", NEW_MESH_OTHER_SCENE}});
}

static void add_lods(SampleBody *body)
{
    static const char *const names[] = {"figure_lod1", "figure_lod2"};
    double vertices = body->vertex_count;
    for (size_t level = 0; level < COUNT_OF(names); level++) {
        SampleBody lower;
        vertices /= 2.5;
        build_figure(SAMPLE_FIGURE, vertices, &lower);
        figure_add_mesh(body, &lower, &(Piece){{names[level], NEW_MESH_LOWER_LOD}});
        sample_body_free(&lower);
    }
}

/* It lies where the left fist closes, and points the way of the thumb. */
static void add_sword(SampleBody *body)
{
    static const struct {
        float z_cm, half_width_cm, half_depth_cm;
    } rings[] = {{-12, 0.1F, 0.1F}, {-10, 2, 2},     {-8, 1.2F, 1.2F},    {9, 1.2F, 1.2F},
                 {9.5F, 8, 1.4F},   {11, 8, 1.4F},   {11.5F, 2.6F, 0.5F}, {40, 2.4F, 0.4F},
                 {70, 2, 0.3F},     {78, 0.1F, 0.1F}};
    static const float round[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    enum { VERTICES = 4 * COUNT_OF(rings), TRIANGLES = 2 * (VERTICES - 4) };
    float positions[VERTICES][3], normals[VERTICES][3] = {0}, weights[VERTICES][4] = {0};
    uint8_t bones[VERTICES][4] = {0};
    uint32_t triangles[TRIANGLES][3];
    for (uint32_t v = 0; v < VERTICES; v++) {
        normals[v][0] = round[v % 4][0];
        normals[v][1] = round[v % 4][1];
        positions[v][0] = (79 + normals[v][0] * rings[v / 4].half_width_cm) / 100;
        positions[v][1] = (139 + normals[v][1] * rings[v / 4].half_depth_cm) / 100;
        positions[v][2] = rings[v / 4].z_cm / 100;
        bones[v][0] = figure_bone(body, "hand_l");
        weights[v][0] = 1;
        uint32_t next = v - v % 4 + (v + 1) % 4, quad[] = {v, next, next + 4, v + 4};
        for (int i = 0; v < VERTICES - 4 && i < 6; i++)
            triangles[2 * v + i / 3][i % 3] = quad[(i - i / 3) % 4];
    }
    SampleBody sword = {.positions = positions,
                        normals,
                        bones,
                        weights,
                        triangles,
                        {{.vertex_count = VERTICES, .triangle_count = TRIANGLES}}};
    figure_add_mesh(body, &sword, &(Piece){{"sword"}});
}

/* Moves the skin of some bones into a mesh of its own. */
static void cut_out(SampleBody *body, const char *bones, NewMesh piece, NewMeshKind rest)
{
    SampleBody whole = *body;
    *body = (SampleBody){.joint_count = whole.joint_count};
    for (int j = 0; j < whole.joint_count; j++)
        body->joints[j] = whole.joints[j];
    figure_add_mesh(body, &whole, &(Piece){{"figure", rest}, bones, .is_inverse = true});
    figure_add_mesh(body, &whole, &(Piece){piece, bones});
    sample_body_free(&whole);
}

static void cut_rigid_tip(SampleBody *body)
{
    cut_out(body, "ring_03_l", (NewMesh){"tip", NEW_MESH_RIGID, figure_bone(body, "ring_01_l")},
            NEW_MESH_PLAIN);
}

static void cut_quantised_finger(SampleBody *body)
{
    cut_out(body, "middle_*_r", (NewMesh){"finger", NEW_MESH_QUANTISED}, NEW_MESH_QUANTISED);
}

static void turn_bind(SampleJoint *joint)
{
    joint->bind_error_deg = 27;
}

static void sink_pivot(SampleJoint *joint)
{
    joint->position.y -= 0.048;
}

static void orphan(SampleJoint *joint)
{
    joint->parent = 0;
}

static void curl(SampleJoint *joint)
{
    joint->rests_grabbing = true;
}

static void name_by_number(SampleBody *body)
{
    for (int j = 0; j < body->joint_count; j++)
        text_put(body->joints[j].name, sizeof body->joints[j].name, "joint%d", j);
}

/* The steps that are given are taken in this order. */
typedef struct Recipe {
    void (*before)(SampleBody *);
    Stroke stroke;
    void (*after)(SampleBody *);
    const char *bones;
    void (*change_bone)(SampleJoint *);
} Recipe;

/* clang-format off */
static const Recipe recipes[SAMPLE_VARIANT_COUNT] = {
    [SAMPLE_FINGER_ON_WRIST]       = {.stroke = {"ring_*_l", "hand_l"}},
    [SAMPLE_STIFF_FINGER]          = {.stroke = {"middle_*_r", TO_KNUCKLE}},
    [SAMPLE_PALM_ON_THUMB]         = {.stroke = {"hand_l", "thumb_02_l", 1, {78, 141, -1}, 5}},
    [SAMPLE_FLANK_ON_FOREARM]      = {.stroke = {"*", "lowerarm_l", 0.75, {15, 117, 0}, 9}},
    [SAMPLE_THIGH_ON_HAND]         = {.stroke = {"*", "thigh_l", 0.22, {77, 143.5, 0}, 5, true}},
    [SAMPLE_ELBOW_ON_OTHER_ARM]    = {.stroke = {"*arm_l", TO_OTHER_SIDE, 1, {45, 142, -4}, 4}},
    [SAMPLE_FAINT_WEIGHTS]         = {.stroke = {"*", "hand_l", 1e-5, {0, 95, 10}, 14}},
    [SAMPLE_PAW]                   = {.stroke = {DIGITS("*"), TO_WRIST}},
    [SAMPLE_SLEEVE_ON_UPPER_ARM]   = {add_sleeve, {"*", "upperarm_l"}},
    [SAMPLE_SOUND_GLOVE]           = {add_gloves},
    [SAMPLE_GLOVE_NO_DISTAL]       = {add_gloves, {FINGERS("*_l"), TO_KNUCKLE}},
    [SAMPLE_SWORD]                 = {add_sword},
    [SAMPLE_RIGID_TIP_WRONG]       = {cut_rigid_tip},
    [SAMPLE_QUANTISED_SEAM]        = {cut_quantised_finger, {"hand_r", "middle_01_r"}},
    [SAMPLE_OTHER_SCENE]           = {add_hidden_copy, {"index_03_r", TO_OTHER_SIDE}},
    [SAMPLE_SOUND_LODS]            = {.after = add_lods},
    [SAMPLE_DEAD_LOD0]             = {.stroke = {DIGITS("r"), TO_WRIST}, add_lods},
    [SAMPLE_FOREARM_BAD_BIND]      = {.bones = "lowerarm_l", turn_bind},
    [SAMPLE_FINGER_PIVOTS_OUTSIDE] = {.bones = "middle_*_r", sink_pivot},
    [SAMPLE_ORPHANED_FINGER]       = {.bones = "middle_01_r", orphan},
    [SAMPLE_ORPHANED_HAND]         = {.bones = "hand_l", orphan},
    [SAMPLE_CURLED_REST]           = {.bones = DIGITS("l"), curl},
    [SAMPLE_SIDES_SWAPPED]         = {.bones = "*", figure_swap_side},
    [SAMPLE_NAMELESS]              = {.after = name_by_number},
};
/* clang-format on */

void figure_make(SampleVariant variant, double vertices, double scale, SampleBody *body)
{
    const Recipe *recipe = &recipes[variant];
    build_figure(variant, vertices, body);
    if (recipe->before)
        recipe->before(body);
    if (recipe->stroke.from)
        figure_paint(body, &recipe->stroke);
    if (recipe->after)
        recipe->after(body);
    for (int j = 0; j < body->joint_count; j++) {
        if (recipe->bones && figure_bone_matches(body, j, recipe->bones))
            recipe->change_bone(&body->joints[j]);
        body->joints[j].position = vec3_scale(body->joints[j].position, scale);
    }
    for (size_t v = 0; v < body->vertex_count; v++)
        for (int axis = 0; axis < 3; axis++)
            body->positions[v][axis] *= scale;
}
