#include <criterion/criterion.h>
#include <string.h>

#include "config/config.h"

static bool takes(const Setting *setting, cJSON *value, Config *config, Error *error)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(setting->group ? cJSON_AddObjectToObject(json, setting->group) : json,
                          setting->key, value);
    return config_take(json, config, error);
}

static bool is_numeric(const Setting *setting)
{
    return setting->type == SETTING_NUMBER || setting->type == SETTING_INTEGER;
}

Test(settings, every_row_is_whole)
{
    FOR_EACH_SETTING (row, SECTIONS_ALL) {
        const char *key = row->key;
        cr_expect(row->meaning || row->flag.help, "%s needs help", key);
        cr_expect(!row->flag.name == !row->flag.help, "%s: a flag needs help", key);
        cr_expect(row->type != SETTING_INTEGER || row->most > row->least, "%s needs `most`", key);
        cr_expect(row->type != SETTING_NUMBER || !row->flag.name ||
                      (row->flag_least > 0 && row->flag_most > row->flag_least),
                  "%s needs bounds on its flag", key);
        cr_expect((row->type == SETTING_CHOICE) == (row->choices != NULL), "%s: choices", key);
        cr_expect(!row->group || !(row->flag.name || row->traits),
                  "%s: flags and paths work only at the top", key);
        cr_expect(!row->flag.name || (row->type == SETTING_SWITCH) == !row->flag.value,
                  "%s: only a switch takes no value", key);
    }
}

Test(settings, no_two_rows_share_a_key_a_flag_or_a_field)
{
    FOR_EACH_SETTING (row, SECTIONS_ALL)
        for (const Setting *other = setting_table; other < row; other++) {
            cr_expect(!text_equal(row->key, other->key) || !text_equal(row->group, other->group),
                      "%s", row->key);
            cr_expect(!row->flag.name || !text_equal(row->flag.name, other->flag.name), "%s",
                      row->key);
            cr_expect(!row->offset || row->offset != other->offset, "%s", row->key);
        }
}

Test(settings, each_default_passes_its_own_check_and_changes_nothing)
{
    const Config defaults = config_defaults();
    FOR_EACH_SETTING (row, SECTIONS_ALL) {
        if (!row->choices && !(is_numeric(row) && row->fallback))
            continue;
        Config config;
        Error error;
        cJSON *value =
            row->choices ? cJSON_CreateString(row->choices[0]) : cJSON_CreateNumber(row->fallback);
        cr_expect(takes(row, value, &config, &error), "%s", error.message);
        cr_expect_eq(setting_number(row, &config), setting_number(row, &defaults), "%s", row->key);
        config_free(&config);
    }
}

Test(settings, each_key_refuses_null_and_each_number_what_is_out_of_bounds)
{
    FOR_EACH_SETTING (row, SECTIONS_ALL) {
        cJSON *bad[] = {cJSON_CreateNull(),
                        cJSON_CreateNumber(row->least ? row->least / 2 : row->above - 0.5),
                        row->most ? cJSON_CreateNumber(2 * row->most) : cJSON_CreateTrue()};
        for (int i = 0; i < 3; i++) {
            Config config;
            Error error = {0};
            bool taken = takes(row, bad[i], &config, &error);
            if (i == 0 || is_numeric(row))
                cr_expect(!taken && strstr(error.message, row->key), "%s, value %d", row->key, i);
            config_free(&config);
        }
    }
}

Test(settings, a_stored_body_takes_the_entry_of_the_nearest_folder_above_it)
{
    Run run = {.folder = "/game"};
    run.config =
        cJSON_Parse("{\"bodies\": [{\"path\": \"art/foes/\", \"size\": 3}, \"art/a.glb\","
                    "{\"path\": \"/game/art\", \"size\": 2}, {\"path\": \".\", \"size\": 1},"
                    "{\"path\": \"./art/foes/imp.glb\", \"size\": 4}]}");
    const struct {
        const char *path;
        double size;
    } bodies[] = {{"hero.glb", 1},           {"artist/a.glb", 1},
                  {"art/a.glb", 2},          {"art/old/b/a.glb", 2},
                  {"art/foes/big/a.glb", 3}, {"art/foes/imp.glb", 4},
                  {"../outside.glb", 0},     {"sample", 0}};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++)
        cr_expect_eq(json_number_or(config_stored_entry(&run, bodies[i].path), "size", 0),
                     bodies[i].size, "%s", bodies[i].path);
    cJSON_Delete(run.config);
}
