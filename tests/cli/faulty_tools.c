/* The program with one of its skin tools broken, as RIGPROOF_BROKEN names it, to show that the
 * tools.* properties can fail. The linker's --wrap sends calls between files through these. */
#include <stdlib.h>

#include "base/memory.h"
#include "skin/checks/table.h"
#include "skin/pose/bake.h"
#include "skin/pose/pose_file.h"
#include "skin/proof/prove_search.h"
#include "skin/repair/repair.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define WRAP(name) extern __typeof__(name) __real_##name, __wrap_##name

static bool is_broken(const char *tool)
{
    return text_equal(getenv("RIGPROOF_BROKEN"), tool);
}

WRAP(pose_file_fit);
void __wrap_pose_file_fit(const PoseFile *file, const PoseFile *canonical,
                          const Character *character, HandPose *pose)
{
    __real_pose_file_fit(file, canonical, character, pose);
    for (size_t i = 0; i < pose->bone_count && is_broken("fit"); i++)
        pose->bones[i].rotation = quat_inverse(pose->bones[i].rotation);
}

WRAP(bake_pose);
bool __wrap_bake_pose(const Character *character, const HandPose *pose, const char *path,
                      Text *file, Error *error)
{
    return __real_bake_pose(character, is_broken("bake") ? &(HandPose){0} : pose, path, file,
                            error);
}

/* A verdict that hangs on the file's bytes. */
WRAP(skin_inspect);
Findings __wrap_skin_inspect(const CheckRow *row, Inspection inspection)
{
    Findings findings = __real_skin_inspect(row, inspection);
    if (is_broken("checks") && row->check->rules->code &&
        inspection.inspector->character->body->hash % 2)
        findings_note(&findings, row->check->rules, 0, 0);
    return findings;
}

/* It smooths other vertices each time. */
WRAP(repair_character);
bool __wrap_repair_character(const RepairRequest *request, Repair *repair, Error *error)
{
    const Character *character = request->character;
    bool *only = NEW(bool, character->body->vertex_count);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        only[vertex] = vertex % 7 == character->body->hash % 7;
    RepairRequest other = *request;
    other.only = only;
    bool ok = __real_repair_character(is_broken("repair") ? &other : request, repair, error);
    free(only);
    return ok;
}

/* A bound that forgets the box round its centre. */
WRAP(span_bound_cm);
double __wrap_span_bound_cm(Span *span, double *centre_cm)
{
    double bound_cm = __real_span_bound_cm(span, centre_cm);
    return is_broken("bound") ? *centre_cm : bound_cm;
}
/* NOLINTEND(bugprone-reserved-identifier) */
