#include <stdlib.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/posing.h"
#include "formats/obj.h"

static const Option options[] = {
    {"-o", "FILE", "where to write the mesh"},
    {"--hand", "l|r", "keep only the triangles that this hand moves"},
    {FORCE_OPTION},
    {0},
};

static Exit write_obj(const Args *args, const Posing *posing, HandSide side, Error *error)
{
    const Character *character = posing->character;
    const char *path = args_string(args, "-o", NULL);
    if (!output_check(args, path, FILE_OBJ, error))
        return EXIT_BAD_INPUT;
    if (!pose_took_hold(posing))
        return EXIT_INCONCLUSIVE;
    bool *keep = side ? character_hand_vertices(character, side) : NULL;
    Text text = {0};
    ObjCounts counts =
        obj_add_mesh(&text, &character->body->mesh, posing->posed->vertices_cm, keep);
    bool ok = !side || counts.triangles > 0 ||
              error_set(error, "%s: no skin follows a %s hand; see 'rigproof skin info'",
                        character->body->path, hand_side_name(side));
    ok = ok && output_write(args, path, FILE_OBJ, &text, error);
    free(keep);
    text_free(&text);
    const Fact facts[] = {{"vertices", counts.vertices}, {"triangles", counts.triangles}, {0}};
    if (ok && !say_file_as_json(args, path, facts))
        say("%s: %zu vertices, %zu triangles\n", path, counts.vertices, counts.triangles);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

static Exit run(const Args *args, Error *error)
{
    HandSide side;
    Posing posing;
    if (!args_has(args, "-o"))
        return bad_input(error, "nowhere to write; add -o FILE.obj");
    if (!args_side(args, "--hand", &side, error) ||
        !posing_open(args, POSING_ANY_MESH, &posing, error))
        return EXIT_BAD_INPUT;
    Exit exit = write_obj(args, &posing, side, error);
    posing_free(&posing);
    return exit;
}

const Command skin_obj_command = {
    .name = "skin obj",
    .operands = "BODY",
    .summary = "Write the posed mesh as an OBJ file, in metres",
    .example = "rigproof skin obj sample --pose fist --hand r -o fist.obj",
    .options = {options, posing_options, body_options, json_options},
    .run = run,
};
