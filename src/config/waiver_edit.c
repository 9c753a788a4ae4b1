#include "config/waiver_edit.h"

#include <stdlib.h>

#include "config/config.h"
#include "os/file.h"
#include "os/json_file.h"
#include "skin/checks/edition.h"

static cJSON *finding_to_json(const Waiver *waiver)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "finding", waiver->finding);
    json_add_string(json, "where", waiver->where);
    json_add_string(json, "body", waiver->body);
    if (waiver->pose || waiver->clip)
        json_add_string(json, waiver->pose ? "pose" : "clip",
                        waiver->pose ? waiver->pose : waiver->clip);
    json_add_string(json, "reason", waiver->reason);
    json_add_string(json, "until", waiver->until);
    cJSON_AddItemToObject(json, "bones", cJSON_Duplicate(waiver->bones, true));
    cJSON_AddItemToObject(json, "faults", cJSON_Duplicate(waiver->faults, true));
    cJSON_AddNumberToObject(json, "edition", SKIN_EDITION);
    return json;
}

cJSON *waiver_to_json(const Waiver *waiver)
{
    if (waiver->finding)
        return finding_to_json(waiver);
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "property", waiver->property);
    if (waiver->body)
        json_add_string(json, "body", waiver->body);
    json_add_string(json, "reason", waiver->reason);
    json_add_string(json, "until", waiver->until);
    if (waiver->hand)
        json_add_string(json, "hand", waiver->hand);
    if (waiver->body) {
        cJSON_AddItemToObject(json, "bones", cJSON_Duplicate(waiver->bones, true));
        cJSON_AddNumberToObject(json, "extent", (double)waiver->extent);
        cJSON_AddNumberToObject(json, "edition", SKIN_EDITION);
    } else {
        cJSON_AddNumberToObject(json, "ceiling", waiver->ceiling);
    }
    cJSON_AddNumberToObject(json, "value", waiver->value);
    cJSON_AddItemToObject(json, "input", cJSON_Duplicate(waiver->input, true));
    return json;
}

void waivers_fold_inputs(cJSON *entries)
{
    cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        const char *key = json_get(entry, "input") ? "input" : "faults";
        if (!json_get(entry, key))
            continue;
        char *line = json_print(json_get(entry, key), JSON_COMPACT);
        cJSON_ReplaceItemInObjectCaseSensitive(entry, key, cJSON_CreateRaw(line));
        free(line);
    }
}

static bool is_subset(const cJSON *some, const cJSON *all)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, some) {
        const cJSON *match = all->child;
        while (match && !cJSON_Compare(item, match, true))
            match = match->next;
        if (!match)
            return false;
    }
    return true;
}

/* `old_entry` is in a file in `folder`. */
static bool supersedes(const cJSON *entry, const cJSON *old_entry, const char *folder)
{
    cJSON *copy = cJSON_Duplicate(old_entry, true);
    config_json_rebase(copy, folder, ".");
    Waiver new, old;
    Error checked_before;
    bool same = waiver_read(entry, &new, &checked_before) &&
                waiver_read(copy, &old, &checked_before) &&
                waiver_names(&old, new.property, new.body) && text_equal(old.hand, new.hand);
    if (same && new.finding) {
        same = waivers_share_finding(&old, &new) && text_equal(old.pose, new.pose) &&
               text_equal(old.clip, new.clip);
    } else if (same) {
        bool same_input = cJSON_Compare(old.input, new.input, true);
        same = new.body ? is_subset(old.bones, new.bones) ||
                              (same_input && is_subset(new.bones, old.bones))
                        : same_input;
    }
    cJSON_Delete(copy);
    return same;
}

/* Checked, but with its paths left as they are. */
static cJSON *read_as_written(const char *path, Error *error)
{
    if (!file_exists(path))
        return cJSON_CreateObject();
    cJSON *checked = config_json_read(path, error);
    cJSON *json = checked ? json_read_file(path, NULL, error) : NULL;
    cJSON_Delete(checked);
    return json;
}

bool waivers_add_to_file(const char *path, const cJSON *entries, int *replaced, Error *error)
{
    cJSON *json = read_as_written(path, error);
    if (!json)
        return false;
    char *folder = path_folder(path);
    cJSON *list = json_get(json, "waivers");
    list = list ? list : cJSON_AddArrayToObject(json, "waivers");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        for (cJSON *old = list->child, *next; old; old = next) {
            next = old->next;
            if (!supersedes(entry, old, folder))
                continue;
            cJSON_Delete(cJSON_DetachItemViaPointer(list, old));
            ++*replaced;
        }
        cJSON *copy = cJSON_Duplicate(entry, true);
        config_json_rebase(copy, ".", folder);
        cJSON_AddItemToArray(list, copy);
    }
    waivers_fold_inputs(list);
    bool ok = json_write_file(path, json, error);
    cJSON_Delete(json);
    free(folder);
    return ok;
}
