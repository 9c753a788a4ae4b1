#include "config/waiver.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "os/clock.h"
#include "os/glob.h"
#include "skin/character/body_part.h"
#include "skin/checks/edition.h"
#include "skin/checks/table.h"

bool waiver_date_check(const char *date, Error *error)
{
    bool ok = strlen(date) == 10;
    for (int i = 0; ok && i < 10; i++)
        ok = i == 4 || i == 7 ? date[i] == '-' : isdigit((unsigned char)date[i]) != 0;
    if (ok) {
        static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
        long year = strtol(date, NULL, 10), month = strtol(date + 5, NULL, 10),
             day = strtol(date + 8, NULL, 10);
        bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        ok = month >= 1 && month <= 12 && day >= 1 &&
             day <= days[month - 1] + (month == 2 && is_leap);
    }
    return ok || error_set(error, "'%s' is not a date; write it as YYYY-MM-DD", date);
}

bool waiver_date_has_passed(const char *date)
{
    Timestamp now = clock_timestamp();
    return strncmp(date, now.utc, strlen("YYYY-MM-DD")) < 0;
}

static bool read_terms(const cJSON *json, Waiver *waiver, Error *error)
{
    if (!json_read_string(json, "reason", JSON_REQUIRED, &waiver->reason, error) ||
        !json_read_string(json, "until", JSON_REQUIRED, &waiver->until, error))
        return false;
    if (!waiver->reason[strspn(waiver->reason, " \t\n")])
        return error_set(error, "reason: is empty; say why the failure may ship");
    return waiver_date_check(waiver->until, error) || error_at(error, "until");
}

static bool read_failure(const cJSON *json, Waiver *waiver, Error *error)
{
    if (!json_read_object(json, "input", JSON_REQUIRED, &waiver->input, error) ||
        !json_read_number(json, "value", JSON_REQUIRED, &waiver->value, error))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, waiver->input)
        if (!cJSON_IsString(item) && !cJSON_IsNumber(item))
            return error_set(error, "input: %s: must be a number or a name", item->string);
    return true;
}

static bool read_region(const cJSON *json, Waiver *waiver, Error *error)
{
    waiver->edition = FIRST_SKIN_EDITION;
    if (!json_read_string(json, "body", JSON_REQUIRED, &waiver->body, error) ||
        !json_read_integer(json, "edition", JSON_OPTIONAL, FIRST_SKIN_EDITION, SKIN_EDITION,
                           &waiver->edition, error) ||
        !json_read_string(json, "hand", JSON_OPTIONAL, &waiver->hand, error) ||
        !json_read_strings(json, "bones", &waiver->bones, error) ||
        !json_read_integer(json, "extent", JSON_REQUIRED, 0, UINT32_MAX, &waiver->extent, error))
        return false;
    if (waiver->hand && !text_equal(waiver->hand, "l") && !text_equal(waiver->hand, "r"))
        return error_set(error, "hand: must be \"l\" or \"r\"");
    return cJSON_GetArraySize(waiver->bones) > 0 ||
           error_set(error, "bones: must name the region's bones; 'rigproof waive' finds them");
}

static bool read_fault(const cJSON *json, Error *error)
{
    int64_t extent;
    double harm_cm;
    return json_check_keys(json, (const char *const[]){"extent", "harm_cm", NULL}, error) &&
           json_read_integer(json, "extent", JSON_REQUIRED, 0, UINT32_MAX, &extent, error) &&
           json_read_number(json, "harm_cm", JSON_OPTIONAL, &harm_cm, error);
}

static const Rule *error_with_code(const char *code)
{
    for (const CheckRow *row = skin_checks; row->check; row++)
        for (const Rule *rule = row->check->rules; rule->code; rule++)
            if (rule->severity == SEVERITY_ERROR && text_equal(rule->code, code))
                return rule;
    return NULL;
}

static bool read_finding(const cJSON *json, Waiver *waiver, Error *error)
{
    static const char *const keys[] = {"finding", "where", "body",   "reason",  "until", "pose",
                                       "clip",    "bones", "faults", "edition", NULL};
    if (!json_check_keys(json, keys, error) || !read_terms(json, waiver, error) ||
        !json_read_string(json, "finding", JSON_REQUIRED, &waiver->finding, error) ||
        !json_read_string(json, "where", JSON_OPTIONAL, &waiver->where, error) ||
        !json_read_string(json, "body", JSON_REQUIRED, &waiver->body, error) ||
        !json_read_string(json, "pose", JSON_OPTIONAL, &waiver->pose, error) ||
        !json_read_string(json, "clip", JSON_OPTIONAL, &waiver->clip, error) ||
        !json_read_strings(json, "bones", &waiver->bones, error) ||
        !json_read_object(json, "faults", JSON_OPTIONAL, &waiver->faults, error))
        return false;
    if (waiver->pose && waiver->clip)
        return error_set(error, "has a pose and a clip; give each its own waiver");
    if (!error_with_code(waiver->finding))
        return error_set(error, "finding: no error has the code '%s'; a run gives each finding's",
                         waiver->finding);
    if (!waiver->faults)
        return !waiver->bones ||
               error_set(error, "bones: needs faults; 'rigproof waive --finding' writes both");
    if (!waiver->faults->child || !waiver->where)
        return error_set(
            error, "faults: must say what the finding measures, and needs where; 'rigproof waive "
                   "--finding' writes both");
    const cJSON *fault;
    cJSON_ArrayForEach (fault, waiver->faults)
        if (!read_fault(fault, error))
            return error_at(error, "faults: %s", fault->string);
    return json_read_integer(json, "edition", JSON_REQUIRED, SKIN_EDITION, SKIN_EDITION,
                             &waiver->edition, error);
}

