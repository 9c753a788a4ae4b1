/* Generated bodies for the properties of the tools, and changes that should not matter. */
#pragma once

#include "base/random.h"
#include "harness/trial.h"
#include "sample/sample.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

typedef struct BodyRecipe {
    SampleDef def;
    int axes_seed; /* turns each joint's own axes, and leaves the skin in place */
    /* A seed of 0 changes nothing. */
    int joint_order_seed, vertex_order_seed;
} BodyRecipe;

/* Small forearms of any variant, scale and joint axes, in the generator's own order. */
BodyRecipe draw_recipe(Trial *trial);
/* These fail the case and give NULL if the body does not open. */
Character *recipe_open(Trial *trial, const BodyRecipe *recipe);
/* A NULL `glb` is one that could not be made, for the reason in `error`. */
Character *glb_open(Trial *trial, const Text *glb, Error *error);

/* Each coordinate is within ±most. */
Vec3 random_vector(Random *random, double most);

/* The built-in fist, or with a seed every joint somewhere in its range. */
typedef struct PoseRecipe {
    int seed;
} PoseRecipe;

PoseRecipe draw_pose_recipe(Trial *trial);
/* A joint's angles depend on its name, not on its number. */
HandPose recipe_pose(const Character *character, PoseRecipe recipe);
/* The character skinned in the pose, for the caller to free. */
Posed *skin_in_pose(const Character *character, const HandPose *pose);
