#include "arm/import/import.h"

#include <string.h>

#include "arm/import/source.h"
#include "os/file.h"
#include "os/json_file.h"

static void name_rig(ArmRig *rig, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    if (length >= sizeof rig->name)
        for (length = sizeof rig->name - 1; length && (name[length] & 0xc0) == 0x80;)
            length--; /* not inside a character */
    text_put(rig->name, sizeof rig->name, "%.*s", (int)length, name);
}

static bool write_and_read_back(const ArmRig *rig, Imported *imported, Error *error)
{
    cJSON *json = arm_rig_to_json(rig);
    json_add_text(&imported->file, json, JSON_PRETTY);
    cJSON_Delete(json);
    text_add(&imported->file, "\n");
    json = json_parse_edited(imported->file.data, imported->file.length, error);
    bool ok = json && arm_rig_from_json(json, &imported->rig, error);
    cJSON_Delete(json);
    return ok || error_at(error, "its arm makes no consistent rig");
}

static bool make_rig(const SourceArm *arm, Imported *imported, Error *error)
{
    int donor[ARM_FINGER_COUNT];
    ArmRig rig = import_fit(arm, donor, &imported->notes);
    name_rig(&rig, arm->body->path);
    imported->is_skinned = arm->is_skinned;
    for (int part = 0; part < ARM_PART_COUNT; part++)
        imported->bones[part] = source_has(arm, part) ? source_name(arm, part) : NULL;
    return write_and_read_back(&rig, imported, error) &&
           (import_verify(arm, donor, &imported->rig, &imported->worst_cm, error) ||
            error_at(error, "the rig would not match the model"));
}

bool import_arm(const Character *character, ImportOptions options, Imported *imported, Error *error)
{
    *imported = (Imported){0};
    SourceArm arm;
    bool ok = source_find(character, options, &arm, &imported->notes, error) &&
              source_gather(&character->skeleton, &arm, &imported->notes, error) &&
              make_rig(&arm, imported, error);
    source_free(&arm);
    return ok || error_at(error, "%s", character->body->path);
}

void imported_free(Imported *imported)
{
    text_free(&imported->file);
    text_free(&imported->notes);
}
