/* One case of a property, as the property sees it: draw the input, then measure one number.
 *
 * A case is nothing but its draws. The harness replays, mutates and shrinks them, so a property
 * must take all its variation from here, and draw in the units that a person would want to read.
 * Names are not copied: pass literals, or strings that the fixture owned before the sweep. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { TRIAL_MAX_DRAWS = 256, TRIAL_MAX_BATCH = 16 };

typedef struct Trial Trial;

/* A number from `low` to `high`: mostly even, sometimes at or a few ulps inside an end, or at or
 * near zero. It shrinks toward the value nearest zero, and toward round numbers. */
double trial_draw(Trial *trial, const char *name, double low, double high);
/* The same for an angle from -90 to 90 degrees, spread so that directions are even on a sphere. */
double trial_draw_latitude(Trial *trial, const char *name);
/* A whole number from `low` to `high`, inclusive. */
int trial_draw_int(Trial *trial, const char *name, int low, int high);
/* An index into `labels`, which name the choices in reports. It shrinks toward the first. */
int trial_choose(Trial *trial, const char *name, const char *const *labels, int count);
/* Which of a property's `count` fixed cases this is. `labels` may be NULL. Call it first. */
int trial_fixed_case(Trial *trial, const char *name, const char *const *labels, int count);
/* An index into `labels`, for variants of a property's setting. The first is the usual one: it
 * takes half the cases and is left out of stored inputs, which so fit with or without variants.
 * If `fixed`, call it before trial_fixed_case, and each fixed case runs with each variant. */
int trial_variant(Trial *trial, const char *name, const char *const *labels, int count, bool fixed);
/* The same for generated cases, where a change of variant is slow. The variants take turns, which
 * are as long as lets the sweep meet them all; aiming and shrinking keep to one. Call it first. */
int trial_lasting_variant(Trial *trial, const char *name, const char *const *labels, int count);
/* Later draws are shown as "scope.name", until the next call; NULL ends the scope. */
void trial_scope(Trial *trial, const char *scope);
/* Says, before any draw, that all are angles from a rest pose. Joints and ranges change with the
 * body and the release, so a stored input leaves at rest what it does not name, and passes if it
 * does so even beyond the ranges. */
void trial_draws_pose(Trial *trial);

/* Larger is worse, and NaN fails. Of several calls the worst counts; a case with none fails. */
void trial_measure(Trial *trial, double value);
/* Fails the case for a reason that no number expresses. */
void trial_fail(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
/* Fails the case because the subject broke down. A property stops after a few of these. */
void trial_fault(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
/* The input does not meet the claim's premise. Never discard on what the subject answered. */
void trial_discard(Trial *trial);
/* Counts something that the user should see but that does not fail. */
void trial_warn(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
/* The same for what has no symptoms, so that the case need not be run again to find them. */
void trial_remark(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
/* Where the case lies, for its check's `survey`. NaN is nowhere. */
void trial_locate(Trial *trial, double x, double y, double z);

/* The worst and the simplest case of a property run once more to be explained. The calls below
 * do nothing at other times; test this before preparing anything costly for them. */
bool trial_explaining(const Trial *trial);
/* Whether this case should also attach pictures. Few do, for they are slow and large. */
bool trial_illustrating(const Trial *trial);
/* Whether this is a retake, and if not, asks for one. A sweep then runs the illustrated case once
 * more, so that it can ask the subject things that no verdict rests on. Only its attachments count,
 * each in place of one of that name; if it crashes or hangs, nothing does. */
bool trial_retake(Trial *trial);
/* Names the place of a body's fault. Of the properties that fail there, one is illustrated. */
void trial_name_place(Trial *trial, const char *place);
/* Hands the result lines that say what is wrong with a body. The harness does not read them. */
void trial_report_symptoms(Trial *trial, const char *lines);
/* Whether the case has failed so far. */
bool trial_failed(const Trial *trial);
/* Adds a line to the explanation: what was asked, what came back, what is to blame. */
void trial_explain(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
/* Attaches rows of space-separated numbers, to be drawn by src/report/plots/PLOT.gp. */
void trial_attach_plot(Trial *trial, const char *plot, const char *caption, const char *rows);
/* Attaches a file; the report shows a ".png" and links to any other. */
void trial_attach_file(Trial *trial, const char *name, const char *caption, const void *bytes,
                       size_t count);
