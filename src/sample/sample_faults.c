/* The faults that need to know the surface. The forearms' are in the right hand, except the fused
 * hand's. They are placed by anatomy, so that they appear at any density. */
#include "base/random.h"
#include "sample/sample_stages.h"

/* Points are numbered on the left arm; `right` plus a point's number is its right vertex. */
typedef struct Site {
    const SampleRig *rig;
    const SampleSurface *surface;
    SampleBody *body;
    size_t right;
} Site;

/* Whether a point is on a digit, between two distances from its joint `k`. */
static bool lies_on(const Site *site, size_t v, int d, int k, double from_cm, double to_cm)
{
    const SamplePoint *point = &site->surface->points[v];
    const SampleDigit *digit = &site->rig->digits[d];
    double past_cm = sample_along_cm(digit, point->position_cm) - digit->along_cm[k];
    return point->share[d] > 0.9 && past_cm >= from_cm && past_cm <= to_cm;
}

static int right_joint(const Site *site, int d, int k)
{
    return site->rig->digits[d].first_joint + k + site->rig->arm_joints;
}

static void bind_wholly(SampleBody *body, size_t vertex, int joint)
{
    for (int i = 0; i < SAMPLE_INFLUENCES; i++) {
        body->bones[vertex][i] = i ? 0 : joint;
        body->weights[vertex][i] = i ? 0 : 1;
    }
}

static void plant_cross_hand(const Site *site)
{
    for (size_t v = 0; v < site->right; v++)
        if (lies_on(site, v, SAMPLE_INDEX, 2, -0.8, INFINITY))
            sample_weigh(site->rig, &site->surface->points[v], 0, false, site->body,
                         site->right + v);
}

/* Only the very tip: the two fingers part a little even in a fist, and more of it would shred. */
static void plant_wrong_finger(const Site *site)
{
    const SampleDigit *ring = &site->rig->digits[SAMPLE_RING];
    double end_cm = 0;
    for (size_t v = 0; v < site->right; v++)
        if (lies_on(site, v, SAMPLE_RING, 2, 0, INFINITY))
            end_cm = fmax(end_cm, sample_along_cm(ring, site->surface->points[v].position_cm));
    for (size_t v = 0; v < site->right; v++)
        if (lies_on(site, v, SAMPLE_RING, 0, end_cm - 0.03, INFINITY))
            bind_wholly(site->body, site->right + v, right_joint(site, SAMPLE_MIDDLE, 2));
}

static void plant_misbound_patch(const Site *site)
{
    double bone_y_cm = site->rig->digits[SAMPLE_MIDDLE].frames[1].origin.y;
    for (size_t v = 0; v < site->right; v++)
        if (lies_on(site, v, SAMPLE_MIDDLE, 1, 0.3, 4.3) &&
            site->surface->points[v].position_cm.y > bone_y_cm)
            bind_wholly(site->body, site->right + v, site->rig->wrist + site->rig->arm_joints);
}

static void plant_dead_hand(const Site *site)
{
    int wrist = site->rig->wrist + site->rig->arm_joints;
    for (size_t v = 0; v < site->right; v++) {
        bool on_finger = false;
        for (int i = 0; i < SAMPLE_INFLUENCES; i++)
            on_finger |= site->body->bones[site->right + v][i] > wrist;
        if (on_finger) /* far enough back along its digit, a point has no finger weight */
            sample_weigh(site->rig, &site->surface->points[v], -100, true, site->body,
                         site->right + v);
    }
}

/* The copy on top of the index finger's middle joint stays with the bone before it. */
static void plant_open_seam(const Site *site)
{
    const SampleSurface *surface = site->surface;
    size_t top = 0;
    double top_cm = -INFINITY;
    for (size_t v = 0; v < site->right; v++)
        if (surface->original[v] != v && lies_on(site, v, SAMPLE_INDEX, 1, -1, 1) &&
            surface->points[v].position_cm.y > top_cm) {
            top = v;
            top_cm = surface->points[v].position_cm.y;
        }
    bind_wholly(site->body, site->right + top, right_joint(site, SAMPLE_INDEX, 0));
}

