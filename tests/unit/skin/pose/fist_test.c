#include "base/memory.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"
#include "tests/unit/corpus.h"

static Vec3 posed_tip_cm(const Body *body, const Posed *posed, const Hand *hand, Digit digit)
{
    const HandFinger *finger = &hand->fingers[digit];
    int node = hand->joints[finger->first + finger->count - 1].node;
    Affine to_bone = affine_inverse(&body->rest_world[node]);
    return affine_point(&posed->world[node], affine_point(&to_bone, finger->tip_cm));
}

/* Bones that come this close lie inside one finger's skin. */
static void check_thumb_is_outside(const Body *body, const Posed *posed, const Hand *hand)
{
    const HandFinger *thumb = &hand->fingers[DIGIT_THUMB], *index = &hand->fingers[DIGIT_INDEX];
    for (int t = thumb->first + 1; t + 1 < thumb->first + thumb->count; t++)
        for (int i = index->first; i + 1 < index->first + index->count; i++)
            for (int step = 0; step < 21 * 21; step++) {
                int on_thumb = step / 21, on_index = step % 21;
                Vec3 a = vec3_lerp(posed->world[hand->joints[t].node].origin,
                                   posed->world[hand->joints[t + 1].node].origin, on_thumb / 20.0);
                Vec3 b = vec3_lerp(posed->world[hand->joints[i].node].origin,
                                   posed->world[hand->joints[i + 1].node].origin, on_index / 20.0);
                cr_assert(vec3_distance(a, b) > 0.05 * hand->length_cm,
                          "%s: the thumb passes through the index finger", body->path);
            }
}

static void check_hand(const Body *body, const Posed *posed, const Hand *hand)
{
    check_thumb_is_outside(body, posed, hand);
    Vec3 wrist_cm = body->rest_world[hand->joints[0].node].origin;
    Vec3 palm_cm = vec3_add_scaled(wrist_cm, hand->forward, 0.4 * hand->length_cm);
    /* These hands are not mirrored, so the side alone says which way the palm faces. */
    Vec3 palmward =
        vec3_scale(vec3_cross(hand->thumbward, hand->forward), hand->side == HAND_RIGHT ? 1 : -1);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        if (hand->fingers[digit].count == 0)
            continue;
        Vec3 tip = vec3_scale(vec3_sub(posed_tip_cm(body, posed, hand, digit), palm_cm),
                              1 / hand->length_cm);
        cr_expect(vec3_dot(tip, palmward) > 0 && vec3_length(tip) < 0.45,
                  "%s %s: %.2f hands from the palm, %.2f in front", body->path, digit_name(digit),
                  vec3_length(tip), vec3_dot(tip, palmward));
        cr_expect(digit != DIGIT_THUMB || vec3_dot(tip, hand->thumbward) < 0.15,
                  "%s: the thumb sticks out %.2f hands", body->path,
                  vec3_dot(tip, hand->thumbward));
    }
}

Test(fist, tips_close_on_the_palm_of_any_rig)
{
    static const char *const names[] = {
        "bodies/human-male.glb",        "bodies/human-kenney.glb",
        "bodies/mannequin-meshopt.glb", "bodies/AnimationLibrary_Godot_Standard.gltf",
        "bodies/cryptovoxels.vrm",      "hands/webxr-right.glb",
        "hands/Hand_Nails_L.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Error error;
        Character *character = character_open(corpus_path(names[i]).text, NULL, &error);
        cr_assert(character && character->hands.count > 0, "%s", names[i]);
        HandPose fist;
        cr_assert(hand_pose_built_in(character, "fist", &fist));
        Posed *posed = posed_new(character);
        hand_pose_apply(&fist, posed->local);
        posed_update_joints(posed, character);
        for (size_t hand = 0; hand < character->hands.count; hand++)
            check_hand(character->body, posed, &character->hands.items[hand]);
        posed_free(posed);
        hand_pose_free(&fist);
        character_free(character);
    }
}
