#include "cli/body.h"

#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/stored_failure.h"
#include "os/json_file.h"
#include "run/plan.h"
#include "skin/character/hand_labels.h"

static bool start_from_failure(const Args *args, Config *config, Error *error)
{
    if (args_has(args, "--config"))
        return error_set(error, "give only one of --failure and --config");
    StoredFailure stored;
    const Failure *failure = &stored.failure;
    bool ok =
        stored_failure_load(args, args_string(args, "--failure", ""), &stored, error) &&
        (failure->body || error_set(error, "--failure: %s judges no body", failure->property));
    config->json = cJSON_Duplicate(failure->config, true);
    stored_failure_free(&stored);
    return ok;
}

bool read_body_settings(const Args *args, const char *source, BodySettings *settings, Error *error)
{
    Config *config = args->config;
    if (!config->json &&
        !((!args_has(args, "--failure") || start_from_failure(args, config, error)) &&
          setup_gather(args, config, error) && setup_take(args, config, error) &&
          plan_check_limits(config, error))) {
        config_free(config);
        return false;
    }
    /* A failure's config lists one body, whose settings go to any body that stands in for it. */
    if (args_has(args, "--failure"))
        config_entry_settings(config, cJSON_GetArrayItem(config->bodies, 0), settings);
    else
        config_body_settings(config, source, settings);
    return true;
}

static Character *open_with(const Args *args, const char *source, BodyOptions allowed, Error *error)
{
    BodySettings settings;
    if (!read_body_settings(args, source, &settings, error))
        return NULL;
    settings.character.body.allow_broken_weights = allowed.allow_broken_weights;
    settings.character.body.allow_no_skin = allowed.allow_no_skin;
    settings.character.body.allow_scenery = allowed.allow_scenery;
    return character_open(source, &settings.character, error);
}

Character *open_character(const Args *args, const char *source, Error *error)
{
    return open_with(args, source, (BodyOptions){0}, error);
}

Character *open_character_to_mend(const Args *args, const char *source, Error *error)
{
    return open_with(args, source, (BodyOptions){.allow_broken_weights = true}, error);
}

Character *open_skeleton(const Args *args, const char *source, Error *error)
{
    return open_with(args, source, (BodyOptions){.allow_no_skin = true}, error);
}

Character *open_scenery(const Args *args, const char *source, Error *error)
{
    return open_with(args, source, (BodyOptions){.allow_scenery = true}, error);
}

bool args_side(const Args *args, const char *name, HandSide *side, Error *error)
{
    static const char *const letters[] = {"l", "r", NULL};
    int letter = -1;
    bool ok = args_choice(args, name, letters, &letter, error);
    *side = letter < 0 ? HAND_SIDE_UNKNOWN : letter == 0 ? HAND_LEFT : HAND_RIGHT;
    return ok;
}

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
