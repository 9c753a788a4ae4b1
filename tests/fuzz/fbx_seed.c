/* A hand with one finger, which uses every kind of object that the FBX reader knows. */
#include <libdeflate.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/record.h"
#include "tests/fuzz/fuzz.h"

/* clang-format off */
#define P(name, values) "P:'" name "','','',''," values " "
#define PROPERTIES(list) "Properties70:{" list "}"
#define ARRAY(name, count, values) name ":*" #count "{a:" values "}"
#define MATRIX(x) ARRAY("Transform", 16, "1,0,0,0,0,1,0,0,0,0,1,0," x ",0,0,1")
#define KEYS(values, flags) \
    ARRAY("KeyTime", 3, "0,4618615800,13855847400") ARRAY("KeyValueFloat", 3, values) \
    ARRAY("KeyAttrFlags", 1, flags) ARRAY("KeyAttrDataFloat", 4, "0,0,218434821,0") \
    ARRAY("KeyAttrRefCount", 1, "3") "Post-Extrapolation:{Type:M Repetition:2}"

static const char scene[] =
    "; FBX\nFBXHeaderExtension:{FBXVersion:7400 }"
    "GlobalSettings:{" PROPERTIES(P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1")
                                  P("UnitScaleFactor", "2.54") P("TimeMode", "11")) "}"
    "Definitions:{ObjectType:'Model'{PropertyTemplate:'FbxNode'{" PROPERTIES(P("InheritType", "0")) "}}}"
    "Objects:{"
    "Model:1,'hand_l','LimbNode'{" PROPERTIES(P("Lcl Scaling", "1,1.5,1") P("RotationOrder", "4")) "}"
    "Model:2,'index_01_l','LimbNode'{" PROPERTIES(P("Lcl Translation", "4,0,0") P("InheritType", "2")
                                                  P("PreRotation", "0,0,5") P("RotationPivot", "1,0,0")) "}"
    "Model:3,'index_02_l','LimbNode'{" PROPERTIES(P("Lcl Translation", "2,0,0")) "}"
    "Model:4,'skin','Mesh'{" PROPERTIES(P("GeometricScaling", "1,-1,1")) "}"
    "Model:5,'levels','LodGroup'{}"
    "Geometry:6,'','Mesh'{" ARRAY("Vertices", 21, "0,0,0,4,0,0,7,0,0,7,1,0,4,0.5,0,0,1,0,3,0,1")
        ARRAY("PolygonVertexIndex", 9, "0,1,2,3,4,-6,0,1,-7")
        "Shape:'inner'{" ARRAY("Indexes", 1, "1") ARRAY("Vertices", 3, "0,0,1") "}"
        "LayerElementNormal:{MappingInformationType:'AllSame' " ARRAY("Normals", 3, "0,0,1") "}"
        "LayerElementUV:{MappingInformationType:'ByPolygonVertex' " ARRAY("UV", 4, "0,0,1,0.5")
            ARRAY("UVIndex", 9, "0,1,0,1,0,1,1,1,1") "}"
        "LayerElementMaterial:{MappingInformationType:'ByPolygon' " ARRAY("Materials", 2, "0,0") "}}"
    "Material:7,'clay',''{" PROPERTIES(P("DiffuseColor", "1,0.5,0")) "}"
    "Deformer:8,'','Skin'{SkinningType:'Blend' " ARRAY("BlendWeights", 1, "1") "}"
    "Deformer:9,'','Cluster'{" ARRAY("Indexes", 4, "0,1,4,5") ARRAY("Weights", 4, "1,0.5,0.5,1") MATRIX("0") "}"
    "Deformer:10,'','Cluster'{" ARRAY("Indexes", 4, "1,2,3,4") ARRAY("Weights", 4, "0.7,1,1,0.5") MATRIX("-4") "}"
    "Deformer:11,'','BlendShape'{}"
    "Deformer:12,'bulge','BlendShapeChannel'{DeformPercent:25 " ARRAY("FullWeights", 2, "50,100") "}"
    "Geometry:13,'half','Shape'{" ARRAY("Indexes", 1, "2") ARRAY("Vertices", 3, "0,0.2,0") "}"
    "Geometry:14,'whole','Shape'{" ARRAY("Indexes", 1, "2") ARRAY("Vertices", 3, "0,0,0.3") "}"
    "AnimationStack:15,'wave',''{" PROPERTIES(P("LocalStop", "23093079000")) "}"
    "AnimationLayer:16,'',''{}"
    "AnimationLayer:17,'',''{" PROPERTIES(P("Weight", "50")) "}"
    "AnimationCurveNode:18,'',''{}AnimationCurveNode:19,'',''{}AnimationCurveNode:20,'',''{}"
    "AnimationCurve:21,'',''{" KEYS("0,40,10.5", "50348296") "}"
    "AnimationCurve:22,'',''{" KEYS("1,2,1", "4") "}}"
    "Connections:{"
    "C:'OO',2,1 C:'OO',3,2 C:'OO',4,5 C:'OO',6,4 C:'OO',7,4 C:'OO',8,6 C:'OO',9,8 C:'OO',10,8 "
    "C:'OO',1,9 C:'OO',2,10 C:'OO',11,6 C:'OO',12,11 C:'OO',13,12 C:'OO',14,12 C:'OO',16,15 "
    "C:'OO',17,15 C:'OO',18,16 C:'OO',18,17 C:'OO',19,16 C:'OO',20,16 C:'OP',18,2,'Lcl Rotation' "
    "C:'OP',19,2,'Lcl Scaling' C:'OP',20,12,'DeformPercent' C:'OP',20,6,'inner' C:'OP',21,18,'d|Z' "
    "C:'OP',22,19,'d|X' C:'OP',21,20,'d|DeformPercent'}";
