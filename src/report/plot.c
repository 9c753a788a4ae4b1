#include "report/plot.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "os/process.h"

static const char SVG_END[] = "</svg>";

static char *tame_copy(const char *string, bool keeps_lines)
{
    char *copy = text_copy(string);
    for (char *c = copy; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("+-._/%", *c) && !(keeps_lines && *c == '\n'))
            *c = ' ';
    return copy;
}

size_t plot_add(PlotList *list, const char *script, const char *rows, double limit,
                const char *unit)
{
    *APPEND(list->plots, list->count) =
        (Plot){text_copy(script), tame_copy(rows, true), tame_copy(unit, false), limit};
    return list->count - 1;
}

static const char *script_text(const char *name)
{
    char path[128];
    text_put(path, sizeof path, "src/report/plots/%s.gp", name);
    return embedded_text(path);
}

static void add_program(Text *program, const Plot *plot)
{
    text_add(program, script_text("style"));
    text_addf(program, "limit = real(%s)\nunit = '%s'\n$data << END\n",
              isfinite(plot->limit) ? number_exact(plot->limit).text : "NaN", plot->unit);
    /* Indented, so that no row can be taken for the end marker. */
    for (const char *row = plot->rows; *row;) {
        size_t length = strcspn(row, "\n");
        text_addf(program, "%s%.*s\n", length ? " " : "", (int)length, row);
        row += length + (row[length] != '\0');
    }
    const char *script = script_text(plot->script);
    text_addf(program, "END\n%s\nunset multiplot\nunset output\n", script ? script : "exit");
}

/* Draws from plot `next` until a script fails, and leaves `next` at the first that is not drawn. */
static bool draw_from(PlotList *list, size_t *next, Error *error)
{
    Text program = {0}, output = {0};
    for (size_t i = *next; i < list->count; i++)
        add_program(&program, &list->plots[i]);
    bool ran = process_script_output("gnuplot", "-d", program.data, &output, error) ||
               error_at(error, "no plots");
    const char *start, *end = text_string(&output);
    while (*next < list->count && (start = strstr(end, "<svg")) && (end = strstr(start, SVG_END)))
        text_add_bytes(&list->plots[(*next)++].svg, start, (size_t)(end - start) + strlen(SVG_END));
    text_free(&program);
    text_free(&output);
    return ran;
}

static bool has_gnuplot(void)
{
    Text version = {0};
    bool found = process_output((const char *[]){"gnuplot", "--version", NULL}, &version);
    text_free(&version);
    return found;
}

bool plot_draw_all(PlotList *list, Error *error)
{
    bool ok = true;
    for (size_t next = 0; next < list->count; next++) {
        if (!draw_from(list, &next, error))
            return false;
        if (next == list->count)
            break;
        if (ok && !has_gnuplot())
            return error_set(
                error, "no plots: gnuplot is not installed, or cannot start; install it (Debian: "
                       "gnuplot-nox), then run 'rigproof report'");
        ok = error_set(error, "gnuplot could not draw the plot '%s'", list->plots[next].script);
    }
    return ok;
}

void plot_list_free(PlotList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->plots[i].script);
        free(list->plots[i].rows);
        free(list->plots[i].unit);
        text_free(&list->plots[i].svg);
    }
    free(list->plots);
    *list = (PlotList){0};
}
