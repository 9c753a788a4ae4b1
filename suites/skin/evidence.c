#include "suites/skin/evidence.h"

#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "picture/body_picture.h"
#include "picture/fault_view.h"
#include "skin/character/region.h"
#include "skin/pose/pose_file.h"
#include "suites/skin/blame.h"
#include "suites/skin/edge_plot.h"

/* A report holds these for every body, so they are small; `skin render` draws any size. */
enum { FAULT_VIEW_PX = 240, SOUND_VIEW_PX = 160, MOST_TRIANGLES = 6000 };

static void attach(Trial *trial, const char *name, const char *caption, Text *bytes)
{
    trial_attach_file(trial, name, caption, bytes->data, bytes->length);
    text_free(bytes);
}

static void attach_pose(Trial *trial, const char *name, const char *caption, const Body *body,
                        const HandPose *pose)
{
    Text text = {0};
    hand_pose_add_file(body, pose, &text);
    attach(trial, name, caption, &text);
}

static void attach_joints(Trial *trial, const Character *character, const Posed *posed)
{
    HandPose pose = {0};
    for (size_t i = 0; i < character->joint_count; i++) {
        int node = character->joints[i].node;
        *APPEND(pose.bones, pose.bone_count) = (PosedBone){node, posed->local[node].rotation};
    }
    if (pose.bone_count)
        attach_pose(trial, "pose.json", "Its joints, for --pose FILE --direct.", character->body,
                    &pose);
    hand_pose_free(&pose);
}

/* A reach cannot be found again without the solver, so its turntable is made here. */
static void attach_reach(Trial *trial, const Character *character, const Posed *posed,
                         const PictureDef *def)
{
    const Reaching *reach = def->reach;
    bool *marked = NEW(bool, character->body->vertex_count);
    FOR_EACH (const uint32_t, vertex, def->vertices, def->vertex_count)
        marked[*vertex] = true;
    FaultView view = {character,
                      .posed = posed,
                      .pose_label = "as the solver answers",
                      .marked = marked,
                      .bone = character->joints[reach->hand->arm.shoulder].node,
                      .cause = CAUSE_SOLVER,
                      .target_cm = &reach->target_cm};
    Turntable table;
    Text bytes = {0};
    if (fault_turntable(&view, &table)) {
        turntable_pack(&table, &bytes);
        attach(trial, TURNTABLE_FILE, "From rest to the solver's answer.", &bytes);
    }
    turntable_free(&table);
    free(marked);
}

static void illustrate(Trial *trial, const SkinFixture *skin, const Posed *posed, PictureDef def,
                       const char *caption)
{
    const Character *character = skin->character;
    Text bytes = {0};
    Error ignored;
    skin_fixture_drop_lanes(skin);
    def.heat = def.beside_rest = true;
    def.view_px = FAULT_VIEW_PX;
    picture_png(character, posed, &def, &bytes);
    attach(trial, "fault.png", caption, &bytes);
    attach_edge_plot(trial, skin, posed);
    if (picture_glb(character, posed, &def, MOST_TRIANGLES, &bytes, &ignored))
        attach(trial, "fault.glb",
               "The skin round the fault, posed, with the heat map as vertex colours.", &bytes);
    attach_joints(trial, character, posed);
    if (def.reach)
        attach_reach(trial, character, posed, &def);
}

Posed *evidence_fists(const Character *character)
{
    Posed *posed = posed_new(character);
    HandPose fist;
    hand_pose_built_in(character, "fist", &fist);
    hand_pose_apply(&fist, posed->local);
    hand_pose_free(&fist);
    return posed;
}

/* A fist shows nothing of skin that stays behind an elbow or a shoulder. */
Posed *evidence_fists_and_bent_arms(const Character *character)
{
    Posed *posed = evidence_fists(character);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
        double angles_deg[AXIS_COUNT] = {joint->ranges[AXIS_FLEX].high_deg,
                                         joint->ranges[AXIS_SPREAD].low_deg};
        if (joint->role == ROLE_SHOULDER || joint->role == ROLE_ELBOW)
            posed->local[joint->node].rotation =
                joint_rotation(&character->skeleton, joint, angles_deg);
    }
    return posed;
}

