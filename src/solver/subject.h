/* What is under test: whoever answers the operations, and what it declares about its answers.
 *
 * Properties see only this, so the built-in core, a shared library and a process are judged
 * alike. Nothing in an answer is trusted: it may be illegal, or not finite. */
#pragma once

#include "os/spawn.h"
#include "solver/operations.h"
#include "solver/terms.h"

/* A subject's abilities, above those of SUBJECT_OPERATIONS. */
enum {
    /* What it takes into account. */
    SUBJECT_RETARGET = 1 << 10, /* a blend may change its goal part-way */
    SUBJECT_PIVOT = 1 << 11,
    SUBJECT_PALM = 1 << 12,
    SUBJECT_FINGERTIP = 1 << 13,
    SUBJECT_ORIENTATION = 1 << 14,
    SUBJECT_LIMITS = 1 << 15,
    SUBJECT_EFFECTORS = SUBJECT_PIVOT | SUBJECT_PALM | SUBJECT_FINGERTIP,
    /* The fields of a ReachAnswer that it fills; at least one of SUBJECT_POSES. */
    SUBJECT_JOINTS = 1 << 16,
    SUBJECT_POINTS = 1 << 17,
    SUBJECT_REACHABLE = 1 << 18,
    SUBJECT_LIMITED = 1 << 19,
    SUBJECT_ERROR = 1 << 20,
    SUBJECT_ANGLE_ERRORS = 1 << 21,
    SUBJECT_CONTROLLER = 1 << 22, /* the built-in core alone */
    SUBJECT_EVERYTHING = (1 << 23) - 1,
    /* Those that a subject must ask for, and that no file of answers has. */
    SUBJECT_SHIFT = 1 << 23,   /* it reaches and blends from a shifted shoulder */
    SUBJECT_ANY_RIG = 1 << 24, /* its `rig` may be replaced */
    /* Those that it must ask for, and that a file may have. */
    SUBJECT_ROTATIONS = 1 << 25, /* it fills these in place of joints */
    SUBJECT_POLE = 1 << 26,
    SUBJECT_START = 1 << 27,
    SUBJECT_BLENDS_ROTATIONS = 1 << 28, /* it is sent the ends of a blend in that form too */
    SUBJECT_STRICT = 1 << 29,           /* it has the built-in core's precision and habits */

    SUBJECT_TAKES = SUBJECT_POLE | SUBJECT_START | SUBJECT_BLENDS_ROTATIONS,
    SUBJECT_FRAMES = SUBJECT_JOINTS | SUBJECT_ROTATIONS, /* either shows how each bone is turned */
    SUBJECT_POSES = SUBJECT_FRAMES | SUBJECT_POINTS,
    SUBJECT_REPORTS = (SUBJECT_CONTROLLER - SUBJECT_JOINTS) | SUBJECT_ROTATIONS
};

/* A word in one of a hello's lists. A table of them ends in {0}. */
typedef struct SubjectWord {
    const char *text;
    unsigned ability;
} SubjectWord;

extern const SubjectWord subject_takes[];

static inline unsigned subject_effector_ability(ArmEffector effector)
{
    return (unsigned)SUBJECT_PIVOT << effector;
}

typedef struct Subject Subject;

/* Only for an operation that is declared. It gives false when there is no answer at all (a crash,
 * or nonsense), which fails the case. */
typedef bool SubjectAsk(Subject *subject, const Operation *operation, const void *request,
                        void *answer, Error *error);

/* How one kind of subject is reached. */
typedef struct SubjectDriver {
    SubjectAsk *ask;
    const struct ControllerOperations *controller;
    /* Called when the subject's `rig` has been replaced; may be NULL. */
    bool (*take_rig)(Subject *subject, Error *error);
    /* Called in a worker before its cases, and again after a breakdown, to load or start what is
     * not yet running; may be NULL. What goes wrong shows in the next operation. */
    void (*prepare)(Subject *subject);
    /* The lines that it logged with its last request, if that got no answer; may be NULL. The
     * caller must show them. */
    const char *(*stderr_log)(const Subject *subject);
    /* Releases `state`; may be NULL. */
    void (*close)(Subject *subject);
    bool is_file; /* its requests are settled before any answer is known */
    /* The `state`, for subject_pack and subject_unpack; may be NULL. */
    void (*pack)(const Subject *subject, Text *packed);
    void (*unpack)(Subject *subject, Unpacker *from);
} SubjectDriver;

extern const SubjectDriver builtin_driver, library_driver, process_driver;
/* The worker that reads a library's declaration. */
extern const WorkerRole library_role;

struct Subject {
    char name[64];
    char version[64];
    unsigned abilities;
    Terms terms;
    /* The rig that it was opened with, unless it has declared lengths and limits of its own. */
    bool has_own_rig;
    ArmRig rig;
    /* Not empty when it broke down before saying what it offers; it then has no abilities. */
    char start_failure[1024];
    const SubjectDriver *driver;
    void *state;
};

static inline bool subject_ask(Subject *subject, const Operation *operation, const void *request,
                               void *answer, Error *error)
{
    return subject->driver->ask(subject, operation, request, answer, error);
}

/* The core in src/arm, which is strict. It copies the rig. */
Subject *subject_open_builtin(const ArmRig *rig);
/* A shared library, written against rigproof/subject.h. Reads its declaration in a child process:
 * the caller's own process never loads it, until it calls `prepare`. A bare name is a file in the
 * current folder.
 *
 * Gives NULL for a file that is missing, is no library or declares something wrong. A library that
 * crashes, exits or takes over `timeout_s` to start gives a subject with a `start_failure`. */
Subject *subject_open_library(const char *path, const ArmRig *rig, double timeout_s, Error *error);
/* Runs `command` through the shell, in `folder` unless that is NULL, to learn what it offers, and
 * stops it again: each worker starts its own copy. Starting may take twice `timeout_s`. A solver
 * that breaks down before it has said what it offers gives a subject with a `start_failure`. NULL
 * only if nothing can be started. */
Subject *subject_open_process(const char *command, const char *folder, const ArmRig *rig,
                              double timeout_s, Error *error);
/* A subject of one of those three kinds, for a worker, which need not start it to know what it has
 * declared. The worker's copy is not yet prepared, and is never closed. */
void subject_pack(const Subject *subject, Text *packed);
Subject *subject_unpack(Unpacker *from);
/* Frees the subject; NULL is allowed. */
void subject_close(Subject *subject);

#define SUBJECT_NOT_STRICT "it is a habit of the built-in core, and the subject is not strict"

/* Why a subject with `abilities` cannot take a property with `needs`, or NULL if it can. */
const char *subject_lack(unsigned abilities, unsigned needs);
/* The abilities that the flags of a RigproofSubject stand for. */
unsigned subject_flag_abilities(uint64_t flags);
