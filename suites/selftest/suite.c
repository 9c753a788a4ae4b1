#include "suites/selftest/suite.h"

#include <signal.h>

#include "base/memory.h"
#include "os/clock.h"

static void misses_its_limit(const Check *check, Trial *trial)
{
    (void)check;
    double length_cm = trial_draw(trial, "length_cm", 0, 100);
    trial_draw(trial, "irrelevant_deg", -180, 180);
    trial_measure(trial, length_cm);
}

static void hangs(const Check *check, Trial *trial)
{
    (void)check;
    for (double length_cm = trial_draw(trial, "length_cm", 0, 100); length_cm > 75;)
        clock_sleep_s(1);
    trial_measure(trial, 0);
}

static void crashes(const Check *check, Trial *trial)
{
    (void)check;
    if (trial_draw(trial, "length_cm", 0, 100) > 75) {
        /* Past any sanitiser's handler, which would report this as a bug of ours. */
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    trial_measure(trial, 0);
}

static const Check checks[] = {
    {{"selftest.expect", "Fails on purpose: no length up to 100 cm is over 75 cm.", "cm", 75, 200},
     .run = misses_its_limit},
    {{"selftest.timeout", "Fails on purpose: a length over 75 cm hangs.", "cm", 0, 200},
     .timeout_s = 0.5,
     .run = hangs},
    {{"selftest.crash", "Fails on purpose: a length over 75 cm crashes.", "cm", 0, 200},
     .crash_fails = true,
     .run = crashes},
};

void selftest_add_checks(CheckList *list)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        *APPEND(list->checks, list->count) = checks[i];
}
