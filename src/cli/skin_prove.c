#include "base/memory.h"
#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/skin_prove_cover.h"
#include "picture/body_picture.h"
#include "skin/faults/lint.h"
#include "skin/proof/prove_report.h"

static const Option options[] = {
    {"--witness", "POSE.json", "write the pose that tears, if there is one"},
    {"--png", "FILE", "draw that pose beside the rest pose"},
    {"--poses", "DIR", "pose files to compare with the ranges"},
    {"--cover", NULL, "widen the ranges to hold those poses and the clips"},
    {"--steps", "N", "the search's budget (default 20000000, a few seconds)"},
    {0},
};

static void witness_add_png(const Character *character, const Witness *witness, Text *bytes)
{
    Posed *posed = posed_new(character);
    witness_apply(witness, character, posed);
    posed_update(posed, character);
    uint32_t ends[] = {witness->pair.ends.a, witness->pair.ends.b};
    PictureDef def = {FRAME_FAULT,
                      .heat = true,
                      .beside_rest = true,
                      .vertices = ends,
                      .vertex_count = COUNT_OF(ends),
                      .title = character->body->path};
    picture_png(character, posed, &def, bytes);
    posed_free(posed);
}

static const struct {
    const char *option;
    FileKind kind;
    void (*add)(const Character *character, const Witness *witness, Text *bytes);
} outputs[] = {{"--witness", FILE_POSE, witness_add_pose_file},
               {"--png", FILE_PNG, witness_add_png}};

static bool check_outputs(const Args *args, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (!output_check(args, args_string(args, outputs[i].option, NULL), outputs[i].kind, error))
            return false;
    return true;
}

static bool write_outputs(const Args *args, const Character *character, const Proof *proof,
                          Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(outputs); i++) {
        const char *path = args_string(args, outputs[i].option, NULL);
        Text bytes = {0};
        if (path && proof->verdict == PROOF_TORN) {
            outputs[i].add(character, &proof->witness, &bytes);
            ok = output_write(args, path, outputs[i].kind, &bytes, error);
        } else if (path) {
            warn("no pose was found to tear, so %s was not written", path);
        }
        text_free(&bytes);
    }
    return ok;
}

static void warn_of_unchecked(const Character *character)
{
    Text stray = {0};
    if (character_add_stray_bones(character, &stray) > 0)
        warn("the proof does not turn these bones, which are in a hand but in no finger: %s",
             text_string(&stray));
    text_free(&stray);
    if (character->has_chosen_bones)
        warn("the proof turns only wrists and fingers, and not the chosen bones");
    if (character->body->unweighted_count > 0)
        warn("%zu vertices have no weight, and are not checked", character->body->unweighted_count);
}

/* Faults that a proof would seem to rule out, and does not. */
static void warn_of_hollow_proof(const Character *character)
{
    warn_of_dead_hands(character);
    Lint lint = lint_character(character);
    if (lint.findings[LINT_TORN_AT_REST].count > 0)
        warn("the proof measures from the rest pose, which is already torn; see 'rigproof skin "
             "lint'");
    if (lint.findings[LINT_ADRIFT_PIECE].count > 0)
        warn("a loose piece is left behind by its finger, though nothing tears; see 'rigproof skin "
             "lint'");
    lint_free(&lint);
}

static void add_counts(cJSON *json, const char *kind, PairCounts counts)
{
    static const char *const states[] = {"hand", "open", "torn", "undecided"};
    size_t numbers[] = {counts.all, counts.open, counts.torn, counts.undecided};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        char key[32];
        text_put(key, sizeof key, "%s_%s", states[i], kind);
        cJSON_AddNumberToObject(json, key, (double)numbers[i]);
    }
}

static const char *const angle_keys[AXIS_COUNT] = {"flex_deg", "spread_deg", "twist_deg"};

static void add_witness(cJSON *json, const Body *body, const Witness *witness)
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
            cJSON_AddNumberToObject(turn, angle_keys[axis], witness->turns[i].angles_deg[axis]);
    }
}

