#include <criterion/criterion.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "os/json_file.h"

Test(json, doubles_survive_printing)
{
    const double numbers[] = {0.1 + 0.2, 1e-300, -123456789.12345679, 5e-324};
    double back[COUNT_OF(numbers)];
    cJSON *json = cJSON_CreateObject();
    json_add_numbers(json, "n", numbers, COUNT_OF(numbers));
    char *text = json_print(json, JSON_PRETTY);
    Error error;
    cJSON *again = json_parse(text, strlen(text), &error);
    cr_assert(json_read_numbers(again, "n", JSON_REQUIRED, back, COUNT_OF(back), &error));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        cr_expect_eq(back[i], numbers[i]);
    free(text);
    cJSON_Delete(json);
    cJSON_Delete(again);
}

Test(json, slips_are_named_with_their_line)
{
    static const char *const cases[][2] = {
        {"{\n\"a\": [1, ]\n}", "line 2, column 10: not valid JSON"},
        {"{\"é\": NaN}", "line 1, column 7: not valid JSON"},
        {"{\"a\": [1, 2", "line 1, column 11: not valid JSON"},
        {"{\"a\": 1} // why", "column 10: more text"},
        {"{\"a\": 1} {}", "more text"},
        {"{\"b\": {\"a\": 1, \"a\": 2}}", "b: the key 'a' appears twice"},
        {"{\n\"\xe9t\xe9\": 1}", "line 2, column 2: not UTF-8"},
        {"{\"a\\\\u0000\": \"\\u0000\"}", "column 15: a string cannot hold"},
        {"[1]", "must hold a JSON object"},
        {" \n", "is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        cr_expect_null(json_parse_edited(cases[i][0], strlen(cases[i][0]), &error));
        cr_expect(strstr(error.message, cases[i][1]), "%s gave: %s", cases[i][0], error.message);
    }
}

Test(json, a_message_leads_to_the_line_of_its_key)
{
    Text text = {0};
    text_add(&text, "{\"x\": \"\\\"{[,\", \"empty\": [{}, []],\n"
                    "\"parts\": [{\"name\": \"a\"},\n"
                    "{\"name\": \"b\",\n"
                    "\"size\": 1}],\n"
                    "\"rig:hand\": {\n"
                    "\"x\": 1}}");
    static const struct {
        const char *message;
        size_t line;
    } cases[] = {{"x: must be", 1},
                 {"parts: must be", 2},
                 {"parts[1]: must be", 3},
                 {"parts[1]: size: must be", 4},
                 {"parts: b: unknown key 'size'", 4},
                 {"parts[7]: size", 2},
                 {"rig:hand: x: must be", 6},
                 {"xylophone: is missing", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(json_line_named(&text, cases[i].message), cases[i].line, "%s",
                     cases[i].message);
    text_free(&text);
}

Test(json, utf16_and_byte_order_marks_read_as_utf8)
{
    static const char little[] = "\xff\xfe{\0\"\0\x4b\x62\"\0:\0"
                                 "1\0}\0";
    static const char big[] = "\0{\0\"\x62\x4b\0\"\0:\0"
                              "1\0}";
    static const char marked[] = "\xef\xbb\xbf{\"手\":1}";
    const char *texts[] = {little, big, marked};
    const size_t sizes[] = {sizeof little, sizeof big, sizeof marked};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Error error = {0};
        cJSON *json = json_parse_edited(texts[i], sizes[i] - 1, &error);
        cr_expect_eq(json_number_or(json, "手", 0), 1, "%zu: %s", i, error.message);
        cJSON_Delete(json);
    }
}
