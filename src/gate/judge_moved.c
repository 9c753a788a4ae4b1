/* What is still within every limit, but different: skin or an elbow that goes elsewhere. */
#include <string.h>

#include "base/memory.h"
#include "gate/judge.h"
#include "picture/move_picture.h"
#include "picture/move_turntable.h"
#include "skin/faults/finding.h"
#include "store/findings.h"
#include "store/records.h"

/* They are slow to draw, and large. */
enum { MOST_PICTURES = 12 };

typedef struct Movement {
    const Judge *judge;
    const ResultList *results_before, *results_after;
    StoredFindings found_before, found_after;
    size_t pictures;
    size_t unread, coarse; /* records */
} Movement;

/* A fault that was mended, or has just been waived, moves what is at fault. */
static Change *add_move(Movement *movement, const char *body, bool is_explained,
                        const char *message, double distance_cm)
{
    Comparison *comparison = movement->judge->comparison;
    Effect effect =
        is_explained ? EFFECT_NONE : policy_effect(&comparison->policy, CHANGE_MOVED, NULL);
    Change *change = comparison_add(comparison, CHANGE_MOVED, effect, NULL, body, "%s%s", message,
                                    is_explained ? "; a fault there was mended or waived" : "");
    return change_set_numbers(change, 0, distance_cm, "cm");
}

static bool takes_picture(Movement *movement)
{
    return movement->judge->comparison->is_illustrated && movement->pictures++ < MOST_PICTURES;
}

static bool is_fault_of_skin(const StoredFinding *finding)
{
    bool is_of_motion = finding->is_staged;
    for (Cause cause = CAUSE_POSE; cause < CAUSE_COUNT; cause++)
        is_of_motion |= text_equal(finding->cause, cause_names[cause]);
    return !is_of_motion && (finding->is_waived || stored_finding_is_error(finding));
}

static bool is_off_the_arms(PartSet parts)
{
    PartSet others = 0;
    for (HandSide side = HAND_SIDE_UNKNOWN; side <= HAND_RIGHT; side++)
        for (int kind = PART_TRUNK; kind <= PART_LEG; kind++)
            others |= part_set_of(part_at(side, kind));
    return !(parts & ~others);
}

/* A finding names where a fault is worst, and its mending may reach all along that arm. Weights
 * take no skin away, and a fault that has no place explains none. */
static bool explains(const StoredFinding *finding, const char *body, const Move *move)
{
    if (!text_equal(finding->body, body) || !is_fault_of_skin(finding) ||
        (move->kind == MOVE_GONE && !finding->is_waived &&
         text_equal(finding->cause, cause_names[CAUSE_WEIGHTS])))
        return false;
    PartSet parts = part_set_named(finding->where);
    BodyPart moved = move->surface->record.vertices[move->vertex].part;
    if (!parts || (is_off_the_arms(parts) && part_set_of(moved) & part_set_of_hand(move->side)))
        return false;
    HandSide side = part_side(__builtin_ctzll(parts));
    return !side || !move->side || side == move->side;
}

static bool has_fault_at(const StoredFindings *findings, const char *body, const char *where)
{
    FOR_EACH (const StoredFinding, one, findings->items, findings->count)
        if (is_fault_of_skin(one) && text_equal(one->body, body) && text_equal(one->where, where))
            return true;
    return false;
}

static bool is_explained(const Movement *movement, const char *old_body, const char *body,
                         const Move *move)
{
    const StoredFindings *before = &movement->found_before, *after = &movement->found_after;
    FOR_EACH (const StoredFinding, one, before->items, before->count)
        if (move->kind != MOVE_LOST && explains(one, old_body, move) &&
            !has_fault_at(after, body, one->where))
            return true;
    FOR_EACH (const StoredFinding, one, after->items, after->count)
        if (one->is_waived && explains(one, body, move) &&
            !has_fault_at(before, old_body, one->where))
            return true;
    return false;
}

