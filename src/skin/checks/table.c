#include "skin/checks/table.h"

/* A check may read the findings of one above it that is also part of lint. */
#define SKIN_CHECKS(ROW)                                                                           \
    ROW(proof_check, .turns_joints_itself = true)                                                  \
    ROW(lint_check)                                                                                \
    ROW(engine_refusal_check)                                                                      \
    ROW(dual_quaternions_check)                                                                    \
    ROW(stored_weights_check)                                                                      \
    ROW(parked_vertices_check)                                                                     \
    ROW(adrift_pieces_check)                                                                       \
    ROW(slipped_skin_check)                                                                        \
    ROW(misplaced_skin_check)                                                                      \
    ROW(misparented_parts_check)                                                                   \
    ROW(unbound_meshes_check)                                                                      \
    ROW(joint_transforms_check)                                                                    \
    ROW(wrong_parents_check)                                                                       \
    ROW(bad_binds_check)                                                                           \
    ROW(stray_pivots_check)                                                                        \
    ROW(swapped_sides_check)                                                                       \
    ROW(torn_at_rest_check)                                                                        \
    ROW(far_levers_check)                                                                          \
    ROW(dead_hands_check)                                                                          \
    ROW(torn_edges_check, .measure_swept = sweep_max_strain, lanes_max_strain)                     \
    ROW(open_seams_check, .skin = sweep_skin_seams)                                                \
    ROW(shredded_patches_check, .skin = sweep_skin_patches)                                        \
    ROW(collapse_check, .skin = sweep_update_joints)                                               \
    ROW(self_intersection_check)                                                                   \
    ROW(poke_through_check)                                                                        \
    ROW(morph_spikes_check)                                                                        \
    ROW(impossible_joints_check, .skin = sweep_update_joints)                                      \
    ROW(jerky_motion_check)                                                                        \
    ROW(misfit_clips_check)                                                                        \
    ROW(flung_vertices_check, sweep_skin_hands, sweep_max_travel_cm, lanes_max_travel_cm,          \
        .turns_only_hands = true)

#define DECLARE(check, ...) extern const SkinCheck check;
SKIN_CHECKS(DECLARE)

#define LIST(check, ...) {&(check), __VA_ARGS__},
const CheckRow skin_checks[] = {SKIN_CHECKS(LIST){0}};
