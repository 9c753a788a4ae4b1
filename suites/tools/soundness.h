/* The proof's soundness, as properties over fuzzed bodies. */
#pragma once

#include "harness/property.h"

void tools_add_proof_checks(CheckList *list);
