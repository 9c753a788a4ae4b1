/* Makes the checks of a pose in a fixed set of poses: the fist, each finger curled alone, corners
 * of the joints' ranges, and poses climbed to strain one edge most. */
#include "base/memory.h"
#include "base/random.h"
#include "skin/proof/prove.h"
#include "skin/repair/repair_stages.h"

enum { CURL_PROBES = 2 * DIGIT_COUNT + 1, PROBES = CURL_PROBES + 40, CLIMBS = 12 };
enum { CORNERS = 1 << AXIS_COUNT }; /* of a joint's ranges */
/* Climbing gains less than this would need to tear. */
static const double least_climbed_strain = 0.6;

typedef struct Prober {
    const Character *character;
    Inspector *inspector;
    const Sweep *sweep;
    Posed *posed;
    Quat *corners;
    double *strains; /* the most yet, for each swept edge */
    int *probes;     /* and the probe that gave it */
    Findings findings;
} Prober;

/* CORNERS rotations for each joint in turn, as a new array. */
static Quat *corner_rotations(const Character *character)
{
    Quat *corners = NEW(Quat, CORNERS * character->joint_count);
    for (size_t i = 0; i < CORNERS * character->joint_count; i++) {
        const Joint *joint = &character->joints[i / CORNERS];
        double angles_deg[AXIS_COUNT];
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = joint->ranges[axis];
            angles_deg[axis] = i % CORNERS >> axis & 1 ? range.high_deg : range.low_deg;
        }
        corners[i] = joint_rotation(&character->skeleton, joint, angles_deg);
    }
    return corners;
}

static void turn_to_corner(const Prober *prober, const Joint *joint, unsigned corner)
{
    prober->posed->local[joint->node].rotation =
        prober->corners[CORNERS * (joint - prober->character->joints) + corner];
}

/* One finger curled, then all but one, then all. */
static void curl(const Prober *prober, const Joint *joint, int probe)
{
    bool curled = probe < DIGIT_COUNT
                      ? joint->digit == probe
                      : joint->digit != DIGIT_NONE && joint->digit != probe - DIGIT_COUNT;
    AngleRange range = joint->ranges[AXIS_FLEX];
    double angles_deg[AXIS_COUNT] = {curled ? range.high_deg : 0};
    prober->posed->local[joint->node].rotation =
        joint_rotation(&prober->character->skeleton, joint, angles_deg);
}

/* Each hand takes the same corners, so that two alike are judged alike. */
static void set_probe(const Prober *prober, int probe)
{
    const Character *character = prober->character;
    Random random = random_stream(0, (uint64_t)probe);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
        if (joint->role == ROLE_WRIST)
            random = random_stream(0, (uint64_t)probe);
        if (probe < CURL_PROBES)
            curl(prober, joint, probe);
        else
            turn_to_corner(prober, joint, random_below(&random, CORNERS));
    }
}

/* Gives the worst share of a limit, which no edge's strain exceeds. */
static double judge(Prober *prober)
{
    sweep_skin(prober->sweep, prober->character, prober->posed);
    Findings findings =
        skin_inspect_all(NULL, (Inspection){prober->inspector, IN_RANDOM_POSE, prober->posed});
    double share = findings.measure;
    findings_merge(&prober->findings, &findings);
    return share;
}

/* Only an edge that may yet be climbed needs its root taken. */
static void keep_strains(Prober *prober, int probe)
{
    const Vec3 *posed_cm = prober->posed->vertices_cm;
    for (size_t i = 0; i < prober->sweep->edge_count; i++) {
        const SweptEdge *edge = &prober->sweep->edges[i];
        Vec3 span = vec3_sub(posed_cm[edge->a], posed_cm[edge->b]);
        double least_cm = edge->rest_cm + least_climbed_strain * edge->allowance_cm;
        if (!(vec3_dot(span, span) > least_cm * least_cm))
            continue;
        double strain = (vec3_length(span) - edge->rest_cm) / edge->allowance_cm;
        if (strain > prober->strains[i]) {
            prober->strains[i] = strain;
            prober->probes[i] = probe;
        }
    }
}

static void climb_joint(const Prober *prober, const Joint *joint, const SweptEdge *edge)
{
    if (!character_joint_moves(prober->character, joint->node, edge->a) &&
        !character_joint_moves(prober->character, joint->node, edge->b))
        return;
    Quat *rotation = &prober->posed->local[joint->node].rotation, best = *rotation;
    double best_cm = posed_distance_cm(prober->posed, prober->character, (Edge){edge->a, edge->b});
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        turn_to_corner(prober, joint, corner);
        double length_cm =
            posed_distance_cm(prober->posed, prober->character, (Edge){edge->a, edge->b});
        if (length_cm > best_cm) {
            best_cm = length_cm;
            best = *rotation;
        }
    }
    *rotation = best;
}

/* Takes the most strained edge that has not torn, and tries to tear it. */
static bool climb(Prober *prober)
{
    size_t worst = SIZE_MAX;
    double worst_strain = least_climbed_strain;
    for (size_t i = 0; i < prober->sweep->edge_count; i++)
        if (prober->strains[i] > worst_strain && prober->strains[i] <= 1)
            worst_strain = prober->strains[worst = i];
    if (worst == SIZE_MAX)
        return false;
    prober->strains[worst] = 0;
    set_probe(prober, prober->probes[worst]);
    for (int pass = 0; pass < 3; pass++)
        for (size_t i = 0; i < prober->character->joint_count; i++)
            climb_joint(prober, &prober->character->joints[i], &prober->sweep->edges[worst]);
    judge(prober);
    return true;
}

Findings repair_probe(Inspector *inspector)
{
    const Character *character = inspector->character;
    if (character->joint_count == 0)
        return (Findings){0};
    const Sweep *sweep = inspector_sweep(inspector);
    Prober prober = {character,
                     inspector,
                     sweep,
                     posed_new(character),
                     corner_rotations(character),
                     NEW(double, sweep->edge_count),
                     NEW(int, sweep->edge_count)};
    HandPose fist = {0};
    hand_pose_built_in(character, "fist", &fist);
    hand_pose_apply(&fist, prober.posed->local);
    hand_pose_free(&fist);
    judge(&prober);
    for (int probe = 0; probe < PROBES; probe++) {
        set_probe(&prober, probe);
        if (!(judge(&prober) <= least_climbed_strain))
            keep_strains(&prober, probe);
    }
    for (int climbs = 0; climbs < CLIMBS && climb(&prober);)
        climbs++;
    posed_free(prober.posed);
    free(prober.corners);
    free(prober.strains);
    free(prober.probes);
    return prober.findings;
}

void repair_finish_proof(const Character *character, Findings *findings)
{
    static const Rule rule = {"not-cleared", SEVERITY_ERROR, OF_VERTICES,
                              "the proof does not clear an edge", .blame = BLAME_TEAR};
    Proof proof = prove_character(character, PROOF_DEFAULT_STEPS);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        if (proof.blamed[vertex] || proof.is_undecided[vertex])
            findings_note(findings, &rule, vertex, 0)->fails = true;
    proof_free(&proof);
}
