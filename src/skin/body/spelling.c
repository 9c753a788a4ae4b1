#include "skin/body/spelling.h"

#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"

typedef struct Spelling {
    const char *dropped, *to_underscore;
    int second_number;      /* the suffix of a name's second bearer; 0 for none */
    bool joins_wide_spaces; /* Unicode's other spaces become '_' too */
} Spelling;

static const Spelling exact_spelling = {"", "", 0};
static const Spelling godot_spelling = {"", ":/", 2};
static const Spelling three_js_spelling = {"[].:/", " \t\n\v\f\r", 0, true};

typedef struct Spelt {
    char *text;
    int precedence; /* among equal texts, lowest first */
    int index;
} Spelt;

typedef struct Matching {
    const Body *body;
    const char *const *names;
    size_t name_count;
    int *found;    /* for each node */
    bool *taken;   /* for each name */
    int *skeleton; /* for each node: the topmost joint above it, or NO_NODE */
} Matching;

/* The length of the space beyond ASCII, as JavaScript counts them, that starts `text`; or 0. */
static size_t wide_space_bytes(const char *text)
{
    static const char *const spaces[] = {"\u00a0", "\u1680", "\u2000", "\u2001", "\u2002",
                                         "\u2003", "\u2004", "\u2005", "\u2006", "\u2007",
                                         "\u2008", "\u2009", "\u200a", "\u2028", "\u2029",
                                         "\u202f", "\u205f", "\u3000", "\ufeff"};
    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < COUNT_OF(spaces); i++)
        if (text_starts_with(text, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

static char *respell(const Spelling *spelling, const char *name)
{
    char *text = text_copy(name), *out = text;
    while (*name) {
        size_t wide = spelling->joins_wide_spaces ? wide_space_bytes(name) : 0;
        if (!strchr(spelling->dropped, *name))
            *out++ = wide || strchr(spelling->to_underscore, *name) ? '_' : *name;
        name += wide ? wide : 1;
    }
    *out = '\0';
    return text;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Spelt *)a)->text, ((const Spelt *)b)->text);
}

static int by_text_then_order(const void *a, const void *b)
{
    const Spelt *first = a, *second = b;
    int order = by_text(a, b);
    if (order == 0)
        order = first->precedence - second->precedence;
    return order ? order : first->index - second->index;
}

static void free_spelt(Spelt *spelt, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(spelt[i].text);
    free(spelt);
}

static void give(Matching *matching, int node, char *text, const Spelt *names, size_t count)
{
    const Spelt *name = bsearch(&(Spelt){text}, names, count, sizeof(Spelt), by_text);
    if (name) {
        matching->found[node] = name->index;
        matching->taken[name->index] = true;
    }
}

/* The names that are still free, as `spelling` writes them, in a new array that is sorted. */
static Spelt *free_names(const Matching *matching, const Spelling *spelling, size_t *count)
{
    Spelt *names = NEW(Spelt, matching->name_count);
    *count = 0;
    for (size_t i = 0; i < matching->name_count; i++)
        if (!matching->taken[i])
            names[(*count)++] = (Spelt){respell(spelling, matching->names[i]), 0, (int)i};
    qsort(names, *count, sizeof(Spelt), by_text_then_order);
    return names;
}

/* Gives the names that are still free to the nodes that have none, comparing them as `spelling`
 * writes them. A repeated name's later bearers answer to their numbered forms. */
static void match_spelt(Matching *matching, const Spelling *spelling)
{
    const Body *body = matching->body;
    size_t count;
    Spelt *names = free_names(matching, spelling, &count), *nodes = NEW(Spelt, body->node_count);
    for (size_t i = 0; i < body->node_count; i++)
        nodes[i] =
            (Spelt){respell(spelling, body->nodes[i].name), !body->nodes[i].is_joint, (int)i};
    qsort(nodes, body->node_count, sizeof(Spelt), by_text_then_order);
    for (size_t i = 0, first = 0; i < body->node_count; i++) {
        first = by_text(&nodes[i], &nodes[first]) == 0 ? first : i;
        int node = nodes[i].index;
        if (matching->found[node] >= 0)
            continue;
        if (i == first) {
            give(matching, node, nodes[i].text, names, count);
        } else if (spelling->second_number) {
            char *numbered =
                text_format("%s_%zu", nodes[i].text, i - first - 1 + spelling->second_number);
            give(matching, node, numbered, names, count);
            free(numbered);
        }
    }
    free_spelt(names, count);
    free_spelt(nodes, body->node_count);
}

static void match_as_godot(Matching *matching)
{
    match_spelt(matching, &godot_spelling);
}

static void match_exactly(Matching *matching)
{
    match_spelt(matching, &exact_spelling);
}

/* The loader numbers a name's later bearers in the order in which it meets them, whatever they are,
 * and does not look whether the numbered name is in use. */
