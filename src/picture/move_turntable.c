#include "picture/move_turntable.h"

#include "base/memory.h"
#include "picture/arm_turntable.h"
#include "picture/move_picture.h"
#include "picture/still.h"

enum { THIS_BUILD, BASELINE, BUILDS };
enum { FRAMES = 12, MOST_BYTES = 120000, MOST_CROPS = 8 };

static const char *const build_names[BUILDS] = {"this build", "baseline"};

/* One build's skin, as it is cut out. */
typedef struct Cut {
    const SkinDiff *diff;
    const Move *move;
    const MoveCrop *crop;
    const RecordSurface *surface;
    size_t frame_count;
} Cut;

static double share_at(size_t frame)
{
    return (double)frame / (FRAMES - 1);
}

static Affine carry_at(const Cut *cut, uint16_t bone, size_t frame)
{
    return record_carry_part_way(cut->surface->motion, bone, cut->move->pose, share_at(frame));
}

/* Gives the record's vertex for each of the mesh's, as a new array. */
static uint32_t *add_triangles(TurntableMesh *mesh, const Cut *cut)
{
    const SkinRecord *record = &cut->surface->record;
    uint32_t *numbers = NEW(uint32_t, record->head.vertex_count), *sources = NULL; /* from 1 */
    FOR_EACH (const Triangle, triangle, record->triangles, record->head.triangle_count) {
        if (!move_crop_holds(cut->crop, cut->surface, triangle))
            continue;
        Triangle *kept = APPEND(mesh->triangles, mesh->triangle_count);
        for (int i = 0; i < 3; i++) {
            uint32_t corner = triangle->corners[i];
            if (!numbers[corner]) {
                *APPEND(sources, mesh->vertex_count) = corner;
                numbers[corner] = (uint32_t)mesh->vertex_count;
            }
            kept->corners[i] = numbers[corner] - 1;
        }
    }
    free(numbers);
    return sources;
}

static void add_skin(TurntableMesh *mesh, const Cut *cut)
{
    uint32_t *sources = add_triangles(mesh, cut);
    uint16_t numbers[RECORD_MOST_BONES] = {0},
             bones[RECORD_MOST_BONES] = {0}; /* from 1; and back */
    size_t count = 0;
    mesh->bind_cm = NEW(Vec3, mesh->vertex_count);
    mesh->harm = NEW(float, mesh->vertex_count);
    mesh->influence_start = NEW(uint32_t, mesh->vertex_count + 1);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const RecordWeights *skin = &cut->surface->record.vertices[sources[i]].skin;
        mesh->bind_cm[i] = cut->surface->places_cm[sources[i]];
        mesh->harm[i] = (float)fmin(1, skin_diff_moved_cm(cut->diff, cut->surface, sources[i]) /
                                           cut->crop->hottest_cm);
        for (int slot = 0; slot < RECORD_SLOTS && (!slot || skin->weights[slot]); slot++) {
            uint16_t bone = skin->bones[slot];
            if (!numbers[bone]) {
                bones[mesh->binding_count++] = bone;
                numbers[bone] = (uint16_t)mesh->binding_count;
            }
            *APPEND(mesh->influences, count) = (Influence){
                numbers[bone] - 1U, .weight = skin->weights[slot] / (double)RECORD_WHOLE_WEIGHT};
        }
        mesh->influence_start[i + 1] = (uint32_t)count;
    }
    mesh->palettes = NEW(Affine, cut->frame_count * mesh->binding_count);
    for (size_t frame = 0; frame < cut->frame_count; frame++)
        for (size_t i = 0; i < mesh->binding_count; i++)
            mesh->palettes[frame * mesh->binding_count + i] = carry_at(cut, bones[i], frame);
    free(sources);
}

/* A record holds no names, so a joint goes by its role. */
static void add_joints(TurntableMesh *mesh, const Cut *cut)
{
    const SkinRecord *record = &cut->surface->record;
    int numbers[RECORD_MOST_BONES] = {-1};
    for (uint16_t bone = 1; bone < record->head.bone_count; bone++) {
        const RecordBone *own = &record->bones[bone];
        Vec3 origin_cm = cut->surface->motion[bone].origin_cm;
        numbers[bone] = numbers[own->parent];
        if (own->key.kind == BONE_MARK ||
            !(vec3_distance(origin_cm, cut->crop->place_cm) < 2 * cut->crop->radius_cm))
            continue;
        bool has_role = own->key.kind == BONE_JOINT && own->key.role < ROLE_COUNT;
        Vec3 *places_cm = NEW(Vec3, cut->frame_count);
        for (size_t frame = 0; frame < cut->frame_count; frame++) {
            Affine carry = carry_at(cut, bone, frame);
            places_cm[frame] = affine_point(&carry, origin_cm);
        }
        numbers[bone] = (int)mesh->joint_count;
        *APPEND(mesh->joints, mesh->joint_count) =
            (TurntableJoint){text_copy(has_role ? joint_roles[own->key.role].name : "bone"),
                             numbers[own->parent], false, places_cm};
    }
}

