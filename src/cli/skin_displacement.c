#include <stdlib.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/posing.h"
#include "skin/faults/displacement.h"

/* `total` is from rest, and `by_hands` leaves out what other bones do. */
typedef struct Travel {
    Displacement total, by_hands;
} Travel;

static void print_json(const Posing *posing, const Travel *travel, Exit exit)
{
    cJSON *json = posing_json(posing, exit);
    cJSON_AddNumberToObject(json, "max_cm", travel->total.max_cm);
    cJSON_AddNumberToObject(json, "max_by_hands_cm", travel->by_hands.max_cm);
    cJSON_AddNumberToObject(json, "limit_cm", posing->character->thresholds.flung_cm);
    cJSON_AddNumberToObject(json, "flung_vertices", (double)travel->by_hands.flung_count);
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < travel->by_hands.worst_count; i++) {
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "vertex", travel->by_hands.worst[i].vertex);
        cJSON_AddNumberToObject(item, "distance_cm", travel->by_hands.worst[i].distance_cm);
    }
    say_json(json);
}

static void print_text(const Posing *posing, const Travel *travel, Exit exit)
{
    const Displacement *by_hands = &travel->by_hands;
    size_t flung = by_hands->flung_count, shown = 0;
    posing_say(posing, exit);
    say("%zu of %zu vertices flung; the hands move one %.3f cm at most, against a limit of %.2f\n",
        flung, posing->character->body->vertex_count, by_hands->max_cm,
        posing->character->thresholds.flung_cm);
    for (; shown < by_hands->worst_count && (shown < flung || !shown); shown++) {
        Text line = {0};
        displacement_add_vertex(posing->character, by_hands->worst[shown], &line);
        say("  %s %s\n", flung ? "flung" : "farthest:", text_string(&line));
        text_free(&line);
    }
    if (flung > shown)
        say("  and %zu more\n", flung - shown);
}

static Displacement travel_by_hands(const Posing *posing)
{
    Vec3 *still_cm = posed_without_joints(posing->posed, posing->character);
    Displacement travel =
        displacement_measure(posing->character, still_cm, posing->posed->vertices_cm);
    free(still_cm);
    return travel;
}

static double farthest_cm(const Posing *posing, void *context)
{
    (void)context;
    return travel_by_hands(posing).max_cm;
}

/* Joints that --bones chooses may rightly carry the skin any distance. */
static bool moves_hands(const Posing *posing)
{
    return posing->character->hands.count > 0 &&
           (posing->pose.name || !posing->motion.source ||
            motion_drives_hand(&posing->motion, posing->character));
}

static Exit run(const Args *args, Error *error)
{
    Posing posing;
    if (!posing_open(args, POSING_UNSEARCHED, &posing, error))
        return EXIT_BAD_INPUT;
    if (!posing.pose_cannot_tell && !moves_hands(&posing))
        posing.pose_cannot_tell =
            text_copy("no hand moves, and only travel by hands is judged; try 'skin stretch'");
    posing_seek_worst(&posing, farthest_cm, NULL);
    const Character *character = posing.character;
    const Vec3 *posed_cm = posing.posed->vertices_cm;
    Travel travel = {displacement_measure(character, character->body->rest_cm, posed_cm),
                     travel_by_hands(&posing)};
    Exit exit = posing_exit(&posing, travel.by_hands.flung_count > 0);
    (args_has(args, "--json") ? print_json : print_text)(&posing, &travel, exit);
    posing_free(&posing);
    return exit;
}

const Command skin_displacement_command = {
    .name = "skin displacement",
    .operands = "BODY | POSED ORIGINAL",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Measure how far a pose moves the vertices",
    .details = "Give a body and --pose, or a body saved in a hand pose and its original.\n"
               "This finds vertices that a distant bone flings. It is blind to tears; see "
               "'skin stretch'.",
    .example = "rigproof skin displacement sample --pose fist",
    .options = {posing_options, body_options, json_options},
    .run = run,
};
