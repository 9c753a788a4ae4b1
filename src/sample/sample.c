#include "sample/sample.h"

#include <string.h>

#include "base/memory.h"
#include "sample/sample_stages.h"

const SampleVariantInfo sample_variants[SAMPLE_VARIANT_COUNT] = {
    {"sound", "Smooth weights and no fault; the default", false},
    {"cross-hand", "The right index fingertip follows the left hand; any curl tears it", true},
    {"wrong-finger", "The right ring fingertip follows the middle finger; a fist hides it", true},
    {"misbound-patch", "A patch of the right middle finger follows the wrist", true},
    {"dead-hand", "The right fingers have no weight, so they neither move nor tear", true},
    {"open-seam", "One copy of a split vertex has other weights; a fist opens the seam", true},
    {"bad-sums", "The weights of 20 vertices sum to 0.98, and those of 5 to zero", true},
    {"slivers", "Hair-thin edges on the right knuckles stretch many times over, harmlessly", false},
    {"fused", "A dense scanned mitten on two fingers, whose noisy weights shred in a fist", true},
    {"fused-sound", "The same mitten with smooth weights", false},
    {"figure", "A whole figure with no fault; the rest are made from it", false},
    {"finger-on-wrist", "The left ring finger follows the wrist", true},
    {"stiff-finger", "The right middle finger bends only at its knuckle", true},
    {"palm-on-thumb", "The left palm follows the thumb", true},
    {"flank-on-forearm", "The left flank follows the forearm", true},
    {"thigh-on-hand", "A soft dab of the left hand follows the thigh", true},
    {"elbow-on-other-arm", "The left elbow follows the right arm", true},
    {"shoulder-seam", "A seam opens at the left shoulder", true},
    {"sleeve-on-upper-arm", "The left forearm's sleeve follows the upper arm", true},
    {"glove-no-distal", "The left glove bends only at the knuckles", true},
    {"rigid-tip-wrong", "A rigid fingertip hangs from the wrong bone", true},
    {"dead-lod0", "The right hand is dead at full detail only", true},
    {"quantised-seam", "A seam opens between two quantised meshes", true},
    {"forearm-bad-bind", "The left forearm's inverse bind is turned", true},
    {"finger-pivots-outside", "The right middle finger's joints lie outside it", true},
    {"orphaned-finger", "The right middle finger is a child of the root", true},
    {"orphaned-hand", "The left hand is a child of the root", true},
    {"sides-swapped", "Left and right names are swapped; warns", false},
    {"paw", "Paws, whose finger bones are idle; warns", false},
    {"sword", "A sword in the left hand", false},
    {"sound-glove", "Gloves that follow the hands", false},
    {"sound-lods", "Two sound lower LODs", false},
    {"other-scene", "A faulty copy in a scene that is not shown", false},
    {"faint-weights", "Harmless traces of a hand's weight on the trunk", false},
    {"curled-rest", "The left hand rests in a fist", false},
    {"nameless", "The bones have numbers for names", false},
};

static const char prefix[] = "sample:";

bool sample_is_name(const char *name)
{
    return text_equal(name, "sample") || text_starts_with(name, prefix);
}

bool sample_find_variant(const char *name, SampleVariant *variant, Error *error)
{
    if (text_equal(name, "sample"))
        name = sample_variants[SAMPLE_SOUND].name;
    else if (text_starts_with(name, prefix))
        name += strlen(prefix);
    Suggestion suggestion = {name};
    for (int i = 0; i < SAMPLE_VARIANT_COUNT; i++) {
        if (text_equal(name, sample_variants[i].name)) {
            *variant = i;
            return true;
        }
        suggestion_offer(&suggestion, sample_variants[i].name);
    }
    error_write(error, "the sample has no variant '%s' ('rigproof skin sample' lists them)", name);
    return suggestion_explain(&suggestion, error);
}

static Vec3 *surface_normals(const SampleSurface *surface)
{
    Vec3 *normals = NEW(Vec3, surface->point_count);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *c = surface->triangles[t];
        Vec3 a = surface->points[c[0]].position_cm;
        Vec3 area = vec3_cross(vec3_sub(surface->points[c[1]].position_cm, a),
                               vec3_sub(surface->points[c[2]].position_cm, a));
        for (int i = 0; i < 3; i++) {
            Vec3 *normal = &normals[surface->original[c[i]]];
            *normal = vec3_add(*normal, area);
        }
    }
    return normals;
}

