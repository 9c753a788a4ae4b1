/* Why a property does not apply to a solver that says nothing of a habit. The gate knows these
 * from a solver's loss of an ability. */
#pragma once

#define UNDECLARED_CURVE "the subject declares no curve"
#define UNDECLARED_SOFTENING "the subject does not declare soft_from"
#define UNDECLARED_LIMITS "the subject does not say that it keeps joint limits"