/* The pose that was judged, or else the finding's witness, or else fists and bent arms. */
static Posed *pose_to_show(const Character *character, const Posed *judged, const Finding *finding)
{
    Posed *posed = judged || finding->witness.name ? posed_new(character)
                                                   : evidence_fists_and_bent_arms(character);
    if (judged)
        posed_copy(posed, judged, character);
    else if (finding->witness.name)
        hand_pose_apply(&finding->witness, posed->local);
    posed_update(posed, character);
    return posed;
}

static void add_place(const Character *character, uint32_t vertex, Text *text)
{
    BodyMap map;
    body_map_init(&map, character);
    text_add(text, "the ");
    part_add_name(body_map_vertex(&map, vertex), 0, text);
    body_map_free(&map);
}

static const char reach_caption[] =
    "A natural arm, and the solver's: whole, and close to the fault. The green ring is the target.";

static bool blames_solver(const Inspection *inspection)
{
    return inspection->moment.reach && inspection->moment.reach->natural_passes;
}

static void show_vertices(Trial *trial, const SkinFixture *skin, const Findings *findings,
                          const Inspection *inspection)
{
    const Posed *judged = inspection->posed;
    const Reaching *reach = inspection->moment.reach;
    Text *lines = inspection->report;
    const Character *character = skin->character;
    const Finding *worst = findings_worst(findings);
    bool is_in_pose = judged || worst->witness.name;
    Culprits culprits = culprits_of(character->body, findings, worst);
    Posed *posed = pose_to_show(character, judged, worst);
    Text place = {0};
    add_place(character, culprits.vertices[0], &place);
    trial_name_place(trial, place.data);
    text_addf(lines, PLACE_LABEL "%s" PLACE_VERTEX "%u\n", place.data, culprits.vertices[0]);
    text_free(&place);
    if (is_in_pose && !rule_is_of_motion(worst->rule) && !blames_solver(inspection))
        culprits_add_blame(character, posed, &culprits, judged != NULL, lines);
    if (worst->witness.name)
        attach_pose(trial, "witness.json", "The pose, for skin stretch --pose FILE --direct",
                    character->body, &worst->witness);
    if (trial_illustrating(trial))
        illustrate(
            trial, skin, posed,
            (PictureDef){FRAME_FAULT, .vertices = culprits.vertices,
                         .vertex_count = judged ? 1 : culprits.count,
                         .layers = worst->rule->is_of_layers ? &worst->worst_items : NULL,
                         .reach = reach},
            reach    ? reach_caption
            : judged ? "At rest, and in the pose that fails. The cross is the worst vertex."
            : is_in_pose
                ? "At rest, and in the pose that fails. Crosses are the worst vertices."
                : "At rest, and with fists and bent arms. Crosses are the vertices to blame.");
    free(culprits.vertices);
    posed_free(posed);
}

static void show_hand(Trial *trial, const SkinFixture *skin, const Finding *worst,
                      const Posed *judged)
{
    const Character *character = skin->character;
    HandSide side =
        region_side_at(character, character->body->rest_world[worst->worst_items.a].origin);
    trial_name_place(trial, hand_side_name(side));
    if (!trial_illustrating(trial))
        return;
    Posed *posed = pose_to_show(character, judged, worst);
    illustrate(trial, skin, posed, (PictureDef){.side = side},
               judged ? "At rest, and in the pose that fails."
                      : "At rest, and with fists and bent arms.");
    posed_free(posed);
}

