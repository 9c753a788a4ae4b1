/* Whether a hand's mesh has fingers, by its shape alone: the bones in a paw may be placeholders,
 * and those of real fingers may miss them.
 *
 * Take the hand's points from the farthest from the wrist inward, and join each to its neighbours.
 * Each tip starts a branch, which ends where it meets a longer one or its piece runs out. */
#include "base/sets.h"
#include "skin/character/placement_stages.h"

/* Of the hand's length: the shortest finger, the thinnest and the thickest. */
static const double least_length = 0.13, least_width = 0.03, most_width = 0.3;
/* A finger is this many times as long as it is thick. A loose one must be longer, and reach about
 * as far as the hand does, or it may be a pad or a stud. */
static const double joined_slimness = 0.8, loose_slimness = 1.4, loose_reach = 0.8;
/* A mitten has two: itself and its thumb. */
enum { LEAST_BRANCHES = 3 };

typedef struct Reach {
    size_t hand;
    double cm; /* from its wrist */
    uint32_t point;
} Reach;

static int by_hand_and_farthest(const void *a, const void *b)
{
    const Reach *first = a, *second = b;
    if (first->hand != second->hand)
        return first->hand < second->hand ? -1 : 1;
    if (first->cm != second->cm)
        return first->cm > second->cm ? -1 : 1;
    return first->point < second->point ? -1 : 1;
}

static Reach *list_reaches(const Survey *survey, size_t *count)
{
    const Character *character = survey->character;
    Reach *reaches = NULL;
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        int joint = survey->sites[point].home->joint;
        size_t hand = joint == NO_JOINT ? NO_HAND : survey->hand_of_joint[joint];
        if (hand == NO_HAND)
            continue;
        const Hand *own = &character->hands.items[hand];
        Vec3 wrist_cm = bind_pose_point(&character->bind, character->body, own->joints[0].node,
                                        own->joints[0].origin_cm);
        double cm = vec3_distance(wrist_cm, survey->graph.points[point].at_cm);
        if (cm < 2 * own->length_cm && survey->sites[point].home_cm < own->length_cm / 2)
            *APPEND(reaches, *count) = (Reach){hand, cm, point};
    }
    if (*count > 1)
        qsort(reaches, *count, sizeof *reaches, by_hand_and_farthest);
    return reaches;
}

/* Kept at its tip. */
typedef struct Branch {
    double base_cm, area_cm2;
    int finger_count; /* that have ended on it */
} Branch;

static bool is_finger(const Branch *branch, double tip_cm, double hand_cm, double slimness)
{
    double length_cm = tip_cm - branch->base_cm, width_cm = branch->area_cm2 / (PI * length_cm);
    return length_cm > least_length * hand_cm && length_cm > slimness * width_cm &&
           width_cm > least_width * hand_cm && width_cm < most_width * hand_cm;
}

/* `rank_of` is scratch for each point: its place in `reaches` plus 1, or 0. It is left as 0. */
static int count_digits(const Survey *survey, const Reach *reaches, size_t count, uint32_t *rank_of)
{
    double hand_cm = survey->character->hands.items[reaches->hand].length_cm;
    uint32_t *tips = sets_new(count);
    Branch *branches = NEW(Branch, count);
    for (uint32_t i = 0; i < count; i++) {
        IndexList around = weld_neighbours(&survey->graph.links, reaches[i].point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            uint32_t own = sets_find(tips, i);
            uint32_t other = rank_of[*next] ? sets_find(tips, rank_of[*next] - 1) : own;
            if (other == own)
                continue;
            uint32_t longer = own < other ? own : other, shorter = own < other ? other : own;
            branches[shorter].base_cm = reaches[i].cm;
            branches[longer].area_cm2 += branches[shorter].area_cm2;
            branches[longer].finger_count +=
                branches[shorter].finger_count +
                is_finger(&branches[shorter], reaches[shorter].cm, hand_cm, joined_slimness);
            sets_join(tips, longer, shorter);
        }
        Branch *branch = &branches[sets_find(tips, i)];
        branch->area_cm2 += survey->graph.points[reaches[i].point].area_cm2;
        branch->base_cm = reaches[i].cm;
        rank_of[reaches[i].point] = i + 1;
    }
    int joined = 0, loose = 0;
    for (uint32_t i = 0; i < count; i++) {
        rank_of[reaches[i].point] = 0;
        joined = (int)fmax(joined, 1 + branches[i].finger_count);
        loose += tips[i] == i && reaches[i].cm > loose_reach * fmin(reaches->cm, hand_cm) &&
                 is_finger(&branches[i], reaches[i].cm, hand_cm, loose_slimness);
    }
    free(branches);
    free(tips);
    /* Fewer loose pieces than make fingers are pads. */
    return loose >= LEAST_BRANCHES && loose > joined ? loose : joined;
}

void survey_fingers(const Survey *survey, int *digits)
{
    size_t count = 0;
    Reach *reaches = list_reaches(survey, &count);
    uint32_t *rank_of = NEW(uint32_t, survey->graph.count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && reaches[end].hand == reaches[first].hand)
            end++;
        int branches = count_digits(survey, reaches + first, end - first, rank_of);
        survey->has_fingers[reaches[first].hand] |= branches >= LEAST_BRANCHES;
        if (digits)
            digits[reaches[first].hand] = branches;
    }
    free(rank_of);
    free(reaches);
}
