#include "suites/skin/evidence.h"

#include <string.h>

#include "base/memory.h"
#include "picture/body_picture.h"
#include "skin/faults/repair_command.h"
#include "skin/pose/pose_file.h"
#include "suites/skin/blame.h"
#include "suites/skin/edge_plot.h"
#include "suites/skin/once.h"
#include "suites/skin/place.h"

/* A report holds these for every body, so they are small; `skin render` draws any size. */
enum { FAULT_VIEW_PX = 240, SOUND_VIEW_PX = 160, MOST_TRIANGLES = 6000 };

static bool is_wanted(const Trial *trial)
{
    return trial_explaining(trial) && trial_failed(trial);
}

static void attach(Trial *trial, const char *name, const char *caption, Text *bytes)
{
    trial_attach_file(trial, name, caption, bytes->data, bytes->length);
    text_free(bytes);
}

static void attach_pose_file(Trial *trial, const Character *character, const Posed *posed)
{
    PoseFile file = {0};
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int j = 0; j < hand->joint_count; j++)
            *APPEND(file.bones, file.bone_count) =
                (NamedRotation){pose_bone_name(character->body, hand->joints[j].node),
                                posed->local[hand->joints[j].node].rotation};
    }
    if (!file.bone_count)
        return;
    pose_file_sort(&file);
    char *text = pose_file_text(&file);
    trial_attach_file(trial, "pose.json", "Its wrists and fingers, for --pose FILE --direct.", text,
                      strlen(text));
    free(text);
    pose_file_free(&file);
}

static void illustrate(Trial *trial, const SkinFixture *skin, const Posed *posed, PictureDef def,
                       const char *caption)
{
    const Character *character = skin->character;
    Text bytes = {0};
    Error ignored;
    def.heat = def.beside_rest = true;
    def.view_px = FAULT_VIEW_PX;
    picture_png(character, posed, &def, &bytes);
    attach(trial, "fault.png", caption, &bytes);
    attach_edge_plot(trial, skin, posed);
    if (picture_glb(character, posed, &def, MOST_TRIANGLES, &bytes, &ignored))
        attach(trial, "fault.glb",
               "The skin round the fault, posed, with the heat map as vertex colours.", &bytes);
    attach_pose_file(trial, character, posed);
}

static Posed *posed_like(const Character *character, const Posed *like)
{
    Posed *posed = posed_new(character);
    if (like) {
        memcpy(posed->local, like->local, character->skeleton.count * sizeof *posed->local);
    } else {
        HandPose fist;
        hand_pose_built_in(character, "fist", &fist);
        hand_pose_apply(&fist, posed->local);
        hand_pose_free(&fist);
    }
    posed_update(posed, character);
    return posed;
}

static void name_place(Trial *trial, const Character *character, uint32_t vertex)
{
    Text place = {0};
    place_add_name(character, vertex, &place);
    trial_name_place(trial, place.data);
    trial_explain(trial, "where: %s, at vertex %u", place.data, vertex);
    text_free(&place);
}

void evidence_of_pose(Trial *trial, const SkinFixture *skin, const Posed *posed, unsigned kinds)
{
    if (!is_wanted(trial))
        return;
    Posed *whole = posed_like(skin->character, posed);
    Culprits culprits = culprits_find(skin, whole, kinds);
    if (culprits.count) {
        name_place(trial, skin->character, culprits.vertices[0]);
        Text lines = {0};
        culprits_add_blame(skin->character, whole, &culprits, &lines);
        repair_command_add(skin->character, &lines);
        tell_lines(trial, trial_explain, &lines);
    }
    if (culprits.count && trial_illustrating(trial))
        illustrate(trial, skin, whole,
                   (PictureDef){FRAME_FAULT, .vertices = culprits.vertices, .vertex_count = 1},
                   "At rest, and in the pose that fails. The cross is the worst vertex.");
    free(culprits.vertices);
    posed_free(whole);
}

void evidence_of_vertices(Trial *trial, const SkinFixture *skin, const Posed *posed,
                          const uint32_t *vertices, size_t count)
{
    if (!is_wanted(trial) || !count)
        return;
    name_place(trial, skin->character, vertices[0]);
    if (!trial_illustrating(trial))
        return;
    Posed *whole = posed_like(skin->character, posed);
    illustrate(trial, skin, whole,
               (PictureDef){FRAME_FAULT, .vertices = vertices, .vertex_count = count},
               posed ? "At rest, and in the pose that fails. Crosses are the worst vertices."
                     : "At rest, and in a fist. Crosses are the vertices to blame.");
    posed_free(whole);
}

void evidence_of_hand(Trial *trial, const SkinFixture *skin, const Hand *hand)
{
    if (!is_wanted(trial))
        return;
    trial_name_place(trial, hand_side_name(hand->side));
    if (!trial_illustrating(trial))
        return;
    Posed *fist = posed_like(skin->character, NULL);
    illustrate(trial, skin, fist, (PictureDef){.side = hand->side},
               "At rest, and in a fist, which dead fingers do not follow.");
    posed_free(fist);
}

void evidence_of_sound_pose(Trial *trial, const SkinFixture *skin, const Posed *posed)
{
    if (!trial_explaining(trial) || trial_failed(trial))
        return;
    Text png = {0};
    picture_overview_png(skin->character, posed, SOUND_VIEW_PX, &png);
    attach(trial, "hands.png", "Each hand in the named pose that stretches it most.", &png);
    attach_edge_plot(trial, skin, posed);
}
