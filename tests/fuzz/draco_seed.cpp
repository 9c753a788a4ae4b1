#include <draco/compression/encode.h>

extern "C" {
#include "tests/fuzz/draco_seed.h"
}

namespace
{

void add_attribute(draco::Mesh &mesh, draco::GeometryAttribute::Type kind, draco::DataType type,
                   uint8_t width, const void *values)
{
    draco::GeometryAttribute layout;
    int64_t stride = int64_t{width} * draco::DataTypeLength(type);
    layout.Init(kind, nullptr, width, type, false, stride, 0);
    int id = mesh.AddAttribute(layout, true, mesh.num_points());
    mesh.attribute(id)->buffer()->Write(0, values, stride * mesh.num_points());
}

} // namespace

void draco_seed(const DracoSeed *seed, Text *packed)
{
    using Attribute = draco::GeometryAttribute;
    draco::Mesh mesh;
    mesh.set_num_points(seed->vertex_count);
    add_attribute(mesh, Attribute::POSITION, draco::DT_FLOAT32, 3, seed->positions);
    add_attribute(mesh, Attribute::GENERIC, draco::DT_UINT8, 4, seed->bones);
    add_attribute(mesh, Attribute::GENERIC, draco::DT_FLOAT32, 4, seed->weights);
    for (const uint32_t *at = seed->indices; mesh.num_faces() < seed->triangle_count; at += 3)
        mesh.AddFace(
            {draco::PointIndex(at[0]), draco::PointIndex(at[1]), draco::PointIndex(at[2])});
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(Attribute::POSITION, 14);
    encoder.SetAttributeQuantization(Attribute::GENERIC, 12);
    encoder.SetEncodingMethod(seed->sequential ? draco::MESH_SEQUENTIAL_ENCODING
                                               : draco::MESH_EDGEBREAKER_ENCODING);
    draco::EncoderBuffer buffer;
    if (encoder.EncodeMeshToBuffer(mesh, &buffer).ok())
        text_add_bytes(packed, buffer.data(), buffer.size());
}
