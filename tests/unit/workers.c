#include "tests/unit/workers.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "os/spawn_parts.h"
#include "run/workers.h"

static Text setup;

void pack_address(Text *packed, uintptr_t address)
{
    uintptr_t offset = address ? address - (uintptr_t)&setup : 0;
    PACK(packed, offset);
}

uintptr_t unpack_address(Unpacker *from)
{
    uintptr_t offset;
    UNPACK(from, offset);
    return offset ? offset + (uintptr_t)&setup : 0;
}

static void pack_setup(const void *owner, Text *packed)
{
    (void)owner;
    text_add_bytes(packed, setup.data, setup.length);
}

static void *unpack_setup(Unpacker *from)
{
    static CheckList checks;
    MakeChecks *make;
    UNPACK_ADDRESS(from, make);
    checks = make(from);
    return &checks;
}

static void pack_check(const void *owner, const Check *check, Text *packed)
{
    (void)owner;
    pack_string(packed, check->property.name);
}

static Check unpack_check(void *checks, Unpacker *from)
{
    const char *name = unpack_string(from);
    const Check *check = ((const CheckList *)checks)->checks;
    while (!text_equal(check->property.name, name))
        check++;
    return *check;
}

static void serve(Channel channel, Unpacker *brief)
{
    worker_serve(channel, brief, &(CheckMaker){unpack_setup, unpack_check});
}

static const WorkerRole role = {"test", serve};

void checks_are_made_by(MakeChecks *make, Text *recipe, const CheckList *checks)
{
    static const CheckSource source = {&role, NULL, pack_setup, pack_check};
    setup.length = 0;
    PACK_ADDRESS(&setup, make);
    text_add_bytes(&setup, recipe->data, recipe->length);
    text_free(recipe);
    FOR_EACH (Check, check, checks->checks, checks->count)
        check->source = &source;
}

/* Criterion marks the process of a test by a variable, which its library reads before main. A
 * worker inherits the mark, and must spoil it even earlier. No sanitiser is ready by then. */
__attribute__((no_sanitize_address)) static void unmark_worker(int argc, char **argv, char **env)
{
    if (argc < 2 || strcmp(argv[1], SPAWN_FLAG) != 0)
        return;
    for (; *env; env++)
        if (strncmp(*env, "BXFI_MAP=", strlen("BXFI_MAP=")) == 0)
            **env = '_';
}

__attribute__((section(".preinit_array"), used)) static __typeof__(unmark_worker) *const early =
    unmark_worker;

int main(int argc, char **argv)
{
    workers_serve_if_asked(argc, argv);
    spawn_serve_if_worker(argc, argv, (const WorkerRole *[]){&role, NULL});
    struct criterion_test_set *tests = criterion_initialize();
    bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return !passed;
}
