/* Simple solids in arm space. Arm space is left-handed and the rasteriser is right-handed, so
 * everything passes through solid_point; without it a right arm would be drawn as a left one. */
#pragma once

#include "arm/kinematics.h"
#include "render/view.h"

static inline Vec3 solid_point(Vec3 arm_space)
{
    return vec3(arm_space.x, -arm_space.y, arm_space.z);
}

enum { SOLID_BOX_CORNERS = 8 };

/* Bits 0, 1 and 2 of `corner` choose the positive side of X, Y and Z. */
Vec3 solid_box_corner(const ArmPlacedBox *box, int corner);

/* `underside` is the colour of the face toward the box's -Z. The edges are outlined; faintly on an
 * unlit box, which stays in the background. */
void solid_box(View *view, const ArmPlacedBox *box, Colour colour, Colour underside,
               Shading shading);
void solid_cylinder(View *view, Vec3 from, Vec3 to, double radius, Colour colour);
void solid_line(View *view, Vec3 from, Vec3 to, const Pen *pen);

typedef enum SolidKind { SOLID_BOX, SOLID_CYLINDER, SOLID_BALL } SolidKind;

/* It fills its box. A cylinder lies along X. */
typedef struct Solid {
    SolidKind kind;
    ArmPlacedBox box;
    Colour colour, underside;
} Solid;

/* The rotation that takes +X to the unit vector `forward`, and +Z as near to `up` as it can. */
Quat solid_facing(Vec3 forward, Vec3 up);
Solid solid_of_cylinder(Vec3 from, Vec3 to, double radius, Colour colour);
Solid solid_of_ball(Vec3 centre, double radius, Colour colour);
void solid_draw(View *view, const Solid *solid);
