#include <stdlib.h>

#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/posing.h"
#include "skin/faults/judge.h"

static void add_bones(cJSON *json, const char *key, const Body *body, uint32_t vertex)
{
    cJSON *bones = cJSON_AddArrayToObject(json, key);
    InfluenceList list = body_influences(body, vertex);
    for (size_t i = 0; i < list.count; i++) {
        cJSON *bone = json_append_object(bones);
        json_add_string(bone, "name", body->nodes[list.items[i].node].name);
        cJSON_AddNumberToObject(bone, "weight", list.items[i].weight);
    }
}

static void add_edges(cJSON *json, const Body *body, const Stretch *stretch)
{
    cJSON_AddNumberToObject(json, "torn_edges", (double)stretch->torn_count);
    cJSON_AddNumberToObject(json, "torn_hand_edges", (double)stretch->torn_in_hand_count);
    cJSON_AddNumberToObject(json, "overstretched_edges", (double)stretch->overstretched_count);
    cJSON_AddNumberToObject(json, "overstretched_hand_edges",
                            (double)stretch->overstretched_in_hand_count);
    cJSON_AddNumberToObject(json, "max_growth_cm", stretch->max_growth_cm);
    cJSON_AddNumberToObject(json, "max_ratio", stretch->max_ratio);
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < stretch->worst_count; i++) {
        const EdgeStretch *edge = &stretch->worst[i];
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "a", edge->a);
        cJSON_AddNumberToObject(item, "b", edge->b);
        cJSON_AddNumberToObject(item, "rest_cm", edge->rest_cm);
        cJSON_AddNumberToObject(item, "posed_cm", edge->posed_cm);
        cJSON_AddNumberToObject(item, "limit_cm", edge->limit_cm);
        cJSON_AddBoolToObject(item, "torn", edge_is_torn(edge));
        add_bones(item, "a_bones", body, edge->a);
        add_bones(item, "b_bones", body, edge->b);
    }
}

static void add_seams(cJSON *json, const Body *body, const SeamGaps *seams)
{
    cJSON_AddNumberToObject(json, "open_seams", (double)seams->open_count);
    cJSON_AddNumberToObject(json, "open_hand_seams", (double)seams->failing_count);
    cJSON_AddNumberToObject(json, "max_seam_gap_cm", seams->max_gap_cm);
    cJSON *worst = cJSON_AddArrayToObject(json, "seams");
    for (size_t i = 0; i < seams->worst_count; i++) {
        SeamPair pair = seams->worst[i].pair;
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "a", pair.a);
        cJSON_AddNumberToObject(item, "b", pair.b);
        cJSON_AddNumberToObject(item, "gap_cm", seams->worst[i].gap_cm);
        cJSON_AddBoolToObject(item, "in_hand", pair.in_hand);
        cJSON_AddBoolToObject(item, "rigid_pieces", pair.touching);
        add_bones(item, "a_bones", body, pair.a);
        add_bones(item, "b_bones", body, pair.b);
    }
}

static void add_patches(cJSON *json, const Body *body, const Shred *shred)
{
    cJSON_AddNumberToObject(json, "shredded_patches", (double)shred->shredded_count);
    cJSON_AddNumberToObject(json, "shredded_hand_patches", (double)shred->shredded_in_hand_count);
    cJSON_AddNumberToObject(json, "max_patch_gain_cm2", shred->max_gain_cm2);
    cJSON *worst = cJSON_AddArrayToObject(json, "patches");
    for (const Patch *patch = shred->worst; patch < shred->worst + shred->worst_count; patch++) {
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "triangles", (double)patch->triangle_count);
        cJSON_AddNumberToObject(item, "gain_cm2", patch->gain_cm2);
        cJSON_AddBoolToObject(item, "in_hand", patch->in_hand);
        cJSON_AddNumberToObject(item, "vertex", patch->vertex);
        add_bones(item, "bones", body, patch->vertex);
    }
}

