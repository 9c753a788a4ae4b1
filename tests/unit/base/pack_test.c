#include <criterion/criterion.h>

#include "base/pack.h"

Test(pack, json_comes_back_exactly)
{
    cJSON *json = cJSON_Parse("{\"a\": [0.30000000000000004, true, false, null, \"\"], \"\": {}}");
    Text packed = {0};
    pack_json(&packed, NULL);
    pack_json(&packed, json);
    Unpacker from = unpacker_of(&packed);
    cr_expect_null(unpack_json(&from));
    cJSON *copy = unpack_json(&from);
    cr_expect(cJSON_Compare(json, copy, true));
    cr_expect_eq(json_get(copy, "a")->child->valuedouble, 0.1 + 0.2);
    cr_expect_eq(from.left, 0);
    cJSON_Delete(json);
    cJSON_Delete(copy);
    text_free(&packed);
}

Test(pack, a_section_can_be_passed_over_and_null_is_not_empty)
{
    Text packed = {0}, section = {0};
    pack_string(&section, NULL);
    pack_section(&packed, &section);
    pack_string(&packed, "");
    Unpacker from = unpacker_of(&packed), inside = unpack_section(&from);
    cr_expect_str_eq(unpack_string(&from), "");
    cr_expect_null(unpack_string(&inside));
    text_free(&packed);
}

Test(pack, a_short_message_is_trouble, .exit_code = 3)
{
    double number;
    UNPACK((&(Unpacker){"abc", 3}), number);
}
