#include "render/view.h"

#include "base/memory.h"
#include "render/raster.h"

View view_new(int width, int height, const Camera *camera)
{
    return (View){width, height, *camera, NEW(ViewPixel, (size_t)width * height)};
}

Image view_finish(View *view, Colour background)
{
    Image image = image_new(view->width, view->height, background);
    for (size_t i = 0; i < (size_t)view->width * view->height; i++) {
        const ViewPixel *pixel = &view->pixels[i];
        const float *n = pixel->nearness;
        if (n[0] + n[1] + n[2] + n[3] == 0)
            continue;
        for (int c = 0; c < 3; c++) {
            int sum = VIEW_SAMPLES / 2;
            for (int s = 0; s < VIEW_SAMPLES; s++)
                sum += n[s] > 0 ? pixel->colour[s][c] : image.pixels[i][c];
            image.pixels[i][c] = sum / VIEW_SAMPLES;
        }
    }
    free(view->pixels);
    *view = (View){0};
    return image;
}

/* Paints the samples from `inner_px` to `outer_px` away from a projected segment. */
static void paint_near(View *view, Vec3 a, Vec3 b, double inner_px, double outer_px, const Pen *pen)
{
    if (!vec3_is_finite(a) || !vec3_is_finite(b) || !isfinite(outer_px))
        return;
    Span columns = raster_span(fmin(a.x, b.x) - outer_px, fmax(a.x, b.x) + outer_px, view->width);
    Span rows = raster_span(fmin(a.y, b.y) - outer_px, fmax(a.y, b.y) + outer_px, view->height);
    Vec3 run = {b.x - a.x, b.y - a.y, 0};
    double per_length = 1 / fmax(vec3_dot(run, run), 1e-12);
    /* A line on a surface must win against that surface: lift it by about its own width. */
    double lift = 1 + 4 * (outer_px + 1) / view->height *
                          (view->camera.perspective ? view->camera.half_height : 0.2);
    for (int y = rows.first; y < rows.end; y++)
        for (int x = columns.first; x < columns.end; x++)
            for (int s = 0; s < VIEW_SAMPLES; s++) {
                Vec3 offset = {x + sample_x[s] - a.x, y + sample_y[s] - a.y, 0};
                double t = clamp(vec3_dot(offset, run) * per_length, 0, 1);
                double away_px = vec3_distance(offset, vec3_scale(run, t));
                if (away_px > outer_px + 1)
                    break;
                ViewPixel *pixel = &view->pixels[(size_t)y * view->width + x];
                float nearness =
                    pen->on_top ? INFINITY : lift * raster_nearness(view, lerp(a.z, b.z, t));
                if (away_px >= inner_px && away_px <= outer_px && nearness >= pixel->nearness[s]) {
                    pixel->nearness[s] = nearness;
                    raster_set(pixel, s, pen->colour);
                }
            }
}

void view_draw_line(View *view, Vec3 from, Vec3 to, const Pen *pen)
{
    Vec3 a = camera_point(&view->camera, from), b = camera_point(&view->camera, to);
    double near = view->camera.near;
    if (a.z < near && b.z < near)
        return;
    if (a.z < near)
        a = vec3_lerp(a, b, (near - a.z) / (b.z - a.z));
    else if (b.z < near)
        b = vec3_lerp(b, a, (near - b.z) / (a.z - b.z));
    paint_near(view, raster_project(view, a), raster_project(view, b), 0, pen->width_px / 2, pen);
}

void view_draw_marker(View *view, Vec3 point, Marker marker, double radius_px, const Pen *pen)
{
    Vec3 p = camera_point(&view->camera, point);
    if (p.z < view->camera.near)
        return;
    p = raster_project(view, p);
    if (marker != MARKER_CROSS) {
        paint_near(view, p, p, marker == MARKER_RING ? radius_px - pen->width_px : 0, radius_px,
                   pen);
        return;
    }
    for (int slope = -1; slope <= 1; slope += 2) {
        Vec3 arm = vec3_scale(vec3(1, slope, 0), radius_px * sqrt(0.5));
        paint_near(view, vec3_sub(p, arm), vec3_add(p, arm), 0, pen->width_px / 2, pen);
    }
}
