/* The coarse quads that shape the sample: a tube of ten sides from elbow to knuckles, whose end
 * opens into four square tubes for the fingers, with a fifth out of its side for the thumb. */
#include "base/memory.h"
#include "sample/sample_stages.h"

enum { LOOP = CAGE_ARM_SIDES, COLUMNS = LOOP / 2 };

/* A section, in hand space. Both rows run from the thumb's side to the little finger's. */
typedef struct Section {
    Vec3 back[COLUMNS], palm[COLUMNS];
} Section;

typedef struct Oval {
    double x_cm, half_width_cm, half_depth_cm;
} Oval;

/* A figure's arm has them all, and a lone forearm starts at the elbow. */
enum { ELBOW_OVAL = 4 };
static const Oval arm[] = {{-50, 5.6, 6.0},   {-44, 5.0, 5.3}, {-36, 4.6, 4.8}, {-30, 3.9, 3.9},
                           {-26.5, 3.7, 3.5}, {-22, 4.7, 4.2}, {-10, 3.6, 2.9}, {-1.8, 2.8, 1.9}};

/* clang-format off */
static const Section palm[] = {
    {{{ 1.0, 0.9, 3.1}, { 1.2, 1.8, 1.6}, { 1.2, 1.9, 0.0}, { 1.2, 1.7,-1.7}, { 1.2, 0.8,-3.3}},
     {{ 0.7,-2.2, 3.0}, { 1.8,-3.7, 1.2}, { 1.2,-1.8,-0.3}, { 1.3,-2.9,-1.9}, { 1.2,-1.6,-3.6}}},
    {{{ 6.8, 0.8, 4.5}, { 5.6, 1.6, 2.0}, { 5.6, 1.7, 0.0}, { 5.4, 1.4,-2.0}, { 5.2, 0.6,-4.4}},
     {{ 6.9,-1.7, 3.4}, { 5.0,-2.4, 1.4}, { 5.6,-0.8,-0.2}, { 5.2,-2.2,-2.4}, { 5.0,-2.0,-4.6}}},
    {{{ 8.9, 1.4, 4.3}, { 9.2, 1.8, 1.9}, { 9.2, 1.8,-0.2}, { 8.6, 1.5,-2.2}, { 7.9, 0.9,-4.3}},
     {{ 8.9,-1.5, 4.3}, { 9.1,-1.8, 1.9}, { 9.1,-1.7,-0.2}, { 8.5,-1.8,-2.2}, { 7.9,-1.7,-4.3}}},
    {{{10.6, 1.3, 4.2}, {10.6, 1.1, 1.9}, {10.6, 1.1,-0.2}, { 9.9, 0.8,-2.3}, { 9.5, 0.8,-4.2}},
     {{10.8,-1.2, 4.2}, {11.3,-1.2, 1.9}, {11.3,-1.1,-0.2}, {10.5,-1.3,-2.3}, { 9.7,-1.3,-4.2}}},
};
/* clang-format on */

/* The thumb leaves between the first two sections, and draws the ball of the palm with it. */
static const double thumb_share[COUNT_OF(palm)][2][COLUMNS] = {
    {{0.5}, {0.7, 0.5}},
    {{0.15}, {0.45, 0.25}},
};

/* A square loop round a digit, `part` of the way along one phalanx. */
typedef struct Station {
    int phalanx;
    double part, half_width_cm, half_depth_cm;
} Station;

enum { STATIONS = 5 };

static const Station finger_stations[STATIONS] = {
    {0, 0.62, 1.08, 1.14}, {1, 0, 1.18, 1.20},    {1, 0.85, 1.00, 0.96},
    {2, 0.72, 1.04, 0.98}, {2, 1.05, 0.78, 0.60},
};
static const Station thumb_stations[STATIONS] = {
    {0, 1.02, 1.50, 1.55}, {1, 0.56, 1.18, 1.18}, {2, 0, 1.36, 1.30},
    {2, 0.72, 1.26, 1.04}, {2, 1.05, 0.90, 0.64},
};
static const double girth[SAMPLE_DIGITS] = {1, 1, 1.02, 0.96, 0.86};

void cage_add_quad(SampleCage *cage, int a, int b, int c, int d, int island)
{
    cage->quads[cage->quad_count++] = (CageQuad){{a, b, c, d}, island};
}

void cage_bridge(SampleCage *cage, const int *near, const int *far, int count, int sides,
                 int island)
{
    for (int i = 0; i < sides; i++)
        cage_add_quad(cage, near[i], far[i], far[(i + 1) % count], near[(i + 1) % count], island);
}

typedef struct Loop {
    int points[LOOP]; /* across the back, then home across the palm */
} Loop;

static Loop add_loop(SampleCage *cage, const SampleRig *rig, const Section *section,
                     const double thumb[2][COLUMNS])
{
    Loop loop;
    for (int i = 0; i < LOOP; i++) {
        bool under = i >= COLUMNS;
        int column = under ? LOOP - 1 - i : i;
        SamplePoint point = {under ? section->palm[column] : section->back[column]};
        point.across = column;
        point.share[SAMPLE_THUMB] = thumb ? thumb[under][column] : 0;
        for (int side = 0; side < 2; side++) {
            int finger = (int)clamp(column + side, SAMPLE_INDEX, rig->digit_count - 1);
            point.share[finger] += (1 - point.share[SAMPLE_THUMB]) / 2;
        }
        loop.points[i] = cage->point_count;
        cage->points[cage->point_count++] = point;
    }
    return loop;
}

