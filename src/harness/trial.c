/* What a trial measures and says. Its draws are in draw.c. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec.h"
#include "harness/case.h"
#include "harness/explanation.h"

void trial_begin(Trial *trial, int64_t number, double limit, Random random)
{
    /* Half the cases are purely even. The rest differ in how many draws sit on an edge, so that
     * one edge is met alone as well as many together. */
    static const uint32_t edge_chances[] = {0, 0, 0, 0, 24, 48, 112, 224};
    trial->source = SOURCE_RANDOM;
    trial->edge_chance = edge_chances[random_next(&random) & 7];
    trial->random = random;
    trial->turn = -1;
    trial->stored_used = 0;
    trial->draws_pose = trial->may_leave_range = trial->left_range = false;
    trial->scope = NULL;
    trial->limit = limit;
    trial->measured = trial->wants_retake = false;
    trial->explanation = NULL;
    Case *record = &trial->record;
    memset(record, 0, offsetof(Case, message) + 1);
    record->number = number;
    record->value = -INFINITY;
    record->at[0] = NAN;
    record->draw_count = 0;
}

void trial_use_values(Trial *trial, const Case *from)
{
    trial->source = SOURCE_VALUES;
    trial->value_count = from->draw_count;
    for (int i = 0; i < from->draw_count; i++)
        trial->values[i] = from->draws[i].value;
}

static bool is_stored_input_used(const Trial *trial)
{
    int count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, trial->stored)
        count += trial_stored_counts(trial, item);
    return trial->stored_used == count;
}

void trial_end(Trial *trial)
{
    Case *record = &trial->record;
    if (trial->source == SOURCE_STORED && !case_failed(record))
        record->adjusted |= !is_stored_input_used(trial);
    if (record->status == CASE_PASSED && !trial->measured)
        trial_fail(trial, "the case measured nothing");
    /* A failure must not show a number that looks like a pass. */
    if (case_failed(record) && record->value <= trial->limit)
        record->value = NAN;
}

void trial_measure(Trial *trial, double value)
{
    Case *record = &trial->record;
    trial->measured = true;
    record->value = worse(record->value, isinf(value) ? NAN : value);
    if (isnan(record->value))
        trial_fail(trial, "the measure is not a finite number");
    else if (record->value > trial->limit && !case_failed(record))
        record->status = CASE_FAILED;
}

static void set_message(Trial *trial, const char *format, va_list arguments)
{
    vsnprintf(trial->record.message, sizeof trial->record.message, format, arguments);
}

void trial_fail(Trial *trial, const char *format, ...)
{
    Case *record = &trial->record;
    /* The first reason is the cause; later ones follow from it. */
    if (case_failed(record) && record->message[0] && !record->warned)
        return;
    va_list arguments;
    va_start(arguments, format);
    set_message(trial, format, arguments);
    va_end(arguments);
    record->warned = false;
    record->status = CASE_FAILED;
}

void trial_fault(Trial *trial, const char *format, ...)
{
    if (trial->record.status == CASE_BROKE)
        return;
    va_list arguments;
    va_start(arguments, format);
    set_message(trial, format, arguments);
    va_end(arguments);
    trial->record.warned = false;
    trial->record.status = CASE_BROKE;
}

static void warn(Trial *trial, bool is_remark, const char *format, va_list arguments)
{
    if (trial->record.message[0])
        return;
    set_message(trial, format, arguments);
    trial->record.warned = true;
    trial->record.is_remark = is_remark;
}

void trial_warn(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn(trial, false, format, arguments);
    va_end(arguments);
}

void trial_remark(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn(trial, true, format, arguments);
    va_end(arguments);
}

void trial_discard(Trial *trial)
{
    if (!case_failed(&trial->record))
        trial->record.status = CASE_DISCARDED;
}

void trial_locate(Trial *trial, double x, double y, double z)
{
    trial->record.at[0] = x;
    trial->record.at[1] = y;
    trial->record.at[2] = z;
}

bool trial_explaining(const Trial *trial)
{
    return trial->explanation != NULL;
}

bool trial_illustrating(const Trial *trial)
{
    return trial->explanation && trial->illustrates;
}

bool trial_retake(Trial *trial)
{
    trial->wants_retake = trial_illustrating(trial);
    return trial->wants_retake && trial->is_retake;
}

void trial_name_place(Trial *trial, const char *place)
{
    if (trial->explanation)
        explanation_pack(trial->explanation, ATTACHMENT_PLACE, place, "", "", 0);
}

void trial_report_symptoms(Trial *trial, const char *lines)
{
    if (trial->explanation)
        explanation_pack(trial->explanation, ATTACHMENT_SYMPTOMS, "", "", lines, strlen(lines));
}

bool trial_failed(const Trial *trial)
{
    return case_failed(&trial->record);
}

void trial_explain(Trial *trial, const char *format, ...)
{
    if (!trial->explanation)
        return;
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&line, format, arguments);
    va_end(arguments);
    explanation_pack(trial->explanation, ATTACHMENT_LINE, "", "", line.data, line.length);
    text_free(&line);
}

void trial_attach_plot(Trial *trial, const char *plot, const char *caption, const char *rows)
{
    if (trial->explanation)
        explanation_pack(trial->explanation, ATTACHMENT_PLOT, plot, caption, rows, strlen(rows));
}

void trial_attach_file(Trial *trial, const char *name, const char *caption, const void *bytes,
                       size_t count)
{
    if (trial->explanation)
        explanation_pack(trial->explanation, ATTACHMENT_FILE, name, caption, bytes, count);
}
