#pragma once

#include <criterion/criterion.h>

#include "sample/sample.h"
#include "skin/body/body.h"

/* A sample's body, for a test to change before it makes a character of it. */
static inline Body *sample_body_or_fail(const char *name)
{
    Error error;
    Text glb = {0};
    Body *body = sample_glb(name, &glb, &error)
                     ? body_load_bytes(name, glb.data, glb.length, NULL, &error)
                     : NULL;
    cr_assert_not_null(body, "%s", error.message);
    text_free(&glb);
    return body;
}