/* Of the vertex that moved; or in the other build, of the one that does most as its place does. */
static void add_mark(Turntable *table, const char *name, const TurntableMesh *mesh, const Cut *cut)
{
    const Move *move = cut->move;
    Vec3 rest_cm = cut->crop->place_cm, end_cm = move->surface->shifts[move->vertex].other_cm;
    if (cut->surface == move->surface)
        end_cm =
            record_carry(move->surface->motion, &move->surface->record.vertices[move->vertex].skin,
                         move->pose, rest_cm);
    Vec3 *posed_cm = turntable_skin(mesh, table->shown);
    Vec3 *places_cm = turntable_add_mark(table, name, false);
    size_t nearest = 0;
    double least_cm = INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double cm = vec3_distance(mesh->bind_cm[i], rest_cm) + vec3_distance(posed_cm[i], end_cm);
        nearest = cm < least_cm ? i : nearest;
        least_cm = fmin(cm, least_cm);
    }
    free(posed_cm);
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        posed_cm = turntable_skin(mesh, frame);
        places_cm[frame] = mesh->vertex_count ? posed_cm[nearest] : rest_cm;
        free(posed_cm);
    }
}

/* In each frame, on the skin of both builds that rests near the place. */
static void frame_view(Turntable *table, Vec3 place_cm, double near_cm)
{
    const double margin = 1.08;
    table->radius_cm = near_cm;
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        Vec3 *held_cm = NULL;
        size_t held = 0;
        FOR_EACH (const TurntableMark, mark, table->marks, table->mark_count)
            *APPEND(held_cm, held) = mark->places_cm[frame];
        FOR_EACH (const TurntableMesh, mesh, table->meshes, table->mesh_count) {
            Vec3 *posed_cm = turntable_skin(mesh, frame);
            for (size_t i = 0; i < mesh->vertex_count; i++)
                if (vec3_distance(mesh->bind_cm[i], place_cm) < near_cm)
                    *APPEND(held_cm, held) = posed_cm[i];
            free(posed_cm);
        }
        Ball ball = ball_round(held_cm, held);
        table->frames[frame].centre_cm = ball.centre_cm;
        table->radius_cm = fmax(table->radius_cm, margin * ball.radius_cm);
        free(held_cm);
    }
}

/* At the skin that moved most, and across its move. Skin that is gone is in the baseline alone. */
static void aim_view(Turntable *table, const Move *move)
{
    const double wanted_harm = 0.5;
    Still still = still_of(table, table->shown);
    still.mesh = &table->meshes[move->is_off_surface ? BASELINE : THIS_BUILD];
    float *wanted = NEW(float, still.mesh->vertex_count);
    for (size_t i = 0; i < still.mesh->vertex_count; i++)
        wanted[i] = still.mesh->harm[i] > wanted_harm;
    still_aim(&still, wanted,
              vec3_sub(table->marks[0].places_cm[table->shown],
                       table->marks[table->mark_count - 1].places_cm[table->shown]),
              vec3(0, 0, 0));
    table->forward = still.forward;
    table->up = still.up;
    free(wanted);
}

static char *label_of(const Move *move, size_t frame)
{
    if (frame == FRAMES - 1)
        return text_copy(record_pose_name(move->pose));
    return frame ? text_format("%.0f%% of the way", 100 * share_at(frame)) : text_copy("at rest");
}

static void pack_crop(const SkinDiff *diff, const Move *move, const MoveCrop *crop, Text *packed)
{
    const double play_s = 1.2, framed_share = 0.45;
    /* What has gone is seen best where it rested. */
    size_t count = move->is_off_surface ? 1 : FRAMES;
    Turntable table = {NEW(TurntableFrame, count), count, count - 1, .is_smooth = true,
                       .harm_title =
                           text_format("distance moved, as a share of %.3g cm", crop->hottest_cm)};
    for (size_t i = 0; i < count; i++)
        table.frames[i] = (TurntableFrame){label_of(move, i), play_s * share_at(i)};
    for (int build = 0; build < BUILDS; build++) {
        Cut cut = {diff, move, crop, build == BASELINE ? &diff->before : &diff->after, count};
        TurntableMesh *mesh = APPEND(table.meshes, table.mesh_count);
        mesh->name = text_copy(build_names[build]);
        add_skin(mesh, &cut);
        add_joints(mesh, &cut);
        if (!move->is_off_surface)
            add_mark(&table, build == BASELINE ? "was here" : "is here", mesh, &cut);
    }
    if (move->is_off_surface)
        *turntable_add_mark(&table, move->where, false) = crop->place_cm;
    /* Skin that lies elsewhere at rest is held in view too. */
    double gap_cm = move->is_off_surface ? fmin(crop->hottest_cm, crop->radius_cm / 2) : 0;
    frame_view(&table, crop->place_cm, framed_share * crop->radius_cm + gap_cm);
    aim_view(&table, move);
    turntable_pack(&table, packed);
    turntable_free(&table);
}

/* It takes more of the limb than the picture does, and then less until it fits. */
void skin_move_turntable(const SkinDiff *diff, const Move *move, Text *packed)
{
    MoveCrop crop = move_crop(diff, move);
    crop.radius_cm *= 1.5;
    for (int i = 0; i < MOST_CROPS && (!i || packed->length > MOST_BYTES); i++) {
        text_free(packed);
        pack_crop(diff, move, &crop, packed);
        crop.radius_cm *= 0.7;
    }
}

void answer_move_turntable(const AnswerDiff *diff, Text *packed)
{
    const Scene scenes[BUILDS] = {{&diff->rig, .points_cm = diff->after_cm},
                                  {&diff->rig, .points_cm = diff->before_cm}};
    Turntable table = {NEW(TurntableFrame, 1), 1};
    table.frames->label = text_copy("the answer that moved most");
    for (int build = 0; build < BUILDS; build++)
        arm_turntable_add_arm(&table, build_names[build], &scenes[build]);
    arm_turntable_aim(&table, scenes, BUILDS, &scenes[BASELINE], &scenes[THIS_BUILD]);
    turntable_pack(&table, packed);
    turntable_free(&table);
}
