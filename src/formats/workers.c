#include "formats/workers.h"

#include "formats/gltf/draco.h"

const WorkerRole *const format_roles[] = {&draco_role, NULL};
