#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/posing.h"
#include "formats/obj.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "picture/body_picture.h"
#include "render/study.h"
#include "sample/sample.h"
#include "skin/character/chosen.h"

static const Option options[] = {
    {"-o", "PNG|GLB|DIR", "the picture, a posed model, or a folder for one picture of each input"},
    {"--hand", "l|r", "show only this hand"},
    {"--heat", NULL, "colour the skin by stretch, and mark the faults"},
    {"--weights", "BONE",
     "colour the skin by its weight on this bone or glob, and frame all of it"},
    {"--against", "OLD", "put this file, as it was before, above each row"},
    {"--focus", "WHAT", "hands (the default), body, or fault for the worst one"},
    {"--vertex", "N", "mark this vertex, and frame the first that is given", true},
    {"--with-rest", NULL, "put the rest pose above each row"},
    {"--pixels", "N", "the side of each view (default 400)"},
    {FORCE_OPTION},
    {0},
};

typedef struct Job {
    PictureDef def;
    PathList outputs; /* one for each operand */
    Text *files;
} Job;

static bool read_options(const Args *args, PictureDef *def, Error *error)
{
    static const char *const frames[] = {"hands", "body", "fault", NULL};
    int frame = FRAME_HANDS;
    int64_t pixels = 400;
    if (!args_side(args, "--hand", &def->side, error) ||
        !args_choice(args, "--focus", frames, &frame, error) ||
        !args_integer(args, "--pixels", 64, 2048, &pixels, error))
        return false;
    def->frame = (PictureFrame)frame;
    def->view_px = (int)pixels;
    def->heat = args_has(args, "--heat");
    def->beside_rest = args_has(args, "--with-rest");
    if (def->side && frame == FRAME_BODY)
        return error_set(error, "--hand shows one hand, and --focus body shows all; drop one");
    def->weights = args_string(args, "--weights", NULL);
    if (def->weights && def->heat)
        return error_set(error, "--heat and --weights both colour the skin; drop one");
    if (def->beside_rest && args_has(args, "--against"))
        return error_set(error, "--with-rest and --against both fill the row above; drop one");
    if (def->weights && !def->side && !args_has(args, "--focus") && !args_has(args, "--vertex"))
        def->frame = FRAME_WEIGHTS;
    uint32_t *vertices = NULL;
    for (const char *word; (word = args_nth(args, "--vertex", (int)def->vertex_count));) {
        double number;
        if (!text_to_number(word, &number) || number != floor(clamp(number, 0, UINT32_MAX)))
            return error_set(error, "--vertex: '%s' is no vertex number; count from 0", word);
        *APPEND(vertices, def->vertex_count) = (uint32_t)number;
        def->vertices = vertices;
    }
    return true;
}

/* Ignores case, as some file systems do. */
static bool is_taken(const PathList *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_has_prefix(list->paths[i], path) && text_has_prefix(path, list->paths[i]))
            return true;
    return false;
}

static void add_output_in(const char *folder, const char *input, PathList *outputs)
{
    char *stem = text_copy(path_name(input)), *dot = strrchr(stem, '.'), *colon = strchr(stem, ':');
    if (dot && dot != stem)
        *dot = '\0';
    if (colon && sample_is_name(input))
        *colon = '-';
    for (size_t copy = 1, before = outputs->count; outputs->count == before; copy++) {
        char *name = text_format(copy > 1 ? "%s-%zu.png" : "%s.png", stem, copy);
        char *path = path_join(folder, name);
        if (!is_taken(outputs, path))
            path_list_add(outputs, path);
        free(name);
        free(path);
    }
    free(stem);
}

static bool name_outputs(const Args *args, PathList *outputs, Error *error)
{
    const char *place = args_string(args, "-o", "");
    if (!*place)
        return error_set(error, "nowhere to write; add -o FILE.png, or -o FOLDER");
    bool is_folder =
        folder_exists(place) || !(text_has_suffix(place, ".png") || text_has_suffix(place, ".glb"));
    if (!is_folder && args->operand_count > 1)
        return error_set(error, "%s: %d inputs make as many pictures; give -o a folder", place,
                         args->operand_count);
    if (!is_folder)
        path_list_add(outputs, place);
    for (int i = 0; is_folder && i < args->operand_count; i++)
        add_output_in(place, args->operands[i], outputs);
    return true;
}

