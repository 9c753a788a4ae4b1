/* Pictures of an arm as its rig's boxes, with what it reaches for. Everything is in arm space, in
 * centimetres. A pose or target that is not finite is left out, so any answer can be drawn. */
#pragma once

#include "arm/controller.h"
#include "picture/solids.h"
#include "render/image.h"

typedef struct SceneWall {
    Vec3 point_cm; /* on its face; the socket, if it has one */
    Vec3 normal;   /* out of the wall */
    bool has_socket;
} SceneWall;

/* The camera that carries the arm. Its axes are those of arm space. */
typedef struct SceneEye {
    Vec3 place_cm;
    double fov_deg; /* from side to side */
    double near_cm;
    double depth_scale; /* in first person the arm is shrunk toward the eye by this */
} SceneEye;

/* Only the rig and the pose are needed. */
typedef struct Scene {
    const ArmRig *rig;
    ArmPose pose;
    Vec3 up;                    /* the world's; zero for +Z */
    const ReachRequest *target; /* marked, with its direction, its pole and a line to a miss */
    const SceneWall *wall;
    const SceneEye *eye; /* needed for first person; from outside, adds a head and trunk */
    bool as_drawn;       /* other views also show the arm as first person shrinks it */
    /* The elbow and the hand, for an arm that has no joints; it is drawn in place of the pose. */
    const Vec3 *points_cm;
    const Posture *turned; /* its rotations are drawn in place of the pose */
    double accuracy_cm;    /* a smaller miss is drawn as a hit; zero for the stated accuracy */
    bool shows_roll; /* by a fin on each long bone, on the side toward which the elbow bends */
    const struct Scene *beside; /* the camera holds that too, so that the two compare */
} Scene;

typedef struct ArmSolids {
    Solid items[2 * ARM_PART_COUNT + 2]; /* each part's box and pin, and two fins */
    size_t count;
} ArmSolids;

/* In that pose, unless the scene is `turned`. */
void scene_place(const Scene *scene, const ArmPose *pose, ArmPlacement *placement);
/* What its arm is drawn as. */
ArmSolids scene_solids(const Scene *scene, const ArmPlacement *placement);
/* A point far beyond the arm's reach is left out of view, or the arm would be a speck. This gives
 * the one to frame in its place. */
Vec3 arm_framed_point_cm(const ArmRig *rig, Vec3 point_cm);

/* The scene round a controller's arm. It points into itself and the controller: do not copy it. */
typedef struct Staging {
    Scene scene;
    SceneEye eye;
    SceneWall wall;
} Staging;

/* With the mount's eye and the world's up; and with a wall round `port`, unless it is NULL. */
void stage_arm(Staging *staging, const ArmController *arm, const ArmPort *port);

typedef enum ArmViewpoint {
    ARM_FROM_OUTSIDE, /* the side that the arm is on */
    ARM_FROM_INSIDE,
    ARM_FROM_ABOVE,
    ARM_FROM_EYE,
    ARM_FROM_PALM, /* these three are close to the hand, and turn with it */
    ARM_FROM_THUMB,
    ARM_FROM_BACK,
    ARM_VIEWPOINT_COUNT
} ArmViewpoint;

extern const char *const arm_viewpoint_names[ARM_VIEWPOINT_COUNT];

typedef struct ArmShot {
    ArmViewpoint viewpoint;
    int width, height; /* in pixels */
    /* Poses to frame in place of the scene's, so that a series of pictures holds still. */
    const ArmPose *framed;
    int framed_count;
} ArmShot;

Image arm_picture(const Scene *scene, const ArmShot *shot);
/* The height that gives a first-person shot the shape of the rig's screen. */
int arm_screen_height_px(const ArmRig *rig, int width_px);

/* Labelled views, three in a row, each `view_px` wide: outside, inside and above, and with an eye
 * also first person and the hand. `caption`, unless NULL, goes below. */
Image arm_picture_sheet(const Scene *scene, int view_px, const char *caption);
