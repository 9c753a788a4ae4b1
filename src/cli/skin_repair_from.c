#include "cli/skin_repair_from.h"

#include "base/memory.h"
#include "cli/body.h"
#include "cli/output.h"

enum { SHOWN_BONES = 8 };

/* A hand map may be meant for the body alone, whose bones have other names. */
bool open_from(const Args *args, Character **from, Error *error)
{
    const char *path = args_string(args, "--from", NULL);
    BodySettings settings;
    if (!path)
        return true;
    if (!read_body_settings(args, path, &settings, error))
        return false;
    CharacterOptions options = {.body.allow_outside = settings.character.body.allow_outside,
                                .hand_map = settings.character.hand_map};
    *from = character_open(path, &options, error);
    if (!*from && options.hand_map)
        *from = character_open(path, &(CharacterOptions){options.body}, error);
    return *from || error_at(error, "--from");
}

static size_t count_blamed(const Repair *repair, const Body *body, Blame blame)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        count += repair->mended[vertex] >> blame & 1;
    return count;
}

static void add_json(const char *path, const Repair *repair, const Body *body, cJSON *parent)
{
    const TransferSummary *summary = &repair->transfer;
    cJSON *json = cJSON_AddObjectToObject(parent, "transfer");
    json_add_string(json, "from", path);
    cJSON_AddNumberToObject(json, "matched", (double)count_blamed(repair, body, BLAME_MATCHED));
    cJSON_AddNumberToObject(json, "inpainted", (double)count_blamed(repair, body, BLAME_INPAINTED));
    cJSON_AddNumberToObject(json, "compared", (double)summary->compared_count);
    cJSON_AddNumberToObject(json, "not_compared", (double)summary->unmatched_count);
    cJSON_AddNumberToObject(json, "gap_cm", summary->gap_cm);
    cJSON *bones = cJSON_AddArrayToObject(json, "kept_bones");
    FOR_EACH (const int, node, summary->lacking, summary->lacking_count)
        cJSON_AddItemToArray(bones, cJSON_CreateString(body->nodes[*node].name));
}

static void add_report(const char *path, const Repair *repair, const Body *body, Text *text)
{
    const TransferSummary *summary = &repair->transfer;
    text_addf(text,
              "from %s: %zu matched and %zu inpainted; it has skin for %zu of the %zu "
              "vertices on the arms, a mean %.2f cm away\n",
              path, count_blamed(repair, body, BLAME_MATCHED),
              count_blamed(repair, body, BLAME_INPAINTED), summary->compared_count,
              summary->compared_count + summary->unmatched_count, summary->gap_cm);
    if (summary->lacking_count == 0)
        return;
    text_add(text, "it has no skin on these bones, so they keep theirs:");
    for (size_t i = 0; i < summary->lacking_count && i < SHOWN_BONES; i++)
        text_addf(text, "%s %s", i ? "," : "", body->nodes[summary->lacking[i]].name);
    if (summary->lacking_count > SHOWN_BONES)
        text_addf(text, " and %zu more", summary->lacking_count - SHOWN_BONES);
    text_add(text, "\n");
}

void tell_transfer(const Args *args, const Repair *repair, Audit *audit)
{
    const char *path = args_string(args, "--from", NULL);
    if (repair->transfer.spoils && audit->findings.failed)
        warn("%s: its weights bring faults that %s did not have; keep the original, or narrow the "
             "transfer with --bones or --vertices",
             path, audit->character->body->path);
    if (path && audit->json)
        add_json(path, repair, audit->character->body, audit->json);
    else if (path)
        add_report(path, repair, audit->character->body, &audit->report);
}
