/* A config file, whose settings are then used on a hand; or a failure file. No path in either is
 * opened, and no command is run. */
#include "config/failure.h"
#include "skin/pose/posed.h"
#include "tests/fuzz/fuzz.h"

static bool use_settings(const Config *config, Error *error)
{
    static Text glb;
    if (!glb.data)
        glb = hand_seed(HAND_PLAIN);
    BodySettings settings;
    config_entry_settings(config, cJSON_GetArrayItem(config->bodies, 0), &settings);
    Body *body = body_load_bytes("hand", glb.data, glb.length, &settings.character.body, error);
    Character *character = body ? character_of_body(body, &settings.character, error) : NULL;
    if (!character)
        return false;
    fuzz_judge(character, character->skeleton.rest);
    character_free(character);
    return true;
}

static bool run(const void *bytes, size_t count, Error *error)
{
    const char *path = fuzz_file(bytes, count);
    Failure failure;
    bool is_failure = failure_read(path, &failure, error);
    failure_free(&failure);
    if (is_failure)
        return true;
    cJSON *json = config_json_read(path, error);
    if (!json)
        return false;
    Config config;
    fuzz_require(config_take(json, &config, error), "a config that was read is valid");
    bool ok = use_settings(&config, error);
    config_free(&config);
    return ok;
}

static void add_seeds(SeedList *seeds)
{
    seeds_add_text(seeds, "{'version':1,'suites':['arm.*'],'seed':7,'cases':1e3,'timeout_s':2,\n"
                          "'failures':['failures'],'limits':{'arm.reach.*':0.02},'rig':'a\\\\b',\n"
                          "'tolerance':{'cm':0.05,'deg':0.1},'subject_cmd':'solver'}");
    seeds_add_text(seeds, "{'bodies':['sample',{'path':'../imp.glb','lacks':['ring'],'size':2}],\n"
                          "'poses':'poses','clip_from':['clips.glb'],'layer':'fist',\n"
                          "'engine':'godot','allow_outside':false,'bones':['lower*'],\n"
                          "'thresholds':{'tear_ratio':3,'weld_cm':0.01,'seam_cm':0.1},\n"
                          "'ranges':{'wrist':{'flex_deg':[-80,80]}}}");
    seeds_add_text(seeds, "{'size':1,'hands':{'l':{'wrist':'hand_l','thumb':['thumb_01_l'],\n"
                          "'index':['index_01_l','index_02_l'],'middle':['middle_01_l']}}}");
    seeds_add_text(seeds, "{'staged_poses':'a','waivers':[{'property':'arm.reach.cone',\n"
                          "'reason':'a','until':'2028-02-29','input':{'x':1},'value':1,\n"
                          "'ceiling':2},{'property':'skin.random_poses','reason':'b',\n"
                          "'until':'2030-01-01','input':{'side':'l'},'value':2,'body':'a.glb',\n"
                          "'hand':'l','bones':['hand_l'],'extent':3}]}");
    seeds_add_text(seeds, "{'version':1,'property':'skin.random_poses','value':1.5,\n"
                          "'input':{'flex_deg':30,'side':'l'},'config':{'bodies':['sample']}}");
}

const FuzzTarget fuzz_config = {"config", run, add_seeds};