bool waiver_read(const cJSON *json, Waiver *waiver, Error *error)
{
    static const char *const of_skin[] = {"property", "reason",  "until", "input",
                                          "value",    "body",    "hand",  "bones",
                                          "extent",   "edition", NULL};
    static const char *const of_others[] = {"property", "reason",  "until", "input",
                                            "value",    "ceiling", NULL};
    *waiver = (Waiver){0};
    if (!cJSON_IsObject(json))
        return error_set(error, "must be an object; 'rigproof waive' writes one");
    if (json_get(json, "finding"))
        return read_finding(json, waiver, error);
    if (!json_get(json, "property"))
        return error_set(error,
                         "needs \"finding\", which is a finding's code, or else \"property\"");
    if (!json_read_string(json, "property", JSON_REQUIRED, &waiver->property, error))
        return false;
    bool is_skin = text_starts_with(waiver->property, "skin.");
    if (!json_check_keys(json, is_skin ? of_skin : of_others, error) ||
        !read_terms(json, waiver, error) || !read_failure(json, waiver, error))
        return false;
    if (is_skin)
        return read_region(json, waiver, error);
    return json_read_number(json, "ceiling", JSON_REQUIRED, &waiver->ceiling, error) &&
           (waiver->ceiling >= waiver->value ||
            error_set(error, "ceiling: must be at least the value"));
}

bool waiver_names(const Waiver *waiver, const char *property, const char *body)
{
    return text_equal(waiver->property, property) && config_same_path(waiver->body, body);
}

bool waiver_spans_body(const Waiver *waiver, const char *body)
{
    return body && config_same_path(waiver->body, body) &&
           (waiver->finding || waiver->edition != SKIN_EDITION);
}

/* Each pose or clip has faults of its own. */
static bool are_of_two_motions(const Waiver *a, const Waiver *b)
{
    return (a->pose || a->clip) && (b->pose || b->clip) &&
           !moments_match((Moment){a->pose, a->clip}, (Moment){b->pose, b->clip}) &&
           rule_is_of_motion(error_with_code(b->finding));
}

bool waivers_share_finding(const Waiver *a, const Waiver *b)
{
    return a->finding && b->finding && !are_of_two_motions(a, b) &&
           (text_equal(a->finding, b->finding) || json_get(a->faults, b->finding) ||
            json_get(b->faults, a->finding)) &&
           (!a->where || !b->where || text_equal(a->where, b->where) ||
            part_set_named(a->where) & part_set_named(b->where));
}

bool waiver_has_bone(const Waiver *waiver, const char *name)
{
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, waiver->bones)
        if (text_equal(pattern->valuestring, name) || glob_matches(pattern->valuestring, name))
            return true;
    return false;
}

const char *waiver_subject(const Waiver *waiver)
{
    return waiver->finding ? waiver->finding : waiver->property;
}

void waiver_add_scope(const Waiver *waiver, Text *text)
{
    if (waiver->finding) {
        text_add(text, waiver->where ? waiver->where : "anywhere");
        if (waiver->pose || waiver->clip)
            text_addf(text, ", only in the %s '%s'", waiver->pose ? "pose" : "clip",
                      waiver->pose ? waiver->pose : waiver->clip);
        return;
    }
    if (!waiver->body) {
        text_addf(text, "with a ceiling of %.4g", waiver->ceiling);
        return;
    }
    if (waiver->hand)
        text_addf(text, "at the %s hand ", text_equal(waiver->hand, "l") ? "left" : "right");
    const cJSON *bone;
    cJSON_ArrayForEach (bone, waiver->bones)
        text_addf(text, "%s%s", bone == waiver->bones->child ? "on " : ", ", bone->valuestring);
}

char *waiver_expiry(const cJSON *entry)
{
    const char *until = json_string_or(entry, "until", ""),
               *body = json_string_or(entry, "body", NULL);
    if (!waiver_date_has_passed(until))
        return NULL;
    return text_format("the waiver of %s%s%s expired after %s (%s); mend the failure and remove "
                       "the waiver, or renew it",
                       json_string_or(entry, "property", json_string_or(entry, "finding", "")),
                       body ? " on " : "", body ? body : "", until,
                       json_string_or(entry, "reason", ""));
}
