/* The skin tools: the kernels on the torus of workload.h, and the rest on the sample body. */
#include <inttypes.h>

#include "base/memory.h"
#include "os/file.h"
#include "sample/sample.h"
#include "skin/body/skinning.h"
#include "skin/proof/prove.h"
#include "skin/repair/repair.h"
#include "suites/bench/suite.h"
#include "suites/bench/workload.h"

/* One repair of the whole sample would take a sample's time many times over. */
enum { REPAIRED_VERTICES = 1600 };

typedef struct Torus {
    Workload *work;
    Lanes *lanes;
    double strains[LANE_COUNT];
    int checked_lane; /* the reference is slow, so each check takes one lane */
} Torus;

static void set_poses(Torus *torus)
{
    for (int lane = 0; lane < LANE_COUNT; lane++)
        lanes_set_pose(torus->lanes, lane, torus->work->palettes[lane]);
}

static bool skin_poses(void *state, Error *error)
{
    (void)error;
    set_poses(state);
    lanes_skin(((Torus *)state)->lanes);
    return true;
}

static bool check_edges_of_poses(void *state, Error *error)
{
    (void)error;
    Torus *torus = state;
    set_poses(torus);
    lanes_max_strain(torus->lanes, LANE_COUNT, torus->strains);
    return true;
}

/* The next lane's vertices by the reference, as a new array. */
static Vec3 *reference_cm(Torus *torus)
{
    Vec3 *posed_cm = NEW(Vec3, WORKLOAD_VERTICES);
    torus->checked_lane = (torus->checked_lane + 1) % LANE_COUNT;
    skin_vertices(&torus->work->body, torus->work->palettes[torus->checked_lane], posed_cm);
    return posed_cm;
}

static bool vertices_agree(void *state, Error *error)
{
    Torus *torus = state;
    Vec3 *posed_cm = reference_cm(torus);
    int lane = torus->checked_lane, wrong = 0;
    double margin_cm = lanes_margin_cm(torus->lanes, lane);
    for (uint32_t i = 0; i < WORKLOAD_VERTICES; i++)
        wrong += !(vec3_distance(posed_cm[i], lanes_vertex_cm(torus->lanes, lane, i)) <= margin_cm);
    free(posed_cm);
    return !wrong || error_set(error, "%d vertices are not where the reference puts them", wrong);
}

static bool strain_agrees(void *state, Error *error)
{
    Torus *torus = state;
    Vec3 *posed_cm = reference_cm(torus);
    double strain = 0, found = torus->strains[torus->checked_lane];
    for (size_t i = 0; i < WORKLOAD_EDGES; i++) {
        const SweptEdge *edge = &torus->work->edges[i];
        double length_cm = vec3_distance(posed_cm[edge->a], posed_cm[edge->b]);
        strain = fmax(strain, (length_cm - edge->rest_cm) / edge->allowance_cm);
    }
    free(posed_cm);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        torus->strains[lane] = NAN;
    return fabs(found - strain) <= 1e-9 ||
           error_set(error, "it found a strain of %g, and the reference %g", found, strain);
}

static void close_torus(void *state)
{
    Torus *torus = state;
    lanes_free(torus->lanes);
    free(torus->work);
    free(torus);
}

/* `definition` is a TimedWork with its pass and check. */
static bool open_torus(const void *definition, Subject *subject, TimedWork *work, Error *error)
{
    (void)subject;
    *work = *(const TimedWork *)definition;
    LaneKernel kernel;
    if (!lane_kernel_choose(&kernel, error))
        return false;
    Torus *torus = work->state = NEW(Torus, 1);
    torus->work = workload_new(WORKLOAD_NEAREST_BONES);
    torus->lanes = lanes_new(&torus->work->mesh, kernel);
    work->operations = LANE_COUNT;
    work->close = close_torus;
    text_put(work->workload, sizeof work->workload, "torus 1, %d vertices", WORKLOAD_VERTICES);
    return true;
}

