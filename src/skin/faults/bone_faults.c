#include "skin/faults/bone_faults.h"

#include "base/memory.h"

/* Of what the bone that does most does. The others move too, and rightly. */
static const double guilty_share = 1.0 / 3;

bool bone_faults_measure(BoneFaults *faults, int node, double share)
{
    if (!focus_holds_node(faults->inspection->character->focus, (uint32_t)node))
        return false;
    faults->measure = worse(faults->measure, share);
    return !(share <= faults->inspection->limit);
}

void bone_faults_add(BoneFaults *faults, const BoneFault *fault)
{
    FOR_EACH (BoneFault, known, faults->items, faults->count) {
        if (known->rule != fault->rule || known->node != fault->node)
            continue;
        if (fault->harm_cm > known->harm_cm)
            *known = *fault;
        return;
    }
    *APPEND(faults->items, faults->count) = *fault;
}

/* For each of the limb's nodes: how far it takes the skin out of its way. A new array. */
static double *measure_nodes(const Limbs *limbs, const Limb *limb, Playhead *head, Detour detour)
{
    enum { FROM, AT, BACK, TIMES };
    const double times_s[TIMES] = {detour.from_s, detour.at_s, detour.back_s};
    Transform *local = NEW(Transform, TIMES * limb->node_count);
    for (size_t time = 0; time < TIMES; time++) {
        playhead_seek(head, times_s[time]);
        for (size_t i = 0; i < limb->node_count; i++)
            local[TIMES * i + time] = head->posed->local[limb->nodes[i]];
    }
    double *out_cm = NEW(double, limb->node_count);
    for (size_t i = 0; i < limb->node_count; i++) {
        const Transform *own = local + TIMES * i;
        int node = limb->nodes[i];
        out_cm[i] = node_gap_cm(limbs, node, &own[FROM], &own[AT]) +
                    node_gap_cm(limbs, node, &own[AT], &own[BACK]) -
                    node_gap_cm(limbs, node, &own[FROM], &own[BACK]);
    }
    free(local);
    return out_cm;
}

bool bone_faults_blame(BoneFaults *faults, const Limb *limb, Playhead *head, Detour detour,
                       double share, BoneFault fault)
{
    if (share <= faults->inspection->limit) {
        faults->measure = worse(faults->measure, share);
        return true;
    }
    double *out_cm =
        measure_nodes(inspector_limbs(faults->inspection->inspector), limb, head, detour);
    size_t most = 0;
    for (size_t i = 1; i < limb->node_count; i++)
        most = out_cm[i] > out_cm[most] ? i : most;
    double harm_cm = fault.harm_cm;
    fault.beside_s = detour.from_s - fault.time_s;
    bool is_in_focus = bone_faults_measure(faults, limb->nodes[most], share);
    if (is_in_focus) {
        for (size_t i = 0; i < limb->node_count; i++) {
            fault.node = limb->nodes[i];
            fault.harm_cm = i == most ? harm_cm : harm_cm * out_cm[i] / out_cm[most];
            if (i == most || fault.harm_cm > guilty_share * harm_cm)
                bone_faults_add(faults, &fault);
        }
    }
    free(out_cm);
    return is_in_focus;
}

static int most_harm_first(const void *a, const void *b)
{
    const BoneFault *first = a, *second = b;
    int order = (first->harm_cm < second->harm_cm) - (first->harm_cm > second->harm_cm);
    return order ? order : first->node - second->node;
}

void bone_faults_finish(BoneFaults *faults, Findings *findings)
{
    const Character *character = faults->inspection->character;
    findings->measure = worse(findings->measure, faults->measure);
    if (faults->count > 0)
        qsort(faults->items, faults->count, sizeof *faults->items, most_harm_first);
    FOR_EACH (const BoneFault, fault, faults->items, faults->count) {
        findings->now_s = fault->time_s;
        Finding *finding =
            findings_note(findings, fault->rule, (size_t)fault->node, fault->harm_cm);
        if (finding->fault_count == 1)
            finding->beside_s += fault->beside_s;
        HandSide side = character->joints[character->joint_of_node[fault->node]].side;
        Text *details[] = {&finding->detail, &finding->side_details[side]};
        for (size_t i = 0; i < COUNT_OF(details); i++)
            if (!details[i]->length)
                text_addf(details[i], "%s %s", character->body->nodes[fault->node].name,
                          fault->words);
    }
    free(faults->items);
    *faults = (BoneFaults){faults->inspection};
}
