#include "skin/faults/loop_name.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { WORD_SIZE = 32 };

static const char *const loops[] = {"loop", "looped", "looping", "loopable", "cycle", NULL};
/* Before or after a loop's word, these name a clip that is none, or that leads into or out of one.
 */
static const char *const denials[] = {"no", "non", "not", "un", "to", "pre", "post", NULL};
static const char *const transitions[] = {"start", "begin", "end", "stop",  "in",    "out",
                                          "enter", "exit",  "to",  "intro", "outro", NULL};

static bool is_among(const char *word, const char *const *list)
{
    while (*list && !text_equal(word, *list))
        list++;
    return *list;
}

/* Reads letters in lower case, up to a separator or a capital that follows a small letter. */
static const char *read_word(const char *text, char word[WORD_SIZE])
{
    const unsigned char *at = (const unsigned char *)text;
    size_t length = 0;
    while (*at && !isalpha(*at))
        at++;
    for (; isalpha(*at) && !(length > 0 && isupper(*at) && islower(at[-1])); at++)
        if (length + 1 < WORD_SIZE)
            word[length++] = (char)tolower(*at);
    word[length] = '\0';
    return (const char *)at;
}

/* `before` gets what "walkloop" has before its loop. */
static bool says_loop(const char *word, char before[WORD_SIZE])
{
    if (is_among(word, loops))
        return true;
    if (!text_has_suffix(word, "loop"))
        return false;
    text_put(before, WORD_SIZE, "%.*s", (int)(strlen(word) - strlen("loop")), word);
    return true;
}

bool clip_is_named_as_loop(const char *name)
{
    char before[WORD_SIZE] = "", word[WORD_SIZE], after[WORD_SIZE], later[WORD_SIZE];
    for (name = read_word(name, word); *word; name = read_word(name, word)) {
        read_word(read_word(name, after), later);
        bool is_in_place = text_equal(after, "in") && text_equal(later, "place");
        if (says_loop(word, before) && !is_among(before, denials) &&
            (is_in_place || !is_among(after, transitions)))
            return true;
        text_put(before, WORD_SIZE, "%s", word);
    }
    return false;
}
