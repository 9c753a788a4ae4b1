/* Skinning with the edge check beside numpy, which runs in a child process while we wait. Both
 * start from a pose's joint matrices and give its largest strain. */
#include "base/memory.h"
#include "os/process.h"
#include "suites/bench/workload.h"
#include "tests/peers/race.h"

/* What single precision may do to a strain on this mesh, with room to spare. */
#define STRAIN_TOLERANCE 1e-4

typedef struct Heat {
    const char *name;
    WorkloadBones bones;
    const char *peer, *method; /* the second as numpy_peer.py names it */
} Heat;

static const Heat heats[] = {
    {"skin.nearest_bones", WORKLOAD_NEAREST_BONES, "numpy", "per-pose"},
    {"skin.nearest_bones", WORKLOAD_NEAREST_BONES, "numpy-batched", "batched"},
    {"skin.random_bones", WORKLOAD_RANDOM_BONES, "numpy", "per-pose"},
};

typedef struct Course {
    Workload *work;
    Lanes *lanes;
    Child numpy;
    double ours[WORKLOAD_POSES], numpys[WORKLOAD_POSES];
} Course;

static bool run_ours(void *state, int passes, double *cpu_s, Error *error)
{
    (void)error;
    Course *course = state;
    double start_s = race_cpu_s();
    while (passes-- > 0) {
        for (int first = 0; first < WORKLOAD_POSES; first += LANE_COUNT) {
            for (int lane = 0; lane < LANE_COUNT; lane++)
                lanes_set_pose(course->lanes, lane, course->work->palettes[first + lane]);
            lanes_max_strain(course->lanes, LANE_COUNT, &course->ours[first]);
        }
    }
    *cpu_s = race_cpu_s() - start_s;
    return true;
}

static bool no_answer(Error *error)
{
    return error_set(error, "%s gave no answer; name a Python that has numpy with --python",
                     NUMPY_PEER);
}

static bool run_numpy(void *state, int passes, double *cpu_s, Error *error)
{
    Course *course = state;
    int channel = course->numpy.channel;
    return (channel_write(channel, &(double){passes}, sizeof(double)) &&
            channel_read(channel, cpu_s, sizeof *cpu_s) &&
            channel_read(channel, course->numpys, sizeof course->numpys)) ||
           no_answer(error);
}

static bool send_workload(int channel, const Workload *work, Error *error)
{
    const double counts[] = {WORKLOAD_VERTICES, WORKLOAD_INFLUENCES, WORKLOAD_EDGES, WORKLOAD_POSES,
                             WORKLOAD_JOINTS};
    size_t count = 2 * COUNT_OF(work->influences) + 4 * COUNT_OF(work->edges);
    double *numbers = NEW(double, count), *next = numbers;
    for (size_t i = 0; i < COUNT_OF(work->influences); i++) {
        *next++ = work->influences[i].binding;
        *next++ = work->influences[i].weight;
    }
    for (const SweptEdge *edge = work->edges; edge < work->edges + WORKLOAD_EDGES; edge++) {
        *next++ = edge->a;
        *next++ = edge->b;
        *next++ = edge->rest_cm;
        *next++ = edge->allowance_cm;
    }
    bool sent = channel_write(channel, counts, sizeof counts) &&
                channel_write(channel, work->bind_cm, sizeof work->bind_cm) &&
                channel_write(channel, numbers, count * sizeof *numbers) &&
                channel_write(channel, work->palettes, sizeof work->palettes);
    free(numbers);
    return sent || no_answer(error);
}

static bool run_heat(const RacePlan *plan, const Heat *heat, LaneKernel kernel, Race *race,
                     Error *error)
{
    Course course = {workload_new(heat->bones)};
    course.lanes = lanes_new(&course.work->mesh, kernel);
    const char *const command[] = {plan->python, NUMPY_PEER, heat->method, NULL};
    bool ran = child_spawn(&course.numpy, command, false, error) &&
               send_workload(course.numpy.channel, course.work, error) &&
               race_run(race, plan, (Runner){run_ours, &course, WORKLOAD_POSES},
                        (Runner){run_numpy, &course, WORKLOAD_POSES}, error);
    child_stop(&course.numpy, 1);
    race->answers = race->compared = WORKLOAD_POSES;
    for (int i = 0; i < WORKLOAD_POSES; i++)
        race->disagreed += !(fabs(course.ours[i] - course.numpys[i]) <= STRAIN_TOLERANCE);
    lanes_free(course.lanes);
    free(course.work);
    return ran;
}

bool race_skinning(const RacePlan *plan, Races *races, Error *error)
{
    LaneKernel kernel;
    if (!lane_kernel_choose(&kernel, error))
        return false;
    for (const Heat *heat = heats; heat < heats + COUNT_OF(heats); heat++) {
        Race *race = APPEND(races->items, races->count);
        *race = (Race){heat->name, heat->peer, lane_kernel_name(kernel)};
        if (!run_heat(plan, heat, kernel, race, error))
            return false;
    }
    return true;
}
