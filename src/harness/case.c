#include "harness/case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"

void case_copy(Case *to, const Case *from)
{
    memcpy(to, from, offsetof(Case, draws) + (size_t)from->draw_count * sizeof(Draw));
}

bool ranks_worse(bool failed, double value, int64_t number, bool other_failed, double other_value,
                 int64_t other_number)
{
    if (failed != other_failed)
        return failed;
    if (!isnan(value) != !isnan(other_value))
        return isnan(value);
    return value > other_value || (!(value < other_value) && number < other_number);
}

bool case_is_worse(const Case *a, const Case *b)
{
    return ranks_worse(case_failed(a), a->value, a->number, case_failed(b), b->value, b->number);
}

void case_draw_key(const Case *record, int index, char *key, size_t size)
{
    const Draw *draw = &record->draws[index];
    int use = 1;
    for (const Draw *other = record->draws; other < draw; other++)
        use += text_equal(other->name, draw->name) && text_equal(other->scope, draw->scope);
    char suffix[16] = "";
    if (use > 1)
        text_put(suffix, sizeof suffix, "#%d", use);
    text_put(key, size, "%.200s%s%.200s%s", draw->scope ? draw->scope : "", draw->scope ? "." : "",
             draw->name, suffix);
}

/* A label stands for its choice only when no earlier choice shares it. */
static const char *unique_label(const Draw *draw)
{
    if (!draw->labels)
        return NULL;
    const char *label = draw->labels[(int)draw->value];
    for (int i = 0; i < (int)draw->value; i++)
        if (text_equal(draw->labels[i], label))
            return NULL;
    return label;
}

cJSON *case_input(const Case *record)
{
    cJSON *input = cJSON_CreateObject();
    for (int i = 0; i < record->draw_count; i++) {
        if (record->draws[i].is_variant && record->draws[i].value == 0)
            continue;
        char key[448];
        case_draw_key(record, i, key, sizeof key);
        const char *label = unique_label(&record->draws[i]);
        if (label)
            json_add_string(input, key, label);
        else
            cJSON_AddNumberToObject(input, key, record->draws[i].value);
    }
    return input;
}

uint64_t input_hash(const cJSON *input)
{
    char *text = json_print(input, JSON_COMPACT);
    uint64_t hash = content_hash(text, strlen(text));
    free(text);
    return hash;
}

void worst_cases_offer(WorstCases *worst, const Case *record)
{
    if (record->status == CASE_DISCARDED)
        return;
    int place = worst->count;
    while (place > 0 && case_is_worse(record, &worst->cases[place - 1]))
        place--;
    if (place == WORST_KEPT)
        return;
    worst->count += worst->count < WORST_KEPT;
    for (int i = worst->count - 1; i > place; i--)
        case_copy(&worst->cases[i], &worst->cases[i - 1]);
    case_copy(&worst->cases[place], record);
}
