#include "os/shell_word.h"

#include <ctype.h>
#include <string.h>

/* Double quotes serve cmd.exe and PowerShell alike, but in them the first still expands %NAME%, and
 * the second $NAME. */
void text_add_shell_word(Text *text, const char *word)
{
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+./:\\", *c));
    if (plain) {
        text_add(text, word);
        return;
    }
    text_add(text, "\"");
    for (const char *c = word; *c; c++) {
        /* A backslash escapes only in a row of them that a quote ends. */
        char after = c[strspn(c, "\\")];
        if (after == '"' || !after)
            text_add(text, "\\");
        text_add_bytes(text, c, 1);
    }
    text_add(text, "\"");
}
