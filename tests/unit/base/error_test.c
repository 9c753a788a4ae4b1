#include "base/error.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>

Test(error, a_shortage_stays_trouble_until_a_new_error_starts)
{
    Error error;
    error_write_system(&error, EMFILE, "cannot open");
    error_prepend(&error, "a.glb");
    error_append(&error, "; try again");
    cr_expect_str_eq(error.message, "a.glb: cannot open: Too many open files; try again");
    cr_expect_eq(error.kind, ERROR_TROUBLE);
    error_write(&error, "is empty");
    cr_expect_eq(error.kind, ERROR_INPUT);
}

Test(error, a_file_name_cannot_make_it_trouble)
{
    Error error;
    error_write_system(&error, ENOENT, TROUBLE_LEAD "%s.glb", strerror(ENOMEM));
    cr_expect_eq(error.kind, ERROR_INPUT);
}
