/* The arm suite: properties named arm.GROUP.NAME, which judge a subject against a rig. */
#pragma once

#include "harness/property.h"
#include "solver/subject.h"
#include "suites/arm/range.h"

/* The second is for properties that must land in any 0.1% of the workspace, for each effector. */
enum { ARM_CASES = 10000, ARM_COVERING_CASES = 50000 };

/* What double precision should meet. */
#define ARM_EXACT_CM 1e-8
/* Near a straight elbow an angle keeps only half the digits of a length. */
#define ARM_EXACT_DEG 1e-5

/* What single precision should meet, which is all that is asked of a subject that is not strict. */
#define ARM_FLOAT_CM 0.002
#define ARM_FLOAT_DEG 0.1

typedef struct ArmRigSeries ArmRigSeries;

typedef struct ArmFixture {
    ArmRig rig; /* the subject's own, if it has declared one */
    Subject *subject;
    unsigned abilities; /* those that the subject declares and that can be judged */
    /* The effectors that it reaches with. */
    int effector_count;
    ArmEffector effectors[ARM_EFFECTOR_COUNT];
    const char *effector_names[ARM_EFFECTOR_COUNT];
    EffectorRange ranges[ARM_EFFECTOR_COUNT]; /* by ArmEffector */
    /* The subject's rounding. A yes-or-no property takes either answer this near its edge. */
    double tolerance_cm, tolerance_deg;
    double accuracy_cm, accuracy_deg; /* by how much it may miss */
    double soft_from;          /* the share of full reach past which it may fall short, or 1 */
    ArmRigSeries *random_rigs; /* NULL unless the subject takes any rig */
} ArmFixture;

typedef struct ArmProperty {
    Property property; /* with ARM_CASES cases, unless it says otherwise or has fixed ones */
    void (*check)(Trial *trial, const ArmFixture *arm);
    /* Abilities. Unless they name an operation, it also needs what its group in suite.c does. */
    unsigned needs;
    int fixed_cases;
    /* Keeps it off the random rigs: it judges the rig's own numbers, or measures a rate. */
    bool given_rig_only;
    /* Optional: why it does not apply to a subject that has its `needs`, or NULL. */
    const char *(*lack)(const ArmFixture *arm);
    /* Above 0: its limit is at least this many times the subject's accuracy. It is 1 for a miss. */
    int accuracies;
    /* Above 0: a case takes many requests, so a budget adds few, and a file has this many. */
    int filed_cases;
    /* Set it on every new property, so that older answer files keep their requests. */
    int in_files_from; /* see CASE_FILE_VERSION */
    bool live_only;
} ArmProperty;

/* Ends in NULL, and each set in {0}. The build gathers it from the NAME_properties.c files, in
 * the order of their names. Answer files rest on that order. */
extern const ArmProperty *const arm_property_sets[];

/* Those of a subject's abilities that its answers can show. */
unsigned arm_judgeable(unsigned abilities);
/* Copies the rig and borrows the subject. Takes a few milliseconds, to measure the arm's range. */
ArmFixture *arm_fixture_new(const ArmRig *rig, Subject *subject);
void arm_fixture_free(ArmFixture *arm);

/* With the subject's limit, and with `skip` set if it lacks what is needed. */
Check arm_check_of(const ArmFixture *arm, const ArmProperty *definition);
/* Appends that of every property. The built-in core gets none that it would skip. */
void arm_add_checks(const ArmFixture *arm, CheckList *list);
/* Whether the property of that name measures by how much a solver misses. */
bool arm_property_is_miss(const char *name);
