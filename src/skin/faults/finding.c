#include "skin/faults/finding.h"

#include <assert.h>

#include "base/memory.h"
#include "skin/faults/worst.h"

const char *const severity_names[SEVERITY_COUNT] = {"error", "warning", "note"};
const char *const cause_names[CAUSE_COUNT] = {"weights", "binds", "hierarchy", "pivot",
                                              "mesh",    "pose",  "clip",      "solver"};

static void finding_free(Finding *finding)
{
    free(finding->items);
    free(finding->faults);
    free(finding->places);
    text_free(&finding->detail);
    FOR_EACH (Text, detail, finding->side_details, COUNT_OF(finding->side_details))
        text_free(detail);
    hand_pose_free(&finding->witness);
}

void findings_free(Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (Findings){0};
}

static Finding *of_rule(const Findings *findings, const Rule *rule)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule == rule)
            return &findings->items[i];
    return NULL;
}

Finding *findings_note_pair(Findings *findings, const Rule *rule, Edge items, double measure)
{
    Finding *finding = of_rule(findings, rule);
    if (!finding) {
        assert(!rule->fix || rule->blame == BLAME_NONE);
        finding = APPEND(findings->items, findings->count);
        finding->rule = rule;
    }
    if (finding->fault_count++ == 0 || fault_is_worse(true, measure, true, finding->worst)) {
        finding->worst = measure;
        finding->worst_items = items;
        finding->worst_s = finding->beside_s = findings->now_s;
    }
    *APPEND(finding->faults, finding->kept_faults) = (Fault){items, measure, findings->now_s};
    *APPEND(finding->items, finding->count) = items.a;
    if (items.b != items.a)
        *APPEND(finding->items, finding->count) = items.b;
    return finding;
}

Finding *findings_note(Findings *findings, const Rule *rule, size_t item, double measure)
{
    return findings_note_pair(findings, rule, (Edge){(uint32_t)item, (uint32_t)item}, measure);
}

void findings_involve(const Findings *findings, const Rule *rule, size_t item)
{
    Finding *finding = of_rule(findings, rule);
    assert(finding);
    *APPEND(finding->items, finding->count) = (uint32_t)item;
}

Finding *findings_get(const Findings *findings, const char *code)
{
    for (size_t i = 0; i < findings->count; i++)
        if (text_equal(findings->items[i].rule->code, code))
            return &findings->items[i];
    return NULL;
}

Finding *findings_count_in_words(const Findings *findings, const Rule *rule, const char *one,
                                 const char *several, const char *more)
{
    Finding *finding = of_rule(findings, rule);
    if (finding)
        text_addf(&finding->detail, "%zu %s%s", finding->fault_count,
                  finding->fault_count == 1 ? one : several, more);
    return finding;
}

const Finding *findings_worst(const Findings *findings)
{
    const Finding *worst = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->fails && (!worst || fault_is_worse(true, finding->share, true, worst->share)))
            worst = finding;
    }
    return worst;
}

static int rising(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_items(Finding *finding)
{
    qsort(finding->items, finding->count, sizeof *finding->items, rising);
    size_t kept = 0;
    for (size_t i = 0; i < finding->count; i++)
        if (kept == 0 || finding->items[i] != finding->items[kept - 1])
            finding->items[kept++] = finding->items[i];
    finding->count = kept;
}

bool findings_blame_skeleton(const Findings *findings)
{
    FOR_EACH (const Finding, finding, findings->items, findings->count)
        if (rule_is_of_skeleton(finding->rule))
            return true;
    return false;
}

void findings_sort(Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        sort_items(&findings->items[i]);
}

static bool is_in_focus(const Finding *finding, const Focus *focus, Edge items)
{
    return finding->rule->subject == OF_BONES ? focus_holds_node(focus, items.a)
                                              : focus_holds(focus, items.a, items.b, items.b);
}

static void keep_in_focus(Finding *finding, const Focus *focus)
{
    size_t kept = 0;
    for (size_t i = 0; i < finding->count; i++)
        if (is_in_focus(finding, focus, (Edge){finding->items[i], finding->items[i]}))
            finding->items[kept++] = finding->items[i];
    finding->count = kept;
    if (kept > 0 && !is_in_focus(finding, focus, finding->worst_items))
        finding->worst_items = (Edge){finding->items[0], finding->items[0]};
}

void findings_keep_in_focus(Findings *findings, const Focus *focus)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->rule->severity == SEVERITY_ERROR && finding->rule->subject != OF_BODY)
            keep_in_focus(finding, focus);
        if (finding->count > 0)
            findings->items[kept++] = *finding;
        else
            finding_free(finding);
    }
    findings->count = kept;
}

/* Most poses break the same vertices again, so it sorts only when there are new ones. */
static void finding_absorb(Finding *finding, Finding *other)
{
    size_t known = finding->count;
    for (size_t i = 0; i < other->count; i++)
        if (!bsearch(&other->items[i], finding->items, known, sizeof *other->items, rising))
            *APPEND(finding->items, finding->count) = other->items[i];
    if (finding->count > known)
        sort_items(finding);
    finding->fails |= other->fails;
    finding_free(other);
}

void findings_merge(Findings *findings, Findings *other)
{
    for (size_t i = 0; i < other->count; i++) {
        Finding *same = of_rule(findings, other->items[i].rule);
        if (same)
            finding_absorb(same, &other->items[i]);
        else
            *APPEND(findings->items, findings->count) = other->items[i];
    }
    findings->failed |= other->failed;
    if (!findings->cannot_tell)
        findings->cannot_tell = other->cannot_tell;
    other->count = 0;
    findings_free(other);
}
