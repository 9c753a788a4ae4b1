#pragma once

#include "base/text.h"

/* In place. Takes the URL-safe alphabet and line breaks too. */
bool base64_decode(Text *text, Error *error);
void base64_add(Text *text, const Text *bytes);
void base64_add_data_uri(Text *text, const char *mime_type, const Text *bytes);