/* On the forearm, where no finger pose can turn them into tears. */
static void plant_bad_sums(const Site *site)
{
    enum { SHORT = 20, ZERO = 5 };
    for (size_t v = 0; v < SHORT + ZERO; v++)
        for (int i = 0; i < SAMPLE_INFLUENCES; i++) {
            site->body->weights[site->right + v][i] *= v < ZERO ? 0 : 0.98F;
            site->body->bones[site->right + v][i] *= v >= ZERO;
        }
}

static double weight_on(const SampleBody *body, size_t vertex, int joint)
{
    double weight = 0;
    for (int i = 0; i < SAMPLE_INFLUENCES; i++)
        weight += body->bones[vertex][i] == joint ? body->weights[vertex][i] : 0;
    return weight;
}

/* Shrinks the edge on top of a finger's knuckle across which its weight climbs most. */
static void plant_sliver(const Site *site, int d)
{
    const SampleSurface *surface = site->surface;
    int joint = right_joint(site, d, 0);
    size_t from = 0, to = 0;
    double best = 0;
    for (size_t i = 0; i < 3 * surface->triangle_count; i++) {
        size_t a = surface->triangles[i / 3][i % 3], b = surface->triangles[i / 3][(i + 1) % 3];
        Vec3 p = surface->points[a].position_cm, q = surface->points[b].position_cm;
        if (p.y < 0.3 || q.y < 0.3 || sample_along_cm(&site->rig->digits[d], p) > 1.4)
            continue;
        double climb = weight_on(site->body, site->right + b, joint) -
                       weight_on(site->body, site->right + a, joint);
        if (climb > 0 && climb / vec3_distance(p, q) > best) {
            best = climb / vec3_distance(p, q);
            from = site->right + a;
            to = site->right + b;
        }
    }
    float(*positions)[3] = site->body->positions;
    for (int axis = 0; axis < 3; axis++)
        positions[from][axis] = lerp(positions[from][axis], positions[to][axis], 0.99);
}

static void plant_slivers(const Site *site)
{
    for (int d = SAMPLE_INDEX; d < SAMPLE_DIGITS; d++)
        plant_sliver(site, d);
}

/* Automatic weights gone wrong: in blotches, each vertex mistakes its place along the finger. */
static void plant_noise(const Site *site)
{
    for (int side = 0; side < 2; side++)
        for (size_t v = 0; v < site->right; v++) {
            const SamplePoint *point = &site->surface->points[v];
            Vec3 p = point->position_cm;
            double blotch = sin(0.9 * p.x + 2 * side) * sin(0.8 * p.z + 0.6 * p.y + 1);
            double strength = smoothstep(0.5 + 1.5 * blotch) * smoothstep((p.x - 8) / 2);
            Random random = random_stream(side, site->surface->original[v]);
            if (strength > 0)
                sample_weigh(site->rig, point, strength * random_between(&random, -5, 3), side,
                             site->body, side * site->right + v);
        }
}

/* The trunk is made after the arm, so it has the copies of the ring that is split between them. */
static void plant_shoulder_seam(const Site *site)
{
    int collarbone = site->body->joints[site->body->joints[site->rig->forearm].parent].parent;
    for (size_t v = 0; v < site->right; v++)
        if (site->surface->original[v] != v &&
            site->surface->points[v].position_cm.x < SAMPLE_ELBOW_CM)
            bind_wholly(site->body, v, collarbone);
}

void sample_plant(SampleVariant variant, const SampleRig *rig, const SampleSurface *surface,
                  SampleBody *body)
{
    static void (*const planters[SAMPLE_VARIANT_COUNT])(const Site *) = {
        [SAMPLE_CROSS_HAND] = plant_cross_hand,
        [SAMPLE_WRONG_FINGER] = plant_wrong_finger,
        [SAMPLE_MISBOUND_PATCH] = plant_misbound_patch,
        [SAMPLE_DEAD_HAND] = plant_dead_hand,
        [SAMPLE_OPEN_SEAM] = plant_open_seam,
        [SAMPLE_BAD_SUMS] = plant_bad_sums,
        [SAMPLE_SLIVERS] = plant_slivers,
        [SAMPLE_FUSED] = plant_noise,
        [SAMPLE_SHOULDER_SEAM] = plant_shoulder_seam,
    };
    if (planters[variant])
        planters[variant](&(Site){rig, surface, body, surface->point_count});
}
