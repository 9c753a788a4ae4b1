/* A Windows program that keeps a file open, as a viewer or a virus scanner does, until its input
 * ends. */
#include <stdio.h>

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
    if (!file)
        return 1;
    puts("open");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return fclose(file);
}
