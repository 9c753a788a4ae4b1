#include "os/shell_word.h"

#include <ctype.h>
#include <string.h>

void text_add_shell_word(Text *text, const char *word)
{
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+./:,@", *c));
    if (plain) {
        text_add(text, word);
        return;
    }
    text_add(text, "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            text_add(text, "'\\''");
        else
            text_add_bytes(text, c, 1);
    }
    text_add(text, "'");
}
