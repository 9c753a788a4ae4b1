/* The proof as a check: its findings, and its verdict in words and in JSON. */
#include "base/memory.h"
#include "harness/cause_labels.h"
#include "skin/faults/check.h"
#include "skin/proof/prove.h"

enum { TEARS, OPENS };

static const Rule rules[] = {
    {"tears-in-range", SEVERITY_ERROR, OF_VERTICES, "some pose within the ranges tears an edge",
     .blame = BLAME_TEAR},
    {"opens-in-range", SEVERITY_ERROR, OF_VERTICES, "some pose within the ranges opens a seam",
     .blame = BLAME_SEAM},
    {0},
};

static void add_counts(const char *kind, PairCounts counts, Text *text)
{
    text_addf(text,
              "%s: %zu in the hands, %zu in the arms, %zu left open by the bound, %zu torn, %zu "
              "undecided\n",
              kind, counts.in_hand, counts.all - counts.in_hand, counts.open, counts.torn,
              counts.undecided);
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
    report_add_ends(character, pair->ends, text);
    if (witness->turn_count > 0)
        text_addf(text, BONE_LABEL "%s\n", nodes[witness->turns[0].joint->node].name);
}

/* Those that bear on the verdict: of the joints that break the skin, or else of all. */
static void add_ranges(const Character *character, const Proof *proof, Text *text)
{
    bool is_told[ROLE_COUNT] = {0};
    for (size_t i = 0; proof->verdict != PROOF_TORN && i < character->joint_count; i++)
        is_told[character->joints[i].role] = true;
    for (int i = 0; proof->verdict == PROOF_TORN && i < (int)proof->witness.turn_count; i++)
        is_told[proof->witness.turns[i].joint->role] = true;
    for (JointRole role = 0; role < ROLE_COUNT; role++) {
        if (!is_told[role])
            continue;
        text_addf(text, "range of %s:", joint_roles[role].name);
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = character->ranges.of[role][axis];
            text_addf(text, "%s %s %g° to %g°", axis ? "," : "", joint_axis_name(axis),
                      range.low_deg, range.high_deg);
        }
        text_add(text, "\n");
    }
}

static void add_report(const Character *character, const Proof *proof, const uint32_t *blamed,
                       Text *text)
{
    if (proof->verdict != PROOF_UNDECIDED)
        text_add(text, proof->verdict == PROOF_TORN
                           ? "a pose within the ranges breaks the skin\n"
                           : "no pose within the ranges tears an edge or opens a seam\n");
    add_counts("edges", proof->edges, text);
    add_counts("seams", proof->seams, text);
    if (proof->verdict == PROOF_TORN) {
        add_witness(character, &proof->witness, text);
        text_add(text, VERTICES_LABEL);
        report_add_numbers(blamed, proof->blamed_count, BLAMED_VERTICES_LISTED, text);
        text_add(text, "\n");
    }
    add_ranges(character, proof, text);
}

static void add_counts_json(cJSON *json, const char *kind, PairCounts counts)
{
    static const char *const states[] = {"hand", "arm", "open", "torn", "undecided"};
    size_t numbers[] = {counts.in_hand, counts.all - counts.in_hand, counts.open, counts.torn,
                        counts.undecided};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        char key[32];
        text_put(key, sizeof key, "%s_%s", states[i], kind);
        cJSON_AddNumberToObject(json, key, (double)numbers[i]);
    }
}

static void add_witness_json(cJSON *json, const Body *body, const Witness *witness)
{
    json_add_string(json, "kind", witness->pair.is_seam ? "seam" : "edge");
    cJSON_AddNumberToObject(json, "a", witness->pair.ends.a);
    cJSON_AddNumberToObject(json, "b", witness->pair.ends.b);
    cJSON_AddNumberToObject(json, "rest_cm", witness->pair.rest_cm);
    cJSON_AddNumberToObject(json, "posed_cm", witness->posed_cm);
    cJSON_AddNumberToObject(json, "limit_cm", witness->pair.limit_cm);
    json_add_string(json, "bone",
                    witness->turn_count ? body->nodes[witness->turns[0].joint->node].name : NULL);
    cJSON *turns = cJSON_AddArrayToObject(json, "turns");
    for (size_t i = 0; i < witness->turn_count; i++) {
        cJSON *turn = json_append_object(turns);
        json_add_string(turn, "bone", body->nodes[witness->turns[i].joint->node].name);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            cJSON_AddNumberToObject(turn, joint_axis_keys[axis],
                                    witness->turns[i].angles_deg[axis]);
    }
}

