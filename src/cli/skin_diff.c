#include "base/memory.h"
#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "picture/move_picture.h"

static const Option options[] = {
    {"--moved-cm", "CM", "how far skin may move, at size 1 (default: the policy's)"},
    {"-o", "PNG", "draw the worst that moved, before and after"},
    {0},
};

static void add_json(cJSON *json, const SkinDiff *diff, const char *old, const char *picture)
{
    json_add_string(json, "old", old);
    cJSON_AddNumberToObject(json, "limit_cm", diff->limit_cm);
    cJSON_AddNumberToObject(json, "worst_cm", diff->most_cm);
    cJSON *moves = cJSON_AddArrayToObject(json, "moved");
    FOR_EACH (const Move, move, diff->moves, diff->move_count) {
        cJSON *item = json_append_object(moves);
        json_add_string(item, "kind", move_kind_names[move->kind]);
        json_add_string(item, "where", move->where);
        cJSON_AddNumberToObject(item, "distance_cm", move->distance_cm);
        json_add_string(item, "message", move->message);
    }
    json_add_string(json, "output", picture);
}

static void add_report(Text *report, const SkinDiff *diff, const char *picture)
{
    if (!diff->move_count)
        text_addf(report, "no skin moved by over %.3g cm; the most is %.2g cm\n", diff->limit_cm,
                  diff->most_cm);
    else
        text_addf(report, "skin moved in %zu place%s\n", diff->move_count,
                  diff->move_count > 1 ? "s" : "");
    FOR_EACH (const Move, move, diff->moves, diff->move_count)
        text_addf(report, "  %s\n", move->message);
    if (picture)
        text_addf(report, "wrote %s\n", picture);
}

static Exit tell(const Args *args, const Character *old, const Character *new, const SkinDiff *diff,
                 Error *error)
{
    const char *picture = diff->move_count ? args_string(args, "-o", NULL) : NULL;
    Text png = {0};
    if (picture)
        skin_move_png(diff, diff->moves, &png);
    bool ok = !picture || output_write(args, picture, FILE_PNG, &png, error);
    text_free(&png);
    if (!ok)
        return EXIT_BAD_INPUT;
    Audit audit = audit_new(args, new);
    audit.findings.failed = diff->move_count > 0;
    audit.findings.cannot_tell = character_cannot_tell(old);
    text_addf(&audit.situation, ", against %s", old->body->path);
    if (audit.json)
        add_json(audit.json, diff, old->body->path, picture);
    else
        add_report(&audit.report, diff, picture);
    return audit_finish(&audit);
}

static Exit compare(const Args *args, const Character *old, const Character *new, Error *error)
{
    double limit_cm = args->config->policy.moved_cm;
    if (!args_number(args, "--moved-cm", 0, 1e6, &limit_cm, error) ||
        !output_check(args, args_string(args, "-o", NULL), FILE_PNG, error))
        return EXIT_BAD_INPUT;
    Text before = {0}, after = {0};
    skin_record_make(old, &before);
    skin_record_make(new, &after);
    SkinDiff *diff = skin_diff_new(&before, &after, limit_cm);
    Exit exit = diff ? tell(args, old, new, diff, error)
                     : bad_input(error, "a body's size is too far from 1 to compare it");
    skin_diff_free(diff);
    text_free(&before);
    text_free(&after);
    return exit;
}

static Exit run(const Args *args, Error *error)
{
    Character *old = open_character_to_mend(args, args->operands[0], error);
    Character *new = old ? open_character_to_mend(args, args->operands[1], error) : NULL;
    Exit exit = new ? compare(args, old, new, error) : EXIT_BAD_INPUT;
    character_free(old);
    character_free(new);
    return exit;
}

const Command skin_diff_command = {
    .name = "skin diff",
    .operands = "OLD NEW",
    .summary = "Say where two exports of a body deform differently",
    .details = "It compares them as the gate does: by place on the surface, in a fixed set of\n"
               "poses. It exits with 1 if skin moved, or if a finger or a hand is lost.",
    .example = "rigproof skin diff sample sample:slivers -o moved.png",
    .options = {options, body_options, json_options},
    .run = run,
};
