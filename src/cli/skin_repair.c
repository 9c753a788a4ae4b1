#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/run.h"
#include "cli/run_print.h"
#include "cli/skin_repair_from.h"
#include "formats/formats.h"
#include "report/json.h"
#include "skin/faults/symptom_result.h"
#include "suites/skin/repair_advice.h"

enum { SHOWN_VERTICES = 8 };

/* What `run` says of the written file; or, when there is none, of the body as it is. */
typedef struct Outcome {
    const char *out; /* or NULL */
    Exit status;
    StoredFindings findings;
} Outcome;

static const Option repair_options[] = {
    {"--diagnose", NULL, "say what would be mended, and write nothing"},
    {"--vertices", "LIST", "mend only these, as in 12,40-55", true},
    {"--from", "OTHER", "take the arms' weights from an earlier export or a base body"},
    {"--failure", "FAILURE", "read the body with the settings that found this failure"},
    {.sections = SECTION_MOTION},
    {FORCE_OPTION},
    {0},
};

static bool read_vertex(const char **text, unsigned long long *vertex)
{
    char *end = NULL;
    *text += strspn(*text, " ");
    if (!isdigit((unsigned char)**text))
        return false;
    *vertex = strtoull(*text, &end, 10);
    *text = end + strspn(end, " ");
    return true;
}

static bool choose_vertices(const char *list, const Body *body, bool *chosen, Error *error)
{
    for (const char *text = list;; text++) {
        unsigned long long first = 0, last = 0;
        bool ok = read_vertex(&text, &first);
        last = first;
        if (ok && *text == '-') {
            text++;
            ok = read_vertex(&text, &last);
        }
        if (!ok || last < first || (*text && *text != ','))
            return error_set(error, "--vertices: cannot read '%s'; write them as 12,40-55", list);
        if (last >= body->vertex_count)
            return error_set(error, "--vertices: %s has no vertex %llu; they run from 0 to %zu",
                             body->path, last, body->vertex_count - 1);
        memset(chosen + first, true, last - first + 1);
        if (!*text)
            return true;
    }
}

/* Another file may have skin for bones that have lost theirs. */
static bool choose_bones(const Args *args, const Character *character, bool *chosen, Error *error)
{
    bool any = args_has(args, "--from");
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        InfluenceList list = body_influences(character->body, vertex);
        for (size_t i = 0; i < list.count; i++)
            if (character->node_is_chosen[list.items[i].node])
                any = chosen[vertex] = true;
    }
    return any || error_set(error,
                            "--bones: no vertex of %s has weight on those bones; name the "
                            "bones that the region follows now",
                            character->body->path);
}

/* Leaves `chosen` NULL when no region is asked for. */
static bool choose_region(const Args *args, const Character *character, bool **chosen, Error *error)
{
    if (!args_has(args, "--vertices") && !args_has(args, "--bones"))
        return true;
    *chosen = NEW(bool, character->body->vertex_count);
    for (int i = 0; args_nth(args, "--vertices", i); i++)
        if (!choose_vertices(args_nth(args, "--vertices", i), character->body, *chosen, error))
            return false;
    return !args_has(args, "--bones") || choose_bones(args, character, *chosen, error);
}

static cJSON *vertices_json(const Body *body, const uint16_t *blame, unsigned bits)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (blame[vertex] & bits)
            cJSON_AddItemToArray(array, cJSON_CreateNumber((double)vertex));
    return array;
}

static cJSON *add_blames(cJSON *json, const char *key, const Body *body, const uint16_t *blame)
{
    cJSON *object = cJSON_AddObjectToObject(json, key);
    for (Blame kind = 0; kind < BLAME_COUNT; kind++) {
        cJSON *vertices = vertices_json(body, blame, 1U << kind);
        if (vertices->child)
            cJSON_AddItemToObject(object, blame_names[kind].code, vertices);
        else
            cJSON_Delete(vertices);
    }
    return object;
}

/* The vertices of repair's own checks, where the run too finds a fault. */
static void add_remaining(const Body *body, const Repair *repair, const Outcome *outcome,
                          cJSON *json)
{
    if (outcome->status != EXIT_FAULT) {
        cJSON_AddObjectToObject(json, "remaining");
        return;
    }
    cJSON *left = add_blames(json, "remaining", body, repair->remaining);
    FOR_EACH (const Finding, finding, repair->left.items, repair->left.count) {
        if (!finding->fails || finding->rule->blame != BLAME_NONE)
            continue;
        cJSON *vertices = cJSON_AddArrayToObject(left, finding->rule->code);
        for (size_t j = 0; j < finding->count && finding->rule->subject == OF_VERTICES; j++)
            cJSON_AddItemToArray(vertices, cJSON_CreateNumber(finding->items[j]));
    }
}

