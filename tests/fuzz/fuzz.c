#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "skin/checks/table.h"
#include "skin/pose/posed.h"

const FuzzTarget *fuzz_target_named(const char *name)
{
    static const FuzzTarget *const targets[] = {&fuzz_gltf, &fuzz_fbx,    &fuzz_pose,
                                                &fuzz_rig,  &fuzz_config, &fuzz_protocol};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (text_equal(name, targets[i]->name))
            return targets[i];
    return NULL;
}

void fuzz_require(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "does not hold: %s\n", claim);
    abort();
}

bool fuzz_run(const FuzzTarget *target, const void *bytes, size_t count, Error *error)
{
    error->message[0] = '\0';
    bool accepted = target->run(bytes, count, error);
    fuzz_require(accepted || error->message[0], "a refusal says why");
    return accepted;
}

const char *fuzz_file(const void *bytes, size_t count)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", MFD_CLOEXEC);
        text_put(path, sizeof path, "/proc/self/fd/%d", file);
    }
    fuzz_require(pwrite(file, bytes, count, 0) == (ssize_t)count &&
                     ftruncate(file, (off_t)count) == 0,
                 "the input can be written");
    return path;
}

void fuzz_inspect(const Character *character, const Posed *posed)
{
    Text text = {0};
    Inspection inspection = {inspector_new(character), posed ? IN_NAMED_POSE : AT_REST, posed,
                             .report = &text, .json = cJSON_CreateObject()};
    Findings findings = skin_inspect_all(posed ? "stretch" : "lint", inspection);
    fuzz_require(!findings.failed || text.length > 0, "a failure is explained");
    findings_add_warnings(&findings, &text);
    findings_add_json(character, &findings, inspection.posed, inspection.json);
    findings_free(&findings);
    text_free(&text);
    cJSON_Delete(inspection.json);
    inspector_free(inspection.inspector);
}

void fuzz_judge(const Character *character, const Transform *local)
{
    Posed *posed = posed_new(character);
    memcpy(posed->local, local, character->body->node_count * sizeof *local);
    posed_update(posed, character);
    fuzz_inspect(character, posed);
    posed_free(posed);
}

static Text with_double_quotes(const char *source)
{
    Text text = {0};
    text_add(&text, source);
    for (char *at = text.data; (at = strchr(at, '\''));)
        *at = '"';
    return text;
}

void seeds_add_text(SeedList *seeds, const char *text)
{
    *APPEND(seeds->items, seeds->count) = with_double_quotes(text);
}

cJSON *seed_json(const char *text)
{
    Error error = {0};
    Text quoted = with_double_quotes(text);
    cJSON *json = json_parse(quoted.data, quoted.length, &error);
    fuzz_require(json, error.message);
    text_free(&quoted);
    return json;
}

void seeds_free(SeedList *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        text_free(&seeds->items[i]);
    free(seeds->items);
}