static void match_as_three_js(Matching *matching)
{
    const Model *model = matching->body->model;
    size_t count, bearer_count = 0;
    Spelt *names = free_names(matching, &three_js_spelling, &count);
    NameBearer *met = model->format->three_js_bearers
                          ? model->format->three_js_bearers(model, &bearer_count)
                          : NULL;
    Spelt *bearers = NEW(Spelt, bearer_count);
    for (size_t i = 0; i < bearer_count; i++)
        bearers[i] = (Spelt){respell(&three_js_spelling, met[i].name), (int)i, met[i].node};
    qsort(bearers, bearer_count, sizeof(Spelt), by_text_then_order);
    for (size_t i = 0, first = 0; i < bearer_count; i++) {
        first = by_text(&bearers[i], &bearers[first]) == 0 ? first : i;
        int node = bearers[i].index;
        if (node == NO_NODE || matching->found[node] >= 0)
            continue;
        char *text = i == first ? text_copy(bearers[i].text)
                                : text_format("%s_%zu", bearers[i].text, i - first);
        give(matching, node, text, names, count);
        free(text);
    }
    free(met);
    free_spelt(bearers, bearer_count);
    free_spelt(names, count);
}

/* A file may hold one skeleton several times, once for each garment. They must move together. */
static void copy_to_other_skeletons(Matching *matching)
{
    const Body *body = matching->body;
    Spelt *nodes = NEW(Spelt, body->node_count);
    size_t count = 0;
    for (size_t i = 0; i < body->node_count; i++)
        if (body->nodes[i].is_joint)
            nodes[count++] = (Spelt){body->nodes[i].name, 0, (int)i};
    qsort(nodes, count, sizeof(Spelt), by_text_then_order);
    for (size_t i = 1, first = 0; i < count; i++) {
        first = by_text(&nodes[i], &nodes[first]) == 0 ? first : i;
        int node = nodes[i].index, original = nodes[first].index;
        if (matching->found[node] < 0 && matching->skeleton[node] != matching->skeleton[original])
            matching->found[node] = matching->found[original];
    }
    free(nodes);
}

/* A name that is given twice counts once. */
static size_t count_taken(const Matching *matching)
{
    Spelt *taken = NEW(Spelt, matching->name_count);
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < matching->name_count; i++)
        if (matching->taken[i])
            taken[count++].text = text_copy(matching->names[i]);
    qsort(taken, count, sizeof(Spelt), by_text);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || by_text(&taken[i - 1], &taken[i]) != 0;
    free_spelt(taken, count);
    return distinct;
}

/* The ways of matching, in the order in which they are tried. The first two are one engine's. */
typedef struct Reading {
    void (*own[2])(Matching *), (*other)(Matching *);
} Reading;

/* `matched` gets how many of the names that engine explains. */
static int *match_in_turn(const Body *body, const char *const *names, size_t count, Reading reading,
                          size_t *matched)
{
    Matching matching = {body,
                         names,
                         count,
                         NEW(int, body->node_count),
                         NEW(bool, count),
                         NEW(int, body->node_count)};
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i], parent = body->nodes[node].parent;
        int above = parent == NO_NODE ? NO_NODE : matching.skeleton[parent];
        matching.skeleton[node] = above == NO_NODE && body->nodes[node].is_joint ? node : above;
        matching.found[node] = -1;
    }
    reading.own[0](&matching);
    reading.own[1](&matching);
    *matched = count_taken(&matching);
    reading.other(&matching);
    /* Last, a joint that three.js numbers answers to its name without the number. */
    match_spelt(&matching, &three_js_spelling);
    copy_to_other_skeletons(&matching);
    free(matching.taken);
    free(matching.skeleton);
    return matching.found;
}

/* NAME_2 is Godot's second bearer and three.js's third, and they may differ on who is first, so
 * the engine that explains more wins. */
int *spelling_match(const Body *body, const char *const *names, size_t count)
{
    static const Reading as_godot = {{match_exactly, match_as_godot}, match_as_three_js};
    static const Reading as_three_js = {{match_as_three_js, match_exactly}, match_as_godot};
    size_t by_godot, by_three_js;
    int *godot = match_in_turn(body, names, count, as_godot, &by_godot);
    int *three_js = match_in_turn(body, names, count, as_three_js, &by_three_js);
    free(by_three_js > by_godot ? godot : three_js);
    return by_three_js > by_godot ? three_js : godot;
}

static void mark_clashes(const Body *body, const Spelling *spelling, bool *clashes)
{
    Spelt *joints = NEW(Spelt, body->joint_count);
    size_t count = 0;
    for (size_t node = 0; node < body->node_count; node++)
        if (body->nodes[node].is_joint)
            joints[count++] = (Spelt){respell(spelling, body->nodes[node].name), 0, (int)node};
    qsort(joints, count, sizeof(Spelt), by_text);
    for (size_t i = 1; i < count; i++)
        if (by_text(&joints[i - 1], &joints[i]) == 0)
            clashes[joints[i - 1].index] = clashes[joints[i].index] = true;
    for (size_t i = 0; i < count; i++)
        free(joints[i].text);
    free(joints);
}

bool *spelling_clashes(const Body *body)
{
    bool *clashes = NEW(bool, body->node_count);
    mark_clashes(body, &godot_spelling, clashes);
    mark_clashes(body, &three_js_spelling, clashes);
    return clashes;
}
