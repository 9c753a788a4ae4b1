#pragma once

#include "base/text.h"

/* Rewrites UTF-16 as UTF-8 and drops a byte order mark. Other bytes stay as they are. */
bool unicode_to_utf8(Text *text, Error *error);