/* The views of a hand turn with its wrist, so they show nothing of what an arm does. */
static void show_motion(Trial *trial, const SkinFixture *skin, const Finding *worst,
                        const Inspection *inspection)
{
    const Character *character = skin->character;
    const Joint *joint = &character->joints[character->joint_of_node[worst->worst_items.a]];
    trial_name_place(trial, character->body->nodes[joint->node].name);
    if (!trial_illustrating(trial))
        return;
    bool has_beside = inspection->playback && worst->beside_s != worst->worst_s;
    bool is_in_hand = joint->digit != DIGIT_NONE || (joint->role == ROLE_WRIST && !has_beside);
    Posed *posed = pose_to_show(character, inspection->posed, worst);
    Posed *beside = has_beside ? posed_new(character) : NULL;
    Text caption = {0};
    if (beside) {
        playback_pose(inspection->playback, character, worst->beside_s, beside);
        text_addf(&caption, "At %.4g s, and where it fails at %.4g s.", worst->beside_s,
                  worst->worst_s);
    } else if (inspection->playback) {
        text_addf(&caption, "At rest, and where it fails at %.4g s.", worst->worst_s);
    } else {
        text_add(&caption, "At rest, and in the pose that fails.");
    }
    illustrate(trial, skin, posed,
               (PictureDef){is_in_hand ? FRAME_HANDS : FRAME_BODY, joint->side, .beside = beside},
               caption.data);
    text_free(&caption);
    posed_free(beside);
    posed_free(posed);
}

static uint32_t vertex_nearest(const Body *body, Vec3 at_cm)
{
    uint32_t nearest = 0;
    for (uint32_t vertex = 1; vertex < body->vertex_count; vertex++)
        if (vec3_distance(body->rest_cm[vertex], at_cm) <
            vec3_distance(body->rest_cm[nearest], at_cm))
            nearest = vertex;
    return nearest;
}

static void show_reach(Trial *trial, const SkinFixture *skin, const Finding *worst,
                       const Inspection *inspection)
{
    const Body *body = skin->character->body;
    trial_name_place(trial, body->nodes[worst->worst_items.a].name);
    if (!trial_illustrating(trial))
        return;
    uint32_t vertex = vertex_nearest(body, body->rest_world[worst->worst_items.a].origin);
    Posed *posed = pose_to_show(skin->character, inspection->posed, worst);
    illustrate(trial, skin, posed,
               (PictureDef){FRAME_FAULT, .vertices = &vertex, .vertex_count = 1,
                            .reach = inspection->moment.reach},
               reach_caption);
    posed_free(posed);
}

void evidence_tell(Trial *trial, const SkinFixture *skin, const Findings *findings,
                   const Inspection *inspection)
{
    const Posed *posed = inspection->posed;
    Text *report = inspection->report;
    const Finding *worst = findings_worst(findings);
    if (worst && worst->rule->subject == OF_VERTICES)
        show_vertices(trial, skin, findings, inspection);
    else if (worst && inspection->moment.reach)
        show_reach(trial, skin, worst, inspection);
    else if (worst && worst->rule->subject == OF_BONES && rule_is_of_motion(worst->rule))
        show_motion(trial, skin, worst, inspection);
    else if (worst && worst->rule->subject == OF_BONES)
        show_hand(trial, skin, worst, posed);
    if (worst && blames_solver(inspection))
        text_add(report, "the solver is to blame: a natural arm gets there without this fault\n");
    for (const char *at = text_string(report); *at;) {
        size_t length = strcspn(at, "\n");
        trial_explain(trial, "%.*s", (int)length, at);
        at += length + (at[length] != '\0');
    }
    text_free(report);
}

void evidence_of_sound_pose(Trial *trial, const SkinFixture *skin, const Posed *posed)
{
    if (!trial_explaining(trial) || trial_failed(trial))
        return;
    skin_fixture_drop_lanes(skin);
    Text png = {0};
    picture_overview_png(skin->character, posed, SOUND_VIEW_PX, &png);
    attach(trial, "hands.png", "Each hand in the named pose that stretches it most.", &png);
    attach_edge_plot(trial, skin, posed);
}
