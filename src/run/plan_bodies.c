/* Only a few bodies are in memory at a time. Each is read once to plan its checks, and again when
 * their turn comes: here, and in each worker that gets one of them. */
#include "base/memory.h"
#include "base/trouble.h"
#include "run/plan_parts.h"
#include "run/plan_reach.h"
#include "run/plan_waivers.h"
#include "run/staged.h"
#include "suites/skin/clips.h"

/* Enough to keep the workers busy while one body's slowest check ends. */
enum { MOST_BODIES_HELD = 8, ENOUGH_VERTICES_HELD = 250000 };
/* Each worker has its own copy of the bodies that are held, and scratch space for all the vertices
 * that joints move. Those after the first may have this many of each between them, which is about
 * 1.5 GiB and 0.3 GiB. */
enum { MOST_VERTICES_COPIED = 3300000, MOST_VERTICES_AT_WORK = 1100000 };

struct PlanBody {
    char *path;
    SkinFixture *skin;   /* NULL while it is not held */
    Reacher *reacher;    /* or NULL */
    size_t vertex_count; /* 0 for a model that is no body */
    size_t swept_count;  /* of those, the ones that joints move */
    uint64_t hash;       /* of all that was read for it */
};

static SkinFixture *read_body(const Config *config, const char *path, Error *error)
{
    BodySettings settings;
    config_body_settings(config, path, &settings);
    return skin_fixture_open(path, NULL, &settings, error);
}

static uint64_t hash_inputs(const SkinFixture *skin)
{
    Text inputs = {0};
    FOR_EACH (const SkinInput, input, skin->inputs, skin->input_count) {
        text_add(&inputs, input->path);
        text_add_bytes(&inputs, &input->hash, sizeof input->hash);
    }
    uint64_t hash = content_hash(inputs.data, inputs.length);
    text_free(&inputs);
    return hash;
}

static bool has_room_after(const PlanBody *first, const PlanBody *end)
{
    size_t vertex_count = 0;
    for (const PlanBody *body = first; body < end; body++)
        vertex_count += body->vertex_count;
    return end - first < MOST_BODIES_HELD && vertex_count < ENOUGH_VERTICES_HELD;
}

const char *plan_keep_text(Plan *plan, const char *text)
{
    if (!text)
        return NULL;
    path_list_add(&plan->texts, text);
    return plan->texts.paths[plan->texts.count - 1];
}

static PlanBody *find_body(const Plan *plan, const char *path)
{
    for (size_t i = 0; path && i < plan->body_count; i++)
        if (text_equal(plan->bodies[i].path, path))
            return &plan->bodies[i];
    return NULL;
}

static void bind_checks(Plan *plan, const PlanBody *body)
{
    for (size_t i = 0; i < plan->checks.count; i++) {
        if (plan->checks.checks[i].body != body->path)
            continue;
        plan->checks.checks[i].fixture = body->skin;
        plan_rebind_ruling(plan, i);
    }
}

static void release(Plan *plan, PlanBody *body)
{
    SkinFixture *skin = body->skin;
    if (!skin)
        return;
    body->skin = NULL;
    bind_checks(plan, body);
    skin_fixture_free(skin);
}

/* The run has stored the hashes of the first reading, so nothing else may be judged. */
static SkinFixture *read_again(const Config *config, const char *path, uint64_t hash, Error *error)
{
    SkinFixture *skin = read_body(config, path, error);
    if (skin && hash_inputs(skin) == hash)
        return skin;
    if (skin)
        error_write(error, "the body, its poses or its clips changed during the run");
    else
        error_prepend(error, "it could not be read again");
    skin_fixture_free(skin);
    return NULL;
}

static void hold(Plan *plan, PlanBody *body)
{
    if (body->skin || !body->vertex_count)
        return;
    Error error;
    body->skin = read_again(plan->config, body->path, body->hash, &error);
    if (body->skin) {
        body->skin->reacher = body->reacher;
        bind_checks(plan, body);
        return;
    }
    error_write(&error, TROUBLE_LEAD "%s", error.message);
    const char *reason = plan_keep_text(plan, error.message);
    FOR_EACH (Check, check, plan->checks.checks, plan->checks.count) {
        if (check->body == body->path) {
            check->skip = NULL;
            check->cannot_tell = reason;
        }
    }
}

/* Gives the number of its first check. */
static size_t add_body(Plan *plan, const char *path, SkinFixture *skin, Reacher *reacher)
{
    PlanBody *body = APPEND(plan->bodies, plan->body_count);
    *body = (PlanBody){text_copy(path), skin, reacher};
    if (skin)
        skin->reacher = reacher;
    size_t first = plan->checks.count;
    skin_add_checks(skin, &plan->checks);
    for (size_t i = first; i < plan->checks.count; i++) {
        Check *check = &plan->checks.checks[i];
        check->body = body->path;
        check->skip = plan_keep_text(plan, check->skip);
        check->cannot_tell = plan_keep_text(plan, check->cannot_tell);
    }
    return first;
}

