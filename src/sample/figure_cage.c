/* The coarse quads of a figure's left half: half rings from the crown to the hips, with a hole for
 * the arm, and a tube for the leg. Lengths are the scene's, in centimetres; the figure faces +Z. */
#include <assert.h>

#include "base/memory.h"
#include "sample/sample_stages.h"

/* A level section. */
typedef struct Ring {
    double y_cm, half_width_cm, half_depth_cm, x_cm, z_cm;
} Ring;

/* clang-format off */
static const Ring trunk[] = {
    {178, 6.5, 8.0, 0, 1}, {170, 8.3, 10.0, 0, 1.5}, {160, 7.0, 8.5, 0, 2},      /* head */
    {157, 5.0, 5.3}, {151.5, 6.5, 6.0},                                          /* neck */
    {149, 16.0, 7.5}, {145, 17.0, 10.5}, {139, 16.5, 12.0}, {133.5, 16.0, 12.0}, /* armhole */
    {123, 15.5, 11.0}, {112, 14.0, 9.5}, {102, 16.0, 10.5}, {91, 18.0, 11.5},
};
static const Ring leg[] = {
    {78, 8.2, 9.0, 10}, {56, 6.0, 6.4, 10}, {48, 5.4, 5.8, 10}, {36, 6.0, 6.8, 10, -1},
    {11, 3.4, 3.8, 10}, {6, 4.6, 12.0, 10, 5}, {0, 5.6, 16.0, 10, 7},
};
/* clang-format on */
static const double crown_cm = 181, crotch_cm = 83;

/* A half ring runs from the breastbone round the side to the spine. The crotch makes the last one
 * a whole ring, from which the leg grows. */
enum {
    HALF_RING = 7,
    LEG_RING = 8,
    HOLE_ROW = 5,
    HOLE_ROWS = 3,
    HOLE_COLUMN = 2,
    HOLE_COLUMNS = 2
};

static int add_point(SampleCage *cage, Vec3 scene_cm, double trunk_share)
{
    Vec3 point_cm = vec3_sub(scene_cm, vec3(SAMPLE_WRIST_X_CM, SAMPLE_WRIST_Y_CM, 0));
    cage->points[cage->point_count] = (SamplePoint){point_cm, .trunk = trunk_share};
    return cage->point_count++;
}

static Vec3 on_ring(const Ring *ring, double across, double forward)
{
    return vec3(ring->x_cm + across * ring->half_width_cm, ring->y_cm,
                ring->z_cm + forward * ring->half_depth_cm);
}

static bool is_in_armhole(int row, int column)
{
    return row >= HOLE_ROW && row < HOLE_ROW + HOLE_ROWS && column >= HOLE_COLUMN &&
           column < HOLE_COLUMN + HOLE_COLUMNS;
}

static void add_leg(SampleCage *cage, int near[LEG_RING])
{
    near[LEG_RING - 1] = add_point(cage, vec3(0, crotch_cm, 0), 1);
    int rings[COUNT_OF(leg)][LEG_RING];
    for (size_t r = 0; r < COUNT_OF(leg); r++) {
        for (int c = 0; c < LEG_RING; c++) {
            double angle = 2 * PI * (c - 1) / LEG_RING;
            rings[r][c] = add_point(cage, on_ring(&leg[r], sin(angle), cos(angle)), 0);
        }
        cage_bridge(cage, near, rings[r], LEG_RING, LEG_RING, 0);
        near = rings[r];
    }
    int sole = add_point(cage, on_ring(&leg[COUNT_OF(leg) - 1], 0, 0), 0);
    for (int c = 0; c < LEG_RING; c += 2)
        cage_add_quad(cage, sole, near[(c + 2) % LEG_RING], near[c + 1], near[c], 0);
}

/* With the other half to lean on, the surface crosses the midline smoothly. */
static void add_mirror_image(SampleCage *cage)
{
    assert(2 * cage->point_count <= CAGE_MAX_POINTS && 2 * cage->quad_count <= CAGE_MAX_QUADS);
    for (int p = 0; p < cage->point_count; p++) {
        SamplePoint *image = &cage->points[cage->point_count + p];
        *image = cage->points[p];
        image->position_cm.x = -2 * SAMPLE_WRIST_X_CM - image->position_cm.x;
    }
    for (int q = 0; q < cage->quad_count; q++)
        for (int c = 0; c < 4; c++) {
            int p = cage->quads[q].corners[c];
            cage->quads[cage->quad_count + q].corners[3 - c] =
                sample_is_on_midline(&cage->points[p]) ? p : cage->point_count + p;
        }
    cage->point_count *= 2;
    cage->mirrored_count = cage->quad_count;
}

void figure_add_cage(SampleCage *cage, const int shoulder[CAGE_ARM_SIDES])
{
    static const double across[HALF_RING] = {0, 0.55, 0.95, 1, 0.95, 0.55, 0};
    static const double forward[HALF_RING] = {1, 0.96, 0.5, 0, -0.5, -0.96, -1};
    /* The armhole's rim in the order of the arm's loop, and how much of it is still trunk. */
    static const struct {
        int row, column;
        double trunk;
    } rim[CAGE_ARM_SIDES] = {{1, 0, 0.6},  {0, 0, 0.6}, {0, 1, 0.55}, {0, 2, 0.6}, {1, 2, 0.6},
                             {2, 2, 0.65}, {3, 2, 0.8}, {3, 1, 0.75}, {3, 0, 0.8}, {2, 0, 0.65}};
    int rings[COUNT_OF(trunk)][LEG_RING], hole[CAGE_ARM_SIDES];
    for (int r = 0; r < (int)COUNT_OF(trunk); r++) {
        for (int c = 0; c < HALF_RING; c++)
            rings[r][c] = add_point(cage, on_ring(&trunk[r], across[c], forward[c]), 1);
        for (int c = 0; r > 0 && c < HALF_RING - 1; c++)
            if (!is_in_armhole(r - 1, c))
                cage_bridge(cage, &rings[r - 1][c], &rings[r][c], 2, 1, 0);
    }
    int crown = add_point(cage, vec3(0, crown_cm, trunk[0].z_cm), 1);
    for (int c = 0; c < HALF_RING - 1; c += 2)
        cage_add_quad(cage, crown, rings[0][c], rings[0][c + 1], rings[0][c + 2], 0);
    for (int i = 0; i < CAGE_ARM_SIDES; i++) {
        hole[i] = rings[HOLE_ROW + rim[i].row][HOLE_COLUMN + rim[i].column];
        cage->points[hole[i]].trunk = rim[i].trunk;
    }
    cage_bridge(cage, hole, shoulder, CAGE_ARM_SIDES, CAGE_ARM_SIDES, 0);
    add_leg(cage, rings[COUNT_OF(trunk) - 1]);
    add_mirror_image(cage);
}