static FileKind kind_of_output(const char *path)
{
    return text_has_suffix(path, ".glb") ? FILE_GLTF : FILE_PNG;
}

static bool check_outputs(const Args *args, const Job *job, Error *error)
{
    for (int i = 0; i < args->operand_count; i++)
        file_note_input(args->operands[i], NULL);
    if (args_has(args, "--against"))
        file_note_input(args_string(args, "--against", ""), NULL);
    for (size_t i = 0; i < job->outputs.count; i++)
        if (!output_check(args, job->outputs.paths[i], kind_of_output(job->outputs.paths[i]),
                          error))
            return false;
    return true;
}

static Exit draw_obj(const Args *args, int index, const Job *job, Error *error)
{
    static const char *const needing_bones[] = {"--pose",  "--clip",   "--hand",      "--heat",
                                                "--focus", "--vertex", "--with-rest", "--weights"};
    const char *path = args->operands[index];
    ObjMesh obj;
    if (kind_of_output(job->outputs.paths[index]) == FILE_GLTF)
        return bad_input(error, "%s: an OBJ has no pose or heat to export; give -o a .png", path);
    if (args_has(args, "--against"))
        return bad_input(error, "%s: an OBJ has no bones to pose alike; drop --against", path);
    if (!obj_read(path, &obj, error))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < COUNT_OF(needing_bones); i++)
        if (args_has(args, needing_bones[i]))
            warn("%s: an OBJ has no bones, so %s does nothing to it", path, needing_bones[i]);
    RenderMesh mesh = {.positions = obj.positions,
                       .vertex_count = obj.vertex_count,
                       .indices = (const uint32_t *)obj.triangles,
                       .triangle_count = obj.triangle_count,
                       .colour = colour_clay};
    StudyShot shots[STUDY_COLUMNS];
    study_scene_shots(
        &(StudyShot){.mesh = &mesh, .frame = obj.positions, .frame_count = obj.vertex_count},
        shots);
    StudyNote title = {colour_ink};
    text_put(title.text, sizeof title.text, "%s", path_name(path));
    study_png(&(Study){shots, STUDY_COLUMNS, job->def.view_px, &title, 1}, &job->files[index]);
    obj_free(&obj);
    return EXIT_PASSED;
}

static bool can_frame(const Character *character, const PictureDef *def, Error *error)
{
    const Body *body = character->body;
    for (size_t i = 0; i < def->vertex_count; i++)
        if (def->vertices[i] >= body->vertex_count)
            return error_set(error, "%s: there is no vertex %u; it has %zu, counted from 0",
                             body->path, def->vertices[i], body->vertex_count);
    return !def->side || hands_have_side(&character->hands, def->side) ||
           error_set(error, "%s: has no %s hand; see 'rigproof skin info'", body->path,
                     hand_side_name(def->side));
}

static bool has_bone(const Body *body, const char *pattern, Error *error)
{
    bool *is_chosen = NEW(bool, body->node_count);
    bool ok = chosen_mark_one(body, pattern, is_chosen, error);
    free(is_chosen);
    return ok || error_at(error, "%s: --weights", body->path);
}

/* The caller frees `posing`, whatever comes of it. */
static Exit open_body(const Args *args, const char *path, const PictureDef *def, Posing *posing,
                      Error *error)
{
    Args one = *args;
    one.operands = &path;
    one.operand_count = 1;
    if (!posing_open(&one, POSING_OPTIONAL, posing, error) ||
        !can_frame(posing->character, def, error) ||
        (def->weights && !has_bone(posing->character->body, def->weights, error)))
        return EXIT_BAD_INPUT;
    return pose_took_hold(posing) ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}

static char *title_of(const Args *args, const Posing *posing, const char *name)
{
    const char *clip = args_string(args, "--clip", NULL), *pose = posing->pose.name;
    Text title = {0};
    text_add(&title, name);
    if (clip)
        text_addf(&title, ", clip %s", clip);
    if (pose || !clip)
        text_addf(&title, ", %s", pose ? path_name(pose) : "at rest");
    return title.data;
}