static void add_ranges_json(cJSON *json, const JointRanges *ranges)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        cJSON *item = cJSON_AddObjectToObject(json, joint_roles[role].name);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = ranges->of[role][axis];
            json_add_numbers(item, joint_axis_keys[axis], (double[]){range.low_deg, range.high_deg},
                             2);
        }
    }
}

static void add_json(const Character *character, const Proof *proof, const uint32_t *blamed,
                     cJSON *json)
{
    add_counts_json(json, "edges", proof->edges);
    add_counts_json(json, "seams", proof->seams);
    cJSON_AddNumberToObject(json, "steps", (double)proof->steps);
    if (proof->verdict == PROOF_TORN)
        add_witness_json(cJSON_AddObjectToObject(json, "witness"), character->body,
                         &proof->witness);
    else
        cJSON_AddNullToObject(json, "witness");
    cJSON *vertices = cJSON_AddArrayToObject(json, "vertices");
    for (size_t i = 0; i < proof->blamed_count; i++)
        cJSON_AddItemToArray(vertices, cJSON_CreateNumber(blamed[i]));
    add_ranges_json(cJSON_AddObjectToObject(json, "ranges"), &character->ranges);
}

static void note_witness(const Character *character, const Witness *witness, Findings *findings)
{
    const Rule *rule = &rules[witness->pair.is_seam ? OPENS : TEARS];
    HandPose *pose = &findings_note_pair(findings, rule, witness->pair.ends, 1)->witness;
    pose->name = text_copy("witness");
    for (size_t i = 0; i < witness->turn_count; i++) {
        const JointTurn *turn = &witness->turns[i];
        *APPEND(pose->bones, pose->bone_count) = (PosedBone){
            turn->joint->node, joint_rotation(&character->skeleton, turn->joint, turn->angles_deg)};
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    Proof proof = prove_character(character, inspection->proof_steps ? *inspection->proof_steps
                                                                     : PROOF_DEFAULT_STEPS);
    /* First, so that its finding is the one shown. */
    if (proof.verdict == PROOF_TORN)
        note_witness(character, &proof.witness, findings);
    uint32_t *blamed = NEW(uint32_t, proof.blamed_count), *next = blamed;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        if (proof.blamed[vertex])
            *next++ = vertex;
        if (proof.blamed[vertex] & ENDS_TORN_EDGE)
            findings_note(findings, &rules[TEARS], vertex, 0);
        if (proof.blamed[vertex] & ENDS_OPEN_SEAM)
            findings_note(findings, &rules[OPENS], vertex, 0);
    }
    findings->measure = (double)(proof.edges.torn + proof.seams.torn);
    double most_torn = findings->measure + (double)(proof.edges.undecided + proof.seams.undecided);
    if (proof.reason)
        findings->cannot_tell = proof.reason;
    else if (findings->measure <= inspection->limit && !(most_torn <= inspection->limit))
        findings->cannot_tell = "the search stopped after a tear, and more edges and seams may "
                                "tear than the config's limit allows";
    if (inspection->report)
        add_report(character, &proof, blamed, inspection->report);
    if (inspection->json)
        add_json(character, &proof, blamed, inspection->json);
    free(blamed);
    proof_free(&proof);
}

const SkinCheck proof_check = {
    rules,
    inspect,
    "prove",
    "edges and seams",
    .claims = {{"skin.proof", "It is proved that no pose within the ranges tears an edge or opens "
                              "a seam of an arm or a hand."}},
    .is_costly = true,
};
