/* A plan's checks, made again in a worker. What the plan has learnt by asking a solver or settling
 * waivers is handed over. Files are read again, a body only when its turn comes, and must not have
 * changed. */
#include "base/memory.h"
#include "base/trouble.h"
#include "run/plan_parts.h"
#include "run/plan_records.h"
#include "run/plan_waivers.h"
#include "suites/selftest/suite.h"
#include "suites/tools/suite.h"

static void pack_setup(const void *owner, Text *packed)
{
    const Plan *plan = owner;
    bool has_arm = plan->arm != NULL;
    pack_json(packed, plan->config->json);
    PACK(packed, plan->config->strict);
    pack_string(packed, text_string(&plan->config->repair_flags));
    PACK(packed, has_arm);
    if (has_arm)
        plan_pack_arm(plan, packed);
}

/* A plan with every check of its suites, chosen or not. */
static void *unpack_setup(Unpacker *from)
{
    Config *config = NEW(Config, 1);
    Plan *plan = NEW(Plan, 1);
    Error error;
    bool has_arm;
    if (!config_take(unpack_json(from), config, &error))
        trouble_end("%s", error.message);
    UNPACK(from, config->strict);
    const char *repair_flags = unpack_string(from);
    if (*repair_flags)
        text_add(&config->repair_flags, repair_flags);
    plan->config = config;
    UNPACK(from, has_arm);
    if (has_arm) {
        plan_unpack_arm(plan, from);
        *APPEND(plan->checks.checks, plan->checks.count) = plan_start_check(plan->subject);
        plan_add_record_checks(plan);
    }
    tools_add_checks(&plan->checks);
    selftest_add_checks(&plan->checks);
    return plan;
}

static void pack_check(const void *owner, const Check *check, Text *packed)
{
    pack_string(packed, check->property.name);
    pack_string(packed, check->body);
    if (check->body)
        plan_pack_body(owner, check->body, packed);
    plan_pack_ruling(owner, check, packed);
}

static Check unpack_check(void *setup, Unpacker *from)
{
    Plan *plan = setup;
    const char *name = unpack_string(from), *body = unpack_string(from);
    if (body)
        plan_unpack_body(plan, body, from);
    FOR_EACH (const Check, check, plan->checks.checks, plan->checks.count)
        if (text_equal(check->property.name, name) && text_equal(check->body, body))
            return plan_unpack_ruling(plan, *check, from);
    trouble_end("it does not know the property %s", name);
}

static void serve(Channel channel, Unpacker *brief)
{
    worker_serve(channel, brief, &(CheckMaker){unpack_setup, unpack_check});
}

const WorkerRole plan_role = {"checks", serve};

void plan_become_source(Plan *plan)
{
    plan->source = (CheckSource){&plan_role, plan, pack_setup, pack_check};
    FOR_EACH (Check, check, plan->checks.checks, plan->checks.count)
        check->source = &plan->source;
}
