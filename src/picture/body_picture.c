#include "picture/body_picture.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"
#include "skin/body/skinning.h"

enum { MOST_ROWS = 2 * MOST_CROPS };

/* The character in one pose. */
typedef struct Stage {
    const Character *character;
    const char *name; /* starts each label */
    const Affine *world;
    const Vec3 *vertices_cm;
    Overlay overlay;
    RenderMesh whole;
    Crop level;      /* which owns the triangles of `whole` */
    bool has_target; /* then the arm's own row shows what a wide shot would */
} Stage;

/* What one row's shots point to. */
typedef struct Row {
    const Stage *stage;
    const Hand *hand; /* whose sides the views face, or NULL */
    Affine motion;    /* that hand's */
    RenderMesh mesh;
    Vec3 *frame;
    size_t frame_count;
    const Vec3 *wide_frame;
    size_t wide_count;
    bool own_scale;
    bool needs_wide_shot;
    char labels[STUDY_COLUMNS][64];
} Row;

static Stage stage_make(const Character *character, const Posed *posed, const PictureDef *def,
                        const char *name)
{
    const Body *body = character->body;
    Stage stage = {character, name, posed ? posed->world : body->rest_world,
                   posed ? posed->vertices_cm : body->rest_cm, .has_target = def->reach != NULL};
    stage.overlay = overlay_make(character, stage.vertices_cm, def);
    stage.whole = (RenderMesh){.positions = stage.vertices_cm,
                               .colours = stage.overlay.colours,
                               .vertex_count = body->vertex_count,
                               .indices = (const uint32_t *)body->triangles,
                               .triangle_count = body->triangle_count,
                               .colour = colour_clay};
    stage.whole.normals = render_normals(&stage.whole);
    return stage;
}

static void stage_free(Stage *stage)
{
    overlay_free(&stage->overlay);
    free((void *)stage->whole.normals);
    crop_free(&stage->level);
}

static void hand_shots(const Hand *hand, const Affine *motion, const StudyShot *like,
                       StudyShot *shots)
{
    /* Where the eye is: toward the thumb, the fingertips and the palm. */
    static const struct {
        const char *label;
        Vec3 eye;
    } views[STUDY_COLUMNS] = {
        {"palm", {0, 0, 1}},
        {"thumb side", {1, 0, 0}},
        {"back", {0, 0, -1}},
        {"three-quarter", {-0.7, 0.5, 0.7}},
    };
    Affine axes = {hand->thumbward, hand->forward, hand->palmward};
    axes = affine_mul(motion, &axes);
    for (int i = 0; i < STUDY_COLUMNS; i++) {
        shots[i] = *like;
        shots[i].label = views[i].label;
        shots[i].forward = vec3_scale(affine_vector(&axes, views[i].eye), -1);
        shots[i].up = axes.y;
    }
}

/* The frame leaves out flung vertices, which would shrink a hand to a dot. Far marks and long
 * needles need a wide shot. */
static void frame_row(Row *row, const Crop *crop, const Stage *stage, const Affine *motion)
{
    Vec3 centre_cm = affine_point(motion, crop->centre_cm);
    double reach_cm = crop->hand && !crop->holds_flung ? 1.3 * crop->radius_cm : INFINITY;
    for (size_t i = 0; i < crop->framed_count; i++) {
        Vec3 at_cm = stage->vertices_cm[crop->framed[i]];
        if (!(vec3_distance(at_cm, centre_cm) > reach_cm))
            *APPEND(row->frame, row->frame_count) = at_cm;
    }
    if (row->frame_count == 0)
        for (int side = -1; side <= 1; side += 2)
            *APPEND(row->frame, row->frame_count) =
                vec3_add_scaled(centre_cm, vec3(0.5, 0.5, 0.5), side * crop->radius_cm);
    if (!crop->hand)
        centre_cm = row->frame[0];
    if (crop->target_cm)
        *APPEND(row->frame, row->frame_count) = *crop->target_cm;
    for (size_t i = 0; i < stage->overlay.mark_count && !stage->has_target; i++) {
        const StudyMark *mark = &stage->overlay.marks[i];
        row->needs_wide_shot |= mark->radius_px > 0
                                    ? vec3_distance(mark->to, centre_cm) > 2 * crop->radius_cm
                                    : vec3_distance(mark->from, mark->to) > crop->radius_cm;
    }
}

