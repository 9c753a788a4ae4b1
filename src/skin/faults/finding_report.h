/* Findings in words and in JSON, the most severe first. */
#pragma once

#include "skin/faults/finding.h"
#include "skin/pose/posed.h"

/* Adds whole lines: each finding, where it is and what mends it. */
void findings_add_report(const Character *character, const Findings *findings, Text *text);
/* Adds the command that repairs the body, with no newline. */
void report_add_repair_command(const Character *character, Text *text);
/* Adds the warnings, on one line with no newline. */
void findings_add_warnings(const Findings *findings, Text *text);
/* Adds the keys "findings" and "places". `posed` is NULL at rest. */
void findings_add_json(const Character *character, const Findings *findings, const Posed *posed,
                       cJSON *json);

/* What the checks' own reports share. */

enum { BLAMED_VERTICES_LISTED = 12 };

/* Adds "; A follows BONES; B follows BONES" and a newline. */
void report_add_ends(const Character *character, Edge ends, Text *text);
/* Adds "in LOD 2 (MESH), ", or nothing for the full detail. */
void report_add_lod(const Body *body, size_t lod, Text *text);
/* Adds the line "  and N more", if there are more. */
void report_add_rest(size_t count, size_t shown, Text *text);
/* Adds up to `most` numbers, as "3, 5 and 8 more". */
void report_add_numbers(const uint32_t *numbers, size_t count, size_t most, Text *text);
/* Adds the vertex's influences, as an array of names and weights. */
void report_json_bones(cJSON *json, const char *key, const Body *body, uint32_t vertex);
/* Appends an object with a, b, a_bones and b_bones. */
cJSON *report_json_ends(cJSON *array, const Body *body, Edge ends);
