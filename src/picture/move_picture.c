#include "picture/move_picture.h"

#include "base/memory.h"
#include "picture/arm_picture.h"
#include "render/heat.h"
#include "render/study.h"

enum { BEFORE, AFTER, ROWS, ARM_VIEW_PX = 360 };

static const char *const row_names[ROWS] = {"before", "after"};
static const Colour mark_colour = {0.0F, 0.35F, 0.9F};

typedef struct Row {
    Vec3 *posed_cm;
    Colour *colours;
    Triangle *triangles;
    RenderMesh mesh, resting;
    StudyMark marks[2], resting_mark;
    Vec3 spot_cm; /* where the place that moved is, in this row */
    char labels[STUDY_COLUMNS][32];
} Row;

/* What is drawn, and what of it is framed. */
typedef struct Stage {
    const SkinDiff *diff;
    const Move *move;
    MoveCrop crop;
    Vec3 *frame_cm;
    size_t frame_count;
    Vec3 resting_frame_cm[2];
} Stage;

MoveCrop move_crop(const SkinDiff *diff, const Move *move)
{
    const double hand_radius_cm = 17, arm_radius_cm = 32; /* at size 1 */
    const RecordVertex *vertex = &move->surface->record.vertices[move->vertex];
    bool is_in_hand = part_set_of(vertex->part) & part_set_of_hand(part_side(vertex->part));
    return (MoveCrop){move->surface->places_cm[move->vertex],
                      (is_in_hand ? hand_radius_cm : arm_radius_cm) * diff->before.record.head.size,
                      fmax(diff->limit_cm, move->distance_cm), vertex->lod};
}

bool move_crop_holds(const MoveCrop *crop, const RecordSurface *surface, const Triangle *triangle)
{
    Facet facet = facet_of(surface->places_cm, triangle);
    return surface->record.vertices[triangle->corners[0]].lod == crop->lod &&
           facet_distance_cm(&facet, crop->place_cm) < crop->radius_cm;
}

/* What has gone is seen best where it rested. */
static Vec3 posed_cm(const Stage *stage, const RecordSurface *surface, size_t vertex, Vec3 at_cm)
{
    const Move *move = stage->move;
    return move->is_off_surface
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
            heat_colour(skin_diff_moved_cm(stage->diff, surface, i) / stage->crop.hottest_cm);
        if (vec3_distance(surface->places_cm[i], stage->crop.place_cm) < stage->crop.radius_cm)
            *APPEND(stage->frame_cm, stage->frame_count) = row->posed_cm[i];
    }
    FOR_EACH (const Triangle, triangle, record->triangles, record->head.triangle_count)
        if (move_crop_holds(&stage->crop, surface, triangle))
            *APPEND(row->triangles, kept) = *triangle;
    row->mesh = (RenderMesh){
        row->posed_cm, NULL, row->colours, count, (const uint32_t *)row->triangles, kept};
    row->resting = row->mesh;
    row->resting.positions = surface->places_cm;
    const Move *move = stage->move;
    row->spot_cm = surface == move->surface || move->is_off_surface
                       ? posed_cm(stage, move->surface, move->vertex, stage->crop.place_cm)
                       : move->surface->shifts[move->vertex].other_cm;
}

/* From the place into the skin. */
static Vec3 inward_at(const Move *move)
{
    const RecordSurface *surface = move->surface;
    Vec3 sum = {0};
    FOR_EACH (const Triangle, triangle, surface->record.triangles,
              surface->record.head.triangle_count) {
        const uint32_t *at = triangle->corners;
        Facet facet = facet_of(surface->places_cm, triangle);
        if (at[0] == move->vertex || at[1] == move->vertex || at[2] == move->vertex)
            sum = vec3_sub(sum, facet_normal(&facet));
    }
    return vec3_unit_or(sum, vec3(0, 0, -1));
}

/* A pose may hide the place, so the last shot faces it at rest. */
static void aim_shots(const Stage *stage, Row *row, Vec3 from_cm, const char *name,
                      StudyShot *shots)
{
    Pen pen = {mark_colour, 2, true};
    row->marks[0] = (StudyMark){row->spot_cm, row->spot_cm, pen, MARKER_RING, 6};
    row->marks[1] = (StudyMark){from_cm, row->spot_cm, pen};
    row->resting_mark =
        (StudyMark){stage->crop.place_cm, stage->crop.place_cm, pen, MARKER_RING, 6};
    const StudyShot views[STUDY_COLUMNS] = {
        {"front", {0, 0, -1}, {0, 1, 0}},
        {"below", {0, 1, 0}, {0, 0, 1}},
        {"back", {0, 0, 1}, {0, 1, 0}},
        {"at rest",
         inward_at(stage->move),
         {0.01, 1, 0.1},
         &row->resting,
         stage->resting_frame_cm,
         COUNT_OF(stage->resting_frame_cm),
         &row->resting_mark,
         1,
         true},
    };
    for (int i = 0; i < STUDY_COLUMNS; i++) {
        shots[i] = views[i].mesh ? views[i]
                                 : (StudyShot){NULL,       views[i].forward,    views[i].up,
                                               &row->mesh, stage->frame_cm,     stage->frame_count,
                                               row->marks, COUNT_OF(row->marks)};
        text_put(row->labels[i], sizeof row->labels[i], "%s: %s", name, views[i].label);
        shots[i].label = row->labels[i];
    }
}

void skin_move_png(const SkinDiff *diff, const Move *move, Text *png)
{
    Stage stage = {diff, move, move_crop(diff, move)};
    Row rows[ROWS];
    fill_row(&stage, &diff->before, &rows[BEFORE]);
    fill_row(&stage, &diff->after, &rows[AFTER]);
    StudyShot shots[ROWS * STUDY_COLUMNS];
    Vec3 aside = vec3_any_square(inward_at(move));
    for (int i = 0; i < 2; i++)
        stage.resting_frame_cm[i] =
            vec3_add_scaled(stage.crop.place_cm, aside, (i ? 0.7 : -0.7) * stage.crop.radius_cm);
    for (size_t i = 0; i < ROWS; i++)
        aim_shots(&stage, &rows[i], rows[BEFORE].spot_cm, row_names[i], &shots[i * STUDY_COLUMNS]);
    StudyNote note = {colour_ink};
    char legend[64];
    text_put(note.text, sizeof note.text, "%s", move->message);
    text_put(legend, sizeof legend, "distance moved, as a share of %.3g cm", stage.crop.hottest_cm);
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
