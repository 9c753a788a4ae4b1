#include "run/file_kind.h"

#include <string.h>

#include "arm/rig.h"
#include "base/json.h"
#include "formats/formats.h"
#include "formats/seal.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "os/glob.h"
#include "os/json_file.h"
#include "render/image.h"
#include "store/store.h"

static const struct {
    const char *noun;
    const char *suffixes[3];
} kinds[FILE_KIND_COUNT] = {
    [FILE_OTHER] = {"another kind of file"},
    [FILE_GLTF] = {"a glTF model"},
    [FILE_OBJ] = {"an OBJ model", {".obj"}},
    [FILE_HTML] = {"a web page", {".html"}},
    [FILE_MARKDOWN] = {"a Markdown page", {".md", ".markdown"}},
    [FILE_JUNIT] = {"a JUnit report"},
    [FILE_PNG] = {"a PNG picture", {".png"}},
    [FILE_SVG] = {"an SVG picture", {".svg"}},
    [FILE_POSE] = {"a pose file", {".json"}},
    [FILE_RIG] = {"a rig file"},
    [FILE_FAILURE] = {"a failure file"},
    [FILE_CASES] = {"a file of cases"},
    [FILE_BENCHMARKS] = {"a Google Benchmark report"},
    [FILE_DATABASE] = {"a database"},
};

/* What a text must show within its first lines. */
enum { OPENING_BYTES = 1024 };

static bool opens_with(const Text *start, const char *words)
{
    size_t length = start->length < OPENING_BYTES ? start->length : OPENING_BYTES;
    return text_holds(start->data, length, words, strlen(words));
}

static FileIdentity identify_markup(const Text *start)
{
    if (opens_with(start, "<link rel=\"icon\" href=\"data:,\">\n<title>rigproof run "))
        return (FileIdentity){FILE_HTML, .is_ours = true};
    if (opens_with(start, "<html"))
        return (FileIdentity){FILE_HTML};
    if (opens_with(start, "<testsuite"))
        return (FileIdentity){FILE_JUNIT,
                              .is_ours = opens_with(start, "<testsuites name=\"rigproof\"")};
    if (opens_with(start, "<svg"))
        return (FileIdentity){FILE_SVG, .is_ours = opens_with(start, "<title>Gnuplot</title>")};
    return (FileIdentity){FILE_OTHER};
}

static bool is_our_summary(const char *text)
{
    return glob_matches("## rigproof gate: *\n\nIn short: *", text) ||
           glob_matches("## rigproof run: *\n\nIn short: *", text) ||
           glob_matches("## rigproof run [0-9]*: *\n\n\\**\n\nSubject: *", text);
}

static bool holds_rotations(const cJSON *bones)
{
    const cJSON *bone;
    cJSON_ArrayForEach (bone, bones)
        if (cJSON_GetArraySize(bone) != 4 || !cJSON_IsNumber(bone->child))
            return false;
    return cJSON_IsObject(bones);
}

static FileIdentity identify_json(const cJSON *json, const char *text)
{
    const cJSON *context = json_get(json, "context");
    if (model_is_output(text, json))
        return (FileIdentity){FILE_GLTF};
    if (text_equal(json_string_or(json, "format", NULL), ARM_RIG_FORMAT))
        return (FileIdentity){FILE_RIG};
    if (holds_rotations(json_get(json, "bones")))
        return (FileIdentity){FILE_POSE,
                              .is_ours = text_starts_with(text, "{\"version\": 1, \"bones\": {\n")};
    if (cJSON_IsString(json_get(json, "property")) && cJSON_IsObject(json_get(json, "input")))
        return (FileIdentity){FILE_FAILURE,
                              .is_ours = json_get(json, "version") && json_get(json, "config")};
    if (context && json_get(json, "benchmarks"))
        return (FileIdentity){
            FILE_BENCHMARKS,
            .is_ours = text_equal(json_string_or(context, "executable", NULL), "rigproof")};
    return (FileIdentity){FILE_OTHER};
}

static FileIdentity identify_contents(const Text *start)
{
    const char *text = start->data;
    if (model_is_output(text, NULL))
        return (FileIdentity){FILE_GLTF};
    if (text_starts_with(text, "# rigproof; metres"))
        return (FileIdentity){FILE_OBJ};
    if (is_our_summary(text))
        return (FileIdentity){FILE_MARKDOWN, .is_ours = true};
    if (text_starts_with(text, "\x89PNG"))
        return (FileIdentity){FILE_PNG, .is_ours = image_png_is_ours(start)};
    if (text_starts_with(text, "SQLite format 3"))
        return (FileIdentity){FILE_DATABASE, .is_ours = store_header_is_ours(start)};
    if (text_starts_with(text, "{\"op\":\"hello\",\"version\":") && opens_with(start, "\"rig\":"))
        return (FileIdentity){FILE_CASES, .is_ours = true};
    if (text[strspn(text, " \t\r\n")] == '<')
        return identify_markup(start);
    Error not_json;
    cJSON *json = json_parse_edited(start->data, start->length, &not_json);
    FileIdentity identity = identify_json(json, text);
    cJSON_Delete(json);
    return identity;
}

static bool is_sealed(const char *path)
{
    Text model = {0};
    Error unreadable;
    bool sealed = file_peek(path, UINT32_MAX, &model, &unreadable) && seal_is_intact(&model);
    text_free(&model);
    return sealed;
}

FileIdentity file_identify(const char *path)
{
    /* Closing any descriptor of an open database would drop SQLite's locks on it. */
    const char *role;
    if (file_is_input(path, &role) && text_equal(role, STORE_ROLE))
        return (FileIdentity){FILE_DATABASE, .is_ours = true};
    Text start = {0};
    Error unreadable;
    if (!file_peek(path, JSON_MAX_EDITED_BYTES, &start, &unreadable))
        return (FileIdentity){FILE_OTHER};
    FileIdentity identity = identify_contents(&start);
    identity.is_empty = start.length == 0;
    text_free(&start);
    FileKind named = file_kind_of_name(path);
    if (identity.kind == FILE_OTHER && (file_kind_is_model(named) || file_kind_is_page(named)))
        identity.kind = named;
    if (file_kind_is_model(identity.kind))
        identity.is_ours = is_sealed(path);
    return identity;
}

FileKind file_kind_of_name(const char *name)
{
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        for (const char *const *suffix = kinds[kind].suffixes; *suffix; suffix++)
            if (text_has_suffix(name, *suffix))
                return kind;
    return model_is_output_name(name) ? FILE_GLTF : FILE_OTHER;
}

const char *file_kind_noun(FileKind kind)
{
    return kinds[kind].noun;
}

bool file_kind_is_model(FileKind kind)
{
    return kind == FILE_GLTF || kind == FILE_OBJ;
}

bool file_kind_is_page(FileKind kind)
{
    return kind == FILE_HTML || kind == FILE_MARKDOWN;
}
