/* The requests of a sweep, settled before any answer is known: the contents of a cases file.
 * `arm cases` writes them, and `run --answers` works them out again to know what each answer is
 * for. A hello comes first, then each property's requests, then a few markers. */
#pragma once

#include "config/config.h"
#include "harness/case.h"
#include "solver/protocol.h"
#include "suites/arm/suite.h"

enum {
    /* Rises when a property is added to the files; each says from which version it is in them. */
    CASE_FILE_VERSION = 2,
    /* For each generated property, unless the budget is given. */
    CASE_FILE_CASES = 500,
    /* Easy reaches whose targets follow from all the other requests. Answers that carry no id are
     * tied to their cases by these. */
    CASE_FILE_MARKERS = 16,
    /* Plain reaches whose answers are recorded, as those to a live solver's fixed requests are. */
    CASE_FILE_RECORDED = 200
};

typedef struct FiledCase {
    size_t first, end; /* its requests */
    uint64_t draws_hash;
} FiledCase;

typedef struct FiledProperty {
    Check check;
    const char *left_out; /* why it has no requests here, or NULL */
    FiledCase *cases;
    size_t case_count;
} FiledProperty;

typedef struct FiledReach {
    size_t number; /* among the requests */
    ReachRequest request;
} FiledReach;

typedef struct CaseFile {
    Text flags; /* that choose these cases; the hello's id */
    FiledProperty *properties;
    size_t property_count;
    uint64_t *hashes; /* of each request after the hello */
    size_t request_count;
    uint64_t rig_hash;
    int marker_count;
    ReachRequest markers[CASE_FILE_MARKERS];
    int recorded_count;
    FiledReach recorded[CASE_FILE_RECORDED];
    ArmFixture *arm;
} CaseFile;

/* The requests for a solver that has said `declared` in its hello, having been sent `rig`. They
 * serve with and without `strict`. `text`, unless NULL, gets the lines. Free the file whether or
 * not this succeeds. */
bool case_file_make(CaseFile *file, const Config *config, const ArmRig *rig,
                    const Subject *declared, int version, Text *text, Error *error);
void case_file_free(CaseFile *file);

typedef struct RequestId {
    char text[17];
} RequestId;

/* Follows from the request, its place and the rig. */
RequestId case_file_id(const CaseFile *file, size_t request);
/* The case that `trial` is about to run, or NULL if the file lacks it. */
const FiledCase *case_file_find(const FiledProperty *property, const Trial *trial);
