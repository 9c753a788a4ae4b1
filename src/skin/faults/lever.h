/* Far levers: weight on a wrist, or a joint below one, that lies far from the vertex at rest. It
 * shows nothing until the joint turns. Linear in the influences, and O(n log n) in those found. */
#pragma once

#include "skin/character/character.h"

/* One far vertex, with its far joint of the largest |weight| × distance. */
typedef struct Lever {
    uint32_t vertex;
    int node;
    double weight, distance_cm;
    bool crosses_midline; /* the vertex lies on the other side from one of its far joints */
} Lever;

typedef struct LeverAudit {
    Lever *levers; /* largest |weight| × distance first */
    size_t count, cross_count;
    double limit_cm;
    double max_cm; /* the longest lever on any hand joint, far or not */
} LeverAudit;

LeverAudit lever_audit(const Character *character);
void lever_audit_free(LeverAudit *audit);
/* Why the audit cannot pass, or NULL. */
const char *lever_cannot_tell(const Character *character);

/* Adds one line, with no newline: the vertex, its far joint and its bones. */
void lever_add_line(const Character *character, const Lever *lever, Text *text);
/* Adds whole lines: the counts, the worst vertices and the command that mends them. */
void lever_add_report(const Character *character, const LeverAudit *audit, Text *text);
