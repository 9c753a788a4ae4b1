#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "formats/model/clip.h"

static const char *joint_name(const Body *body, const Hand *hand, int joint)
{
    return body->nodes[hand->joints[joint].node].name;
}

enum { ARM_JOINTS = 4 };

/* From the trunk outward. Gives how many the arm has. */
static int list_arm(const Character *character, const Hand *hand, const Joint *joints[ARM_JOINTS])
{
    const int places[ARM_JOINTS] = {hand->arm.collarbone, hand->arm.shoulder, hand->arm.elbow,
                                    hand->arm.forearm};
    int count = 0;
    for (int i = 0; i < ARM_JOINTS; i++)
        if (places[i] != NO_JOINT)
            joints[count++] = &character->joints[places[i]];
    return count;
}

static void add_hand(cJSON *json, const Character *character, const Hand *hand)
{
    const Body *body = character->body;
    json_add_string(json, "side", hand_side_letter(hand->side));
    cJSON_AddNumberToObject(json, "fingers", hand->finger_count);
    cJSON_AddNumberToObject(json, "length_cm", hand->length_cm);
    cJSON_AddBoolToObject(json, "has_wrist", !hand->lacks_wrist);
    json_add_numbers(json, "palm", (double[]){hand->palmward.x, hand->palmward.y, hand->palmward.z},
                     3);
    cJSON *bones = cJSON_AddObjectToObject(json, "bones");
    json_add_string(bones, "wrist", joint_name(body, hand, 0));
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &hand->fingers[digit];
        cJSON *names = finger->count ? cJSON_AddArrayToObject(bones, digit_name(digit)) : NULL;
        for (int i = finger->first; i < finger->first + finger->count; i++)
            cJSON_AddItemToArray(names, cJSON_CreateString(joint_name(body, hand, i)));
    }
    cJSON *arm = cJSON_AddObjectToObject(json, "arm");
    const Joint *joints[ARM_JOINTS];
    for (int i = 0, count = list_arm(character, hand, joints); i < count; i++)
        json_add_string(arm, joint_roles[joints[i]->role].name, body->nodes[joints[i]->node].name);
}

static bool describe_clips(const Model *model, cJSON *clips, Error *error)
{
    for (size_t i = 0; i < model->clip_count; i++) {
        Clip clip;
        if (!clip_read(model, i, &clip, error))
            return false;
        cJSON *item = json_append_object(clips);
        json_add_string(item, "name", clip.name);
        cJSON_AddNumberToObject(item, "duration_s", clip.end_s - clip.start_s);
        cJSON_AddNumberToObject(item, "tracks", (double)clip.track_count);
        clip_free(&clip);
    }
    return true;
}

static size_t most_influences(const Body *body)
{
    size_t most = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (body_influences(body, vertex).count > most)
            most = body_influences(body, vertex).count;
    return most;
}

static size_t count_hand_vertices(const Character *character)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        count += character->vertex_in_hand[vertex];
    return count;
}

static void print_json(const Character *character, cJSON *clips)
{
    const Body *body = character->body;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "body", body->path);
    cJSON_AddNumberToObject(json, "vertices", (double)body->vertex_count);
    cJSON_AddNumberToObject(json, "triangles", (double)body->triangle_count);
    cJSON_AddNumberToObject(json, "edges", (double)body->edge_count);
    cJSON_AddNumberToObject(json, "joints", (double)body->joint_count);
    cJSON_AddNumberToObject(json, "nodes", (double)body->node_count);
    cJSON_AddNumberToObject(json, "skins", (double)body->model->skin_count);
    cJSON_AddNumberToObject(json, "primitives", (double)body->primitive_count);
    cJSON_AddNumberToObject(json, "max_influences", (double)most_influences(body));
    cJSON_AddNumberToObject(json, "unweighted_vertices", (double)body->unweighted_count);
    cJSON_AddNumberToObject(json, "hand_vertices", (double)count_hand_vertices(character));
    cJSON_AddNumberToObject(json, "hand_cm", character->hand_cm);
    cJSON_AddNumberToObject(json, "size", character->size);
    cJSON *hands = cJSON_AddArrayToObject(json, "hands");
    for (size_t i = 0; i < character->hands.count; i++)
        add_hand(json_append_object(hands), character, &character->hands.items[i]);
    json_add_string(json, "doubt", character_cannot_tell(character));
    cJSON_AddItemReferenceToObject(json, "clips", clips);
    say_json(json);
}

