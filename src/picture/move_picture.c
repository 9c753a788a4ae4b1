#include "picture/move_picture.h"

#include "base/memory.h"
#include "picture/arm_picture.h"
#include "render/heat.h"
#include "render/study.h"

enum { BEFORE, AFTER, ROWS, ARM_VIEW_PX = 360 };

static const char *const row_names[ROWS] = {"before", "after"};
/* At size 1: how much skin is shown round a place in a hand, and round any other. */
static const double hand_radius_cm = 17, arm_radius_cm = 32;
static const Colour mark_colour = {0.0F, 0.35F, 0.9F};

typedef struct Row {
    Vec3 *posed_cm;
    Colour *colours;
    Triangle *triangles;
    RenderMesh mesh;
    Vec3 spot_cm; /* where the place that moved is, in this row */
    char labels[STUDY_COLUMNS][32];
} Row;

/* What is drawn, and what of it is framed. */
typedef struct Stage {
    const SkinDiff *diff;
    const Move *move;
    Vec3 place_cm;
    double radius_cm, hottest_cm;
    Vec3 *frame_cm;
    size_t frame_count;
} Stage;

static bool is_shown(const Stage *stage, const RecordSurface *surface, const Triangle *triangle)
{
    const Move *move = stage->move;
    Facet facet = facet_of(surface->places_cm, triangle);
    return surface->record.vertices[triangle->corners[0]].lod ==
               move->surface->record.vertices[move->vertex].lod &&
           facet_distance_cm(&facet, stage->place_cm) < stage->radius_cm;
}

/* What has gone is seen best where it rested. */
static Vec3 posed_cm(const Stage *stage, const RecordSurface *surface, size_t vertex, Vec3 at_cm)
{
    const Move *move = stage->move;
    return move->kind == MOVE_GONE
               ? at_cm
               : record_carry(surface->motion, &surface->record.vertices[vertex].skin, move->pose,
                              at_cm);
}

static void fill_row(Stage *stage, const RecordSurface *surface, Row *row)
{
    const SkinRecord *record = &surface->record;
    size_t count = record->head.vertex_count, kept = 0;
    *row = (Row){NEW(Vec3, count), NEW(Colour, count)};
    for (uint32_t i = 0; i < count; i++) {
        row->posed_cm[i] = posed_cm(stage, surface, i, surface->places_cm[i]);
        row->colours[i] =
            heat_colour(skin_diff_moved_cm(stage->diff, surface, i) / stage->hottest_cm);
        if (vec3_distance(surface->places_cm[i], stage->place_cm) < stage->radius_cm)
            *APPEND(stage->frame_cm, stage->frame_count) = row->posed_cm[i];
    }
    FOR_EACH (const Triangle, triangle, record->triangles, record->head.triangle_count)
        if (is_shown(stage, surface, triangle))
            *APPEND(row->triangles, kept) = *triangle;
    row->mesh = (RenderMesh){
        row->posed_cm, NULL, row->colours, count, (const uint32_t *)row->triangles, kept};
    const Move *move = stage->move;
    row->spot_cm = surface == move->surface || move->kind == MOVE_GONE
                       ? posed_cm(stage, move->surface, move->vertex, stage->place_cm)
                       : move->surface->shifts[move->vertex].other_cm;
}

void skin_move_png(const SkinDiff *diff, const Move *move, Text *png)
{
    BodyPart part = move->surface->record.vertices[move->vertex].part;
    bool is_in_hand = part_set_of(part) & part_set_of_hand(part_side(part));
    Stage stage = {diff, move, move->surface->places_cm[move->vertex],
                   (is_in_hand ? hand_radius_cm : arm_radius_cm) * diff->before.record.head.size,
                   fmax(diff->limit_cm, move->distance_cm)};
    Row rows[ROWS];
    fill_row(&stage, &diff->before, &rows[BEFORE]);
    fill_row(&stage, &diff->after, &rows[AFTER]);
    StudyShot shots[ROWS * STUDY_COLUMNS];
    StudyMark marks[ROWS][2];
    for (size_t i = 0; i < ROWS; i++) {
        Row *row = &rows[i];
        Pen pen = {mark_colour, 2, true};
        marks[i][0] = (StudyMark){row->spot_cm, row->spot_cm, pen, MARKER_RING, 6};
        marks[i][1] = (StudyMark){rows[BEFORE].spot_cm, row->spot_cm, pen};
        StudyShot *own = &shots[i * STUDY_COLUMNS];
        study_scene_shots(&(StudyShot){.mesh = &row->mesh,
                                       .frame = stage.frame_cm,
                                       .frame_count = stage.frame_count,
                                       .marks = marks[i],
                                       .mark_count = COUNT_OF(marks[i])},
                          own);
        /* Palms mostly face down, and the trunk is in the way of a view from the side. */
        own[1].label = "below";
        own[1].forward = vec3(0, 1, 0);
        own[1].up = vec3(0, 0, 1);
        for (int k = 0; k < STUDY_COLUMNS; k++) {
            text_put(row->labels[k], sizeof row->labels[k], "%s: %s", row_names[i], own[k].label);
            own[k].label = row->labels[k];
        }
    }
    StudyNote note = {colour_ink};
    char legend[64];
    text_put(note.text, sizeof note.text, "%s", move->message);
    text_put(legend, sizeof legend, "distance moved, as a share of %.3g cm", stage.hottest_cm);
    study_png(&(Study){shots, COUNT_OF(shots), 0, &note, 1, legend}, png);
    FOR_EACH (Row, row, rows, ROWS) {
        free(row->posed_cm);
        free(row->colours);
        free(row->triangles);
    }
    free(stage.frame_cm);
}

void answer_move_png(const AnswerDiff *diff, Text *png)
{
    Scene scenes[ROWS] = {{&diff->rig, .points_cm = diff->before_cm, .beside = &scenes[AFTER]},
                          {&diff->rig, .points_cm = diff->after_cm, .beside = &scenes[BEFORE]}};
    Image rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = arm_picture_sheet(&scenes[i], ARM_VIEW_PX, row_names[i]);
    Image image = image_sheet(&(Sheet){rows, NULL, ROWS, 1});
    image_png(&image, png);
    image_free(&image);
}
