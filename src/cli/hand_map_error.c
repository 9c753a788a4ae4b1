#include "cli/hand_map_error.h"

#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "config/config.h"
#include "os/json_file.h"
#include "skin/character/hand_labels.h"

/* Puts the keys that lead to the body's map in front of the error; false if the file has none. */
static bool lead_to_map(const char *config_path, const char *body, Error *error)
{
    Error ignored;
    cJSON *json = config_json_read(config_path, &ignored);
    const cJSON *entry = config_body_entry(json, body);
    bool is_own = json_get(entry, "hands"), found = is_own || json_get(json, "hands");
    int index = 0;
    while (is_own && cJSON_GetArrayItem(json_get(json, "bodies"), index) != entry)
        index++;
    error_prepend(error, "hands");
    if (is_own)
        error_prepend(error, "bodies[%d]", index);
    cJSON_Delete(json);
    return found;
}

static bool uses_a_stored_config(const Command *command, const Args *args)
{
    return !args_has(args, "--config") &&
           (args_has(args, "--failure") || command == &replay_command);
}

void hand_map_error_locate(const Command *command, const Args *args, Error *error)
{
    static const char mark[] = ": " HAND_MAP_ERROR ": ";
    const char *at = strstr(error->message, mark);
    if (!at)
        return;
    char *body = text_format("%.*s", (int)(at - error->message), error->message);
    const char *path = args_string(args, "--hands", args_string(args, "--config", DEFAULT_CONFIG));
    Error inside;
    error_write(&inside, "%s", at + strlen(mark));
    if (args_has(args, "--hands") ||
        (!uses_a_stored_config(command, args) && lead_to_map(path, body, &inside))) {
        json_error_in_file(path, &inside);
        error_write(error, "%s: %s", body, inside.message);
    }
    free(body);
}
