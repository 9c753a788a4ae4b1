#include <cmath>
#include <memory>
#include <new>

#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

extern "C" {
#include "base/memory.h"
#include "formats/gltf/draco_decode.h"
}

namespace
{

std::unique_ptr<draco::Mesh> mesh, quantised_mesh;

const struct {
    draco::DataType type;
    GltfComponent component;
} component_types[] = {{draco::DT_INT8, GLTF_I8},    {draco::DT_UINT8, GLTF_U8},
                       {draco::DT_INT16, GLTF_I16},  {draco::DT_UINT16, GLTF_U16},
                       {draco::DT_UINT32, GLTF_U32}, {draco::DT_FLOAT32, GLTF_F32}};

draco::DecoderBuffer reader_of(GltfBytes packed)
{
    draco::DecoderBuffer reader;
    reader.Init(reinterpret_cast<const char *>(packed.data), packed.length);
    return reader;
}

/* The library sizes its tables from these counts, so they are read and checked first. glTF
 * prescribes version 2.2 of the stream. */
bool peek_counts(GltfBytes packed, uint32_t *vertices, uint32_t *triangles)
{
    draco::DecoderBuffer reader = reader_of(packed);
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(&reader, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
        header.version_minor != 2)
        return false;
    reader.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&reader, &metadata))
        return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(triangles, &reader) && draco::DecodeVarint(vertices, &reader);
    uint8_t traversal;
    return reader.Decode(&traversal) && draco::DecodeVarint(vertices, &reader) &&
           draco::DecodeVarint(triangles, &reader);
}

std::unique_ptr<draco::Mesh> decode(GltfBytes packed, DracoCounts most, Error *error)
{
    uint32_t vertices = 0, triangles = 0;
    if (!peek_counts(packed, &vertices, &triangles)) {
        error_write(error, "the data is not a Draco 2.2 mesh; export the model again");
        return nullptr;
    }
    if (!draco_counts_fit({vertices, triangles}, most) ||
        (size_t{vertices} + triangles) / DRACO_MAX_ITEMS_PER_BYTE > packed.length) {
        error_write(error,
                    "claims %u vertices and %u triangles, more than its accessors or bytes allow",
                    vertices, triangles);
        return nullptr;
    }
    draco::DecoderBuffer reader = reader_of(packed);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&reader);
    if (result.ok())
        return std::move(result).value();
    error_write(error, "the data is damaged (%s); export the model again",
                result.status().error_msg());
    return nullptr;
}

std::unique_ptr<draco::Mesh> decode_quantised(GltfBytes packed)
{
    draco::Decoder decoder;
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; type++)
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    draco::DecoderBuffer reader = reader_of(packed);
    return decoder.DecodeMeshFromBuffer(&reader).value();
}

} // namespace

bool draco_decode(GltfBytes packed, DracoCounts most, DracoCounts *counts, Text *corners,
                  Error *error)
{
    std::set_new_handler(memory_exhausted);
    try {
        mesh = decode(packed, most, error);
    } catch (const std::exception &exception) {
        error_write(error, "the data is damaged or too large (%s); export the model again",
                    exception.what());
    }
    if (!mesh)
        return false;
    *counts = {mesh->num_points(), mesh->num_faces()};
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (draco::PointIndex point : mesh->face(face)) {
            uint32_t corner = point.value();
            text_add_bytes(corners, &corner, sizeof corner);
        }
    }
    return true;
}

bool draco_decode_attribute(uint32_t id, GltfShape shape, GltfComponent *component, Text *values,
                            Error *error)
{
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() != shape)
        return error_set(error, "the Draco data has no attribute %u of %d components", id, shape);
    size_t stride = 0;
    for (const auto &row : component_types) {
        if (row.type == attribute->data_type()) {
            *component = row.component;
            stride = gltf_component_bytes(row.component) * shape;
        }
    }
    if (stride == 0)
        return error_set(error, "Draco attribute %u has a type that glTF lacks", id);
    for (uint32_t i = 0; i < mesh->num_points(); i++) {
        bool mapped = attribute->is_mapping_identity() || i < attribute->indices_map_size();
        if (!mapped || attribute->mapped_index(draco::PointIndex(i)).value() >= attribute->size())
            return error_set(error, "Draco attribute %u has no value for vertex %u", id, i);
        text_add_bytes(values, attribute->GetAddressOfMappedIndex(draco::PointIndex(i)), stride);
    }
    return true;
}

double draco_decode_step(GltfBytes packed, uint32_t id)
{
    if (!quantised_mesh)
        quantised_mesh = decode_quantised(packed);
    /* By its place, since an attribute that is left quantised may lose its id. */
    int32_t place = mesh->GetAttributeIdByUniqueId(id);
    draco::AttributeQuantizationTransform transform;
    if (!quantised_mesh || !transform.InitFromAttribute(*quantised_mesh->attribute(place)))
        return 0;
    return transform.range() / (std::ldexp(1.0, transform.quantization_bits()) - 1);
}
