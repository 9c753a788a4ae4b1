#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/file.h"
#include "os/file_lock.h"
#include "os/process.h"

static char folder[] = "/tmp/rigproof-os-XXXXXX";

static void enter_new_folder(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void remove_folder(void)
{
    process_output((const char *[]){"rm", "-r", folder, NULL}, &(Text){0});
}

TestSuite(os, .init = enter_new_folder, .fini = remove_folder);

static bool note_folder(void *seen, const char *path)
{
    text_addf(seen, "%s ", path);
    return !path_is_link(path) && !text_equal(path, "shut");
}

Test(os, a_walk_is_sorted_and_descends_where_it_is_told)
{
    Error error;
    for (const char *const *path =
             (const char *const[]){"shut/in/f", "b/f", "a/z/f", ".hidden/f", NULL};
         *path; path++)
        cr_assert(file_write(*path, "", 0, &error));
    cr_assert_eq(symlink("..", "a/up"), 0);
    Text seen = {0};
    cr_expect(folder_walk(".", note_folder, &seen, &error));
    cr_expect_str_eq(text_string(&seen), "a a/up a/z b shut ");
    cr_expect_not(folder_walk("missing", note_folder, &seen, &error));
    text_free(&seen);
}

Test(os, a_locked_byte_shows_to_others_until_it_is_dropped)
{
    cr_assert(file_write("f", "", 0, &(Error){0}));
    FileLocks writer = {0}, reader = {0};
    bool is_held;
    file_lock_byte(&writer, "f", 7);
    cr_expect(file_lock_probe(&reader, "f", 7, &is_held) && is_held);
    cr_expect(file_lock_probe(&reader, "f", 8, &is_held) && !is_held);
    file_locks_drop(&writer);
    cr_expect(file_lock_probe(&reader, "f", 7, &is_held) && !is_held);
    file_locks_drop(&reader);
}

Test(os, a_wait_marks_only_the_channel_that_has_bytes)
{
    int quiet[2], loud[2];
    cr_assert(pipe(quiet) == 0 && pipe(loud) == 0);
    ChannelWatch watches[] = {{NO_CHANNEL}, {quiet[0]}, {loud[0]}};
    cr_expect_not(channels_wait(watches, 3, 0));
    cr_assert_eq(channel_offer(loud[1], "x", 1), 1);
    cr_expect(channels_wait(watches, 3, 0));
    cr_expect(!watches[0].is_ready && !watches[1].is_ready && watches[2].is_ready);
}