static void judge_body(Movement *movement, const StoredRecord *before, const StoredRecord *after)
{
    SkinDiff *diff =
        skin_diff_new(&before->bytes, &after->bytes, movement->judge->comparison->policy.moved_cm);
    movement->unread += !diff;
    if (!diff)
        return;
    movement->coarse += diff->is_coarse;
    FOR_EACH (const Move, move, diff->moves, diff->move_count) {
        Change *change =
            add_move(movement, after->body, is_explained(movement, before->body, after->body, move),
                     move->message, move->distance_cm);
        change->parts = part_set_of(move->surface->record.vertices[move->vertex].part) |
                        part_set_named(move->where);
        if (!takes_picture(movement))
            continue;
        skin_move_png(diff, move, &change->picture);
        skin_move_turntable(diff, move, &change->turntable);
    }
    skin_diff_free(diff);
}

static bool solver_is_explained(const Movement *movement)
{
    FOR_EACH (const Result, is, movement->results_after->results, movement->results_after->count) {
        const Result *was =
            is->body ? NULL : result_list_find(movement->results_before, is->name, NULL);
        if (was && (was->verdict == VERDICT_WAIVED) != (is->verdict == VERDICT_WAIVED))
            return true;
    }
    return false;
}

static void judge_solver(Movement *movement, const StoredRecord *before, const StoredRecord *after)
{
    Comparison *comparison = movement->judge->comparison;
    AnswerDiff diff;
    if (run_solver_is_built_in(movement->judge->before) !=
        run_solver_is_built_in(movement->judge->after))
        return;
    if (!answer_records_compare(&before->bytes, &after->bytes, comparison->policy.moved_cm, &diff))
        movement->unread++;
    else if (!diff.shared_count)
        comparison_note(comparison, "The two solvers' records share no request, so what moved is "
                                    "not judged. An answer file needs the baseline's seed.");
    if (!diff.moved_count)
        return;
    Change *change =
        add_move(movement, NULL, solver_is_explained(movement), diff.message, diff.most_cm);
    if (!takes_picture(movement))
        return;
    answer_move_png(&diff, &change->picture);
    answer_move_turntable(&diff, &change->turntable);
}

static void judge_pair(Movement *movement, StoredRecord *before, StoredRecord *after)
{
    const Judge *judge = movement->judge;
    if (store_load_record(judge->comparison->baseline.store, before, judge->error) &&
        store_load_record(judge->comparison->candidate.store, after, judge->error) &&
        (before->bytes.length != after->bytes.length ||
         memcmp(text_string(&before->bytes), text_string(&after->bytes), after->bytes.length) != 0))
        (after->body ? judge_body : judge_solver)(movement, before, after);
    text_free(&before->bytes);
    text_free(&after->bytes);
}

static void note_gaps(const Movement *movement, const RecordList *before, const RecordList *after)
{
    const Judge *judge = movement->judge;
    if (after->count && !before->count)
        comparison_note(judge->comparison,
                        "The baseline has no record of deformation or of the solver's answers, so "
                        "what moved is not judged until you store a new one.");
    if (movement->unread)
        JUDGE_ADD(judge, CHANGE_INCONCLUSIVE, NULL, NULL,
                  "what moved cannot be told: %zu of the records are damaged, or from a later "
                  "rigproof",
                  movement->unread);
    if (movement->coarse)
        comparison_note(judge->comparison,
                        "The records of %zu of the bodies are too coarse for policy.moved_cm, so "
                        "their own error stands in for it.",
                        movement->coarse);
}

void judge_moved(const Judge *judge, const ResultList *results_before,
                 const ResultList *results_after)
{
    Store *old_store = judge->comparison->baseline.store,
          *store = judge->comparison->candidate.store;
    Movement movement = {judge, results_before, results_after};
    RecordList before = {0}, after = {0};
    if (store_list_records(old_store, judge->before->id, &before, judge->error) &&
        store_list_records(store, judge->after->id, &after, judge->error) &&
        store_load_findings(old_store, judge->before->id, &movement.found_before, judge->error) &&
        store_load_findings(store, judge->after->id, &movement.found_after, judge->error))
        FOR_EACH (StoredRecord, is, after.items, after.count)
            FOR_EACH (StoredRecord, was, before.items, before.count)
                if (judge_same_path(judge, was->body, is->body))
                    judge_pair(&movement, was, is);
    note_gaps(&movement, &before, &after);
    stored_findings_free(&movement.found_before);
    stored_findings_free(&movement.found_after);
    record_list_free(&before);
    record_list_free(&after);
}
