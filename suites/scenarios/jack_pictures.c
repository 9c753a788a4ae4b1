#include "base/memory.h"
#include "picture/chart.h"
#include "suites/scenarios/jack_take.h"

/* The frame shown for each phase. */
static const int stills[JACK_DONE] = {18, 66, 105, 300, 528, 564};
enum { FRAMED_EVERY = 24, FRAMED = TAKE_FRAMES / FRAMED_EVERY + 1 };

/* From the side and in first person. All side views have one frame. */
static void draw_still(const JackTake *take, int frame, int width_px, int height_px, Image *side,
                       Image *first_person)
{
    ArmPose framed[FRAMED];
    for (int i = 0; i < FRAMED; i++)
        framed[i] = take->poses[i * FRAMED_EVERY];
    Staging staging;
    stage_arm(&staging, &take->start, &take->scene.port);
    staging.scene.pose = take->poses[frame];
    *first_person = scenario_first_person(&staging.scene, width_px);
    *side = arm_picture(&staging.scene,
                        &(ArmShot){ARM_FROM_OUTSIDE, width_px,
                                   height_px ? height_px : first_person->height, framed, FRAMED});
}

typedef struct StillLabel {
    char text[48];
} StillLabel;

static StillLabel label_of(const JackTake *take, int frame)
{
    StillLabel label;
    text_put(label.text, sizeof label.text, "%.2f s  %s", (double)frame / TAKE_HZ,
             jack_phase_names[take->phases[frame]]);
    return label;
}

static const char *const joint_names[] = {"shoulder yaw", "shoulder pitch", "shoulder roll",
                                          "elbow",        "wrist roll",     "wrist flex"};

/* Of the `count` numbers that follow one another in a pose from `offset`. */
static Image draw_curves(const JackTake *take, const char *title, const char *const *names,
                         size_t offset, int count, int width_px, int height_px)
{
    double *values = NEW(double, count *TAKE_FRAMES);
    ChartCurve curves[CHART_MAX_CURVES];
    ChartBand bands[JACK_DONE];
    for (int c = 0; c < count; c++) {
        curves[c] = (ChartCurve){names[c], &values[c * TAKE_FRAMES]};
        for (int i = 0; i < TAKE_FRAMES; i++)
            values[c * TAKE_FRAMES + i] =
                ((const double *)((const char *)&take->poses[i] + offset))[c];
    }
    for (int i = 0; i < JACK_DONE; i++)
        bands[i] = (ChartBand){jack_phase_names[i], jack_phase_ends_s[i]};
    Chart chart = {title, "s",      (TAKE_FRAMES - 1.0) / TAKE_HZ, TAKE_FRAMES, curves, count,
                   bands, JACK_DONE};
    Image image = chart_image(&chart, width_px, height_px);
    free(values);
    return image;
}

/* Frees the images. */
static Image stacked(Image *rows, int count)
{
    int height_px = 0, y = 0;
    for (int i = 0; i < count; i++)
        height_px += rows[i].height;
    Image image = image_new(rows[0].width, height_px, colour_paper);
    for (int i = 0; i < count; i++) {
        image_paste(&image, &rows[i], 0, y);
        y += rows[i].height;
        image_free(&rows[i]);
    }
    return image;
}

static Image draw_filmstrip(const JackTake *take)
{
    enum { WIDTH_PX = 320, HEIGHT_PX = 250 };
    Image sides[JACK_DONE], first_persons[JACK_DONE], rows[4];
    StillLabel texts[JACK_DONE];
    const char *labels[JACK_DONE];
    for (int i = 0; i < JACK_DONE; i++) {
        draw_still(take, stills[i], WIDTH_PX, HEIGHT_PX, &sides[i], &first_persons[i]);
        texts[i] = label_of(take, stills[i]);
        labels[i] = texts[i].text;
    }
    rows[0] = image_sheet(&(Sheet){sides, labels, JACK_DONE, JACK_DONE});
    rows[1] = image_sheet(&(Sheet){first_persons, NULL, JACK_DONE, JACK_DONE});
    rows[2] = draw_curves(take, "joints, degrees", joint_names, 0, COUNT_OF(joint_names),
                          rows[0].width, 380);
    rows[3] = draw_curves(take, "curls", arm_finger_names, offsetof(ArmPose, finger_curl),
                          ARM_FINGER_COUNT, rows[0].width, 220);
    return stacked(rows, COUNT_OF(rows));
}

void jack_take_draw(Scenario *scenario, const JackTake *take)
{
    for (int phase = 0; phase < JACK_DONE; phase++) {
        Image views[2];
        draw_still(take, stills[phase], 3 * SCENARIO_VIEW_PX / 2, 0, &views[0], &views[1]);
        char name[32];
        text_put(name, sizeof name, "%d-%s", phase + 1, jack_phase_names[phase]);
        StillLabel label = label_of(take, stills[phase]);
        scenario_keep(
            scenario, name,
            image_sheet(&(Sheet){views, (const char *[]){label.text, "first person"}, 2, 2}));
    }
    scenario_keep(scenario, "filmstrip", draw_filmstrip(take));
}
