#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/skin_output.h"
#include "skin/repair/repair.h"

enum { SHOWN_VERTICES = 8 };

static const Option repair_options[] = {
    {"--diagnose", NULL, "say what would be mended, and write nothing"},
    {"--vertices", "LIST", "mend only these, as in 12,40-55", true},
    {"--failure", "FAILURE", "read the body with the settings that found this failure"},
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

static bool choose_bones(const Character *character, bool *chosen, Error *error)
{
    bool any = false;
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
    return !args_has(args, "--bones") || choose_bones(character, *chosen, error);
}

typedef struct Outcome {
    const Body *body;
    const char *out; /* NULL when diagnosing */
    Repair repair;
    AuditVerdict verdict;
} Outcome;

static cJSON *vertices_json(const Body *body, const uint16_t *blame, unsigned bits)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (blame[vertex] & bits)
            cJSON_AddItemToArray(array, cJSON_CreateNumber((double)vertex));
    return array;
}

static void add_blames(cJSON *json, const char *key, const Body *body, const uint16_t *blame)
{
    cJSON *object = cJSON_AddObjectToObject(json, key);
    for (Blame kind = 0; kind < BLAME_COUNT; kind++) {
        cJSON *vertices = vertices_json(body, blame, 1U << kind);
        if (vertices->child)
            cJSON_AddItemToObject(object, blame_names[kind].code, vertices);
        else
            cJSON_Delete(vertices);
    }
}

static void print_json(const Outcome *outcome)
{
    cJSON *json = audit_json(outcome->verdict);
    json_add_string(json, "output", outcome->out);
    cJSON_AddItemToObject(json, "vertices",
                          vertices_json(outcome->body, outcome->repair.mended, UINT16_MAX));
    add_blames(json, "mended", outcome->body, outcome->repair.mended);
    add_blames(json, "remaining", outcome->body, outcome->repair.remaining);
    say_json(json);
}

static void say_blames(const Body *body, const uint16_t *blame)
{
    for (Blame kind = 0; kind < BLAME_COUNT; kind++) {
        Text first = {0};
        size_t count = 0;
        for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
            if (blame[vertex] >> kind & 1 && count++ < SHOWN_VERTICES)
                text_addf(&first, "%s%zu", count > 1 ? ", " : "", vertex);
        if (count > 0)
            say("  %-14s %6zu  %s: %s%s\n", blame_names[kind].code, count,
                blame_names[kind].meaning, text_string(&first),
                count > SHOWN_VERTICES ? ", ..." : "");
        text_free(&first);
    }
}

static void print_text(const Outcome *outcome)
{
    const Repair *repair = &outcome->repair;
    audit_say(outcome->verdict);
    say("%s %zu of %zu vertices\n", outcome->out ? "mended" : "would mend", repair->mended_count,
        outcome->body->vertex_count);
    say_blames(outcome->body, repair->mended);
    if (repair->remaining_count > 0) {
        say("still wrong afterwards:\n");
        say_blames(outcome->body, repair->remaining);
        say("choose a wider region with --vertices or --bones, or add edge loops there\n");
    } else if (repair->mended_count > 0 && !repair->cannot_tell) {
        say("checked again: no fault is left\n");
    }
    if (outcome->out)
        say("wrote %s\n", outcome->out);
}

static bool *nodes_with_weight(const Body *body)
{
    bool *weighted = NEW(bool, body->node_count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        weighted[body->influences[i].node] = true;
    return weighted;
}

/* Away from the hands a region takes the weights of its rim, which wipes out a bone inside it. */
static void warn_of_emptied_bones(const Body *body, const Text *glb)
{
    Error ignored;
    BodyOptions options = {.allow_broken_weights = true};
    Body *mended = body_load_bytes(body->path, glb->data, glb->length, &options, &ignored);
    if (!mended)
        return;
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
    body_free(mended);
}

static Exit repair_and_print(const Args *args, const Character *character, const bool *chosen,
                             Error *error)
{
    Outcome outcome = {character->body, args_has(args, "--diagnose") ? NULL : args->operands[1]};
    Repair *repair = &outcome.repair;
    if (outcome.out && !check_model_output(args, outcome.out, error))
        return EXIT_BAD_INPUT;
    bool ok =
        repair_character(character, &(RepairOptions){.only = chosen}, repair, error) &&
        (!outcome.out || write_model(args, character->body, &repair->glb, outcome.out, error));
    if (ok && chosen)
        warn_of_emptied_bones(character->body, &repair->glb);
    if (character->hands.count == 0 && character->has_chosen_bones)
        repair->cannot_tell = "the body has no hands, so no pose was tried; check the result's "
                              "clips with 'rigproof run --bones'";
    /* A diagnosis is a verdict on the input. */
    bool is_faulty = repair->remaining_count > 0 || (!outcome.out && repair->mended_count > 0);
    outcome.verdict = (AuditVerdict){character, is_faulty, repair->cannot_tell};
    if (ok)
        (args_has(args, "--json") ? print_json : print_text)(&outcome);
    repair_free(repair);
    return ok ? audit_exit(outcome.verdict) : EXIT_BAD_INPUT;
}

static Exit run(const Args *args, Error *error)
{
    if (args->operand_count < 2 && !args_has(args, "--diagnose")) {
        error_write(error, "name the file to write after the body, or give --diagnose");
        return EXIT_BAD_INPUT;
    }
    Character *character = open_character_to_mend(args, args->operands[0], error);
    bool *chosen = NULL;
    Exit exit = character && choose_region(args, character, &chosen, error)
                    ? repair_and_print(args, character, chosen, error)
                    : EXIT_BAD_INPUT;
    free(chosen);
    character_free(character);
    return exit;
}

const Command skin_repair_command = {
    .name = "skin repair",
    .operands = "IN [OUT]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Mend bad weights, and write a new file",
    .details =
        "Mends far levers, bad sums, open seams, dead hands, fused fingers, and the misbound\n"
        "regions round tears and shredded patches. Nothing else in the file changes. With\n"
        "--vertices or --bones it gives new weights to those vertices alone, faulty or not.\n"
        "It checks the result, and exits 1 if a fault is left.",
    .example = "rigproof skin repair sample:misbound-patch mended.glb",
    .options = {repair_options, body_options, database_options, json_options},
    .run = run,
};
