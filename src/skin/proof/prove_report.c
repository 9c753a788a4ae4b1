#include "skin/proof/prove_report.h"

#include "base/memory.h"
#include "skin/faults/repair_command.h"
#include "skin/pose/pose_file.h"

enum { VERTICES_LISTED = 12 };

static void add_counts(const char *kind, PairCounts counts, Text *text)
{
    text_addf(text, "%s: %zu in the hands, %zu left open by the bound, %zu torn, %zu undecided\n",
              kind, counts.all, counts.open, counts.torn, counts.undecided);
}

static void add_witness(const Character *character, const Witness *witness, Text *text)
{
    const ModelNode *nodes = character->body->nodes;
    const ProofPair *pair = &witness->pair;
    for (size_t i = 0; i < witness->turn_count; i++) {
        const JointTurn *turn = &witness->turns[i];
        text_addf(text, "%s %s by", i ? "and" : "witness: turn", nodes[turn->joint->node].name);
        const char *comma = "";
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++)
            if (turn->angles_deg[axis] != 0) {
                text_addf(text, "%s %s %g°", comma, joint_axis_name(axis), turn->angles_deg[axis]);
                comma = ",";
            }
        text_add(text, "\n");
    }
    text_addf(text, "%s %u-%u: %.2f cm at rest, %.2f posed, limit %.2f",
              pair->is_seam ? "open seam" : "torn edge", pair->ends.a, pair->ends.b, pair->rest_cm,
              witness->posed_cm, pair->limit_cm);
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = end ? pair->ends.b : pair->ends.a;
        text_addf(text, "; %u follows ", vertex);
        character_add_bones(character, vertex, text);
    }
    text_add(text, "\n");
    if (witness->turn_count > 0)
        text_addf(text, "bone to blame: %s\n", nodes[witness->turns[0].joint->node].name);
}

void proof_add_report(const Character *character, const Proof *proof, Text *text)
{
    add_counts("edges", proof->edges, text);
    add_counts("seams", proof->seams, text);
    if (proof->verdict != PROOF_TORN)
        return;
    add_witness(character, &proof->witness, text);
    text_add(text, "vertices to blame:");
    size_t listed = 0;
    for (size_t v = 0; v < character->body->vertex_count && listed < VERTICES_LISTED; v++)
        if (proof->blamed[v])
            text_addf(text, "%s %zu", listed++ ? "," : "", v);
    if (listed < proof->blamed_count)
        text_addf(text, " and %zu more", proof->blamed_count - listed);
    text_add(text, "\n");
    repair_command_add(character, text);
}

void proof_add_ranges(const Character *character, Text *text)
{
    for (JointRole role = 0; role < ROLE_COUNT; role++) {
        text_addf(text, "range of %s:", joint_roles[role].name);
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = character->ranges.of[role][axis];
            text_addf(text, "%s %s %g° to %g°", axis ? "," : "", joint_axis_name(axis),
                      range.low_deg, range.high_deg);
        }
        text_add(text, "\n");
    }
}

void witness_add_pose_file(const Character *character, const Witness *witness, Text *bytes)
{
    PoseFile file = {0};
    for (size_t i = 0; i < witness->turn_count; i++) {
        const JointTurn *turn = &witness->turns[i];
        *APPEND(file.bones, file.bone_count) =
            (NamedRotation){pose_bone_name(character->body, turn->joint->node),
                            joint_rotation(&character->skeleton, turn->joint, turn->angles_deg)};
    }
    pose_file_sort(&file);
    char *text = pose_file_text(&file);
    text_add(bytes, text);
    free(text);
    pose_file_free(&file);
}
