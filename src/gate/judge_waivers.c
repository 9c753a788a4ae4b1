/* The waivers in the two runs' configs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "config/waiver.h"
#include "gate/judge.h"

static bool is_reported(const Comparison *comparison, const char *reason)
{
    for (size_t i = 0; i < comparison->change_count; i++)
        if (strstr(comparison->changes[i].reason, reason))
            return true;
    return false;
}

static bool read_of_body(const cJSON *entry, Waiver *waiver)
{
    Error unreadable;
    return waiver_read(entry, waiver, &unreadable) && waiver->body;
}

/* How many of the one's bones are the other's too. */
static int bones_within(const Waiver *one, const Waiver *other)
{
    int count = 0;
    const cJSON *bone;
    cJSON_ArrayForEach (bone, one->bones)
        count += waiver_has_bone(other, bone->valuestring);
    return count;
}

static bool overlap(const Judge *judge, const Waiver *before, const Waiver *after)
{
    return text_equal(before->property, after->property) &&
           judge_same_path(judge, before->body, after->body) &&
           (!before->hand || !after->hand || text_equal(before->hand, after->hand)) &&
           bones_within(before, after) > 0;
}

static bool includes(const Waiver *outer, const Waiver *inner)
{
    return (!outer->hand || text_equal(outer->hand, inner->hand)) &&
           bones_within(inner, outer) == cJSON_GetArraySize(inner->bones);
}

/* A raised ceiling shows in the result's limit, but a body's waiver has none. */
static void judge_region(const Judge *judge, const Waiver *is)
{
    Waiver was, outgrown = {0};
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(judge->before->config, "waivers")) {
        if (!read_of_body(entry, &was) || !overlap(judge, &was, is))
            continue;
        /* Two editions' numbers do not compare, and an older one's waiver covers more. */
        if (is->edition < was.edition)
            JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, is->property, is->body,
                      "its waiver now covers the other properties too");
        if (is->edition != was.edition)
            return;
        /* The sweep leaves the region out, so a wider one hides faults of any value. */
        bool is_wider = includes(is, &was) && !includes(&was, is);
        if (is->value <= was.value && is->extent <= was.extent && !is_wider)
            return;
        outgrown = was;
    }
    if (!outgrown.property)
        return;
    if (is->value > outgrown.value || is->extent > outgrown.extent)
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, is->property, is->body,
                  "its waiver allowed a value of %.4g and an extent of %" PRId64
                  ", and now allows %.4g and %" PRId64,
                  outgrown.value, outgrown.extent, is->value, is->extent);
    else
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, is->property, is->body,
                  "its waiver now covers more bones, or both hands");
}

static bool is_at_moment_of(const Waiver *one, const Waiver *other)
{
    return (!other->pose && !other->clip) ||
           (text_equal(one->pose, other->pose) && text_equal(one->clip, other->clip));
}

static bool allows_more(const Waiver *was, const Waiver *is)
{
    if (!was->faults || !is->faults)
        return was->faults || (was->where && !is->where);
    const cJSON *fault;
    cJSON_ArrayForEach (fault, is->faults) {
        const cJSON *old = json_get(was->faults, fault->string);
        if (json_number_or(fault, "extent", 0) > json_number_or(old, "extent", -1) ||
            json_number_or(fault, "harm_cm", INFINITY) > json_number_or(old, "harm_cm", INFINITY))
            return true;
    }
    return bones_within(is, was) < cJSON_GetArraySize(is->bones);
}

static void judge_finding(const Judge *judge, const Waiver *is)
{
    const char *growth = NULL;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(judge->before->config, "waivers")) {
        Waiver was;
        if (!read_of_body(entry, &was) || !waivers_share_finding(&was, is) ||
            !judge_same_path(judge, was.body, is->body))
            continue;
        if (is_at_moment_of(is, &was) && !allows_more(&was, is))
            return;
        growth = is_at_moment_of(is, &was) ? "allows more harm, skin or bones"
                                           : "covers other poses or clips";
    }
    if (growth)
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, is->body, "the waiver of %s (%s) now %s",
                  is->finding, is->where ? is->where : "anywhere", growth);
}

void judge_waivers(const Judge *judge)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(judge->after->config, "waivers")) {
        /* The run judged it on its own day, which may be long past. */
        char *expiry = waiver_expiry(entry);
        if (expiry && !is_reported(judge->comparison, expiry))
            JUDGE_ADD(judge, CHANGE_WAIVER_EXPIRED, json_string_or(entry, "property", NULL),
                      json_string_or(entry, "body", NULL), "%s", expiry);
        free(expiry);
        Waiver waiver;
        if (read_of_body(entry, &waiver))
            (waiver.finding ? judge_finding : judge_region)(judge, &waiver);
    }
}
