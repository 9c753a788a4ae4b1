#include "os/console.h"

#include "base/json.h"
#include "base/trouble.h"
#include "os/platform.h"

void console_write_trouble(FILE *stream, const char *json_lead, const char *cause)
{
    char quoted[7 * sizeof(Error)] = "", line[8 * sizeof(Error)];
    cJSON string = {.type = cJSON_String, .valuestring = (char *)cause};
    cJSON_PrintPreallocated(&string, quoted, sizeof quoted, false);
    text_put(line, sizeof line, "%s%s}\n", json_lead, quoted);
    if (!platform_write_directly(stream, line))
        trouble_tell_on_stderr(cause);
}
