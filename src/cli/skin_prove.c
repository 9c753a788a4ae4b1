#include "base/memory.h"
#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/pose_files.h"
#include "cli/setup.h"
#include "cli/skin_prove_cover.h"
#include "picture/body_picture.h"
#include "skin/pose/pose_file.h"
#include "skin/proof/prove.h"

static const Option options[] = {
    {"--witness", "POSE.json", "write the pose that tears, if there is one"},
    {"--png", "FILE", "draw that pose beside the rest pose"},
    {"--poses", "DIR", "pose files to compare with the ranges"},
    {"--cover", NULL, "widen the ranges to hold those poses and the clips"},
    {"--steps", "N", "the search's budget (default 20000000, a few seconds)"},
    {0},
};

static void add_pose_file(const Character *character, const Finding *finding, Text *bytes)
{
    hand_pose_add_file(character->body, &finding->witness, bytes);
}

static void add_png(const Character *character, const Finding *finding, Text *bytes)
{
    Posed *posed = posed_new(character);
    hand_pose_apply(&finding->witness, posed->local);
    posed_update(posed, character);
    uint32_t ends[] = {finding->worst_items.a, finding->worst_items.b};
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
    void (*add)(const Character *character, const Finding *finding, Text *bytes);
} outputs[] = {{"--witness", FILE_POSE, add_pose_file}, {"--png", FILE_PNG, add_png}};

static bool check_outputs(const Args *args, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (!output_check(args, args_string(args, outputs[i].option, NULL), outputs[i].kind, error))
            return false;
    return true;
}

static bool write_outputs(const Args *args, const Character *character, const Finding *torn,
                          Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(outputs); i++) {
        const char *path = args_string(args, outputs[i].option, NULL);
        Text bytes = {0};
        if (path && torn) {
            outputs[i].add(character, torn, &bytes);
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
    if (character->body->unweighted_count > 0)
        warn("%zu vertices have no weight, and are not checked", character->body->unweighted_count);
}

/* Faults that a proof would seem to rule out, and does not. */
static void warn_of_hollow_proof(const Character *character)
{
    warn_of_dead_hands(character);
    Audit lint = audit_make(&(Args){0}, "lint", character, (Inspection){0});
    FOR_EACH (const Finding, finding, lint.findings.items, lint.findings.count)
        if (finding->rule->severity == SEVERITY_ERROR)
            warn("no proof covers this: %s; see 'rigproof skin lint'", finding->rule->meaning);
    audit_free(&lint);
}

static Exit prove(const Args *args, const Character *character, const Coverage *coverage,
                  uint64_t steps, Error *error)
{
    warn_of_unchecked(character);
    Audit audit = audit_make(args, "prove", character, (Inspection){.proof_steps = &steps});
    audit_advise_repair(args, &audit);
    const Finding *torn = audit.findings.items;
    if (!write_outputs(args, character, torn, error)) {
        audit_free(&audit);
        return EXIT_BAD_INPUT;
    }
    audit.word = torn ? "torn" : audit.findings.cannot_tell ? "undecided" : "proved";
    if (!torn && !audit.findings.cannot_tell)
        warn_of_hollow_proof(character);
    bool is_text = !audit.json;
    if (!is_text)
        coverage_add_json(coverage, character->body, audit.json);
    Exit exit = audit_finish(&audit);
    if (is_text)
        coverage_say(coverage, character->body);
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
    .summary = "Prove that no pose in range tears an arm or a hand, or find one that does",
    .details =
        "Exits 0 when proved, 1 when torn and 3 when undecided. To see a witness again, run\n"
        "'rigproof skin stretch BODY --pose POSE.json --direct'.",
    .example = "rigproof skin prove sample:wrong-finger --witness tear.json --png tear.png",
    .options = {options, canonical_options, clip_source_options, body_options, json_options},
    .run = run,
};
