#include "base/memory.h"
#include "base/random.h"
#include "skin/checks/table.h"
#include "skin/kernels/sweep.h"
#include "skin/pose/pose_file.h"
#include "tests/unit/corpus.h"

static Character *open_or_fail(const char *source)
{
    Error error;
    Character *character = character_open(source, NULL, &error);
    cr_assert_not_null(character, "%s", error.message);
    return character;
}

/* The pose files come from an animator's clip, so they say which way each finger really bends. */
Test(hand, flex_axes_agree_with_an_animated_fist)
{
    CorpusPath body = corpus_path("bodies/human-male.glb");
    Character *character = open_or_fail(body.text);
    PoseFile file, rest;
    HandPose fist;
    Error error;
    cr_assert(pose_file_read(corpus_path("poses/pose_fist.json").text, &file, &error));
    cr_assert(pose_file_read(corpus_path("poses/canonical_rest.json").text, &rest, &error));
    pose_file_fit(&file, &rest, character, &fist);
    Posed *posed = posed_new(character);
    hand_pose_apply(&fist, posed->local);
    int compared = 0;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int j = 0; j < hand->joint_count; j++) {
            const Joint *joint = &hand->joints[j];
            if (joint->role != ROLE_PHALANX || joint->digit == DIGIT_THUMB)
                continue;
            Quat turn = quat_mul(quat_inverse(character->skeleton.rest[joint->node].rotation),
                                 posed->local[joint->node].rotation);
            double off_rad = vec3_angle_rad(quat_to_rotation_vector(turn), joint->axes[AXIS_FLEX]);
            cr_expect_lt(degrees(off_rad), 30, "%s", character->body->nodes[joint->node].name);
            compared++;
        }
    }
    cr_expect_eq(compared, 24);
    posed_free(posed);
    hand_pose_free(&fist);
    pose_file_free(&file);
    pose_file_free(&rest);
    character_free(character);
}

Test(hand, ranges_are_about_the_straight_hand)
{
    Character *straight = open_or_fail("sample:figure");
    Character *curled = open_or_fail("sample:curled-rest");
    const Hand *hand = curled->hands.items;
    cr_expect_float_eq(curled->size, straight->size, 1e-4);
    FOR_EACH (const Joint, joint, hand->joints, hand->joint_count) {
        if (joint->role != ROLE_PHALANX || joint->digit == DIGIT_THUMB)
            continue;
        AngleRange range = curled->ranges.of[ROLE_PHALANX][AXIS_FLEX];
        cr_expect_gt(joint->rest_flex_deg, 30);
        cr_expect_float_eq(joint->rest_flex_deg + joint->ranges[AXIS_FLEX].low_deg, range.low_deg,
                           5);
        cr_expect_float_eq(joint->rest_flex_deg + joint->ranges[AXIS_FLEX].high_deg, range.high_deg,
                           5);
    }
    character_free(curled);
    character_free(straight);
}

/* Turns both hands by the same angles. */
static void pose_at_random(const Character *character, uint64_t seed, Posed *posed)
{
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        Random random = {seed};
        for (int j = 0; j < hand->joint_count; j++) {
            const AngleRange *ranges = character->ranges.of[hand->joints[j].role];
            double angles_deg[AXIS_COUNT];
            for (int axis = 0; axis < AXIS_COUNT; axis++)
                angles_deg[axis] =
                    random_between(&random, ranges[axis].low_deg, ranges[axis].high_deg);
            posed->local[hand->joints[j].node].rotation =
                joint_rotation(&character->skeleton, &hand->joints[j], angles_deg);
        }
    }
}

Test(hand, equal_angles_move_the_hands_as_mirror_images)
{
    Character *character = open_or_fail("sample");
    Posed *posed = posed_new(character);
    pose_at_random(character, 1, posed);
    posed_update(posed, character);
    size_t half = character->body->vertex_count / 2;
    double most_cm = 0;
    for (size_t i = 0; i < half; i++) {
        Vec3 left = posed->vertices_cm[i], right = posed->vertices_cm[half + i];
        most_cm = worse(most_cm, vec3_distance(vec3(-left.x, left.y, left.z), right));
    }
    cr_expect_lt(most_cm, 1e-3);
    posed_free(posed);
    character_free(character);
}

static double measure_of(const char *property, const Character *character, const Posed *posed)
{
    Inspector *inspector = inspector_new(character);
    Findings findings =
        skin_inspect(skin_check_of(property), (Inspection){inspector, IN_NAMED_POSE, posed});
    double measure = findings.measure;
    findings_free(&findings);
    inspector_free(inspector);
    return measure;
}

Test(sweep, skipping_still_vertices_changes_no_measure)
{
    Character *character = open_or_fail("sample:thigh-on-hand");
    Posed *quick = posed_new(character), *whole = posed_new(character);
    Sweep sweep;
    sweep_init(&sweep, character);
    cr_expect_lt(sweep.vertex_count, character->body->vertex_count);
    for (uint64_t seed = 0; seed < 10; seed++) {
        pose_at_random(character, seed, quick);
        pose_at_random(character, seed, whole);
        sweep_skin(&sweep, character, quick);
        posed_update(whole, character);
        cr_expect_float_eq(sweep_max_strain(&sweep, character, quick),
                           measure_of("skin.named_poses", character, whole), 1e-9);
        cr_expect_float_eq(sweep_max_travel_cm(&sweep, character, quick),
                           measure_of("skin.named_travel", character, whole), 1e-9);
    }
    quick->vertices_cm[sweep.hand_vertices[0]].x = NAN;
    cr_expect(isnan(sweep_max_strain(&sweep, character, quick)));
    cr_expect(isnan(sweep_max_travel_cm(&sweep, character, quick)));
    cr_expect(isnan(measure_of("skin.named_poses", character, quick)));
    sweep_free(&sweep);
    posed_free(quick);
    posed_free(whole);
    character_free(character);
}

Test(thresholds, the_tear_limit_has_a_floor_a_ratio_and_a_cap)
{
    Thresholds doubled = thresholds_at_size(thresholds_default(), 2);
    cr_expect_eq(tear_limit_cm(&doubled, 0.01, doubled.tear_growth_cm), 6);
    cr_expect_eq(tear_limit_cm(&doubled, 2, doubled.tear_growth_cm), 10);
    cr_expect_eq(tear_limit_cm(&doubled, 10, doubled.tear_growth_cm), 26);
}
