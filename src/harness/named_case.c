#include "harness/named_case.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"

static const char *const kind_names[CASE_KIND_COUNT] = {"", "pose", "staged_pose", "clip"};

const char *case_kind_name(CaseKind kind)
{
    return kind_names[kind];
}

CaseKind case_kind_from_name(const char *name)
{
    for (CaseKind kind = 0; kind < CASE_KIND_COUNT; kind++)
        if (text_equal(name, kind_names[kind]))
            return kind;
    return KIND_UNNAMED;
}

NamedCase *named_cases_add(NamedCases *cases, const char *name)
{
    NamedCase *added = APPEND(cases->items, cases->count);
    *added = (NamedCase){text_copy(name), OUTCOME_UNTRIED, NAN};
    return added;
}

void named_cases_free(NamedCases *cases)
{
    FOR_EACH (NamedCase, one, cases->items, cases->count)
        free(one->name);
    free(cases->items);
    *cases = (NamedCases){0};
}
