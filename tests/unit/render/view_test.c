#include "render/view.h"

#include <criterion/criterion.h>

#include "base/memory.h"

enum { SIZE = 20 };

static const Colour black = {0, 0, 0}, red = {1, 0, 0}, blue = {0, 0, 1};

/* Looks down -Z from z = 10, where a unit at z = 0 is a pixel, and the origin is the centre. */
static View front_view(bool perspective)
{
    Framing framing = {{0, 0, -1}, {0, 1, 0}, 1, perspective ? 90 : 0};
    Camera camera = camera_at(vec3(0, 0, 10), &framing, SIZE / 2.0, 0.5);
    return view_new(SIZE, SIZE, &camera);
}

static void draw_quad(View *view, const Vec3 corners[4], RenderMesh style)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    style.positions = corners;
    style.vertex_count = 4;
    style.indices = indices;
    style.triangle_count = 2;
    view_draw_mesh(view, &style);
}

static void draw_box(View *view, double left, double bottom, double size, double z, Colour colour)
{
    double right = left + size, top = bottom + size;
    Vec3 corners[] = {{left, bottom, z}, {right, bottom, z}, {right, top, z}, {left, top, z}};
    draw_quad(view, corners, (RenderMesh){.colour = colour, .shading = SHADING_UNLIT});
}

static const uint8_t *at(const Image *image, int x, int y)
{
    return image->pixels[y * image->width + x];
}

/* The area painted red, in pixels. */
static double red_area(const Image *image)
{
    double sum = 0;
    for (int i = 0; i < image->width * image->height; i++)
        sum += image->pixels[i][0] / 255.0;
    return sum;
}

Test(render_view, covers_the_right_pixels_and_blends_edges)
{
    for (int perspective = 0; perspective < 2; perspective++) {
        View view = front_view(perspective);
        draw_box(&view, 0, 0, 4.5, 0, red);
        Image image = view_finish(&view, black);
        cr_assert(at(&image, 10, 9)[0] == 255 && at(&image, 13, 6)[0] == 255);
        cr_assert(at(&image, 9, 9)[0] == 0 && at(&image, 10, 10)[0] == 0);
        cr_assert(at(&image, 14, 8)[0] == 128 && at(&image, 12, 5)[0] == 128);
        cr_assert_float_eq(red_area(&image), 4.5 * 4.5, 0.1);
        image_free(&image);
    }
}

Test(render_view, the_nearer_surface_wins_in_either_order)
{
    for (int variant = 0; variant < 4; variant++) {
        View view = front_view(variant / 2);
        for (int i = 0; i < 2; i++) {
            bool near = i == variant % 2;
            draw_box(&view, -50, -50, 100, near ? 0.01 : 0, near ? red : blue);
        }
        Image image = view_finish(&view, black);
        cr_assert_eq(red_area(&image), SIZE * SIZE);
        image_free(&image);
    }
}

Test(render_view, clips_a_floor_that_runs_behind_the_eye_and_keeps_its_perspective)
{
    View view = front_view(true);
    Vec3 floor[] = {{-99, -2, 20}, {99, -2, 20}, {99, -2, 0}, {-99, -2, 0}};
    Colour colours[] = {black, black, red, red};
    draw_quad(&view, floor, (RenderMesh){.colours = colours, .shading = SHADING_UNLIT});
    Image image = view_finish(&view, blue);
    for (int y = 0; y < SIZE; y++) {
        cr_assert_eq(at(&image, 3, y)[2], y < 12 ? 255 : 0);
        double distance = 2 * 10 / (y + 0.5 - 10);
        if (y >= 12)
            cr_assert_float_eq(at(&image, 3, y)[0], 255 * (10 + distance) / 20, 2);
    }
    image_free(&image);
}

Test(render_view, leaves_out_what_is_behind_or_not_finite)
{
    View view = front_view(true);
    Pen pen = {red, 2, true};
    draw_box(&view, -5, -5, 10, 11, red);
    draw_box(&view, NAN, 0, 5, 0, red);
    draw_box(&view, 0, 0, INFINITY, 0, red);
    draw_box(&view, 1e100, 1e100, 1e100, 0, red);
    view_draw_line(&view, vec3(0, 0, 0), vec3(NAN, 0, 0), &pen);
    view_draw_marker(&view, vec3(0, 0, 12), MARKER_DOT, 3, &pen);
    Image image = view_finish(&view, black);
    cr_assert_eq(red_area(&image), 0);
    image_free(&image);
}