static void add_json(const Body *body, const Repair *repair, const Outcome *outcome, cJSON *json)
{
    json_add_string(json, "output", outcome->out);
    cJSON_AddItemToObject(json, "vertices", vertices_json(body, repair->mended, UINT16_MAX));
    add_blames(json, "mended", body, repair->mended);
    add_remaining(body, repair, outcome, json);
    cJSON_AddItemToObject(json, "findings", findings_json(&outcome->findings));
}

static void add_blame_lines(const Body *body, const uint16_t *blame, Text *text)
{
    for (Blame kind = 0; kind < BLAME_COUNT; kind++) {
        Text first = {0};
        size_t count = 0;
        for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
            if (blame[vertex] >> kind & 1 && count++ < SHOWN_VERTICES)
                text_addf(&first, "%s%zu", count > 1 ? ", " : "", vertex);
        if (count > 0)
            text_addf(text, "  %-14s %6zu  %s: %s%s\n", blame_names[kind].code, count,
                      blame_names[kind].meaning, text_string(&first),
                      count > SHOWN_VERTICES ? ", ..." : "");
        text_free(&first);
    }
}

static void add_report(const Body *body, const Repair *repair, const Outcome *outcome, Text *text)
{
    text_addf(text, "%s %zu of %zu vertices\n", outcome->out ? "mended" : "would mend",
              repair->mended_count, body->vertex_count);
    add_blame_lines(body, repair->mended, text);
    if (outcome->status == EXIT_FAULT && (outcome->out || repair->left.failed)) {
        text_add(text, "still wrong afterwards:\n");
        add_blame_lines(body, repair->remaining, text);
    } else if (outcome->status == EXIT_PASSED && outcome->out && repair->mended_count > 0) {
        text_add(text, "checked again: no fault is left\n");
    }
}