bool plan_add_body(Plan *plan, const char *path, Run *run, Error *error)
{
    if (find_body(plan, path))
        return true;
    SkinFixture *skin = read_body(plan->config, path, error);
    if (!skin)
        return false;
    FOR_EACH (const SkinInput, input, skin->inputs, skin->input_count)
        run_add_input(run, input->kind, input->path, input->hash);
    staged_record(plan->config, path, run);
    for (size_t i = 0; i < skin->warning_count; i++)
        path_list_add(&plan->warnings, skin->warnings[i]);
    add_body(plan, path, skin, plan_open_reacher(plan, skin));
    PlanBody *body = &plan->bodies[plan->body_count - 1];
    body->vertex_count = skin->character->body->vertex_count;
    body->swept_count = skin->sweep->vertex_count;
    body->hash = hash_inputs(skin);
    if (!has_room_after(plan->bodies, body))
        release(plan, body);
    return true;
}

void plan_add_unjudged(Plan *plan, const char *path, const char *skip, const char *cannot_tell)
{
    size_t kept = add_body(plan, path, NULL, NULL);
    for (size_t i = kept; i < plan->checks.count; i++) {
        Check check = plan->checks.checks[i];
        check.skip = skip;
        check.cannot_tell = cannot_tell;
        if (plan->moves_bodies || !property_is_of_reach(check.property.name))
            plan->checks.checks[kept++] = check;
    }
    plan->checks.count = kept;
}

void plan_pack_body(const Plan *plan, const char *path, Text *packed)
{
    const PlanBody *body = find_body(plan, path);
    uint64_t scans_key = skin_clips_scans_key(body->skin->clips);
    Text rest = {0};
    PACK(&rest, body->hash);
    PACK(&rest, scans_key);
    reacher_pack(body->reacher, &rest);
    pack_section(packed, &rest);
}

void plan_unpack_body(Plan *plan, const char *path, Unpacker *from)
{
    Unpacker rest = unpack_section(from);
    if (find_body(plan, path))
        return;
    uint64_t hash, scans_key;
    Error error;
    UNPACK(&rest, hash);
    UNPACK(&rest, scans_key);
    SkinFixture *skin = read_again(plan->config, path, hash, &error);
    if (!skin)
        trouble_end("%s", error.message);
    skin_clips_share_scans(skin->clips, scans_key);
    add_body(plan, path, skin, reacher_unpack(plan, &rest));
}

bool plan_hold_body(Plan *plan, const char *path)
{
    PlanBody *body = find_body(plan, path);
    if (!body || body->skin)
        return false;
    hold(plan, body);
    return true;
}

const SkinFixture *plan_fixture(const Plan *plan, const char *path)
{
    const PlanBody *body = find_body(plan, path);
    return body ? body->skin : NULL;
}

const Character *plan_character(const Plan *plan, const char *path)
{
    const SkinFixture *skin = plan_fixture(plan, path);
    return skin ? skin->character : NULL;
}

void plan_stop_solvers(Plan *plan)
{
    FOR_EACH (PlanBody, body, plan->bodies, plan->body_count)
        reacher_stop(body->reacher);
}

void plan_release_body(Plan *plan, const char *path)
{
    release(plan, find_body(plan, path));
}

size_t plan_hold_from(Plan *plan, size_t first)
{
    const PlanBody *first_body = NULL, *last_body = NULL;
    for (size_t i = first; i < plan->checks.count; i++) {
        PlanBody *body = find_body(plan, plan->checks.checks[i].body);
        if (!body || body == last_body)
            continue;
        if (!first_body) {
            first_body = body;
            for (PlanBody *done = plan->bodies; done < body; done++)
                release(plan, done);
        }
        if (!has_room_after(first_body, body))
            return i;
        hold(plan, body);
        last_body = body;
    }
    return plan->checks.count;
}

size_t plan_most_jobs(const Plan *plan)
{
    size_t most_held = 1, most_swept = 1, held = 0;
    const PlanBody *first = plan->bodies;
    FOR_EACH (const PlanBody, body, plan->bodies, plan->body_count) {
        if (!has_room_after(first, body)) {
            first = body;
            held = 0;
        }
        held += body->vertex_count;
        most_held = held > most_held ? held : most_held;
        most_swept = body->swept_count > most_swept ? body->swept_count : most_swept;
    }
    size_t by_copies = MOST_VERTICES_COPIED / most_held;
    size_t by_scratch = MOST_VERTICES_AT_WORK / most_swept;
    return 1 + (by_copies < by_scratch ? by_copies : by_scratch);
}

void plan_free_bodies(Plan *plan)
{
    for (size_t i = 0; i < plan->body_count; i++) {
        skin_fixture_free(plan->bodies[i].skin);
        reacher_free(plan->bodies[i].reacher);
        free(plan->bodies[i].path);
    }
    free(plan->bodies);
    path_list_free(&plan->texts);
}
