#include "picture/solid_mesh.h"

#include "base/memory.h"

enum { SIDES = 12, BALL_BANDS = 6 };

/* Round X, on a solid that fills the cube from -1 to 1. */
typedef struct Circle {
    double along, out;
} Circle;

typedef struct Builder {
    TurntableMesh *mesh;
    Vec3 half_cm; /* of the solid in hand, which is the mesh's last binding */
} Builder;

static void add_vertex(const Builder *builder, Vec3 in_cube)
{
    TurntableMesh *mesh = builder->mesh;
    Vec3 half = builder->half_cm;
    size_t count = mesh->vertex_count;
    *APPEND(mesh->influences, count) = (Influence){(uint32_t)mesh->binding_count - 1, .weight = 1};
    *APPEND(mesh->bind_cm, mesh->vertex_count) =
        vec3(in_cube.x * half.x, in_cube.y * half.y, in_cube.z * half.z);
}

/* Anticlockwise, seen from outside. */
static void add_quad(TurntableMesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    *APPEND(mesh->triangles, mesh->triangle_count) = (Triangle){{a, b, c}};
    *APPEND(mesh->triangles, mesh->triangle_count) = (Triangle){{a, c, d}};
}

static void add_box(const Builder *builder)
{
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const double corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int face = 0; face < 6; face++) {
        Vec3 out = vec3_scale(axes[face % 3], face < 3 ? 1 : -1), u = axes[(face + 1) % 3];
        uint32_t first = (uint32_t)builder->mesh->vertex_count;
        for (int i = 0; i < 4; i++)
            add_vertex(builder, vec3_add_scaled(vec3_add_scaled(out, u, corners[i][0]),
                                                vec3_cross(out, u), corners[i][1]));
        add_quad(builder->mesh, first, first + 1, first + 2, first + 3);
    }
}

static void add_lathe(const Builder *builder, const Circle *circles, uint32_t count)
{
    uint32_t first = (uint32_t)builder->mesh->vertex_count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t side = 0; side < SIDES; side++) {
            double angle_rad = 2 * PI * side / SIDES, out = circles[i].out;
            add_vertex(builder, vec3(circles[i].along, out * cos(angle_rad), out * sin(angle_rad)));
            uint32_t here = first + i * SIDES + side, next = here - side + (side + 1) % SIDES;
            if (i + 1 < count)
                add_quad(builder->mesh, here, next, next + SIDES, here + SIDES);
        }
}

static void add_shape(const Builder *builder, SolidKind kind)
{
    if (kind == SOLID_BOX) {
        add_box(builder);
    } else if (kind == SOLID_CYLINDER) {
        /* Its side and its ends share no vertices, so that its rims stay sharp. */
        static const Circle outline[] = {{-1, 0}, {-1, 1}, {1, 1}, {1, 0}};
        for (size_t i = 0; i + 1 < COUNT_OF(outline); i++)
            add_lathe(builder, &outline[i], 2);
    } else {
        Circle outline[BALL_BANDS + 1];
        for (int i = 0; i <= BALL_BANDS; i++)
            outline[i] = (Circle){-cos(PI * i / BALL_BANDS), sin(PI * i / BALL_BANDS)};
        add_lathe(builder, outline, COUNT_OF(outline));
    }
}

static bool is_finite(const ArmPlacedBox *box)
{
    return vec3_is_finite(solid_box_corner(box, 0));
}

/* Every shape is its own mirror image, so flipping its Y undoes what solid_point does to winding.
 */
static Affine matrix_of(const ArmPlacedBox *box, double built_half_cm)
{
    if (!is_finite(box))
        return (Affine){0};
    double stretch = built_half_cm > 0 ? box->half_cm.x / built_half_cm : 1;
    Affine turn = affine_from_parts(vec3(0, 0, 0), box->frame.rotation, vec3(stretch, -1, 1));
    return (Affine){solid_point(turn.x), solid_point(turn.y), solid_point(turn.z),
                    solid_point(box->frame.origin_cm)};
}

TurntableMesh solid_mesh(const Solid *solids, size_t count, size_t frame_count)
{
    TurntableMesh mesh = {.palettes = NEW(Affine, count * frame_count)};
    for (size_t i = 0; i < count; i++) {
        /* A bone between two points may change its length. It is built at its longest. */
        Builder builder = {&mesh};
        for (size_t at = i; at < count * frame_count; at += count)
            if (is_finite(&solids[at].box) && solids[at].box.half_cm.x > builder.half_cm.x)
                builder.half_cm = solids[at].box.half_cm;
        mesh.binding_count++;
        add_shape(&builder, solids[i].kind);
        for (size_t at = i; at < count * frame_count; at += count)
            mesh.palettes[at] = matrix_of(&solids[at].box, builder.half_cm.x);
    }
    mesh.influence_start = NEW(uint32_t, mesh.vertex_count + 1);
    for (uint32_t i = 0; i <= mesh.vertex_count; i++)
        mesh.influence_start[i] = i;
    return mesh;
}