static bool *nodes_with_weight(const Body *body)
{
    bool *weighted = NEW(bool, body->node_count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        weighted[body->influences[i].node] = true;
    return weighted;
}

/* Away from the hands a region takes the weights of its rim, which wipes out a bone inside it. */
static void warn_of_emptied_bones(const Body *body, const Body *mended)
{
    bool *before = nodes_with_weight(body), *after = nodes_with_weight(mended);
    Text names = {0};
    for (size_t node = 0; node < body->node_count; node++)
        if (before[node] && !after[node])
            text_addf(&names, "%s%s", names.length ? ", " : "", body->nodes[node].name);
    if (names.length)
        warn("%s: these bones lose all their weight: %s; if that is not meant, choose a smaller "
             "region",
             body->path, text_string(&names));
    text_free(&names);
    free(before);
    free(after);
}

static void warn_of_choice(const Body *body, const Text *glb)
{
    Error ignored;
    Body *mended = body_load_bytes(body->path, glb->data, glb->length,
                                   &(BodyOptions){.allow_broken_weights = true}, &ignored);
    if (mended)
        warn_of_emptied_bones(body, mended);
    body_free(mended);
}

static const char *doubt_of(const Outcome *outcome)
{
    if (outcome->status != EXIT_INCONCLUSIVE)
        return NULL;
    FOR_EACH (const StoredFinding, finding, outcome->findings.items, outcome->findings.count)
        if (text_equal(finding->code, result_rules[0].code))
            return finding->message;
    return "no property could be judged";
}

static Exit tell_result(const Args *args, const Character *character, const Repair *repair,
                        const Outcome *outcome)
{
    Audit audit = audit_new(args, character);
    bool is_told = !audit.json;
    if (is_told)
        add_report(character->body, repair, outcome, &audit.report);
    else
        add_json(character->body, repair, outcome, audit.json);
    /* A diagnosis is a verdict on the input. */
    audit.findings.failed =
        outcome->status == EXIT_FAULT || (!outcome->out && repair->mended_count > 0);
    audit.findings.cannot_tell = doubt_of(outcome);
    tell_transfer(args, repair, &audit);
    Exit exit = audit_finish(&audit);
    if (is_told)
        print_findings(&outcome->findings, false);
    if (is_told && outcome->out)
        say("wrote %s\n", outcome->out);
    return exit;
}

/* The copy that repair worked on lacks what a conversion left out, so its weights go back. */
static bool convert_with_weights(const Body *body, const Model *copy, const char *path, Text *file,
                                 Error *error)
{
    Mesh mended;
    bool ok = mesh_read_skinned(copy, NULL, &mended, error);
    WeightSlot **slots = NEW(WeightSlot *, mended.primitive_count);
    for (size_t i = 0; i < mended.primitive_count; i++)
        slots[i] = mended.primitives[i].slots;
    ModelEdit edit = {body->model, mended.primitives, mended.primitive_count, slots,
                      .carries_surface = true};
    ok = ok && model_write(&edit, path, file, error);
    free((void *)slots);
    mesh_free(&mended);
    return ok;
}

static bool write_model(const Args *args, const Body *body, const Text *glb, const char *path,
                        Error *error)
{
    Text file = {0};
    Model *copy = model_open_bytes(body->path, glb->data, glb->length, error);
    bool ok =
        copy &&
        (model_is_converted(body->model) ? convert_with_weights(body, copy, path, &file, error)
                                         : model_write(&(ModelEdit){copy}, path, &file, error)) &&
        output_write(args, path, FILE_GLTF, &file, error);
    text_free(&file);
    model_free(copy);
    return ok;
}

static bool judge_file(const Args *args, const char *path, Outcome *outcome, Error *error)
{
    stored_findings_free(&outcome->findings);
    outcome->status = run_unrecorded(args, path, args->operands[0], &outcome->findings, error);
    return outcome->status != EXIT_BAD_INPUT;
}

static bool moves_skin(const Body *body, const Repair *repair)
{
    bool moves = false;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        moves |= (repair->mended[vertex] & ~(1U << BLAME_SUM)) != 0;
    return moves;
}

/* Repair tries harder poses than a run may draw, and knows nothing of waivers or skipped
 * properties. What the run lets pass must not change. */
static bool mend(const Args *args, RepairRequest request, Repair *repair, Outcome *outcome,
                 Error *error)
{
    const Config *config = args->config;
    if (!repair_character(&request, repair, error))
        return false;
    bool may_pass = !repair->failed_at_rest || config->waivers || config->skip || config->suites ||
                    request.character->body->engine != ENGINE_GLTF;
    bool is_doubted =
        may_pass && !request.only && !request.from && moves_skin(request.character->body, repair);
    if ((is_doubted || !outcome->out) && !judge_file(args, args->operands[0], outcome, error))
        return false;
    if (!is_doubted || outcome->status == EXIT_FAULT)
        return true;
    repair_free(repair);
    request.only_tidies = true;
    return repair_character(&request, repair, error);
}

static Exit repair_and_print(const Args *args, const Character *character, const Character *from,
                             const bool *chosen, Error *error)
{
    Outcome outcome = {args_has(args, "--diagnose") ? NULL : args->operands[1]};
    const char *out = outcome.out;
    BodySettings settings;
    if ((out && !check_model_output(args, out, error)) ||
        !read_body_settings(args, args->operands[0], &settings, error))
        return EXIT_BAD_INPUT;
    RepairRequest request = skin_repair_request(character, &settings);
    request.only = chosen;
    request.from = from;
    Repair repair;
    bool ok = mend(args, request, &repair, &outcome, error) &&
              (!out || (write_model(args, character->body, &repair.glb, out, error) &&
                        judge_file(args, out, &outcome, error)));
    if (ok && out)
        tell_of_conversion(character->body->model, out, "textures");
    if (ok && (chosen || from))
        warn_of_choice(character->body, &repair.glb);
    Exit exit = ok ? tell_result(args, character, &repair, &outcome) : EXIT_BAD_INPUT;
    stored_findings_free(&outcome.findings);
    repair_free(&repair);
    return exit;
}

static Exit run(const Args *args, Error *error)
{
    if (args->operand_count < 2 && !args_has(args, "--diagnose")) {
        error_write(error, "name the file to write after the body, or give --diagnose");
        return EXIT_BAD_INPUT;
    }
    Character *character = open_character_to_mend(args, args->operands[0], error);
    bool *chosen = NULL;
    Character *from = NULL;
    Exit exit =
        character && choose_region(args, character, &chosen, error) && open_from(args, &from, error)
            ? repair_and_print(args, character, from, chosen, error)
            : EXIT_BAD_INPUT;
    free(chosen);
    character_free(from);
    character_free(character);
    return exit;
}

const Command skin_repair_command = {
    .name = "skin repair",
    .operands = "IN [OUT]",
    .summary = "Mend bad weights, and write a new file",
    .details =
        "Mends what 'rigproof run' fails for its weights, from the collarbones to the fingertips.\n"
        "Nothing else in the file changes, nor does a body that passes. With --vertices or "
        "--bones\n"
        "it gives new weights to those vertices alone, faulty or not. Its findings and its exit\n"
        "code are those of 'rigproof run' on the file that it writes.\n"
        "With --from it mends nothing else, but gives the arms the weights of OTHER wherever they\n"
        "differ, faulty or not. OTHER may have another mesh, scale, pose or names of bones.",
    .example = "rigproof skin repair sample:misbound-patch mended.glb",
    .options = {repair_options, body_options, database_options, json_options},
    .run = run,
};
