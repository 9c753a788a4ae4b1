#include "render/study.h"

#include "base/memory.h"

enum { MARGIN_PX = 8 };

const Colour colour_backdrop = {0.80F, 0.83F, 0.87F};

void study_scene_shots(const StudyShot *like, StudyShot *shots)
{
    static const StudyShot views[STUDY_COLUMNS] = {
        {"front", {0, 0, -1}, {0, 1, 0}},
        {"side", {-1, 0, 0}, {0, 1, 0}},
        {"back", {0, 0, 1}, {0, 1, 0}},
        {"top", {0, -1, 0}, {0, 0, -1}},
    };
    for (int i = 0; i < STUDY_COLUMNS; i++) {
        shots[i] = *like;
        shots[i].label = views[i].label;
        shots[i].forward = views[i].forward;
        shots[i].up = views[i].up;
    }
}

static Image draw_shot(const StudyShot *shot, const Camera *camera, int side_px)
{
    View view = view_new(side_px, side_px, camera);
    view_draw_mesh(&view, shot->mesh);
    for (size_t i = 0; i < shot->mark_count; i++) {
        const StudyMark *mark = &shot->marks[i];
        view_draw_line(&view, mark->from, mark->to, &mark->pen);
        if (mark->radius_px > 0) {
            view_draw_marker(&view, mark->from, mark->marker, mark->radius_px, &mark->pen);
            view_draw_marker(&view, mark->to, mark->marker, mark->radius_px, &mark->pen);
        }
    }
    return view_finish(&view, colour_backdrop);
}

static bool share_scale(const StudyShot *a, const StudyShot *b)
{
    return !a->own_scale && !b->own_scale && a->group == b->group;
}

void study_png(const Study *study, Text *png)
{
    int count = study->shot_count;
    Camera *cameras = NEW(Camera, count);
    Image *views = NEW(Image, count);
    const char **labels = NEW(const char *, count);
    for (int i = 0; i < count; i++) {
        const StudyShot *shot = &study->shots[i];
        Framing framing = {shot->forward, shot->up, .aspect = 1, .margin = 0.1};
        cameras[i] = camera_frame(shot->frame, shot->frame_count, &framing);
    }
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < count; k++)
            if (share_scale(&study->shots[i], &study->shots[k]))
                cameras[i].half_height = fmax(cameras[i].half_height, cameras[k].half_height);
        views[i] = draw_shot(&study->shots[i], &cameras[i],
                             study->view_px ? study->view_px : STUDY_DEFAULT_PX);
        labels[i] = study->shots[i].label;
    }
    int footer_px = study->note_count * LABEL_PX + (study->heat_title ? HEAT_LEGEND_PX : 0);
    Image image = image_sheet(&(Sheet){views, labels, count, STUDY_COLUMNS, footer_px});
    for (int i = 0; i < study->note_count; i++)
        image_caption(&image, MARGIN_PX, image.height - footer_px + i * LABEL_PX,
                      image.width - 2 * MARGIN_PX, study->notes[i].colour, study->notes[i].text);
    if (study->heat_title)
        heat_legend(&image, study->scale ? study->scale : heat_colour, study->heat_title);
    image_png(&image, png);
    image_free(&image);
    free(cameras);
    free(views);
    free((void *)labels);
}