static void add_ranges(cJSON *json, const JointRanges *ranges)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        cJSON *item = cJSON_AddObjectToObject(json, joint_roles[role].name);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = ranges->of[role][axis];
            json_add_numbers(item, angle_keys[axis], (double[]){range.low_deg, range.high_deg}, 2);
        }
    }
}

static void print_json(const Character *character, const Proof *proof, const Coverage *coverage)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "verdict", proof_verdict_name(proof->verdict));
    json_add_string(json, "reason", proof->reason);
    json_add_string(json, "body", character->body->path);
    cJSON_AddNumberToObject(json, "size", character->size);
    add_counts(json, "edges", proof->edges);
    add_counts(json, "seams", proof->seams);
    cJSON_AddNumberToObject(json, "steps", (double)proof->steps);
    if (proof->verdict == PROOF_TORN)
        add_witness(cJSON_AddObjectToObject(json, "witness"), character->body, &proof->witness);
    else
        cJSON_AddNullToObject(json, "witness");
    cJSON *vertices = cJSON_AddArrayToObject(json, "vertices");
    for (size_t v = 0; v < character->body->vertex_count; v++)
        if (proof->blamed[v])
            cJSON_AddItemToArray(vertices, cJSON_CreateNumber((double)v));
    add_ranges(cJSON_AddObjectToObject(json, "ranges"), &character->ranges);
    coverage_add_json(coverage, character->body, json);
    say_json(json);
}

static void print_text(const Character *character, const Proof *proof, const Coverage *coverage)
{
    say("%s, size %.4g\n", character->body->path, character->size);
    say_verdict(proof_verdict_name(proof->verdict), 0);
    say(": %s\n", proof->reason ? proof->reason
                  : proof->verdict == PROOF_TORN
                      ? "a pose within the ranges breaks the skin"
                      : "no pose within the ranges tears an edge or opens a seam");
    Text text = {0};
    proof_add_report(character, proof, &text);
    proof_add_ranges(character, &text);
    say("%s", text_string(&text));
    text_free(&text);
    coverage_say(coverage, character->body);
}

static Exit prove(const Args *args, const Character *character, const Coverage *coverage,
                  uint64_t steps, Error *error)
{
    static const Exit exits[] = {[PROOF_UNDECIDED] = EXIT_INCONCLUSIVE,
                                 [PROOF_PROVED] = EXIT_PASSED,
                                 [PROOF_TORN] = EXIT_FAULT};
    warn_of_unchecked(character);
    Proof proof = prove_character(character, steps);
    if (proof.verdict == PROOF_PROVED)
        warn_of_hollow_proof(character);
    Exit exit = EXIT_BAD_INPUT;
    if (write_outputs(args, character, &proof, error)) {
        (args_has(args, "--json") ? print_json : print_text)(character, &proof, coverage);
        exit = exits[proof.verdict];
    }
    proof_free(&proof);
    return exit;
}

static Exit run(const Args *args, Error *error)
{
    int64_t steps = PROOF_DEFAULT_STEPS;
    if (!args_integer(args, "--steps", 0, INT64_C(1) << 50, &steps, error))
        return EXIT_BAD_INPUT;
    Character *character = open_character(args, args->operands[0], error);
    Coverage coverage = {0};
    Exit exit = EXIT_BAD_INPUT;
    if (character && coverage_read(args, character, &coverage, error) &&
        check_outputs(args, error)) {
        if (coverage.is_widened)
            character_set_ranges(character, &coverage.wide);
        exit = prove(args, character, &coverage, (uint64_t)steps, error);
    }
    coverage_free(&coverage);
    character_free(character);
    return exit;
}

const Command skin_prove_command = {
    .name = "skin prove",
    .operands = "BODY",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Prove that no pose in range tears a hand, or find one that does",
    .details =
        "Exits 0 when proved, 1 when torn and 3 when undecided. To see a witness again, run\n"
        "'rigproof skin stretch BODY --pose POSE.json --direct'.",
    .example = "rigproof skin prove sample:wrong-finger --witness tear.json --png tear.png",
    .options = {options, canonical_options, clip_source_options, body_options, json_options},
    .run = run,
};
