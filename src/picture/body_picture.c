#include "picture/body_picture.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"

enum { MOST_ROWS = 2 * MOST_CROPS };

/* The character in one pose. */
typedef struct Stage {
    const char *name; /* starts each label */
    const Affine *world;
    const Vec3 *vertices_cm;
    Overlay overlay;
    RenderMesh whole;
    bool has_target; /* then the arm's own row shows what a wide shot would */
} Stage;

/* What one row's shots point to. */
typedef struct Row {
    RenderMesh mesh;
    Vec3 *frame;
    size_t frame_count;
    bool needs_wide_shot;
    char labels[STUDY_COLUMNS][64];
} Row;

static Stage stage_make(const Character *character, const Posed *posed, const PictureDef *def,
                        const char *name)
{
    const Body *body = character->body;
    Stage stage = {name, posed ? posed->world : body->rest_world,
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

/* How the wrist has moved from rest. */
static Affine hand_motion(const Character *character, const Stage *stage, const Hand *hand)
{
    int wrist = hand->joints[0].node;
    Affine from_rest = affine_inverse(&character->body->rest_world[wrist]);
    Affine motion = affine_mul(&stage->world[wrist], &from_rest);
    return isnormal(affine_determinant(&motion)) ? motion : affine_identity();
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
    double reach_cm = crop->hand ? 1.3 * crop->radius_cm : INFINITY;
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

static void make_row(const Character *character, const Crop *crop, const Stage *stage, Row *row,
                     StudyShot *shots)
{
    Affine motion = crop->hand ? hand_motion(character, stage, crop->hand) : affine_identity();
    row->mesh = stage->whole;
    row->mesh.indices = (const uint32_t *)crop->triangles;
    row->mesh.triangle_count = crop->triangle_count;
    frame_row(row, crop, stage, &motion);
    StudyShot like = {.mesh = &row->mesh,
                      .frame = row->frame,
                      .frame_count = row->frame_count,
                      .marks = stage->overlay.marks,
                      .mark_count = stage->overlay.mark_count,
                      .own_scale = crop->target_cm != NULL};
    if (crop->hand)
        hand_shots(crop->hand, &motion, &like, shots);
    else
        study_scene_shots(&like, shots);
    for (int i = 0; i < STUDY_COLUMNS; i++) {
        text_put(row->labels[i], sizeof row->labels[i], "%s%s%s%s", stage->name,
                 crop->hand ? hand_side_name(crop->hand->side) : "", crop->hand ? " " : "",
                 shots[i].label);
        shots[i].label = row->labels[i];
    }
    if (row->needs_wide_shot)
        shots[STUDY_COLUMNS - 1] =
            (StudyShot){"whole body",  {-0.3, -0.3, -1},   {0, 1, 0},
                        &stage->whole, stage->vertices_cm, stage->whole.vertex_count,
                        like.marks,    like.mark_count,    true};
}

/* Each crop in each stage. An overview has one shot of each such row, and no notes. */
static void draw(const Character *character, const PictureDef *def, Stage *stages, int stage_count,
                 bool is_overview, Text *png)
{
    const Overlay *overlay = &stages[stage_count - 1].overlay;
    Crop crops[MOST_CROPS];
    Row rows[MOST_ROWS] = {0};
    StudyShot shots[MOST_ROWS * STUDY_COLUMNS];
    int crop_count = crops_choose(character, def, overlay, crops);
    int row_count = crop_count * stage_count, step = is_overview ? 1 : STUDY_COLUMNS;
    Crop level = crop_of_level(character->body, overlay->lod);
    for (int i = 0; i < stage_count; i++) {
        stages[i].whole.indices = (const uint32_t *)level.triangles;
        stages[i].whole.triangle_count = level.triangle_count;
    }
    for (int i = 0; i < row_count; i++) {
        StudyShot *own = &shots[i * step];
        make_row(character, &crops[i / stage_count], &stages[i % stage_count], &rows[i], own);
        /* The thumb's side shows the curl, and the back the knuckles, which stretch most. */
        if (is_overview)
            own[0] = own[1 + i % 2];
    }
    study_png(&(Study){shots, row_count * step, def->view_px, overlay->notes,
                       is_overview ? 0 : (int)overlay->note_count,
                       def->heat ? "stretch, as a share of the limit" : NULL},
              png);
    for (int i = 0; i < row_count; i++)
        free(rows[i].frame);
    for (int i = 0; i < crop_count; i++)
        crop_free(&crops[i]);
    crop_free(&level);
    for (int i = 0; i < stage_count; i++) {
        overlay_free(&stages[i].overlay);
        free((void *)stages[i].whole.normals);
    }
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

void picture_overview_png(const Character *character, const Posed *posed, int view_px, Text *png)
{
    const PictureDef clay = {0}, heat = {.heat = true, .view_px = view_px};
    Stage stages[] = {stage_make(character, posed, &clay, ""),
                      stage_make(character, posed, &heat, "")};
    draw(character, &heat, stages, COUNT_OF(stages), true, png);
}
