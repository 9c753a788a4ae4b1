#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "sample/sample.h"

static const Option options[] = {
    {"-o", "FILE.glb", "Write the body here"},
    {"--vertices", "N", "About how many vertices (default 3000; figures 6000; fused 30000)"},
    {"--scale", "S", "Times life size"},
    {FORCE_OPTION},
    {0},
};

static Exit list_variants(const Args *args)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *variants = cJSON_AddArrayToObject(json, "variants");
    for (int i = 0; i < SAMPLE_VARIANT_COUNT; i++) {
        const SampleVariantInfo *info = &sample_variants[i];
        cJSON *row = json_append_object(variants);
        json_add_string(row, "name", info->name);
        json_add_string(row, "description", info->description);
        cJSON_AddBoolToObject(row, "faulty", info->faulty);
        if (!args_has(args, "--json"))
            say("%-22s %s\n", info->name, info->description);
    }
    say_json_if(args_has(args, "--json"), json);
    return EXIT_PASSED;
}

static Exit run(const Args *args, Error *error)
{
    SampleDef def = {0};
    int64_t vertices = 0;
    if ((args->operand_count && !sample_find_variant(args->operands[0], &def.variant, error)) ||
        !args_integer(args, "--vertices", SAMPLE_MIN_VERTICES, SAMPLE_MAX_VERTICES, &vertices,
                      error) ||
        !args_number(args, "--scale", SAMPLE_MIN_SCALE, SAMPLE_MAX_SCALE, &def.scale, error))
        return EXIT_BAD_INPUT;
    def.vertices = vertices;
    const char *path = args_string(args, "-o", NULL);
    if (!path && !args->operand_count && !vertices && def.scale == 0)
        return list_variants(args);
    if (!path || !text_has_suffix(path, ".glb"))
        return bad_input(error, "the sample is written as a GLB; name the file with -o FILE.glb");
    if (!output_check(args, path, FILE_GLTF, error))
        return EXIT_BAD_INPUT;
    SampleBody body;
    Text glb = {0};
    bool written = sample_body_make(&def, &body, error) && sample_body_glb(&body, &glb, error) &&
                   output_write(args, path, FILE_GLTF, &glb, error);
    const char *variant = sample_variants[def.variant].name;
    const Fact facts[] = {{"variant", .text = variant},
                          {"vertices", body.vertex_count},
                          {"triangles", body.triangle_count},
                          {"joints", body.joint_count},
                          {0}};
    if (written && !say_file_as_json(args, path, facts))
        say("Wrote %s: %s, %zu vertices, %zu triangles, %d joints\n", path, variant,
            body.vertex_count, body.triangle_count, body.joint_count);
    text_free(&glb);
    sample_body_free(&body);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command skin_sample_command = {
    .name = "skin sample",
    .operands = "[VARIANT]",
    .summary = "List the built-in sample bodies, or write one",
    .details = "Any command that takes a body also takes 'sample' or 'sample:VARIANT'.",
    .example = "rigproof skin sample cross-hand -o cross-hand.glb",
    .options = {options, json_options},
    .run = run,
};