static void print_hand(const Body *body, const Hand *hand)
{
    say("\n%s hand: %d finger%s, %.2f cm long\n  %-7s %s\n", hand_side_name(hand->side),
        hand->finger_count, hand->finger_count == 1 ? "" : "s", hand->length_cm, "wrist",
        joint_name(body, hand, 0));
    for (int i = 1; i < hand->joint_count; i++) {
        const HandFinger *finger = &hand->fingers[hand->joints[i].digit];
        if (i == finger->first)
            say("  %-7s ", digit_name(hand->joints[i].digit));
        say("%s%s", joint_name(body, hand, i), i + 1 < finger->first + finger->count ? ", " : "\n");
    }
}

static void print_arm(const Character *character, const Hand *hand)
{
    const Joint *joints[ARM_JOINTS];
    for (int i = 0, count = list_arm(character, hand, joints); i < count; i++)
        say("%s%s (%s)%s", i == 0 ? "  arm     " : "", character->body->nodes[joints[i]->node].name,
            joint_roles[joints[i]->role].name, i + 1 < count ? ", " : "\n");
}

static void print_counts(const Character *character)
{
    const Body *body = character->body;
    say("%s\n", body->path);
    if (body->vertex_count == 0) {
        say("  a skeleton of %zu nodes, with no mesh\n", body->node_count);
    } else {
        say("  %zu vertices (%zu in hands), %zu triangles, %zu edges, %zu joints\n",
            body->vertex_count, count_hand_vertices(character), body->triangle_count,
            body->edge_count, body->joint_count);
        say("  skins: %zu; primitives: %zu; most influences on a vertex: %zu\n",
            body->model->skin_count, body->primitive_count, most_influences(body));
    }
    if (body->unweighted_count > 0)
        say("  %zu vertices have no weight; see 'skin lint'\n", body->unweighted_count);
    say("  size %.4g\n", character->size);
}

static void print_text(const Character *character, cJSON *clips)
{
    const Body *body = character->body;
    print_counts(character);
    for (size_t i = 0; i < character->hands.count; i++) {
        print_hand(body, &character->hands.items[i]);
        print_arm(character, &character->hands.items[i]);
    }
    const char *doubt = character_cannot_tell(character);
    if (doubt && (body->vertex_count > 0 || character->hands.count == 0))
        say("\n%s\n", doubt);
    size_t siblings = 0, others = 0;
    for (size_t node = 0; node < body->node_count; node++) {
        int parent = character->skeleton.parent[node], stored = body->nodes[node].parent;
        if (parent != stored && character->node_in_hand[parent])
            siblings++;
        else if (parent != stored)
            others++;
    }
    if (siblings > 0)
        say("\n%zu joints that the file stores as siblings are posed as chains\n", siblings);
    if (others > 0)
        say("\n%zu bones that the file stores beside an arm are posed with it\n", others);
    if (character->constraints.count > 0)
        say("\n%zu bones are turned by the file's constraints\n", character->constraints.count);
    Text stray = {0};
    if (character_add_stray_bones(character, &stray) > 0)
        say("\nweighted bones in a hand but in no finger: %s\n", text_string(&stray));
    text_free(&stray);
    for (const cJSON *clip = clips->child; clip; clip = clip->next)
        say("%s  %7.2f s  %s\n", clip == clips->child ? "\nclips\n" : "",
            json_number_or(clip, "duration_s", NAN), json_string_or(clip, "name", ""));
}

/* Of the files with no skinned mesh it takes only a skeleton. For any other, opening it as a body
 * says what is missing. */
static Character *open_body_or_skeleton(const Args *args, Error *error)
{
    Character *character = open_skeleton(args, args->operands[0], error);
    if (!character || character->body->triangle_count > 0)
        return character;
    const Model *model = character->body->model;
    if (model->mesh_count == 0 && model->clip_count + model->skin_count > 0)
        return character;
    character_free(character);
    return open_character(args, args->operands[0], error);
}

static Exit run(const Args *args, Error *error)
{
    Character *character = open_body_or_skeleton(args, error);
    if (!character)
        return EXIT_BAD_INPUT;
    cJSON *clips = cJSON_CreateArray();
    bool ok = describe_clips(character->body->model, clips, error);
    if (ok)
        (args_has(args, "--json") ? print_json : print_text)(character, clips);
    cJSON_Delete(clips);
    character_free(character);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command skin_info_command = {
    .name = "skin info",
    .operands = "BODY",
    .summary = "Show a body's counts, size, hands, arms and clips",
    .example = "rigproof skin info sample",
    .options = {body_options, json_options},
    .run = run,
};
