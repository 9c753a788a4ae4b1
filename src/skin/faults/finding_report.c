#include "skin/faults/finding_report.h"

#include "base/memory.h"
#include "skin/faults/diagnosis.h"
#include "skin/faults/rigid_parts.h"

enum { SHOWN = 10 };

void report_add_ends(const Character *character, Edge ends, Text *text)
{
    text_add(text, "; ");
    report_add_lod(character->body, body_lod_of(character->body, ends.a), text);
    text_addf(text, "%u follows ", ends.a);
    character_add_bones(character, ends.a, text);
    text_addf(text, "; %u follows ", ends.b);
    character_add_bones(character, ends.b, text);
    text_add(text, "\n");
}

void report_add_lod(const Body *body, size_t lod, Text *text)
{
    FOR_EACH (const Primitive, part, body->primitives, lod > 0 ? body->primitive_count : 0) {
        if (part->lod == lod) {
            text_addf(text, "in LOD %zu (%s), ", lod, body->nodes[part->node].name);
            return;
        }
    }
}

void report_add_rest(size_t count, size_t shown, Text *text)
{
    if (count > shown)
        text_addf(text, "  and %zu more\n", count - shown);
}

void report_add_numbers(const uint32_t *numbers, size_t count, size_t most, Text *text)
{
    for (size_t i = 0; i < count && i < most; i++)
        text_addf(text, "%s%u", i ? ", " : "", numbers[i]);
    if (count > most)
        text_addf(text, " and %zu more", count - most);
}

void report_json_bones(cJSON *json, const char *key, const Body *body, uint32_t vertex)
{
    cJSON *bones = cJSON_AddArrayToObject(json, key);
    InfluenceList list = body_influences(body, vertex);
    for (size_t i = 0; i < list.count; i++) {
        cJSON *bone = json_append_object(bones);
        json_add_string(bone, "name", body->nodes[list.items[i].node].name);
        cJSON_AddNumberToObject(bone, "weight", list.items[i].weight);
    }
}

cJSON *report_json_ends(cJSON *array, const Body *body, Edge ends)
{
    cJSON *item = json_append_object(array);
    cJSON_AddNumberToObject(item, "a", ends.a);
    cJSON_AddNumberToObject(item, "b", ends.b);
    report_json_bones(item, "a_bones", body, ends.a);
    report_json_bones(item, "b_bones", body, ends.b);
    return item;
}

static const char *message_of(const Finding *finding)
{
    return finding->detail.length ? finding->detail.data : finding->rule->meaning;
}

static void add_summary(const Finding *finding, Text *text)
{
    static const char *const nouns[][2] = {{"vertex", "vertices"}, {"bone", "bones"}};
    const Rule *rule = finding->rule;
    text_add(text, rule->code);
    if (rule->subject != OF_BODY)
        text_addf(text, ", %zu %s", finding->count, nouns[rule->subject][finding->count != 1]);
    text_addf(text, ": %s", message_of(finding));
    if (rule->measure)
        text_addf(text, " (%s%.3g %s)", finding->count > 1 ? "up to " : "", finding->worst,
                  rule->measure);
}

static void add_bones(const Body *body, const Finding *finding, Text *text)
{
    text_add(text, "  bones");
    for (size_t i = 0; i < finding->count && i < SHOWN; i++)
        text_addf(text, "%s %s", i ? "," : "", body->nodes[finding->items[i]].name);
    if (finding->count > SHOWN)
        text_addf(text, " and %zu more", finding->count - SHOWN);
    text_add(text, "\n");
}

static void add_vertices(const Character *character, const Finding *finding, Text *text)
{
    text_add(text, "  ");
    report_add_lod(character->body, body_lod_of(character->body, finding->worst_items.a), text);
    text_add(text, "vertices ");
    report_add_numbers(finding->items, finding->count, SHOWN, text);
    if (body_is_weighted(character->body, finding->worst_items.a)) {
        text_addf(text, "; vertex %u follows ", finding->worst_items.a);
        character_add_bones(character, finding->worst_items.a, text);
    }
    text_add(text, "\n");
    for (size_t i = 0; i < finding->place_count && i < SHOWN; i++) {
        const FindingPlace *place = &finding->places[i];
        text_addf(text, "  the %s at vertex %u lies on %s, and follows ", place->noun,
                  place->vertex, character->body->nodes[place->node].name);
        character_add_bones(character, place->vertex, text);
        text_add(text, "\n");
    }
    report_add_rest(finding->place_count, SHOWN, text);
}

