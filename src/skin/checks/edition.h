/* Runs and waivers record the edition of the skin checks that measured them, since the numbers of
 * two editions do not compare. Raise it in a release that changes a default or a measure. */
#pragma once

enum { FIRST_SKIN_EDITION = 1 /* release 0.1 */, SKIN_EDITION = 2 };
