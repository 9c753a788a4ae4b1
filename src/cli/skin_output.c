#include "cli/skin_output.h"

#include "cli/output.h"
#include "cli/output_file.h"
#include "formats/formats.h"

bool args_hand(const Args *args, HandSide *side, Error *error)
{
    static const char *const letters[] = {"l", "r", NULL};
    int letter = -1;
    bool ok = args_choice(args, "--hand", letters, &letter, error);
    *side = letter < 0 ? HAND_SIDE_UNKNOWN : letter == 0 ? HAND_LEFT : HAND_RIGHT;
    return ok;
}

bool check_model_output(const Args *args, const char *path, Error *error)
{
    return output_check(args, path, FILE_GLTF, error) && model_check_output_name(path, error);
}

bool write_model(const Args *args, const Body *body, const Text *glb, const char *path,
                 Error *error)
{
    Text file = {0};
    Model *copy = model_open_bytes(body->path, glb->data, glb->length, error);
    bool ok = copy && model_write(&(ModelEdit){copy}, path, &file, error) &&
              output_write(args, path, FILE_GLTF, &file, error);
    text_free(&file);
    model_free(copy);
    return ok;
}

bool say_file_as_json(const Args *args, const char *path, const Fact *facts)
{
    if (!args_has(args, "--json"))
        return false;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "file", path);
    for (; facts->key; facts++)
        cJSON_AddItemToObject(json, facts->key,
                              facts->text ? cJSON_CreateString(facts->text)
                                          : cJSON_CreateNumber(facts->count));
    say_json(json);
    return true;
}

bool pose_took_hold(const Posing *posing)
{
    if (posing->pose.name && posing->pose.bone_count == 0) {
        const char *why = character_cannot_tell(posing->character);
        complain("%s: %s; nothing was written", posing->character->body->path,
                 why ? why : posing->pose_cannot_tell);
        return false;
    }
    if (posing->pose_cannot_tell)
        warn("%s", posing->pose_cannot_tell);
    return true;
}
