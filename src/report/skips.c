#include "report/skips.h"

#include "base/memory.h"
#include "harness/pattern.h"
#include "report/wording.h"

bool is_skip_of(const Result *result, SkipKind kind)
{
    return result->verdict == VERDICT_SKIP &&
           kind == (result_is_left_out(result)                       ? SKIP_LEFT_OUT
                    : text_equal(result->reason, OTHER_SHARD_REASON) ? SKIP_IN_OTHER_SHARDS
                                                                     : SKIP_NOT_APPLYING);
}

static bool leaves_any_out(const cJSON *pattern, const ResultList *results)
{
    FOR_EACH (const Result, result, results->results, results->count)
        if (result_is_left_out(result) && pattern_matches(pattern->valuestring, result->name))
            return true;
    return false;
}

static void add_patterns(Text *line, const Report *report)
{
    const char *separator = ": ";
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, json_get(report->run.config, "skip")) {
        if (!cJSON_IsString(pattern) || !leaves_any_out(pattern, &report->results))
            continue;
        text_addf(line, "%s%s", separator, pattern->valuestring);
        separator = ", ";
    }
}

char *skips_line(const Report *report, SkipKind kind, const char *where_reasons_are)
{
    static const char *const states[SKIP_KIND_COUNT][2] = {
        [SKIP_LEFT_OUT] = {"is left out", "are left out"},
        [SKIP_NOT_APPLYING] = {"does not apply", "do not apply"},
        [SKIP_IN_OTHER_SHARDS] = {"is in another shard", "are in other shards"}};
    const Result *first = NULL;
    int64_t count = 0;
    bool share_reason = true;
    FOR_EACH (const Result, result, report->results.results, report->results.count) {
        if (!is_skip_of(result, kind))
            continue;
        first = count++ ? first : result;
        share_reason &= text_equal(result->reason, first->reason);
    }
    if (!first)
        return NULL;
    Text line = {0};
    text_addf(&line, "%s %s %s", count_phrase(count).text, count == 1 ? "property" : "properties",
              states[kind][count > 1]);
    if (kind == SKIP_LEFT_OUT)
        add_patterns(&line, report);
    else if (kind == SKIP_NOT_APPLYING && share_reason && first->reason)
        text_addf(&line, ": %s", first->reason);
    else if (kind == SKIP_NOT_APPLYING)
        text_add(&line, where_reasons_are);
    return text_take(&line);
}
