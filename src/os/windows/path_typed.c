/* Paths from the command line. Windows takes many spellings of one path and its shells expand no
 * wildcards, but a body's path is its name across runs and platforms. */
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "os/glob.h"
#include "os/platform.h"
#include "os/windows/wide.h"

static char *with_slashes(const char *word)
{
    if (text_equal(word, "/dev/null"))
        return text_copy("NUL");
    /* "C:hero.glb" starts from that drive's own working folder. */
    bool is_on_drive = isalpha((unsigned char)word[0]) && word[1] == ':';
    wchar_t *wide = is_on_drive && !strchr("/\\", word[2]) ? wide_path(word) : wide_from_utf8(word);
    char *path = wide_to_path(wide);
    free(wide);
    if (platform_root_length(path) && path[0] != '/')
        path[0] = (char)toupper((unsigned char)path[0]);
    return path;
}

/* Appends the name that the disk has for `name` in the folder that `start` spells. */
static void add_spelling(Text *start, const char *name)
{
    char *path = text_format("%s%s", text_string(start), name), *found = NULL;
    wchar_t *wide = wide_path(path);
    WIN32_FIND_DATAW entry;
    HANDLE search = *name ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    if (search != INVALID_HANDLE_VALUE) {
        found = wide_to_utf8(entry.cFileName);
        FindClose(search);
    }
    text_add(start, found && path_equal(found, name) ? found : name);
    free(found);
    free(wide);
    free(path);
}

char *path_from_typed(const char *word)
{
    char *path = with_slashes(word);
    if (platform_is_stream(path))
        return path;
    Text spelt = {0};
    text_add_bytes(&spelt, path, platform_root_length(path));
    for (char *name = path + spelt.length, *slash; name; name = slash ? slash + 1 : NULL) {
        if ((slash = strchr(name, '/')))
            *slash = '\0';
        add_spelling(&spelt, name);
        text_add(&spelt, slash ? "/" : "");
    }
    free(path);
    return text_take(&spelt);
}

/* Brackets are plain characters on Windows, and a wildcard passes over hidden files. */
static bool fits(const char *wildcard, size_t length, const char *name)
{
    Text pattern = {0};
    for (size_t i = 0; i < length; i++)
        text_addf(&pattern, "%s%c", wildcard[i] == '[' ? "\\" : "", wildcard[i]);
    bool is_hidden = name[0] == '.' && (wildcard[0] != '.' || !name[strspn(name, ".")]);
    bool matches = !is_hidden && glob_matches_any_case(text_string(&pattern), name);
    text_free(&pattern);
    return matches;
}

/* The path has no wildcard before `from`. */
static void add_matches(PathList *list, const char *path, size_t from)
{
    const char *wild = strpbrk(path + from, "*?");
    if (!wild) {
        if (path_type(path) != PATH_MISSING)
            *APPEND(list->paths, list->count) = path_from_typed(path);
        return;
    }
    while (wild > path + from && wild[-1] != '/')
        wild--;
    size_t length = strcspn(wild, "/");
    char *folder = text_format("%.*s", (int)(wild - path), path);
    PathList names = {0};
    platform_list_names(*folder ? folder : ".", &names);
    path_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        char *match = text_format("%s%s%s", folder, names.paths[i], wild + length);
        if (fits(wild, length, names.paths[i]))
            add_matches(list, match, strlen(folder) + strlen(names.paths[i]));
        free(match);
    }
    path_list_free(&names);
    free(folder);
}

void path_list_add_typed(PathList *list, const char *word)
{
    char *path = with_slashes(word);
    size_t before = list->count;
    add_matches(list, path, platform_root_length(path));
    /* As in a POSIX shell, so that the command refuses it by name. */
    if (list->count == before)
        *APPEND(list->paths, list->count) = path_from_typed(path);
    free(path);
}
