#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/gltf/uri.h"
#include "os/file.h"
#include "tests/unit/formats/gltf/tiny_model.h"

static char folder[] = "/tmp/rigproof-uri-XXXXXX";

static void enter_folder(void)
{
    Error error;
    TinyData data = tiny_data();
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_assert(file_write("model/main gauche é.bin", &data, sizeof data, &error));
    cr_assert(file_write("model-2/data.bin", &data, sizeof data, &error));
    cr_assert(symlink("../model-2/data.bin", "model/link.bin") == 0);
    cr_assert(symlink("../model-2", "model/linked") == 0);
    cr_assert(mkfifo("model/pipe", 0600) == 0 && symlink("pipe", "model/pipe.bin") == 0);
    cr_assert(symlink("loop.bin", "model/loop.bin") == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

TestSuite(gltf_uri, .init = enter_folder, .fini = remove_folder);

/* The hash of a model whose buffer is at `uri`, or 0 if it is refused. */
static uint64_t load_hash(const char *uri, bool allow_outside, Error *error)
{
    char *buffers = text_format("'buffers':[{'uri':'%s',", uri);
    Text json = tiny_json(EDITS("{'asset'", "\xef\xbb\xbf{'asset'", "'buffers':[{", buffers));
    cr_assert(file_write("model/a.gltf", json.data, json.length, error));
    Body *body = body_load("model/a.gltf", &(BodyOptions){.allow_outside = allow_outside}, error);
    uint64_t hash = body ? body->hash : 0;
    body_free(body);
    text_free(&json);
    free(buffers);
    return hash;
}

Test(gltf_uri, the_hash_covers_a_buffer_beside_the_model)
{
    Error error;
    uint64_t before = load_hash("main%20gauche%20%C3%A9.bin", false, &error);
    TinyData data = tiny_data();
    data.positions[0][0] = 0.5F;
    cr_assert(file_write("model/main gauche é.bin", &data, sizeof data, &error));
    uint64_t after = load_hash("main%20gauche%20%C3%A9.bin", false, &error);
    cr_expect(before && after && before != after);
}

Test(gltf_uri, leaving_the_folder_needs_the_option)
{
    static const char *const uris[] = {"../model-2/data.bin",
                                       "%2e%2e%2fmodel-2/data.bin",
                                       "..\\\\model-2\\\\data.bin",
                                       "link.bin",
                                       "linked/data.bin",
                                       "..%5Cmodel-2%5Cdata.bin",
                                       "linked/../model-2/data.bin",
                                       "./%2E./model-2/data.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        Error error = {0};
        cr_expect_eq(load_hash(uris[i], false, &error), 0);
        expect_words(&error, "--allow-outside");
        cr_expect_neq(load_hash(uris[i], true, &error), 0, "%s", error.message);
    }
}

Test(gltf_uri, some_are_never_followed)
{
    char *absolute = path_join(folder, "model-2/data.bin"),
         *url = text_format("file://%s", absolute);
    char *encoded = text_format("%%2F%s", absolute + 1), *share = text_format("/%s", absolute);
    const char *const cases[][2] = {
        {encoded, "never followed"},          {share, "never followed"},
        {"C:\\\\data.bin", "never followed"}, {"https:data.bin", "never followed"},
        {"pipe.bin", "not a regular file"},   {"linked", "not a regular file"},
        {"loop.bin", "cannot open"},          {"%252e%252e/model-2/data.bin", "cannot open"},
        {absolute, "never followed"},         {url, "never followed"},
        {"pipe", "not a regular file"},       {"link.bin%00", "not a file name"},
        {"absent.bin", "cannot open"},        {"data:;base64,A*", "not base64"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        cr_expect_eq(load_hash(cases[i][0], true, &error), 0);
        expect_words(&error, "model/a.gltf: buffers[0]: uri: ");
        expect_words(&error, cases[i][1]);
    }
    free(absolute);
    free(url);
    free(encoded);
    free(share);
}

Test(gltf_uri, embedded_data)
{
    static const char *const cases[][2] = {
        {"data:a/b;base64,aGFuZA==", "hand"}, {"data:;base64,YXJt", "arm"}, {"data:,a%20b", "a b"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        cr_assert(uri_read(cases[i][0], &(UriScope){0}, &text, &(Error){0}));
        cr_expect_str_eq(text.data, cases[i][1]);
        text_free(&text);
    }
}
