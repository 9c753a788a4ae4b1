#include "gate/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* A name from a file must not be able to start a line of its own in a log. */
static char *as_one_line(char *line)
{
    for (char *c = line; (c = strpbrk(c, "\n\r\t"));)
        *c = ' ';
    return line;
}

const Run *side_main_run(const Side *side)
{
    return side->sweep.id ? &side->sweep : &side->bench;
}

static char *side_phrase(const Side *side)
{
    const Run *run = side_main_run(side);
    if (!run->id)
        return text_copy("none");
    Text text = {0};
    if (side->sweep.id)
        text_addf(&text, "run %" PRId64 "%s", run->id, side->bench.id ? " and " : "");
    if (side->bench.id)
        text_addf(&text, "bench %" PRId64, side->bench.id);
    if (run->label)
        text_addf(&text, " (%s%s", run->label, run->git_commit ? ", " : ")");
    if (run->git_commit)
        text_addf(&text, "%s%.7s%s)", run->label ? "" : " (", run->git_commit,
                  run->git_dirty ? " with changes" : "");
    return as_one_line(text_take(&text));
}

Change *comparison_add(Comparison *comparison, ChangeKind kind, Effect effect, const char *name,
                       const char *body, const char *format, ...)
{
    Text reason = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&reason, format, arguments);
    va_end(arguments);
    char *place =
        text_format("%s%s%s", name ? name : "", name && body ? " on " : "", body ? body : "");
    if (kind != CHANGE_INCONCLUSIVE)
        text_addf(&line, "%s: ", change_kind_title(kind));
    text_addf(&line, "%s%s%s", place, *place ? ": " : "", text_string(&reason));
    Change *change = APPEND(comparison->changes, comparison->change_count);
    *change = (Change){kind, effect, text_copy(name), text_copy(body), NAN, NAN, text_copy("")};
    change->reason = as_one_line(text_take(&reason));
    change->place = as_one_line(place);
    change->line = as_one_line(text_take(&line));
    return change;
}

Change *change_set_numbers(Change *change, double before, double after, const char *unit)
{
    change->before = before;
    change->after = after;
    free(change->unit);
    change->unit = text_copy(unit);
    return change;
}

void comparison_note(Comparison *comparison, const char *format, ...)
{
    Text note = {0};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&note, format, arguments);
    va_end(arguments);
    *APPEND(comparison->notes, comparison->note_count) = as_one_line(text_take(&note));
}

void comparison_conclude(Comparison *comparison)
{
    Change *sorted = NULL;
    size_t count = 0;
    Text summary = {0};
    for (int effect = EFFECT_FAILS; effect >= EFFECT_NONE; effect--) {
        for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
            size_t first = count;
            for (size_t i = 0; i < comparison->change_count; i++)
                if ((int)comparison->changes[i].effect == effect &&
                    comparison->changes[i].kind == kind)
                    *APPEND(sorted, count) = comparison->changes[i];
            /* When something stops the release, the summary is of that alone. */
            if (count > first && (effect != EFFECT_NONE || sorted->effect == EFFECT_NONE))
                text_addf(&summary, "%s%s: %zu", summary.length ? ", " : "",
                          change_kind_title(kind), count - first);
        }
    }
    free(comparison->changes);
    comparison->changes = sorted;
    static const Verdict verdicts[] = {VERDICT_PASS, VERDICT_INCONCLUSIVE, VERDICT_FAIL};
    comparison->verdict = verdicts[count ? sorted->effect : EFFECT_NONE];
    if (!count)
        text_add(&summary, "nothing changed");
    /* "inconclusive: 1" would only repeat the verdict. */
    if (count && sorted->kind == CHANGE_INCONCLUSIVE && sorted->effect && !sorted->name) {
        text_free(&summary);
        text_addf(&summary, "%.*s", (int)strcspn(sorted->reason, ":;"), sorted->reason);
    }
    comparison->summary = text_take(&summary);
    comparison->candidate.phrase = side_phrase(&comparison->candidate);
    comparison->baseline.phrase = side_phrase(&comparison->baseline);
}

size_t comparison_count_alike(const Comparison *comparison, size_t first)
{
    const Change *changes = comparison->changes + first;
    size_t count = 1;
    while (first + count < comparison->change_count && changes[count].kind == changes->kind &&
           changes[count].effect == changes->effect)
        count++;
    return count;
}

static void side_free(Side *side)
{
    run_free(&side->sweep);
    run_free(&side->bench);
    free(side->phrase);
}

void comparison_free(Comparison *comparison)
{
    side_free(&comparison->candidate);
    side_free(&comparison->baseline);
    for (size_t i = 0; i < comparison->change_count; i++) {
        Change *one = &comparison->changes[i];
        char *strings[] = {one->name, one->body, one->unit, one->reason, one->place, one->line};
        for (size_t j = 0; j < COUNT_OF(strings); j++)
            free(strings[j]);
        text_free(&one->picture);
        text_free(&one->turntable);
    }
    for (size_t i = 0; i < comparison->note_count; i++)
        free(comparison->notes[i]);
    free(comparison->changes);
    free(comparison->notes);
    free(comparison->summary);
    *comparison = (Comparison){0};
}