static void add_fix(const Character *character, const Finding *finding, Text *text)
{
    RigidPart part;
    if (finding->rule->subject == OF_VERTICES &&
        rigid_part_at_fault(character, finding->worst_items.a, &part)) {
        char *message = rigid_part_message(character->body, part);
        char *fix = rigid_part_fix(character->body, part);
        text_addf(text, "  %s; %s\n", message, fix);
        free(message);
        free(fix);
    } else if (finding->rule->fix) {
        text_addf(text, "  %s\n", finding->rule->fix);
    }
}

static void add_finding(const Character *character, const Finding *finding, Text *text)
{
    const Rule *rule = finding->rule;
    text_addf(text, "%s ", severity_names[rule->severity]);
    add_summary(finding, text);
    text_add(text, "\n");
    if (rule->subject == OF_VERTICES)
        add_vertices(character, finding, text);
    else if (rule->subject == OF_BONES)
        add_bones(character->body, finding, text);
    add_fix(character, finding, text);
}

void findings_add_report(const Character *character, const Findings *findings, Text *text)
{
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        for (size_t i = 0; i < findings->count; i++)
            if (findings->items[i].rule->severity == severity)
                add_finding(character, &findings->items[i], text);
}

void findings_add_warnings(const Findings *findings, Text *text)
{
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->rule->severity != SEVERITY_WARNING)
            continue;
        text_add(text, text->length ? "; " : "");
        if (finding->detail.length)
            text_add(text, finding->detail.data);
        else
            add_summary(finding, text);
    }
}

static void add_place_json(cJSON *json, const Body *body, const Rule *rule, FindingPlace place)
{
    json_add_string(json, "code", rule->code);
    cJSON_AddNumberToObject(json, "vertex", place.vertex);
    json_add_string(json, "lies_on", body->nodes[place.node].name);
    InfluenceList list = body_influences(body, place.vertex);
    if (list.count > 0)
        json_add_string(json, "follows", body->nodes[influence_heaviest(list)->node].name);
}

/* The keys that a run's findings have too, as they are for the finding's worst place. */
static void add_diagnosis_json(cJSON *json, const BodyMap *map, const Finding *finding,
                               const Posed *posed)
{
    Symptoms symptoms = {0};
    symptoms_of_finding(map, finding, posed, &symptoms);
    Diagnoses worst = diagnose(&(Symptoms){symptoms.items, 1});
    char *where = diagnosis_where(worst.items);
    json_add_string(json, "body", map->character->body->path);
    json_add_string(json, "where", where);
    json_add_string(json, "cause", cause_names[symptoms.items->cause]);
    if (finding->rule->subject != OF_BONES)
        cJSON_AddItemToObject(json, "bones", cJSON_Duplicate(symptoms.items->bones, true));
    cJSON_AddNumberToObject(json, "harm_cm", worst.items->harm_cm);
    json_add_string(json, "fix", symptoms.items->fix);
    free(where);
    diagnoses_free(&worst);
    symptoms_free(&symptoms);
}

static void add_finding_json(cJSON *json, cJSON *places, const Body *body, const Finding *finding)
{
    const Rule *rule = finding->rule;
    json_add_string(json, "code", rule->code);
    json_add_string(json, "severity", severity_names[rule->severity]);
    cJSON_AddNumberToObject(json, "count", (double)finding->count);
    json_add_string(json, "message", message_of(finding));
    if (rule->measure)
        cJSON_AddNumberToObject(json, "worst", finding->worst);
    if (rule->subject == OF_BODY)
        return;
    bool of_bones = rule->subject == OF_BONES;
    cJSON *items = cJSON_AddArrayToObject(json, of_bones ? "bones" : "vertices");
    for (size_t i = 0; i < finding->count; i++)
        cJSON_AddItemToArray(items, of_bones
                                        ? cJSON_CreateString(body->nodes[finding->items[i]].name)
                                        : cJSON_CreateNumber(finding->items[i]));
    for (size_t i = 0; i < finding->place_count; i++)
        add_place_json(json_append_object(places), body, rule, finding->places[i]);
}

void findings_add_json(const Character *character, const Findings *findings, const Posed *posed,
                       cJSON *json)
{
    cJSON *list = cJSON_AddArrayToObject(json, "findings");
    cJSON *places = cJSON_AddArrayToObject(json, "places");
    BodyMap map;
    body_map_init(&map, character);
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        FOR_EACH (const Finding, finding, findings->items, findings->count) {
            if (finding->rule->severity != severity)
                continue;
            cJSON *item = json_append_object(list);
            add_finding_json(item, places, character->body, finding);
            add_diagnosis_json(item, &map, finding, posed);
        }
    }
    body_map_free(&map);
}