static void print_json(const Posing *posing, const Faults *faults, Exit exit)
{
    const Body *body = posing->character->body;
    cJSON *json = posing_json(posing, exit);
    add_edges(json, body, &faults->stretch);
    add_seams(json, body, &faults->seams);
    add_patches(json, body, &faults->shred);
    bool known = !posing->joints_unknown;
    cJSON_AddNumberToObject(json, "collapsed_vertices",
                            known ? (double)faults->collapse.collapsed_count : NAN);
    cJSON_AddNumberToObject(json, "min_volume_ratio", known ? faults->collapse.least_volume : NAN);
    say_json(json);
}

static void add_details(const Character *character, const Faults *faults, Text *lines)
{
    faults_add_failures(character, faults, STRETCH_WORST_KEPT, "  ", lines);
    if (faults->stretch.torn_in_hand_count == 0 && faults->stretch.worst_count > 0) {
        text_add(lines, "  most stretched ");
        stretch_add_edge(character, &faults->stretch.worst[0], lines);
        text_add(lines, "\n");
    }
    if (faults->seams.failing_count == 0 && faults->seams.worst_count > 0) {
        text_add(lines, "  widest ");
        seams_add_gap(character, &faults->seams.worst[0], lines);
        text_add(lines, "\n");
    }
    if (faults->collapse.collapsed_count > 0) {
        text_add(lines, "  collapsed ");
        collapse_add_vertex(character, &faults->collapse, lines);
        text_add(lines, "\n");
    }
}

static void print_text(const Posing *posing, const Faults *faults, Exit exit)
{
    const Character *character = posing->character;
    posing_say(posing, exit);
    say("%zu of %zu edges torn; the most that one grows is %.3f cm, and the largest ratio %.2f\n",
        faults->stretch.torn_count, character->body->edge_count, faults->stretch.max_growth_cm,
        faults->stretch.max_ratio);
    say("overstretched: %zu past %g times their rest length, %zu of them in a hand\n",
        faults->stretch.overstretched_count, character->thresholds.tear_ratio,
        faults->stretch.overstretched_in_hand_count);
    say("seams: %zu open; the widest gap is %.3f cm, against a limit of %.3f\n",
        faults->seams.open_count, faults->seams.max_gap_cm, character->thresholds.seam_cm);
    say("patches: %zu shredded; the most that one gains is %.1f cm², against a limit of %.1f\n",
        faults->shred.shredded_count, faults->shred.max_gain_cm2, character->thresholds.shred_cm2);
    if (posing->joints_unknown)
        say("collapse: not measured, as the two bodies are not bound alike\n");
    else
        say("collapse: %zu collapsed; the least volume that a vertex keeps is %.0f%%\n",
            faults->collapse.collapsed_count, 100 * faults->collapse.least_volume);
    Text lines = {0};
    add_details(character, faults, &lines);
    say("%s", text_string(&lines));
    text_free(&lines);
}

static Exit run(const Args *args, Error *error)
{
    Posing posing;
    if (!posing_open(args, POSING_REQUIRED, &posing, error))
        return EXIT_BAD_INPUT;
    Judge *judge = judge_new(posing.character);
    Faults faults = judge_pose(judge, posing.posed->vertices_cm,
                               posing.joints_unknown ? NULL : posing.posed->palette);
    judge_free(judge);
    Exit exit = posing_exit(&posing, faults_fail(&faults));
    char *warning = faults_warning(&faults);
    if (warning)
        warn("these do not count toward the verdict: %s", warning);
    free(warning);
    if (exit == EXIT_PASSED)
        warn_of_dead_hands(posing.character);
    (args_has(args, "--json") ? print_json : print_text)(&posing, &faults, exit);
    posing_free(&posing);
    return exit;
}

const Command skin_stretch_command = {
    .name = "skin stretch",
    .operands = "BODY | POSED ORIGINAL",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Find torn edges, open seams, shredded patches and collapse in a pose",
    .details = "Give a body and --pose, or a body saved in a pose and its original.",
    .example = "rigproof skin stretch sample:cross-hand --pose fist",
    .options = {posing_options, body_options, json_options},
    .run = run,
};