static void stage_show_level(Stage *stage, size_t lod)
{
    stage->level = crop_of_level(stage->character->body, lod);
    stage->whole.indices = (const uint32_t *)stage->level.triangles;
    stage->whole.triangle_count = stage->level.triangle_count;
}

static Row row_make(const Crop *crop, const Stage *stage)
{
    Row row = {stage,
               crop->hand,
               crop->hand
                   ? skin_carry(stage->character->body, stage->world, crop->hand->joints[0].node)
                   : affine_identity(),
               stage->whole,
               .wide_frame = stage->vertices_cm,
               .wide_count = stage->whole.vertex_count,
               .own_scale = crop->target_cm != NULL};
    row.mesh.indices = (const uint32_t *)crop->triangles;
    row.mesh.triangle_count = crop->triangle_count;
    frame_row(&row, crop, stage, &row.motion);
    return row;
}

static void aim_row(Row *row, int group, StudyShot *shots)
{
    const Stage *stage = row->stage;
    StudyShot like = {.mesh = &row->mesh,
                      .frame = row->frame,
                      .frame_count = row->frame_count,
                      .marks = stage->overlay.marks,
                      .mark_count = stage->overlay.mark_count,
                      .own_scale = row->own_scale,
                      .group = group};
    if (row->hand)
        hand_shots(row->hand, &row->motion, &like, shots);
    else
        study_scene_shots(&like, shots);
    if (row->needs_wide_shot)
        shots[STUDY_COLUMNS - 1] = (StudyShot){"whole body",  {-0.3, -0.3, -1}, {0, 1, 0},
                                               &stage->whole, row->wide_frame,  row->wide_count,
                                               like.marks,    like.mark_count,  true};
    for (int i = 0; i < STUDY_COLUMNS; i++) {
        bool has_side = row->hand && shots[i].mesh == &row->mesh;
        text_put(row->labels[i], sizeof row->labels[i], "%s%s%s%s", stage->name,
                 has_side ? hand_side_name(row->hand->side) : "", has_side ? " " : "",
                 shots[i].label);
        shots[i].label = row->labels[i];
    }
}

/* The rows come crop by crop, and are freed. An overview has one shot of each. */
static void draw_rows(Row *rows, int crop_count, int stage_count, const PictureDef *def,
                      bool is_overview, Study study, Text *png)
{
    StudyShot shots[MOST_ROWS * STUDY_COLUMNS];
    int row_count = crop_count * stage_count, step = is_overview ? 1 : STUDY_COLUMNS;
    bool is_of_patches = def->frame == FRAME_WEIGHTS; /* whose sizes differ widely */
    for (int i = 0; i < row_count; i++) {
        StudyShot *own = &shots[i * step];
        rows[i].needs_wide_shot &= !is_of_patches;
        aim_row(&rows[i], is_of_patches ? i / stage_count : 0, own);
        /* The thumb's side shows the curl, and the back the knuckles, which stretch most. */
        if (is_overview)
            own[0] = own[1 + i % 2];
    }
    char *weight_title = def->weights ? text_format("weight on %s", def->weights) : NULL;
    study.shots = shots;
    study.shot_count = row_count * step;
    study.view_px = def->view_px;
    study.heat_title = def->heat ? "stretch, as a share of the limit" : weight_title;
    study.scale = def->heat ? heat_colour : weight_colour;
    study_png(&study, png);
    free(weight_title);
    for (int i = 0; i < row_count; i++)
        free(rows[i].frame);
}

/* Each crop in each stage of one character. An overview has no notes. */
static void draw(const Character *character, const PictureDef *def, Stage *stages, int stage_count,
                 bool is_overview, Text *png)
{
    const Overlay *overlay = &stages[stage_count - 1].overlay;
    Crop crops[MOST_CROPS];
    Row rows[MOST_ROWS] = {0};
    int crop_count = crops_choose(character, def, overlay, crops);
    for (int i = 0; i < stage_count; i++)
        stage_show_level(&stages[i], overlay->lod);
    for (int i = 0; i < crop_count * stage_count; i++)
        rows[i] = row_make(&crops[i / stage_count], &stages[i % stage_count]);
    draw_rows(
        rows, crop_count, stage_count, def, is_overview,
        (Study){.notes = overlay->notes, .note_count = is_overview ? 0 : (int)overlay->note_count},
        png);
    for (int i = 0; i < crop_count; i++)
        crop_free(&crops[i]);
    for (int i = 0; i < stage_count; i++)
        stage_free(&stages[i]);
}

