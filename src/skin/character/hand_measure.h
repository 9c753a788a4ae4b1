/* Anatomy from geometry. Rigs disagree on which local axis runs along a bone and which way it
 * curls, so everything comes from where the joints and the skin lie. */
#pragma once

#include "skin/character/hand.h"
#include "skin/character/hand_survey.h"

/* Takes a hand whose origins are in the bind pose, and measures it there: its tips, length,
 * directions, axes, and an unknown side. Then carries it to the rest pose. */
void hand_measure(Hand *hand, const HandSurvey *survey);

/* These are its steps, which work in the bind pose. */

/* Sets the fingers' tips and the hand's length. */
void hand_find_length(Hand *hand, const HandSurvey *survey);
/* Sets forward, thumbward, palmward, and an unknown side. */
void hand_find_palm(Hand *hand, const HandSurvey *survey);

Vec3 hand_knuckle_cm(const Hand *hand, Digit digit);
/* The middle of the knuckles; the thumb's tip if that is all there is, or else the wrist. */
Vec3 hand_knuckles_cm(const Hand *hand);
/* Where the bone of a finger's joint ends. */
Vec3 hand_bone_end_cm(const Hand *hand, int joint);
Vec3 hand_tip_at_rest_cm(const Hand *hand, const HandSurvey *survey, const HandFinger *finger);
/* Toward the wrist along the forearm, at length 1. */
Vec3 hand_forearm_direction(const Hand *hand, const HandSurvey *survey);

/* At length 1, or `fallback` if the points are one. */
static inline Vec3 direction_between(Vec3 from, Vec3 to, Vec3 fallback)
{
    Vec3 step = vec3_sub(to, from);
    return vec3_length(step) > 1e-9 * vec3_length(to) ? vec3_unit_or(step, fallback) : fallback;
}
