/* Checks that a test has made up, for the workers that sweep them. Those are this program started
 * again, so a test gives a function that makes the checks there, and what it makes them from. */
#pragma once

#include "harness/check_source.h"

typedef CheckList MakeChecks(Unpacker *recipe);

/* Gives the checks a source, until the next call. Takes the recipe. */
void checks_are_made_by(MakeChecks *make, Text *recipe, const CheckList *checks);

/* For a pointer to a function or to static data, which lie elsewhere in each process; or NULL. */
#define PACK_ADDRESS(packed, pointer) pack_address(packed, (uintptr_t)(pointer))
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define UNPACK_ADDRESS(from, pointer) ((pointer) = (__typeof__(pointer))unpack_address(from))
void pack_address(Text *packed, uintptr_t address);
uintptr_t unpack_address(Unpacker *from);