Test(render_view, lights_both_sides_alike_and_from_above)
{
    Vec3 up[] = {{-5, -5, 3}, {5, -5, 3}, {5, 5, -3}, {-5, 5, -3}};
    Vec3 reversed[] = {up[3], up[2], up[1], up[0]};
    Vec3 down[] = {{-5, -5, -3}, {5, -5, -3}, {5, 5, 3}, {-5, 5, 3}};
    const Vec3 *quads[] = {up, reversed, down};
    int light[6];
    for (int i = 0; i < 6; i++) {
        View view = front_view(false);
        Shading shading = i < 3 ? SHADING_SMOOTH : SHADING_FLAT;
        draw_quad(&view, quads[i % 3], (RenderMesh){.colour = red, .shading = shading});
        Image image = view_finish(&view, black);
        light[i] = at(&image, 8, 8)[0];
        image_free(&image);
    }
    cr_assert(light[0] == light[1] && light[0] > light[2] + 40 && light[2] > 60);
    cr_assert_arr_eq(light, light + 3, 3 * sizeof *light);
}

Test(render_view, normals_cross_a_seam)
{
    Vec3 roof[] = {{0, 1, 0}, {0, 1, 1}, {1, 0, 0}, {-0.0, 1, 1}, {0, 1, 0}, {-1, 0, 0}};
    uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    Vec3 *normals = render_normals(&(RenderMesh){roof, NULL, NULL, 6, indices, 2});
    cr_assert_lt(vec3_distance(normals[0], vec3(0, 1, 0)), 1e-12);
    cr_assert_lt(vec3_distance(normals[3], vec3(0, 1, 0)), 1e-12);
    cr_assert_lt(vec3_distance(normals[2], vec3(M_SQRT1_2, M_SQRT1_2, 0)), 1e-12);
    free(normals);
}

Test(render_view, lines_hide_behind_surfaces_unless_on_top)
{
    static const struct {
        double z;
        bool on_top, seen;
    } cases[] = {{-5, false, false}, {-5, true, true}, {0, false, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        View view = front_view(false);
        draw_box(&view, -50, -50, 100, 0, blue);
        view_draw_line(&view, vec3(-50, 0, cases[i].z), vec3(50, 0, cases[i].z),
                       &(Pen){red, 2, cases[i].on_top});
        Image image = view_finish(&view, black);
        cr_assert_eq(red_area(&image), cases[i].seen ? 2 * SIZE : 0);
        image_free(&image);
    }
}

Test(render_view, markers_have_their_areas)
{
    const double w = 2 * M_SQRT2; /* a diagonal of this width covers whole rows of samples */
    const double areas[] = {PI * 64, PI * w * (16 - w), 2 * (16 * w + PI * w * w / 4) - w * w};
    for (Marker marker = MARKER_DOT; marker <= MARKER_CROSS; marker++) {
        View view = front_view(true);
        view_draw_marker(&view, vec3(0, 0, 0), marker, 8, &(Pen){red, w});
        Image image = view_finish(&view, black);
        cr_assert_float_eq(red_area(&image), areas[marker], 0.07 * areas[marker]);
        image_free(&image);
    }
}

Test(render_view, a_framed_camera_just_holds_its_points)
{
    Vec3 points[] = {{100, 2, 3}, {104, 0, 1}, {101, -3, 2}, {99, 1, -2}, {NAN, 0, 0}};
    Framing framing = {{0, -1, 0}, {0, 1, 0}, .aspect = 2, .margin = 0.25};
    Camera camera = camera_frame(points, COUNT_OF(points), &framing);
    double reach = 0;
    for (int i = 0; i < 4; i++) {
        Vec3 p = camera_point(&camera, points[i]);
        cr_assert_geq(p.z, camera.near);
        reach = worse(reach, worse(fabs(p.x) / 2, fabs(p.y)) / camera.half_height);
    }
    cr_assert_float_eq(reach, 0.8, 1e-9);
    camera = camera_frame(points, 1, &framing);
    Vec3 alone = camera_point(&camera, points[0]);
    cr_assert(alone.z >= camera.near && hypot(alone.x, alone.y) < 1e-9 * camera.half_height);
}