/* clang-format on */

typedef struct Packer {
    size_t offset_bytes;
    bool deflates;
    Text file;
} Packer;

static void add_array(Packer *packer, const FbxValue *value)
{
    Error error;
    size_t size = value->count * sizeof(double), room = size + 64;
    double *numbers = NEW(double, value->count);
    char *packed = NEW(char, room);
    fuzz_require(fbx_unpack_text(value, numbers, &error), "a seed's array is whole");
    if (packer->deflates) {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
        size = libdeflate_zlib_compress(compressor, numbers, size, packed, room);
        libdeflate_free_compressor(compressor);
    }
    text_add(&packer->file, "d");
    text_add_bytes(&packer->file, (uint32_t[]){value->count, packer->deflates, size}, 12);
    text_add_bytes(&packer->file, packer->deflates ? packed : (char *)numbers, size);
    free(numbers);
    free(packed);
}

static void add_value(Packer *packer, const FbxValue *value)
{
    double number = fbx_number_or(value, 0);
    if (value->type == FBX_TEXT_ARRAY) {
        add_array(packer, value);
    } else if (value->type == FBX_STRING) {
        text_add(&packer->file, "S");
        text_add_bytes(&packer->file, &value->size, 4);
        text_add_bytes(&packer->file, value->data, value->size);
    } else {
        bool is_whole = number == floor(number);
        text_add(&packer->file, is_whole ? "L" : "D");
        text_add_bytes(&packer->file, is_whole ? (void *)&(int64_t){number} : &number, 8);
    }
}

static void add_children(Packer *packer, const FbxRecord *parent)
{
    static const char zeros[3 * 8 + 1];
    Text *file = &packer->file;
    size_t header_bytes = 3 * packer->offset_bytes + 1;
    FBX_EACH_CHILD (record, parent) {
        size_t start = file->length;
        text_add_bytes(file, zeros, header_bytes);
        text_add_bytes(file, record->name, record->name_length);
        size_t values_start = file->length;
        FOR_EACH (const FbxValue, value, record->values, record->value_count)
            add_value(packer, value);
        uint64_t fields[] = {0, record->value_count, file->length - values_start};
        if (record->span > 1)
            add_children(packer, record);
        fields[0] = file->length;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            memcpy(file->data + start + i * packer->offset_bytes, &fields[i], packer->offset_bytes);
        file->data[start + header_bytes - 1] = (char)record->name_length;
    }
    text_add_bytes(file, zeros, header_bytes);
}

void fbx_seeds_add(SeedList *seeds)
{
    seeds_add_text(seeds, scene);
    Text text = seeds->items[seeds->count - 1];
    FbxTree tree;
    Error error = {0};
    fuzz_require(fbx_tree_read(&text, &tree, &error), error.message);
    for (uint32_t version = 7400; version <= 7500; version += 100) {
        Packer packer = {version < 7500 ? 4 : 8, version == 7500};
        text_add_bytes(&packer.file, "Kaydara FBX Binary  \0\x1a", 23);
        text_add_bytes(&packer.file, &version, sizeof version);
        add_children(&packer, tree.records);
        *APPEND(seeds->items, seeds->count) = packer.file;
    }
    fbx_tree_free(&tree);
}
