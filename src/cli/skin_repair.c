#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "formats/formats.h"
#include "skin/repair/repair.h"
#include "suites/skin/suite.h"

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

/* A fault that new weights would not mend. */
static bool is_beyond_repair(const Finding *finding)
{
    return finding->fails && finding->rule->blame == BLAME_NONE;
}

static void add_json(const Audit *audit, const Repair *repair, const uint16_t *remaining,
                     const char *out)
{
    const Body *body = audit->character->body;
    json_add_string(audit->json, "output", out);
    cJSON_AddItemToObject(audit->json, "vertices", vertices_json(body, repair->mended, UINT16_MAX));
    add_blames(audit->json, "mended", body, repair->mended);
    cJSON *left = add_blames(audit->json, "remaining", body, remaining);
    for (size_t i = 0; i < audit->findings.count; i++) {
        const Finding *finding = &audit->findings.items[i];
        if (!is_beyond_repair(finding))
            continue;
        cJSON *vertices = cJSON_AddArrayToObject(left, finding->rule->code);
        for (size_t j = 0; j < finding->count && finding->rule->subject == OF_VERTICES; j++)
            cJSON_AddItemToArray(vertices, cJSON_CreateNumber(finding->items[j]));
    }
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

static void add_report(Audit *audit, const Repair *repair, const uint16_t *remaining,
                       const char *out, const char *advice)
{
    const Body *body = audit->character->body;
    const Findings *left = &audit->findings;
    Text *text = &audit->report;
    text_addf(text, "%s %zu of %zu vertices\n", out ? "mended" : "would mend", repair->mended_count,
              body->vertex_count);
    add_blame_lines(body, repair->mended, text);
    if (left->failed)
        text_add(text, "still wrong afterwards:\n");
    else if (repair->mended_count > 0 && !left->cannot_tell)
        text_add(text, "checked again: no fault is left\n");
    size_t length = text->length;
    add_blame_lines(body, remaining, text);
    if (text->length > length)
        text_addf(text, "%s\n", advice);
    for (size_t i = 0; i < left->count; i++)
        if (is_beyond_repair(&left->items[i]))
            findings_add_report(audit->character, &(Findings){&left->items[i], 1}, text);
    if (out)
        text_addf(text, "wrote %s\n", out);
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

/* The result as `run` would read it, with the body's poses and clips. */
static SkinFixture *open_result(const Args *args, const Text *glb, Error *error)
{
    BodySettings settings;
    if (!read_body_settings(args, args->operands[0], &settings, error))
        return NULL;
    settings.staged_poses = NULL;
    return skin_fixture_open(args->operands[0], glb, &settings, error);
}

static Exit tell_result(const Args *args, const Character *character, Repair *repair,
                        const char *out, bool was_chosen)
{
    Audit audit = audit_new(args, character);
    const char *advice =
        repair->left.failed
            ? "choose a wider region with --vertices or --bones, or add edge loops there"
            : "only a shipped pose or clip, or the engine, shows it; 'rigproof run' says which";
    Error unread;
    SkinFixture *result = open_result(args, &repair->glb, &unread);
    Findings shipped =
        result ? skin_judge_shipped(result) : (Findings){.cannot_tell = unread.message};
    findings_merge(&audit.findings, &repair->left);
    findings_merge(&audit.findings, &shipped);
    if (result && was_chosen)
        warn_of_emptied_bones(character->body, result->character->body);
    if (character->hands.count == 0 && character->has_chosen_bones)
        audit.findings.cannot_tell = "the body has no hands, so no pose was tried; check the "
                                     "result's clips with 'rigproof run --bones'";
    uint16_t *remaining = repair_blame(character, &audit.findings);
    if (audit.json)
        add_json(&audit, repair, remaining, out);
    else
        add_report(&audit, repair, remaining, out, advice);
    free(remaining);
    /* A diagnosis is a verdict on the input. */
    audit.findings.failed |= !out && repair->mended_count > 0;
    Exit exit = audit_finish(&audit);
    skin_fixture_free(result);
    return exit;
}

static bool write_model(const Args *args, const Body *body, const Text *glb, const char *path,
                        Error *error)
{
    Text file = {0};
    Model *copy = model_open_bytes(body->path, glb->data, glb->length, error);
    bool ok = copy && model_write(&(ModelEdit){copy}, path, &file, error) &&
              output_write(args, path, FILE_GLTF, &file, error);
    text_free(&file);
    model_free(copy);
    return ok;
}

static Exit repair_and_print(const Args *args, const Character *character, const bool *chosen,
                             Error *error)
{
    const char *out = args_has(args, "--diagnose") ? NULL : args->operands[1];
    if (out && !check_model_output(args, out, error))
        return EXIT_BAD_INPUT;
    Repair repair;
    bool ok = repair_character(character, chosen, &repair, error) &&
              (!out || write_model(args, character->body, &repair.glb, out, error));
    Exit exit = ok ? tell_result(args, character, &repair, out, chosen) : EXIT_BAD_INPUT;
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
    .summary = "Mend bad weights, and write a new file",
    .details =
        "Mends far levers, bad sums, open seams, dead hands, fused fingers, and the misbound\n"
        "regions round tears and shredded patches. Nothing else in the file changes. With\n"
        "--vertices or --bones it gives new weights to those vertices alone, faulty or not.\n"
        "It checks the result, also in the body's poses and clips, and exits 1 if a fault is left.",
    .example = "rigproof skin repair sample:misbound-patch mended.glb",
    .options = {repair_options, body_options, database_options, json_options},
    .run = run,
};
