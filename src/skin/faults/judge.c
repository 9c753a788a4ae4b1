#include "skin/faults/judge.h"

#include "base/memory.h"

Judge *judge_new(const Character *character)
{
    Judge *judge = NEW(Judge, 1);
    judge->character = character;
    seams_init(&judge->seams, character);
    judge->shredder = shredder_new(character, &judge->seams);
    judge->rest_volumes = collapse_rest_volumes(character);
    return judge;
}

void judge_free(Judge *judge)
{
    if (!judge)
        return;
    free(judge->rest_volumes);
    shredder_free(judge->shredder);
    seams_free(&judge->seams);
    free(judge);
}

Faults judge_pose(const Judge *judge, const Vec3 *posed_cm, const Affine *palette)
{
    const Character *character = judge->character;
    const Body *body = character->body;
    return (Faults){
        stretch_measure(character, posed_cm),
        seams_measure(character, judge->seams.pairs, judge->seams.count, posed_cm),
        shred_measure(judge->shredder, body->triangles, body->triangle_count, posed_cm, NULL),
        collapse_measure(character, judge->rest_volumes, NULL, palette ? body->vertex_count : 0,
                         palette),
    };
}

double faults_severity(const Character *character, const Faults *faults)
{
    return worse(faults->stretch.max_hand_strain,
                 worse(faults->seams.max_hand_gap_cm / character->thresholds.seam_cm,
                       faults->shred.max_hand_gain_cm2 / character->thresholds.shred_cm2));
}

bool faults_fail(const Faults *faults)
{
    return faults->stretch.torn_in_hand_count > 0 || faults->seams.failing_count > 0 ||
           faults->shred.shredded_in_hand_count > 0;
}

typedef enum FaultKind { KIND_EDGE, KIND_SEAM, KIND_PATCH, KIND_COUNT } FaultKind;

static void add_fault(const Character *character, const Faults *faults, FaultKind kind,
                      size_t index, Text *text)
{
    if (kind == KIND_EDGE)
        stretch_add_edge(character, &faults->stretch.worst[index], text);
    else if (kind == KIND_SEAM)
        seams_add_gap(character, &faults->seams.worst[index], text);
    else
        shred_add_patch(character, &faults->shred.worst[index], text);
}

void faults_add_failures(const Character *character, const Faults *faults, size_t most,
                         const char *indent, Text *text)
{
    const struct {
        const char *state;
        size_t failing, kept;
    } kinds[KIND_COUNT] = {
        {"torn", faults->stretch.torn_in_hand_count, faults->stretch.worst_count},
        {"open", faults->seams.failing_count, faults->seams.worst_count},
        {"shredded", faults->shred.shredded_in_hand_count, faults->shred.worst_count},
    };
    for (FaultKind kind = KIND_EDGE; kind < KIND_COUNT; kind++) {
        size_t shown = 0;
        for (; shown < kinds[kind].failing && shown < kinds[kind].kept && shown < most; shown++) {
            text_addf(text, "%s%s ", indent, kinds[kind].state);
            add_fault(character, faults, kind, shown, text);
            text_add(text, "\n");
        }
        if (shown < kinds[kind].failing)
            text_addf(text, "%sand %zu more\n", indent, kinds[kind].failing - shown);
    }
}

char *faults_warning(const Faults *faults)
{
    const struct {
        size_t count;
        const char *one, *several, *place;
    } kinds[] = {
        {faults->stretch.torn_count - faults->stretch.torn_in_hand_count, "torn edge", "torn edges",
         " away from the hands"},
        {faults->seams.open_count - faults->seams.failing_count, "open seam", "open seams",
         " away from the hands or between rigid pieces"},
        {faults->shred.shredded_count - faults->shred.shredded_in_hand_count, "shredded patch",
         "shredded patches", " away from the hands"},
        {faults->collapse.collapsed_count, "collapsed vertex", "collapsed vertices", ""},
    };
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].count > 0)
            text_addf(&text, "%s%zu %s%s", text.length ? "; " : "", kinds[i].count,
                      kinds[i].count == 1 ? kinds[i].one : kinds[i].several, kinds[i].place);
    return text.length ? text_take(&text) : NULL;
}
