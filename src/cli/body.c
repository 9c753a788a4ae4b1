#include "cli/body.h"

#include "cli/stored_failure.h"
#include "run/plan.h"

static cJSON *read_config(const Args *args, Error *error)
{
    if (!args_has(args, "--failure"))
        return setup_read_config(args, error);
    if (args_has(args, "--config")) {
        error_write(error, "give only one of --failure and --config");
        return NULL;
    }
    StoredFailure stored;
    const Failure *failure = &stored.failure;
    bool ok =
        stored_failure_load(args, args_string(args, "--failure", ""), &stored, error) &&
        (failure->body || error_set(error, "--failure: %s judges no body", failure->property));
    cJSON *json = ok ? cJSON_Duplicate(failure->config, true) : NULL;
    stored_failure_free(&stored);
    return json;
}

bool read_body_settings(const Args *args, const char *source, BodySettings *settings, Error *error)
{
    Config *config = args->config;
    if (!config->json &&
        !((config->json = read_config(args, error)) &&
          setup_lay_flags_over(args, config->json, error) &&
          setup_take(args, config->json, config, error) && plan_check_limits(config, error))) {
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

bool args_side(const Args *args, const char *name, HandSide *side, Error *error)
{
    static const char *const letters[] = {"l", "r", NULL};
    int letter = -1;
    bool ok = args_choice(args, name, letters, &letter, error);
    *side = letter < 0 ? HAND_SIDE_UNKNOWN : letter == 0 ? HAND_LEFT : HAND_RIGHT;
    return ok;
}