static Exit draw_body(const Args *args, int index, const Job *job, Error *error)
{
    Posing posing = {0};
    Exit exit = open_body(args, args->operands[index], &job->def, &posing, error);
    if (exit == EXIT_PASSED) {
        const Character *character = posing.character;
        char *title = title_of(args, &posing, path_name(character->body->path));
        PictureDef def = job->def;
        def.title = title;
        if (kind_of_output(job->outputs.paths[index]) == FILE_PNG)
            picture_png(character, posing.posed, &def, &job->files[index]);
        else if (!picture_glb(character, posing.posed, &def, 0, &job->files[index], error))
            exit = EXIT_BAD_INPUT;
        free(title);
    }
    posing_free(&posing);
    return exit;
}

static Exit draw_pair(const Args *args, int index, const Job *job, Error *error)
{
    if (kind_of_output(job->outputs.paths[index]) == FILE_GLTF)
        return bad_input(error, "--against draws two bodies in one picture; give -o a .png");
    const char *paths[] = {args_string(args, "--against", ""), args->operands[index]};
    PictureDef defs[] = {job->def, job->def};
    defs[0].vertex_count = 0;
    Posing posings[2] = {0};
    Exit exit = EXIT_PASSED;
    for (int i = 0; i < 2 && exit == EXIT_PASSED; i++)
        exit = open_body(args, paths[i], &defs[i], &posings[i], error);
    if (exit == EXIT_PASSED) {
        bool are_named_alike = text_equal(path_name(paths[0]), path_name(paths[1]));
        char *titles[2];
        for (int i = 0; i < 2; i++)
            titles[i] =
                title_of(args, &posings[i], are_named_alike ? paths[i] : path_name(paths[i]));
        picture_pair_png(&(PictureBody){posings[0].character, posings[0].posed, titles[0]},
                         &(PictureBody){posings[1].character, posings[1].posed, titles[1]},
                         &job->def, &job->files[index]);
        free(titles[0]);
        free(titles[1]);
    }
    posing_free(&posings[0]);
    posing_free(&posings[1]);
    return exit;
}

static bool write_pictures(const Args *args, const Job *job, Error *error)
{
    cJSON *json = cJSON_CreateObject(), *pictures = cJSON_AddArrayToObject(json, "pictures");
    bool ok = true, as_json = args_has(args, "--json");
    for (size_t i = 0; ok && i < job->outputs.count; i++) {
        const char *path = job->outputs.paths[i];
        ok = output_write(args, path, kind_of_output(path), &job->files[i], error);
        cJSON *picture = json_append_object(pictures);
        json_add_string(picture, "input", args->operands[i]);
        json_add_string(picture, "file", path);
        if (ok && !as_json)
            say("%s: %s\n", path, args->operands[i]);
    }
    say_json_if(ok && as_json, json);
    return ok;
}

/* Nothing is written until all is read: one input's picture may bear another's texture's name. */
static Exit run(const Args *args, Error *error)
{
    Job job = {.files = NEW(Text, args->operand_count)};
    bool ok = read_options(args, &job.def, error) && name_outputs(args, &job.outputs, error) &&
              check_outputs(args, &job, error);
    Exit exit = ok ? EXIT_PASSED : EXIT_BAD_INPUT;
    for (int i = 0; exit == EXIT_PASSED && i < args->operand_count; i++) {
        bool is_obj = text_has_suffix(args->operands[i], ".obj");
        bool is_pair = args_has(args, "--against");
        exit = (is_obj ? draw_obj : is_pair ? draw_pair : draw_body)(args, i, &job, error);
    }
    if (exit == EXIT_PASSED &&
        !(check_outputs(args, &job, error) && write_pictures(args, &job, error)))
        exit = EXIT_BAD_INPUT;
    for (int i = 0; i < args->operand_count; i++)
        text_free(&job.files[i]);
    free(job.files);
    free((void *)job.def.vertices);
    path_list_free(&job.outputs);
    return exit;
}

const Command skin_render_command = {
    .name = "skin render",
    .operands = "BODY|OBJ...",
    .summary = "Draw posed hands in clay, or as a map of their stretch or weights",
    .example = "rigproof skin render sample:misbound-patch --pose fist --heat -o fist.png",
    .options = {options, posing_options, body_options, json_options},
    .run = run,
};
