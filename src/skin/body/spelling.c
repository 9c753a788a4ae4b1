#include "skin/body/spelling.h"

#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"

typedef struct Spelling {
    const char *dropped, *to_underscore;
    int second_number;      /* the suffix of a name's second bearer; 0 for none */
    bool joins_wide_spaces; /* Unicode's other spaces become '_' too */
    /* three.js numbers a name's later bearers in the order in which it meets them, whatever they
     * are, and does not look whether the numbered name is in use. */
    bool is_in_loading_order;
} Spelling;

static const Spelling exact_spelling = {"", "", 0};
static const Spelling godot_spelling = {"", ":/", 2};
static const Spelling three_js_spelling = {"[].:/", " \t\n\v\f\r", 1, true, true};

typedef struct Spelt {
    char *text;
    int precedence; /* among equal texts, lowest first */
    int index;
} Spelt;

typedef struct Matching {
    const Body *body;
    const char *const *names;
    size_t name_count;
    int *found;  /* for each node */
    bool *taken; /* for each name */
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

static Spelt *sorted(Spelt *spelt, size_t count)
{
    qsort(spelt, count, sizeof(Spelt), by_text_then_order);
    return spelt;
}

/* These give new arrays, sorted by the names as `spelling` writes them. */
static Spelt *spell_names(const Matching *matching, bool taken, const Spelling *spelling,
                          size_t *count)
{
    Spelt *names = NEW(Spelt, matching->name_count);
    *count = 0;
    for (size_t i = 0; i < matching->name_count; i++)
        if (matching->taken[i] == taken)
            names[(*count)++] = (Spelt){respell(spelling, matching->names[i]), 0, (int)i};
    return sorted(names, *count);
}

static Spelt *spell_nodes(const Body *body, bool only_joints, const Spelling *spelling,
                          size_t *count)
{
    Spelt *nodes = NEW(Spelt, body->node_count);
    *count = 0;
    for (size_t i = 0; i < body->node_count; i++)
        if (body->nodes[i].is_joint || !only_joints)
            nodes[(*count)++] =
                (Spelt){respell(spelling, body->nodes[i].name), !body->nodes[i].is_joint, (int)i};
    return sorted(nodes, *count);
}

static Spelt *spell_as_loaded(const Model *model, const Spelling *spelling, size_t *count)
{
    *count = 0;
    NameBearer *met =
        model->format->three_js_bearers ? model->format->three_js_bearers(model, count) : NULL;
    Spelt *bearers = NEW(Spelt, *count);
    for (size_t i = 0; met && i < *count; i++)
        bearers[i] = (Spelt){respell(spelling, met[i].name), (int)i, met[i].node};
    free(met);
    return sorted(bearers, *count);
}

/* Gives the names that are still free to the nodes that have none, comparing them as `spelling`
 * writes them. A repeated name's later bearers answer to their numbered forms. */
static void match_spelt(Matching *matching, const Spelling *spelling)
{
    size_t name_count, count;
    Spelt *names = spell_names(matching, false, spelling, &name_count);
    Spelt *bearers = spelling->is_in_loading_order
                         ? spell_as_loaded(matching->body->model, spelling, &count)
                         : spell_nodes(matching->body, false, spelling, &count);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = by_text(&bearers[i], &bearers[first]) == 0 ? first : i;
        int node = bearers[i].index;
        if (node == NO_NODE || matching->found[node] >= 0 ||
            (i > first && !spelling->second_number))
            continue;
        Spelt key = {i == first ? text_copy(bearers[i].text)
                                : text_format("%s_%zu", bearers[i].text,
                                              i - first - 1 + spelling->second_number)};
        const Spelt *name = bsearch(&key, names, name_count, sizeof(Spelt), by_text);
        if (name) {
            matching->found[node] = name->index;
            matching->taken[name->index] = true;
        }
        free(key.text);
    }
    free_spelt(names, name_count);
    free_spelt(bearers, count);
}

/* A file may hold one skeleton several times, once for each garment. They must move together. */
static void copy_to_other_skeletons(const Body *body, int *found)
{
    int *root = NEW(int, body->node_count); /* the topmost joint above each node, or NO_NODE */
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i], parent = body->nodes[node].parent;
        int above = parent == NO_NODE ? NO_NODE : root[parent];
        root[node] = above == NO_NODE && body->nodes[node].is_joint ? node : above;
    }
    size_t count;
    Spelt *joints = spell_nodes(body, true, &exact_spelling, &count);
    for (size_t i = 1, first = 0; i < count; i++) {
        first = by_text(&joints[i], &joints[first]) == 0 ? first : i;
        int node = joints[i].index, original = joints[first].index;
        if (found[node] < 0 && root[node] != root[original])
            found[node] = found[original];
    }
    free_spelt(joints, count);
    free(root);
}

/* Tries the spellings in turn, of which the first two are one engine's. `matched` gets how many of
 * the names that engine explains; one that is given twice counts once. */
static int *match_in_turn(Matching matching, const Spelling *const turns[3], size_t *matched)
{
    matching.found = NEW(int, matching.body->node_count);
    matching.taken = NEW(bool, matching.name_count);
    for (size_t node = 0; node < matching.body->node_count; node++)
        matching.found[node] = -1;
    match_spelt(&matching, turns[0]);
    match_spelt(&matching, turns[1]);
    size_t count;
    Spelt *taken = spell_names(&matching, true, &exact_spelling, &count);
    for (size_t i = *matched = 0; i < count; i++)
        *matched += i == 0 || by_text(&taken[i - 1], &taken[i]) != 0;
    free_spelt(taken, count);
    match_spelt(&matching, turns[2]);
    /* Last, a joint that three.js numbers answers to its name without the number. */
    match_spelt(&matching,
                &(Spelling){three_js_spelling.dropped, three_js_spelling.to_underscore, 0, true});
    free(matching.taken);
    return matching.found;
}

/* NAME_2 is Godot's second bearer and three.js's third, and they may differ on who is first, so
 * the engine that explains more wins. */
int *spelling_match(const Body *body, const char *const *names, size_t count)
{
    const Spelling *const as_godot[] = {&exact_spelling, &godot_spelling, &three_js_spelling};
    const Spelling *const as_three_js[] = {&three_js_spelling, &exact_spelling, &godot_spelling};
    size_t by_godot, by_three_js;
    int *godot = match_in_turn((Matching){body, names, count}, as_godot, &by_godot);
    int *three_js = match_in_turn((Matching){body, names, count}, as_three_js, &by_three_js);
    int *found = by_three_js > by_godot ? three_js : godot;
    free(by_three_js > by_godot ? godot : three_js);
    copy_to_other_skeletons(body, found);
    return found;
}

bool *spelling_clashes(const Body *body)
{
    bool *clashes = NEW(bool, body->node_count);
    for (size_t engine = 0, count; engine < 2; engine++) {
        Spelt *joints =
            spell_nodes(body, true, engine ? &three_js_spelling : &godot_spelling, &count);
        for (size_t i = 1; i < count; i++)
            if (by_text(&joints[i - 1], &joints[i]) == 0)
                clashes[joints[i - 1].index] = clashes[joints[i].index] = true;
        free_spelt(joints, count);
    }
    return clashes;
}
