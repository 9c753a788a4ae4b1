/* The order in which three.js's GLTFLoader reserves names, which decides who keeps a name that
 * several bear. */
#pragma once

#include "formats/gltf/gltf.h"

typedef struct NameBearer {
    const char *name; /* as the file has it */
    int node;         /* NO_NODE for a scene, a camera or a light */
} NameBearer;

/* A new array. Meshes are left out, since they are named after every node. So are nodes that the
 * loader never reaches. Linear in the nodes, joints and channels. */
NameBearer *three_js_bearers(const Gltf *gltf, size_t *count);
