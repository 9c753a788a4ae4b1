/* Seams that a pose parts. Linear in the pairs. */
#include "base/memory.h"
#include "skin/faults/check.h"
#include "skin/faults/worst.h"

enum { OPEN, OPEN_ELSEWHERE };

static const Rule rules[] = {
    {"open-seam", SEVERITY_ERROR, OF_VERTICES, "a pose opens a seam of an arm or a hand", "cm",
     .blame = BLAME_SEAM, .measures_harm = true},
    {"open-elsewhere", SEVERITY_WARNING, OF_VERTICES,
     "a pose opens a seam away from the arms, or parts two rigid pieces", "cm",
     .measures_harm = true},
    {0},
};

typedef struct Gap {
    SeamPair pair;
    double cm;
} Gap;

typedef struct Tally {
    size_t open, failing, failing_in_hand;
    double max_cm;
    Gap worst[10];
    size_t worst_count;
} Tally;

static bool is_worse(const Gap *a, const Gap *b)
{
    return fault_is_worse(seam_can_fail(a->pair), a->cm, seam_can_fail(b->pair), b->cm);
}

static void add_report(const Inspection *inspection, const Tally *tally, Text *text)
{
    text_addf(text, "seams: %zu open; the widest gap is %.3f cm, against a limit of %.3f\n",
              tally->open, tally->max_cm, inspection->limit);
    size_t listed = inspection_listed(inspection, tally->failing, tally->worst_count);
    FOR_EACH (const Gap, gap, tally->worst, listed) {
        text_addf(text, "  %s seam %u-%u: parts by %.2f cm%s", tally->failing ? "open" : "widest",
                  gap->pair.a, gap->pair.b, gap->cm,
                  gap->pair.rigid_pieces ? ", between rigid pieces"
                  : gap->pair.touching   ? ", between surfaces that only touch"
                                         : "");
        report_add_ends(inspection->character, (Edge){gap->pair.a, gap->pair.b}, text);
    }
    report_add_rest(tally->failing, listed, text);
}

static void add_json(const Character *character, const Tally *tally, cJSON *json)
{
    cJSON_AddNumberToObject(json, "open_seams", (double)tally->open);
    cJSON_AddNumberToObject(json, "open_hand_seams", (double)tally->failing_in_hand);
    cJSON_AddNumberToObject(json, "open_arm_seams",
                            (double)(tally->failing - tally->failing_in_hand));
    cJSON_AddNumberToObject(json, "max_seam_gap_cm", tally->max_cm);
    cJSON *worst = cJSON_AddArrayToObject(json, "seams");
    FOR_EACH (const Gap, gap, tally->worst, tally->worst_count) {
        Edge ends = {gap->pair.a, gap->pair.b};
        cJSON *item = report_json_ends(worst, character->body, ends);
        cJSON_AddNumberToObject(item, "gap_cm", gap->cm);
        cJSON_AddBoolToObject(item, "in_hand", character_edge_in_hand(character, ends));
        cJSON_AddBoolToObject(item, "rigid_pieces", gap->pair.rigid_pieces);
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Scope *scope = inspection_scope(inspection);
    Tally tally = {0};
    for (size_t i = 0; i < scope->seam_count; i++) {
        SeamPair pair = scope->seams[i];
        if (!focus_holds(character->focus, pair.a, pair.b, pair.b))
            continue;
        Gap gap = {pair, seam_gap_cm(character->body, pair, inspection->posed->vertices_cm)};
        tally.max_cm = worse(tally.max_cm, gap.cm);
        if (seam_can_fail(pair))
            findings->measure = worse(findings->measure, gap.cm);
        if (gap.cm <= inspection->limit)
            continue;
        findings_note_pair(findings, &rules[seam_can_fail(pair) ? OPEN : OPEN_ELSEWHERE],
                           (Edge){pair.a, pair.b}, gap.cm);
        tally.open++;
        tally.failing += seam_can_fail(pair);
        tally.failing_in_hand +=
            seam_can_fail(pair) && character_edge_in_hand(character, (Edge){pair.a, pair.b});
        KEEP_IF_WORST(tally.worst, tally.worst_count, &gap, is_worse);
    }
    findings_count_in_words(findings, &rules[OPEN_ELSEWHERE], "open seam", "open seams",
                            " away from the arms or between rigid pieces");
    if (inspection->report)
        add_report(inspection, &tally, inspection->report);
    if (inspection->json)
        add_json(character, &tally, inspection->json);
}

static double limit_cm(const Thresholds *thresholds)
{
    return thresholds->seam_cm;
}

const SkinCheck open_seams_check = {
    rules,
    inspect,
    "stretch",
    "cm",
    limit_cm,
    {[IN_NAMED_POSE] = {"skin.named_seams", "No named pose opens a seam of an arm or a hand."},
     [IN_RANDOM_POSE] = {"skin.random_seams",
                         "No pose of the arms and hands within their ranges opens a seam.", 2000},
     [IN_REACH] = {"skin.reach_seams", "No reach of the solver opens a seam.", 1000}},
};
