/* The solver protocol of docs/protocol.md: one JSON line is answered by one JSON line. This is
 * both of its sides; how the lines travel is left to the caller. */
#pragma once

#include "solver/subject.h"

enum { PROTOCOL_VERSION = 1 };

typedef struct Line {
    const char *text;
    size_t length;
} Line;

/* The way to a solver. A subject that asks with remote_ask has one first in its `state`. */
typedef struct Remote {
    /* Sets `answer` from `request`. */
    bool (*exchange)(struct Remote *remote, Error *error);
    /* Optional: called when an answer made no sense, since later ones may then be out of step. */
    void (*resynchronise)(struct Remote *remote);
    /* Optional: called after each request, with whether it got an object that is no error. */
    void (*settle)(struct Remote *remote, bool answered);
    unsigned unseen; /* the reports that its sampled answers lacked, if it listed none */
    Text request;    /* ends in "}\n"; the owner frees it */
    Line answer;     /* lasts until the next exchange */
} Remote;

SubjectAsk remote_ask;
/* Exchanges `remote->request` for an object to delete. An {"error": ...} answer is a failure. */
cJSON *remote_exchange(Remote *remote, Error *error);

/* Each replaces the contents of `line` with a request. */
void protocol_write_hello(Text *line, const ArmRig *rig);
void protocol_write_request(Text *line, const Subject *subject, const Operation *operation,
                            const void *request);

/* What a hello says beyond the fields of a Subject. */
typedef struct Hello {
    bool lists_reports; /* if not, the subject is taken to report everything until it is sampled */
    unsigned live_abilities; /* SUBJECT_SHIFT and SUBJECT_ANY_RIG, which only a process gets */
} Hello;

/* Sets the name, version and abilities of `subject`, and changes its rig if it has its own. */
bool protocol_read_hello(const cJSON *answer, Subject *subject, Hello *hello, Error *error);
/* Which of SUBJECT_REPORTS an answer to a reach holds. */
unsigned protocol_reports_in(const cJSON *answer);
/* An easy reach with the subject's first effector; `u` and `v`, from -1 to 1, choose the place. */
ReachRequest protocol_sample_reach(const Subject *subject, double u, double v, bool oriented);
/* Replaces the subject's reports with those seen in its answers to such reaches. */
bool protocol_settle_reports(Subject *subject, unsigned seen, Error *error);

/* Appends the built-in core's answer to one request, with its newline; {"error": ...} for a bad
 * one. `core` comes from subject_open_builtin, and a hello replaces its rig. */
void protocol_serve(Subject *core, Line request, Text *answer);
