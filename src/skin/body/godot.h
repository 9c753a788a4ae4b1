/* Which files Godot 4.6 imports without a plugin. */
#pragma once

#include "skin/body/body.h"

/* Why it will not import the body's file, and what to do, as a new string; or NULL. */
char *godot_refusal(const Body *body);