static Section oval_section(const Oval *oval)
{
    Section section;
    for (int c = 0; c < COLUMNS; c++) {
        double angle = PI * (c + 0.5) / COLUMNS;
        double y = oval->half_depth_cm * sin(angle), z = oval->half_width_cm * cos(angle);
        section.back[c] = vec3(oval->x_cm, y, z * 1.05);
        section.palm[c] = vec3(oval->x_cm, -y, z * 1.05);
    }
    return section;
}

/* The four points of a loop between one column and the next. */
static void opening(const Loop *loop, int column, int corners[4])
{
    corners[0] = loop->points[column];
    corners[1] = loop->points[column + 1];
    corners[2] = loop->points[LOOP - 2 - column];
    corners[3] = loop->points[LOOP - 1 - column];
}

static void close_loop(SampleCage *cage, const Loop *loop, bool far_end, int island)
{
    for (int column = 0; column < COLUMNS - 1; column++) {
        int c[4];
        opening(loop, column, c);
        cage_add_quad(cage, c[0], c[far_end ? 3 : 1], c[2], c[far_end ? 1 : 3], island);
    }
}

static void add_digit(SampleCage *cage, const SampleRig *rig, int d, const int base[4])
{
    static const double corner_x[4] = {-1, 1, 1, -1}, corner_z[4] = {-1, -1, 1, 1};
    const SampleDigit *digit = &rig->digits[d];
    int loops[STATIONS][4];
    for (int s = 0; s < STATIONS; s++) {
        const Station *station = d == SAMPLE_THUMB ? &thumb_stations[s] : &finger_stations[s];
        int k = station->phalanx;
        double y = station->part * (digit->along_cm[k + 1] - digit->along_cm[k]);
        for (int c = 0; c < 4; c++) {
            Vec3 local = {corner_x[c] * station->half_width_cm * girth[d], y,
                          corner_z[c] * station->half_depth_cm * girth[d]};
            SamplePoint point = {affine_point(&digit->frames[k], local)};
            point.share[d] = 1;
            loops[s][c] = cage->point_count;
            cage->points[cage->point_count++] = point;
        }
        cage_bridge(cage, s ? loops[s - 1] : base, loops[s], 4, 4, s > 1);
    }
    const int *tip = loops[STATIONS - 1];
    cage_add_quad(cage, tip[3], tip[2], tip[1], tip[0], 1);
}

/* Carries the palm's last section on to the fingertips. */
static void add_mitten(SampleCage *cage, const SampleRig *rig, Loop near)
{
    static const double length_cm[COLUMNS] = {6.4, 8.2, 8.4, 7.4, 5.4};
    static const struct {
        double part, width, half_depth_cm;
    } steps[] = {{0.25, 1, 1.2}, {0.5, 0.99, 1.14}, {0.8, 0.97, 1.02}, {1, 0.94, 0.76}};
    for (size_t s = 0; s < COUNT_OF(steps); s++) {
        Section section;
        for (int c = 0; c < COLUMNS; c++) {
            Vec3 web = palm[COUNT_OF(palm) - 1].palm[c];
            double x = web.x + steps[s].part * length_cm[c], z = web.z * steps[s].width;
            section.back[c] = vec3(x, steps[s].half_depth_cm, z);
            section.palm[c] = vec3(x, -steps[s].half_depth_cm, z);
        }
        Loop far = add_loop(cage, rig, &section, NULL);
        cage_bridge(cage, near.points, far.points, LOOP, LOOP, 0);
        near = far;
    }
    close_loop(cage, &near, true, 0);
}

/* Gives the loop at the wrist. */
static Loop add_arm(SampleCage *cage, const SampleRig *rig, Loop *top)
{
    Loop near = {0};
    for (size_t first = rig->figure ? 0 : ELBOW_OVAL, s = first; s < COUNT_OF(arm); s++) {
        Section section = oval_section(&arm[s]);
        Loop far = add_loop(cage, rig, &section, NULL);
        if (s > first)
            cage_bridge(cage, near.points, far.points, LOOP, LOOP, 1);
        else if (rig->figure)
            *top = far;
        else
            close_loop(cage, &far, false, 1);
        near = far;
    }
    return near;
}

static void add_hand(SampleCage *cage, const SampleRig *rig, Loop near)
{
    for (size_t s = 0; s < COUNT_OF(palm); s++) {
        Loop far = add_loop(cage, rig, &palm[s], thumb_share[s]);
        bool has_thumb = s == 1 && !rig->paw;
        cage_bridge(cage, near.points, far.points, LOOP, LOOP - has_thumb, 0);
        if (has_thumb) {
            int base[] = {near.points[LOOP - 1], near.points[0], far.points[0],
                          far.points[LOOP - 1]};
            add_digit(cage, rig, SAMPLE_THUMB, base);
        }
        near = far;
    }
    if (rig->fused || rig->paw) {
        add_mitten(cage, rig, near);
        return;
    }
    for (int d = SAMPLE_INDEX; d < SAMPLE_DIGITS; d++) {
        int base[4];
        opening(&near, d - SAMPLE_INDEX, base);
        add_digit(cage, rig, d, base);
    }
}

void sample_cage_make(const SampleRig *rig, SampleCage *cage)
{
    cage->point_count = cage->quad_count = cage->mirrored_count = 0;
    Loop shoulder = {0};
    add_hand(cage, rig, add_arm(cage, rig, &shoulder));
    if (rig->figure)
        figure_add_cage(cage, shoulder.points);
}