static void store(float out[3], Vec3 v, bool mirrored)
{
    out[0] = mirrored ? -v.x : v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static void add_sides(const SampleRig *rig, const SampleSurface *surface, double scale,
                      SampleBody *body)
{
    body->vertex_count = 2 * surface->point_count;
    body->triangle_count = 2 * surface->triangle_count;
    body->positions = memory_new(body->vertex_count, sizeof *body->positions);
    body->normals = memory_new(body->vertex_count, sizeof *body->normals);
    body->bones = memory_new(body->vertex_count, sizeof *body->bones);
    body->weights = memory_new(body->vertex_count, sizeof *body->weights);
    body->triangles = memory_new(body->triangle_count, sizeof *body->triangles);
    Vec3 *normals = surface_normals(surface);
    for (int right = 0; right < 2; right++) {
        size_t first = right * surface->point_count;
        for (size_t v = 0; v < surface->point_count; v++) {
            const SamplePoint *point = &surface->points[v];
            Vec3 position = sample_to_scene(point->position_cm, scale);
            Vec3 normal = normals[surface->original[v]];
            if (sample_is_on_midline(point))
                position.x = normal.x = 0;
            store(body->positions[first + v], position, right);
            store(body->normals[first + v], vec3_unit_or(normal, vec3(0, 1, 0)), right);
            sample_weigh(rig, point, 0, right, body, first + v);
        }
        for (size_t t = 0; t < surface->triangle_count; t++)
            for (int c = 0; c < 3; c++)
                body->triangles[right * surface->triangle_count + t][right ? 2 - c : c] =
                    first + surface->triangles[t][c];
    }
    free(normals);
}

static bool check_def(const SampleDef *def, Error *error)
{
    if ((unsigned)def->variant >= SAMPLE_VARIANT_COUNT)
        return error_set(error, "the sample has no variant number %d", (int)def->variant);
    if (def->vertices &&
        (def->vertices < SAMPLE_MIN_VERTICES || def->vertices > SAMPLE_MAX_VERTICES))
        return error_set(error, "the sample cannot have %zu vertices; ask for %d to %d",
                         def->vertices, SAMPLE_MIN_VERTICES, SAMPLE_MAX_VERTICES);
    if (def->scale != 0 && !(def->scale >= SAMPLE_MIN_SCALE && def->scale <= SAMPLE_MAX_SCALE))
        return error_set(error, "the sample cannot have scale %g; ask for 1e-6 to 1e6", def->scale);
    return true;
}

void sample_build(SampleVariant variant, double vertices, double scale, SampleBody *body)
{
    SampleRig rig;
    SampleCage cage;
    SampleSurface surface;
    *body = (SampleBody){0};
    sample_rig_make(variant, scale, &rig, body);
    sample_cage_make(&rig, &cage);
    sample_surface_make(&cage, (int)fmax(1, round(sqrt(vertices / (2 * cage.quad_count)))),
                        &surface);
    if (rig.fused)
        sample_surface_scan(&surface);
    add_sides(&rig, &surface, scale, body);
    sample_plant(variant, &rig, &surface, body);
    free(surface.points);
    free(surface.original);
    free(surface.triangles);
}

bool sample_body_make(const SampleDef *def, SampleBody *body, Error *error)
{
    *body = (SampleBody){0};
    if (!check_def(def, error))
        return false;
    double scale = def->scale != 0 ? def->scale : 1;
    if (def->variant >= SAMPLE_FIGURE) {
        figure_make(def->variant, def->vertices ? def->vertices : 6000, scale, body);
    } else {
        size_t usual = sample_is_fused(def->variant) ? 30000 : 3000;
        sample_build(def->variant, def->vertices ? def->vertices : usual, scale, body);
    }
    return true;
}

void sample_body_free(SampleBody *body)
{
    free(body->positions);
    free(body->normals);
    free(body->bones);
    free(body->weights);
    free(body->triangles);
    *body = (SampleBody){0};
}

bool sample_glb(const char *name, Text *glb, Error *error)
{
    SampleDef def = {0};
    SampleBody body = {0};
    bool made = sample_find_variant(name, &def.variant, error) &&
                sample_body_make(&def, &body, error) && sample_body_glb(&body, glb, error);
    sample_body_free(&body);
    return made;
}
