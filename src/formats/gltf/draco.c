#include "formats/gltf/draco.h"

#include "base/memory.h"
#include "base/trouble.h"
#include "formats/gltf/draco_decode.h"
#include "os/self.h"

/* An item is a vertex or a triangle. */
enum { BASE_BYTES = 64 << 20, BYTES_PER_ITEM = 1024, BASE_S = 5, ITEMS_PER_S = 20000 };

struct DracoMesh {
    Child child;
    DracoCounts counts;
    uint8_t **arrays; /* the corners, then each attribute that was asked for */
    size_t array_count;
};

typedef struct Request {
    uint32_t id;
    GltfShape shape;
} Request;

/* The data follows. */
typedef struct Reply {
    bool ok;
    Error error;
    DracoCounts counts;
    GltfComponent component;
    double float_step;
} Reply;

#ifdef RIGPROOF_HAS_DRACO

bool draco_is_available(void)
{
    return true;
}

/* Sound data never needs all the memory that it is allowed. */
static void blame_the_data(const char *cause)
{
    (void)cause;
    abort();
}

static void serve(Channel channel, Unpacker *brief)
{
    DracoCounts most;
    UNPACK(brief, most);
    GltfBytes packed = {(const uint8_t *)brief->at, brief->left};
    size_t claimed = most.vertices + most.triangles;
    size_t possible = packed.length * DRACO_MAX_ITEMS_PER_BYTE;
    size_t items = claimed < possible ? claimed : possible;
    if (self_confine(BASE_S + items / ITEMS_PER_S, BASE_BYTES + items * BYTES_PER_ITEM))
        trouble_tell_by(blame_the_data);
    Reply reply = {0};
    Request request;
    Text data = {0};
    reply.ok = draco_decode(packed, most, &reply.counts, &data, &reply.error);
    while (channel_write(channel, &reply, sizeof reply) && reply.ok &&
           channel_write(channel, data.data, data.length) &&
           channel_read(channel, &request, sizeof request)) {
        data.length = 0;
        reply.ok = draco_decode_attribute(request.id, request.shape, &reply.component, &data,
                                          &reply.error);
        bool has_step = reply.ok && reply.component == GLTF_F32;
        reply.float_step = has_step ? draco_decode_step(packed, request.id) : 0;
    }
}

const WorkerRole draco_role = {"draco", serve};

static bool start(Child *child, GltfBytes packed, DracoCounts most, Error *error)
{
    Text brief = {0};
    PACK(&brief, most);
    text_add_bytes(&brief, packed.data, packed.length);
    bool started = spawn_worker(child, &draco_role, &brief, error);
    text_free(&brief);
    return started;
}

#else

const WorkerRole draco_role = {NULL};

bool draco_is_available(void)
{
    return false;
}

static bool start(Child *child, GltfBytes packed, DracoCounts most, Error *error)
{
    (void)child, (void)packed, (void)most;
    return error_set(error, "this build cannot read Draco; export the model without compression, "
                            "or install libdraco-dev and a C++ compiler and build again");
}

#endif

static bool fail_broken(DracoMesh *mesh, Error *error)
{
    ChildEnd end = child_stop(&mesh->child, 1);
    if (end.is_trouble && !end.is_out_of_time)
        return error_trouble(error, "its decoder %s", end.text);
    return error_set(error, "the data is damaged (its decoder %s); export the model again",
                     end.is_trouble ? "ran out of time" : end.text);
}

static bool read_reply(DracoMesh *mesh, Reply *reply, Error *error)
{
    if (!channel_read(mesh->child.channel, reply, sizeof *reply))
        return fail_broken(mesh, error);
    return reply->ok || error_set(error, "%.500s", reply->error.message);
}

static bool read_array(DracoMesh *mesh, size_t bytes, Error *error)
{
    uint8_t *array = NEW(uint8_t, bytes);
    *APPEND(mesh->arrays, mesh->array_count) = array;
    return channel_read(mesh->child.channel, array, bytes) || fail_broken(mesh, error);
}

static bool read_mesh(DracoMesh *mesh, DracoCounts most, Error *error)
{
    Reply reply;
    if (!read_reply(mesh, &reply, error))
        return false;
    mesh->counts = reply.counts;
    if (!draco_counts_fit(reply.counts, most))
        return error_set(error, "holds more than its accessors allow; export the model again");
    return read_array(mesh, 3 * sizeof(uint32_t) * reply.counts.triangles, error);
}

DracoMesh *draco_unpack(GltfBytes packed, DracoCounts most, DracoCounts *counts, Error *error)
{
    DracoMesh *mesh = NEW(DracoMesh, 1);
    if (!start(&mesh->child, packed, most, error) || !read_mesh(mesh, most, error)) {
        draco_free(mesh);
        return NULL;
    }
    *counts = mesh->counts;
    return mesh;
}

static void point_at(GltfAccessor *accessor, const uint8_t *data, size_t count)
{
    accessor->data = data;
    accessor->count = count;
    accessor->stride = gltf_component_bytes(accessor->component) * accessor->shape;
    accessor->sparse_count = 0;
}

bool draco_attribute(DracoMesh *mesh, uint32_t id, GltfAccessor *accessor, Error *error)
{
    Reply reply;
    if (!channel_write(mesh->child.channel, &(Request){id, accessor->shape}, sizeof(Request)))
        return fail_broken(mesh, error);
    if (!read_reply(mesh, &reply, error))
        return false;
    size_t stride = gltf_component_bytes(reply.component) * accessor->shape;
    if (stride == 0)
        return fail_broken(mesh, error);
    if (!read_array(mesh, mesh->counts.vertices * stride, error))
        return false;
    accessor->component = reply.component;
    accessor->is_packed = true;
    accessor->float_step = reply.float_step;
    accessor->relative_step = 0;
    point_at(accessor, mesh->arrays[mesh->array_count - 1], mesh->counts.vertices);
    return true;
}

void draco_indices(DracoMesh *mesh, GltfAccessor *accessor)
{
    accessor->shape = GLTF_SCALAR;
    accessor->component = GLTF_U32;
    point_at(accessor, mesh->arrays[0], 3 * mesh->counts.triangles);
}

void draco_free(DracoMesh *mesh)
{
    if (!mesh)
        return;
    child_stop(&mesh->child, 0);
    for (size_t i = 0; i < mesh->array_count; i++)
        free(mesh->arrays[i]);
    free(mesh->arrays);
    free(mesh);
}