void picture_png(const Character *character, const Posed *posed, const PictureDef *def, Text *png)
{
    Stage stages[2];
    int count = 0;
    if (def->reach)
        stages[count++] = stage_make(character, def->reach->natural, def, "natural: ");
    else if (def->beside_rest && posed)
        stages[count++] =
            stage_make(character, def->beside, def, def->beside ? "from: " : "rest: ");
    stages[count] = stage_make(character, posed, def,
                               def->reach ? "solver: "
                               : count    ? "posed: "
                                          : "");
    draw(character, def, stages, count + 1, false, png);
}

/* A new array. */
static Vec3 *points_joined(const Vec3 *a, size_t a_count, const Vec3 *b, size_t b_count)
{
    Vec3 *both = NEW(Vec3, a_count + b_count);
    for (size_t i = 0; i < a_count + b_count; i++)
        both[i] = i < a_count ? a[i] : b[i - a_count];
    return both;
}

/* Both rows look from the same sides at all that either holds. */
static void share_cameras(Row *before, Row *after, const Vec3 *wide_frame)
{
    const Row *lead = after->hand ? after : before;
    Row both = {.hand = lead->hand,
                .motion = lead->motion,
                .frame = points_joined(before->frame, before->frame_count, after->frame,
                                       after->frame_count),
                .frame_count = before->frame_count + after->frame_count,
                .wide_frame = wide_frame,
                .wide_count = before->wide_count + after->wide_count,
                .needs_wide_shot = before->needs_wide_shot || after->needs_wide_shot};
    for (int i = 0; i < 2; i++) {
        Row *row = i ? after : before;
        both.stage = row->stage;
        both.mesh = row->mesh;
        free(row->frame);
        *row = both;
    }
    after->frame = memory_copy(both.frame, both.frame_count, sizeof *both.frame);
}

void picture_pair_png(const PictureBody *before, const PictureBody *after, const PictureDef *def,
                      Text *png)
{
    Stage stages[2];
    CropSource sources[2];
    StudyNote *notes = NULL;
    size_t note_count = 0;
    for (int i = 0; i < 2; i++) {
        const PictureBody *body = i ? after : before;
        Stage *stage = &stages[i];
        PictureDef own = *def;
        own.title = body->title;
        own.vertex_count = i ? def->vertex_count : 0;
        *stage = stage_make(body->character, body->posed, &own, i ? "after: " : "before: ");
        stage_show_level(stage, stage->overlay.lod);
        sources[i] = (CropSource){body->character, &stage->overlay};
        FOR_EACH (const StudyNote, said, stage->overlay.notes, stage->overlay.note_count) {
            StudyNote *note = APPEND(notes, note_count);
            note->colour = said->colour;
            text_put(note->text, sizeof note->text, "%s%s", stage->name, said->text);
        }
    }
    Crop crops[2][MOST_CROPS];
    Row rows[MOST_ROWS] = {0};
    int crop_count = crops_choose_pair(sources, def, crops);
    Vec3 *wide_frame = points_joined(stages[0].vertices_cm, stages[0].whole.vertex_count,
                                     stages[1].vertices_cm, stages[1].whole.vertex_count);
    for (int i = 0; i < crop_count; i++) {
        rows[2 * i] = row_make(&crops[0][i], &stages[0]);
        rows[2 * i + 1] = row_make(&crops[1][i], &stages[1]);
        share_cameras(&rows[2 * i], &rows[2 * i + 1], wide_frame);
    }
    draw_rows(rows, crop_count, 2, def, false,
              (Study){.notes = notes, .note_count = (int)note_count}, png);
    for (int i = 0; i < 2; i++) {
        FOR_EACH (Crop, crop, crops[i], crop_count)
            crop_free(crop);
        stage_free(&stages[i]);
    }
    free(wide_frame);
    free(notes);
}

void picture_overview_png(const Character *character, const Posed *posed, int view_px, Text *png)
{
    const PictureDef clay = {0}, heat = {.heat = true, .view_px = view_px};
    Stage stages[] = {stage_make(character, posed, &clay, ""),
                      stage_make(character, posed, &heat, "")};
    draw(character, &heat, stages, COUNT_OF(stages), true, png);
}
