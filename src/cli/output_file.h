/* Every file that a command writes goes through here, under one rule. It never replaces an input of
 * the command. It replaces another file only if that is empty or of the kind being written, and a
 * model or a page only if rigproof wrote it, or with --force. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "cli/command.h"
#include "formats/model/model.h"
#include "run/file_kind.h"
#include "store/runs.h"

/* For the options of a command that writes a model or a page. */
#define FORCE_OPTION "--force", NULL, "Replace a model or a page that rigproof did not write"

/* Call it once the inputs are read and before the work begins. A NULL path passes. */
bool output_check(const Args *args, const char *path, FileKind kind, Error *error);
/* The same for a changed copy of a model, whose name must also suit. */
bool check_model_output(const Args *args, const char *path, Error *error);
/* Says so if that copy is in another format than the model, and what it `lacks`. */
void tell_of_conversion(const Model *model, const char *path, const char *lacks);
/* Checks again, and writes. A model's `bytes` gain its seal. */
bool output_write(const Args *args, const char *path, FileKind kind, Text *bytes, Error *error);
/* Deletes the JSON. */
bool output_write_json(const Args *args, const char *path, FileKind kind, cJSON *json,
                       Error *error);
bool output_write_page(const Args *args, const char *path, FILE *html, Error *error);

/* A stored run's files are inputs of the commands that tell of it, though they do not read them. */
void output_spare_inputs_of(const Run *run);

typedef struct Fact {
    const char *key;
    size_t count;
    const char *text; /* in place of the count */
} Fact;

/* With --json, tells of a file that was written; else gives false. `facts` is NULL, or ends in {0}.
 */
bool say_file_as_json(const Args *args, const char *path, const Fact *facts);
