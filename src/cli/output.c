#include "cli/output.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "os/clock.h"
#include "os/console.h"

static bool bar_is_showing;

static void print_safely(FILE *stream, const char *format, va_list arguments)
{
    Text raw = {0}, safe = {0};
    text_addv(&raw, format, arguments);
    text_add_printable(&safe, text_string(&raw));
    console_write(stream, text_string(&safe));
    text_free(&raw);
    text_free(&safe);
}

void say(const char *format, ...)
{
    progress_clear();
    va_list arguments;
    va_start(arguments, format);
    print_safely(stdout, format, arguments);
    va_end(arguments);
}

void say_verdict(const char *verdict, int width)
{
    enum { RED = 31, GREEN = 32, YELLOW = 33 };
    static const struct {
        const char *verdict;
        int colour;
    } colours[] = {{"pass", GREEN},   {"fail", RED},    {"error", RED}, {"same", GREEN},
                   {"faster", GREEN}, {"timed", GREEN}, {"slower", RED}};
    int colour = YELLOW;
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        if (text_equal(verdict, colours[i].verdict))
            colour = colours[i].colour;
    const char *no_colour = getenv("NO_COLOR");
    progress_clear();
    if (console_is_terminal(stdout) && !(no_colour && *no_colour))
        printf("\033[%dm%-*s\033[0m", colour, width, verdict);
    else
        printf("%-*s", width, verdict);
}

void say_json(cJSON *json)
{
    char *text = json_print(json, JSON_PRETTY);
    progress_clear();
    console_write(stdout, text);
    console_write(stdout, "\n");
    free(text);
    cJSON_Delete(json);
}

void say_json_if(bool wanted, cJSON *json)
{
    (wanted ? say_json : cJSON_Delete)(json);
}

void json_add_paths(cJSON *object, const char *key, const PathList *list)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < list->count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(list->paths[i]));
}

static void print_aside(const char *prefix, const char *format, va_list arguments)
{
    progress_clear();
    fflush(stdout);
    fputs(prefix, stderr);
    print_safely(stderr, format, arguments);
    fputc('\n', stderr);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_aside(WARNING_LEAD, format, arguments);
    va_end(arguments);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_aside("rigproof: ", format, arguments);
    va_end(arguments);
}

void progress_show(const char *label, double done)
{
    enum { WIDTH = 24 };
    static double last_drawn_s;
    double now_s = clock_now_s();
    if (now_s - last_drawn_s < 0.05)
        return;
    last_drawn_s = now_s;
    if (!console_is_terminal(stderr))
        return;
    char bar[WIDTH + 1] = {0};
    for (int i = 0; i < WIDTH; i++)
        bar[i] = i < done * WIDTH ? '#' : '-';
    char line[128];
    text_put(line, sizeof line, "\r[%s] %3.0f%% %.44s\033[K", bar, 100 * done, label);
    console_write(stderr, line);
    bar_is_showing = true;
}

void progress_clear(void)
{
    if (bar_is_showing)
        fputs("\r\033[K", stderr);
    bar_is_showing = false;
}
