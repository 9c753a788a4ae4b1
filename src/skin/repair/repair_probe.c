/* Looks for tears, open seams and shredded patches in a fixed set of poses: the fist, each finger
 * curled alone, corners of the joints' ranges, and poses climbed to strain one edge most. */
#include "base/memory.h"
#include "base/random.h"
#include "skin/body/skinning.h"
#include "skin/faults/shred.h"
#include "skin/kernels/sweep.h"
#include "skin/pose/pose.h"
#include "skin/repair/repair_parts.h"

enum { CURL_PROBES = 2 * DIGIT_COUNT + 1, PROBES = CURL_PROBES + 40, CLIMBS = 12 };
/* Climbing gains less than this would need to tear. */
static const double least_climbed_strain = 0.6;

typedef struct Prober {
    const Character *character;
    Sweep sweep;
    Seams seams;
    Shredder *shredder;
    Triangle *triangles; /* those that a hand can move */
    size_t triangle_count;
    Posed *posed;
    bool *shredded;
    double *strains; /* the most yet, for each swept edge */
    int *probes;     /* and the probe that gave it */
    uint16_t *blame;
} Prober;

static void turn_to_corner(const Prober *prober, const Joint *joint, unsigned corner)
{
    double angles_deg[AXIS_COUNT];
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
        AngleRange range = joint->ranges[axis];
        angles_deg[axis] = corner >> axis & 1 ? range.high_deg : range.low_deg;
    }
    prober->posed->local[joint->node].rotation =
        joint_rotation(&prober->character->skeleton, joint, angles_deg);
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

static void set_probe(const Prober *prober, int probe)
{
    const HandList *hands = &prober->character->hands;
    for (const Hand *hand = hands->items; hand < hands->items + hands->count; hand++) {
        Random random = random_stream(0, (uint64_t)probe);
        for (const Joint *joint = hand->joints; joint < hand->joints + hand->joint_count; joint++)
            if (probe < CURL_PROBES)
                curl(prober, joint, probe);
            else
                turn_to_corner(prober, joint, random_below(&random, 1U << AXIS_COUNT));
    }
}

static void blame_pair(const Prober *prober, uint32_t a, uint32_t b, Blame blame)
{
    prober->blame[a] |= BLAME_BIT(blame);
    prober->blame[b] |= BLAME_BIT(blame);
}

static void judge(Prober *prober, int probe)
{
    const Character *character = prober->character;
    sweep_skin(&prober->sweep, character, prober->posed);
    const Vec3 *posed_cm = prober->posed->vertices_cm;
    for (size_t i = 0; i < prober->sweep.edge_count; i++) {
        const SweptEdge *edge = &prober->sweep.edges[i];
        double strain = (vec3_distance(posed_cm[edge->a], posed_cm[edge->b]) - edge->rest_cm) /
                        edge->allowance_cm;
        if (!(strain <= 1))
            blame_pair(prober, edge->a, edge->b, BLAME_TEAR);
        if (probe >= 0 && strain > prober->strains[i]) {
            prober->strains[i] = strain;
            prober->probes[i] = probe;
        }
    }
    for (const SeamPair *pair = prober->seams.pairs;
         pair < prober->seams.pairs + prober->seams.count; pair++)
        if (seam_can_fail(*pair) && !pair->alike &&
            seams_measure(character, pair, 1, posed_cm).failing_count > 0)
            blame_pair(prober, pair->a, pair->b, BLAME_SEAM);
    shred_measure(prober->shredder, prober->triangles, prober->triangle_count, posed_cm,
                  prober->shredded);
}

static double posed_length_cm(const Prober *prober, const SweptEdge *edge)
{
    const Body *body = prober->character->body;
    posed_update_joints(prober->posed, prober->character);
    return vec3_distance(skin_vertex(body, prober->posed->palette, edge->a),
                         skin_vertex(body, prober->posed->palette, edge->b));
}

static void climb_joint(const Prober *prober, const Joint *joint, const SweptEdge *edge)
{
    if (!character_joint_moves(prober->character, joint->node, edge->a) &&
        !character_joint_moves(prober->character, joint->node, edge->b))
        return;
    Quat *rotation = &prober->posed->local[joint->node].rotation, best = *rotation;
    double best_cm = posed_length_cm(prober, edge);
    for (unsigned corner = 0; corner < 1U << AXIS_COUNT; corner++) {
        turn_to_corner(prober, joint, corner);
        double length_cm = posed_length_cm(prober, edge);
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
    for (size_t i = 0; i < prober->sweep.edge_count; i++)
        if (prober->strains[i] > worst_strain && prober->strains[i] <= 1)
            worst_strain = prober->strains[worst = i];
    if (worst == SIZE_MAX)
        return false;
    prober->strains[worst] = 0;
    set_probe(prober, prober->probes[worst]);
    const HandList *hands = &prober->character->hands;
    for (int pass = 0; pass < 3; pass++)
        for (const Hand *hand = hands->items; hand < hands->items + hands->count; hand++)
            for (int joint = 0; joint < hand->joint_count; joint++)
                climb_joint(prober, &hand->joints[joint], &prober->sweep.edges[worst]);
    judge(prober, -1);
    return true;
}

static void prober_init(Prober *prober, const Character *character)
{
    const Body *body = character->body;
    *prober = (Prober){character, .posed = posed_new(character),
                       .shredded = NEW(bool, body->vertex_count)};
    sweep_init(&prober->sweep, character);
    seams_init(&prober->seams, character);
    prober->shredder = shredder_new(character, &prober->seams);
    prober->strains = NEW(double, prober->sweep.edge_count);
    prober->probes = NEW(int, prober->sweep.edge_count);
    const bool *moves = character->vertex_is_judged;
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles[i].corners;
        if (moves[corners[0]] || moves[corners[1]] || moves[corners[2]])
            *APPEND(prober->triangles, prober->triangle_count) = body->triangles[i];
    }
}

static void prober_free(Prober *prober)
{
    shredder_free(prober->shredder);
    seams_free(&prober->seams);
    sweep_free(&prober->sweep);
    posed_free(prober->posed);
    free(prober->triangles);
    free(prober->shredded);
    free(prober->strains);
    free(prober->probes);
}

void repair_probe(const Character *character, uint16_t *blame)
{
    if (character->hands.count == 0)
        return;
    Prober prober;
    prober_init(&prober, character);
    prober.blame = blame;
    HandPose fist = {0};
    hand_pose_built_in(character, "fist", &fist);
    hand_pose_apply(&fist, prober.posed->local);
    hand_pose_free(&fist);
    judge(&prober, -1);
    for (int probe = 0; probe < PROBES; probe++) {
        set_probe(&prober, probe);
        judge(&prober, probe);
    }
    for (int climbs = 0; climbs < CLIMBS && climb(&prober);)
        climbs++;
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        blame[vertex] |= prober.shredded[vertex] ? BLAME_BIT(BLAME_SHRED) : 0;
    prober_free(&prober);
}
