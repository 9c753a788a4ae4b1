/* What every row of the table of operations must hold to. */
#include <criterion/criterion.h>

#include "rigproof/subject.h"
#include "solver/subject.h"

/* The end of the last byte that the field describes. */
static size_t end_of(const Field *field)
{
    size_t size = field->kind == FIELD_NAME   ? sizeof(int)
                  : field->kind == FIELD_FLAG ? sizeof(bool)
                  : field->kind == FIELD_LIST ? (size_t)field->count * field->stride
                                              : (size_t)field->count * sizeof(double);
    for (const Field *member = field->members; field->kind == FIELD_OBJECT && member->key; member++)
        size = end_of(member) > size ? end_of(member) : size;
    return field->offset + size;
}

Test(operations, each_has_a_bit_and_a_library_function_of_its_own)
{
    for (int i = 0; operations[i]; i++) {
        const Operation *one = operations[i];
        cr_expect_eq(__builtin_popcount(one->ability), 1, "%s", one->name);
        cr_expect(one->ability & SUBJECT_OPERATIONS, "%s", one->name);
        cr_expect_str_eq(subject_lack(~one->ability, one->ability), one->lack);
        cr_expect_lt(one->library_offset, sizeof(RigproofSubject), "%s", one->name);
        for (int other = 0; other < i; other++) {
            cr_expect_str_neq(one->name, operations[other]->name);
            cr_expect_neq(one->ability, operations[other]->ability, "%s", one->name);
            cr_expect_neq(one->library_offset, operations[other]->library_offset, "%s", one->name);
        }
    }
}

Test(operations, fields_lie_within_their_structs)
{
    for (int i = 0; operations[i]; i++) {
        const Operation *one = operations[i];
        for (const Field *field = one->request; field->key; field++)
            cr_expect_leq(end_of(field), one->request_size, "%s: %s", one->name, field->key);
        for (const Field *field = one->answer; field->key; field++)
            cr_expect_leq(end_of(field), one->answer_size, "%s: %s", one->name, field->key);
    }
}

Test(operations, a_nan_is_found_at_any_depth_of_an_answer)
{
    ArmPlacement placement = {0};
    cr_expect(fields_are_finite(forward_operation.answer, &placement));
    placement.parts[ARM_ROD].rotation.w = NAN;
    cr_expect_not(fields_are_finite(forward_operation.answer, &placement));

    JackState state = {.phase = JACK_DONE, .reachable = true};
    cr_expect(fields_are_finite(jack_operation.answer, &state));
    state.pose.finger_curl[ARM_LITTLE] = INFINITY;
    cr_expect_not(fields_are_finite(jack_operation.answer, &state));
}