typedef struct Sample {
    Text glb;
    size_t vertex_count; /* as generated */
    Character *character;
    const char *wrong; /* about the last pass, or NULL */
} Sample;

static bool load(void *state, Error *error)
{
    Sample *sample = state;
    Character *character = character_of_glb("sample", &sample->glb, NULL, error);
    if (!character)
        return false;
    bool whole = character->body->vertex_count == sample->vertex_count;
    sample->wrong = whole && character->hands.count == 2 ? NULL : "it lost vertices or a hand";
    character_free(character);
    return true;
}

static bool prove(void *state, Error *error)
{
    (void)error;
    Sample *sample = state;
    Proof proof = prove_character(sample->character, PROOF_DEFAULT_STEPS);
    sample->wrong = proof.verdict == PROOF_PROVED ? NULL : "it did not prove the sound sample";
    proof_free(&proof);
    return true;
}

static bool repair(void *state, Error *error)
{
    Sample *sample = state;
    Repair result = {0};
    bool ok = repair_character(&(RepairRequest){sample->character}, &result, error);
    bool mended = result.mended_count > 0 && !result.left.failed;
    sample->wrong = mended ? NULL : "it did not mend the faulty sample";
    repair_free(&result);
    return ok;
}

static bool outcome_is_right(void *state, Error *error)
{
    Sample *sample = state;
    const char *wrong = sample->wrong;
    sample->wrong = "it did nothing";
    return !wrong || error_set(error, "%s", wrong);
}

static void close_sample(void *state)
{
    Sample *sample = state;
    character_free(sample->character);
    text_free(&sample->glb);
    free(sample);
}

typedef struct SampleWork {
    SampleDef def;
    bool (*pass)(void *state, Error *error);
} SampleWork;

static bool open_sample(const void *definition, Subject *subject, TimedWork *work, Error *error)
{
    (void)subject;
    const SampleWork *kind = definition;
    SampleBody body;
    if (!sample_body_make(&kind->def, &body, error))
        return false;
    Sample *sample = NEW(Sample, 1);
    *work = (TimedWork){"", 1, .state = sample, kind->pass, outcome_is_right, close_sample};
    sample->vertex_count = body.vertex_count;
    /* Not the file's hash, which the tool's version or a last bit could change. */
    uint64_t hash = content_hash(body.triangles, body.triangle_count * sizeof *body.triangles);
    text_put(work->workload, sizeof work->workload, "sample:%s 1, %zu vertices, mesh %08" PRIx32,
             sample_variants[kind->def.variant].name, body.vertex_count, (uint32_t)hash);
    if (sample_body_glb(&body, &sample->glb, error))
        sample->character = character_of_glb("sample", &sample->glb, NULL, error);
    sample_body_free(&body);
    return sample->character != NULL;
}

const Benchmark skin_benchmarks[] = {
    {"bench.skin.load", "Loading the sample from bytes, and finding its hands.", 0, open_sample,
     &(SampleWork){{SAMPLE_SOUND}, load}},
    {"bench.skin.skinning", "Skinning one pose of 20,000 vertices with four weights each.", 0,
     open_torus, &(TimedWork){.pass = skin_poses, .check = vertices_agree}},
    {"bench.skin.edges", "Skinning that pose, and finding the worst of its 60,000 edges.", 0,
     open_torus, &(TimedWork){.pass = check_edges_of_poses, .check = strain_agrees}},
    {"bench.skin.proof", "Proving that no pose in range tears the sample.", 0, open_sample,
     &(SampleWork){{SAMPLE_SOUND}, prove}},
    {"bench.skin.repair", "Repairing a small sample that is weighted to a wrong finger.", 0,
     open_sample, &(SampleWork){{SAMPLE_WRONG_FINGER, REPAIRED_VERTICES}, repair}},
    {0},
};
