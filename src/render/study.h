/* A study: rows of labelled orthographic views of meshes, with marks and a key, as one PNG. */
#pragma once

#include "render/heat.h"
#include "render/view.h"

extern const Colour colour_backdrop;

/* A line, with `marker` at both ends if it has a radius. */
typedef struct StudyMark {
    Vec3 from, to;
    Pen pen;
    Marker marker;
    double radius_px;
} StudyMark;

typedef struct StudyShot {
    const char *label;
    Vec3 forward, up;
    const RenderMesh *mesh;
    const Vec3 *frame; /* the points to hold */
    size_t frame_count;
    const StudyMark *marks;
    size_t mark_count;
    bool own_scale; /* all other shots of a group share one scale, so that they can be compared */
    int group;
} StudyShot;

typedef struct StudyNote {
    Colour colour;
    char text[256];
} StudyNote;

enum { STUDY_COLUMNS = 4, STUDY_DEFAULT_PX = 320 };

typedef struct Study {
    const StudyShot *shots;
    int shot_count; /* positive */
    int view_px;    /* each view's side; 0 for the default */
    const StudyNote *notes;
    int note_count;
    const char *heat_title; /* of a legend from 0 to 1, or NULL for none */
    ColourScale *scale;     /* the legend's; NULL is heat_colour */
} Study;

void study_png(const Study *study, Text *png);

/* STUDY_COLUMNS shots like `like`: the front, side, back and top of a scene that faces +Z. */
void study_scene_shots(const StudyShot *like, StudyShot *shots);
