#include <criterion/criterion.h>

#include "skin/character/character.h"
#include "tests/unit/skin/character/sample_body.h"

static Character *open_or_fail(const char *source)
{
    Error error;
    Character *character = character_open(source, NULL, &error);
    cr_assert_not_null(character, "%s", error.message);
    return character;
}

Test(character, hands_are_slices_of_the_list_of_joints)
{
    Character *character = open_or_fail("sample");
    const Joint *next = character->joints;
    cr_assert_eq(character->hands.count, 2);
    for (const Hand *hand = character->hands.items; hand < character->hands.items + 2; hand++) {
        cr_expect_eq(hand->joints, next);
        cr_expect_eq(hand->joints[0].role, ROLE_WRIST);
        for (; next < hand->joints + hand->joint_count; next++)
            cr_expect_eq(next->side, hand->side);
    }
    cr_expect_lt(next, character->joints + character->joint_count);
    for (; next < character->joints + character->joint_count; next++)
        cr_expect_not(character->node_in_hand[next->node]);
    character_free(character);
}

Test(character, joints_and_nodes_lead_to_each_other)
{
    Character *character = open_or_fail("sample:figure");
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        int above = character->body->nodes[joint->node].parent;
        cr_expect_eq(character_joint_at(character, joint->node), joint);
        if (joint->role == ROLE_COLLARBONE)
            cr_expect(joint->parent == NO_JOINT && !character_moves_node(character, above));
        else
            cr_expect_eq(character->joints[joint->parent].node, above);
    }
    character_free(character);
}

Test(character, a_joint_takes_the_ranges_of_its_role)
{
    Character *character = open_or_fail("sample");
    JointRanges ranges = joint_ranges_default();
    ranges.of[ROLE_WRIST][AXIS_TWIST].high_deg = 77;
    character_set_ranges(character, &ranges);
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        cr_expect_eq(joint->ranges[AXIS_TWIST].high_deg == 77, joint->role == ROLE_WRIST);
    }
    character_free(character);
}

Test(character, another_body_keeps_the_joints_and_has_its_own_judged_skin)
{
    Character *original = open_or_fail("sample:figure");
    Body *body = sample_body_or_fail("sample:figure");
    size_t vertex = 0;
    while (original->vertex_is_judged[vertex])
        vertex++;
    body->influences[body->influence_start[vertex]].node = original->joints[0].node;

    Character *other = character_with_body(original, body);
    cr_expect(other->joints == original->joints && other->size == original->size);
    cr_expect(other->vertex_is_judged[vertex] && !original->vertex_is_judged[vertex]);
    character_free(other);
    cr_expect_null(character_cannot_tell(original));
    character_free(original);
}
