/* A nail, a ring or a fingertip that no edge or seam joins to its finger stretches nothing when it
 * is left behind. Such a piece is adrift when it follows a joint as neither its place on the
 * skeleton nor the skin there says that it should. Its shape then tells whether it is worn on the
 * finger, or may be a thing that the hand holds. */
#include "base/memory.h"
#include "skin/character/segments.h"
#include "skin/faults/check.h"
#include "skin/faults/pieces.h"

enum { ADRIFT_PIECE, DOUBTFUL_PIECE };

static const Rule rules[] = {
    {"adrift-piece", SEVERITY_ERROR, OF_VERTICES, "a loose piece of a finger does not follow it",
     DRIFT, .blame = BLAME_ADRIFT, .measures_harm = true},
    {"doubtful-piece", SEVERITY_WARNING, OF_VERTICES,
     "a loose piece lies by a finger, and does not follow it", DRIFT,
     "unless it is a prop or a guard, weight it to the finger that it lies on",
     .measures_harm = true},
    {0},
};

/* At size 1: how far from a finger's bones its pieces lie, how far a claw runs on past its tip, the
 * gap between the parts of a prop, and the least weight times lever that shows. */
static const double finger_reach_cm = 3, claw_cm = 4, prop_gap_cm = 0.3, least_drift_cm = 1;
/* Of the finger's mean radius: where a worn piece comes nearest, and where it ends. */
static const double touching_radii = 1.5, worn_radii = 2.5;
/* Less weight astray than this may be the skin's own unevenness. */
static const double plain_share = 1.0 / 3;
/* A joint whose weight varies this much over a piece stretches it, which the poses judge. */
static const double bending_share = 0.5;
/* A piece may well belong to a bone that it follows, if that is under this many times as far as the
 * nearest, or at size 1 this near. */
static const double nearly_as_near = 1.5, on_bone_cm = 1.2;
/* The cosines, from the back of a finger, of a nail's place and of a ring's far side. */
static const double back_cosine = 0.5, round_cosine = -0.5;

typedef struct Suspect {
    const Piece *piece;
    const BoneSegment *home;
    double area_cm2;
    double drift_cm, share;
    bool is_worn;
} Suspect;

typedef struct Survey {
    const Character *character;
    const Pieces *pieces;
    Segments segments;
    SkinPatch hosts[HAND_MAX_JOINTS + DIGIT_COUNT]; /* for each bone, all but the suspects */
    Suspect *suspects;
    size_t suspect_count;
    bool *is_worn; /* for each piece */
} Survey;

static Vec3 corner_cm(const Survey *survey, const Piece *piece, size_t corner)
{
    return survey->character->bind.vertices_cm[piece->triangles[corner / 3].corners[corner % 3]];
}

static bool is_near_hand(const Survey *survey, Vec3 point_cm)
{
    return vec3_distance(point_cm, survey->segments.bones[0].from_cm) <
           survey->segments.hand->length_cm + (claw_cm + finger_reach_cm) * survey->character->size;
}

/* The skin on that bone, or where it has next to none, on the nearest of its finger that the joint
 * moves alike; or NULL. */
static const SkinPatch *host_of(const Survey *survey, const BoneSegment *bone, int joint)
{
    const Segments *segments = &survey->segments;
    const SkinPatch *best = NULL;
    double most = 0;
    FOR_EACH (const BoneSegment, other, segments->bones, segments->bone_count) {
        const SkinPatch *host = &survey->hosts[other - segments->bones];
        double say = host->area_cm2 * pow(0.1, fabs((double)(other - bone)));
        if (other->digit == bone->digit && say > most &&
            segment_is_moved_by(segments, other, joint) ==
                segment_is_moved_by(segments, bone, joint))
            most = say, best = host;
    }
    return best;
}

/* Finds the joint that draws the piece farthest from where the skeleton would have it, and with
 * `by_host` the skin too. Levers add as vectors, so a ball round a joint has none. */
static void measure_drift(const Survey *survey, Suspect *suspect, bool by_host)
{
    const Segments *segments = &survey->segments;
    const Hand *hand = segments->hand;
    Vec3 drifts[HAND_MAX_JOINTS] = {{0}};
    double shares[HAND_MAX_JOINTS] = {0}, least[HAND_MAX_JOINTS] = {0}, most[HAND_MAX_JOINTS] = {0};
    for (size_t i = 0; i < suspect->piece->count; i++) {
        SkinPatch skin = patch_of_triangle(segments, &suspect->piece->triangles[i]);
        Vec3 at_cm = patch_centre_cm(&skin);
        const BoneSegment *bone = segments_nearest(segments, suspect->home->digit, at_cm);
        for (int joint = 0; joint < hand->joint_count; joint++) {
            JointRole role = hand->joints[joint].role;
            double own = skin.carried[joint] / skin.area_cm2;
            least[joint] = i ? fmin(least[joint], own) : own;
            most[joint] = i ? fmax(most[joint], own) : own;
            double due = segment_is_moved_by(segments, bone, joint);
            /* A cuff or a gadget on the forearm may reach over the palm. */
            bool may_stay = role == ROLE_WRIST && !suspect->home->is_phalanx;
            if (role == ROLE_METACARPAL || role == ROLE_TIP || may_stay || own == due)
                continue;
            const SkinPatch *host = by_host ? host_of(survey, bone, joint) : NULL;
            if (by_host)
                due = host ? clamp(host->carried[joint] / host->area_cm2, fmin(own, due),
                                   fmax(own, due))
                           : own;
            double astray = fabs(own - due) * skin.area_cm2 / suspect->area_cm2;
            Vec3 pivot_cm = survey->character->bind.world[hand->joints[joint].node].origin;
            drifts[joint] = vec3_add_scaled(drifts[joint], vec3_sub(at_cm, pivot_cm), astray);
            shares[joint] += astray;
        }
    }
    suspect->drift_cm = suspect->share = 0;
    for (int joint = 0; joint < hand->joint_count; joint++) {
        double drift_cm = vec3_length(drifts[joint]);
        if (drift_cm > least_drift_cm * survey->character->size &&
            most[joint] - least[joint] < bending_share) {
            suspect->drift_cm = fmax(suspect->drift_cm, drift_cm);
            suspect->share = fmax(suspect->share, shares[joint]);
        }
    }
}

/* From the finger's nearest bone, or from a claw on it. */
static Vec3 offset_cm(const Survey *survey, Digit digit, Vec3 point_cm)
{
    return segment_offset_cm(segments_nearest(&survey->segments, digit, point_cm), point_cm,
                             claw_cm * survey->character->size);
}

/* Fingers that rest closed or pressed together lie as near to other bones as to their own. */
static bool fits_own_bone(const Survey *survey, const SkinPatch *whole, const BoneSegment *home)
{
    const Segments *segments = &survey->segments;
    Vec3 at_cm = patch_centre_cm(whole);
    double limit_cm = fmax(nearly_as_near * vec3_length(segment_offset_cm(home, at_cm, 0)),
                           on_bone_cm * survey->character->size);
    FOR_EACH (const BoneSegment, bone, segments->bones, segments->bone_count)
        if (bone->digit != home->digit && bone->is_phalanx &&
            whole->carried[bone->joint] > whole->area_cm2 / 2 &&
            vec3_length(segment_offset_cm(bone, at_cm, 0)) < limit_cm)
            return true;
    return false;
}

/* A glove or a ring may come with a skeleton of its own, which lies in the same place. */
static bool follows_twin(const Survey *survey, const Piece *piece, Digit digit)
{
    const Body *body = survey->character->body;
    for (size_t i = 0; i < 3 * piece->count; i++) {
        int node =
            influence_heaviest(body_influences(body, piece->triangles[i / 3].corners[i % 3]))->node;
        Vec3 joint_cm = survey->character->bind.world[node].origin;
        if (survey->segments.joint_of_node[node] < 0 &&
            vec3_distance(joint_cm, survey->segments.bones[0].from_cm) >
                finger_reach_cm * survey->character->size &&
            vec3_length(offset_cm(survey, digit, joint_cm)) <
                finger_reach_cm * survey->character->size)
            return true;
    }
    return false;
}

/* Whether all of the piece lies by one finger, and the skeleton says that it is misbound. */
static bool find_suspect(const Survey *survey, const Piece *piece, Suspect *suspect)
{
    const Character *character = survey->character;
    for (size_t i = 0; i < 3 * piece->count; i++)
        if (!is_near_hand(survey, corner_cm(survey, piece, i)))
            return false;
    SkinPatch whole = {0};
    for (size_t i = 0; i < piece->count; i++) {
        SkinPatch skin = patch_of_triangle(&survey->segments, &piece->triangles[i]);
        patch_add(&whole, &skin);
    }
    const BoneSegment *home =
        segments_nearest(&survey->segments, DIGIT_NONE, patch_centre_cm(&whole));
    if (character->lacks[home->digit] || fits_own_bone(survey, &whole, home))
        return false;
    for (size_t i = 0; i < 3 * piece->count; i++)
        if (!(vec3_length(offset_cm(survey, home->digit, corner_cm(survey, piece, i))) <
              finger_reach_cm * character->size))
            return false;
    *suspect = (Suspect){piece, home, whole.area_cm2};
    measure_drift(survey, suspect, false);
    return suspect->drift_cm > 0 && !follows_twin(survey, piece, home->digit);
}

static void add_host(Survey *survey, const Piece *piece)
{
    for (size_t i = 0; i < piece->count; i++) {
        if (!is_near_hand(survey, corner_cm(survey, piece, 3 * i)))
            continue;
        SkinPatch skin = patch_of_triangle(&survey->segments, &piece->triangles[i]);
        Vec3 at_cm = patch_centre_cm(&skin);
        const BoneSegment *bone = segments_nearest(&survey->segments, DIGIT_NONE, at_cm);
        double radius_cm = vec3_length(segment_offset_cm(bone, at_cm, 0));
        skin.radius_cm = radius_cm * skin.area_cm2;
        /* A prop, or a thigh, that lies against a finger is not its skin. */
        bool is_foreign = bone->is_phalanx && piece->rigid_node != NO_NODE &&
                          survey->segments.joint_of_node[piece->rigid_node] <= 0;
        if (radius_cm < finger_reach_cm * survey->character->size && !is_foreign &&
            skin.carried[0] > 0)
            patch_add(&survey->hosts[bone - survey->segments.bones], &skin);
    }
}

/* A worn piece hugs the finger, and shows on its back. A guard on the back of the hand may cover
 * the first phalanx, so up to there it must go right round. */
static bool is_worn(const Survey *survey, const Suspect *suspect)
{
    const BoneSegment *home = suspect->home;
    const SkinPatch *host = host_of(survey, home, 0);
    double nearest_cm = INFINITY, farthest_cm = 0, most_back = -1, least_back = 1;
    for (size_t i = 0; i < 3 * suspect->piece->count; i++) {
        Vec3 at_cm = corner_cm(survey, suspect->piece, i);
        const BoneSegment *bone = segments_nearest(&survey->segments, home->digit, at_cm);
        Vec3 away_cm = offset_cm(survey, home->digit, at_cm);
        double back = vec3_dot(vec3_unit_or(away_cm, bone->back), bone->back);
        nearest_cm = fmin(nearest_cm, vec3_length(segment_offset_cm(bone, at_cm, 0)));
        farthest_cm = fmax(farthest_cm, vec3_length(away_cm));
        most_back = fmax(most_back, back);
        least_back = fmin(least_back, back);
    }
    double radius_cm = host ? host->radius_cm / host->area_cm2 : 0;
    bool is_first = !home->is_phalanx || survey->segments.hand->joints[home->joint].phalanx == 0;
    return nearest_cm < touching_radii * radius_cm && farthest_cm < worn_radii * radius_cm &&
           most_back > back_cosine && (!is_first || least_back < round_cosine);
}

/* Along the hand's own axes. */
typedef struct Box {
    double low_cm[3], high_cm[3];
} Box;

static Box box_of(const Survey *survey, const Piece *piece, size_t first, size_t count)
{
    const Hand *hand = survey->segments.hand;
    Vec3 axes[] = {hand->forward, hand->thumbward, hand->palmward};
    Box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 3 * first; i < 3 * (first + count); i++)
        for (int axis = 0; axis < 3; axis++) {
            double at_cm = vec3_dot(corner_cm(survey, piece, i), axes[axis]);
            box.low_cm[axis] = fmin(box.low_cm[axis], at_cm);
            box.high_cm[axis] = fmax(box.high_cm[axis], at_cm);
        }
    return box;
}

static bool touches(const Survey *survey, const Box *box, const Piece *other)
{
    for (size_t i = 0; i < other->count; i++) {
        Box theirs = box_of(survey, other, i, 1);
        double gap_cm = 0;
        for (int axis = 0; axis < 3; axis++)
            gap_cm = fmax(gap_cm, fmax(box->low_cm[axis] - theirs.high_cm[axis],
                                       theirs.low_cm[axis] - box->high_cm[axis]));
        if (gap_cm < prop_gap_cm * survey->character->size)
            return true;
    }
    return false;
}

/* A bone of its own shows intent. A trigger guard goes round a finger, but touches a gun that is
 * bound as it is. So does a robot's finger touch its palm, but that has no other skin under it. */
static bool may_be_prop(const Survey *survey, const Suspect *suspect)
{
    const Segments *segments = &survey->segments;
    int node = suspect->piece->rigid_node,
        joint = node == NO_NODE ? 0 : segments->joint_of_node[node];
    if (node == NO_NODE || joint > 0 ||
        survey->hosts[suspect->home - segments->bones].area_cm2 < suspect->area_cm2 / 2)
        return false;
    if (joint == 0 && node != segments->hand->joints[0].node)
        return true;
    Box box = box_of(survey, suspect->piece, 0, suspect->piece->count);
    for (size_t i = 0; i < survey->pieces->count; i++) {
        const Piece *other = &survey->pieces->items[i];
        if (other->rigid_node == node && !survey->is_worn[i] && touches(survey, &box, other))
            return true;
    }
    return false;
}

/* That finding says more. */
static bool is_parked(const Findings *findings, const Piece *piece)
{
    const Finding *parked = findings_get(findings, "parked-in-hand");
    for (size_t i = 0; parked && i < parked->count; i++)
        if (parked->items[i] == piece->first_vertex)
            return true;
    return false;
}

/* What is found of one piece, kept at its first vertex. */
typedef struct Verdict {
    const Rule *rule; /* NULL for a sound piece */
    int node;         /* the bone that it lies on */
    double drift_cm;
} Verdict;

static void survey_hand(const Character *character, const Pieces *pieces, const Hand *hand,
                        const Findings *findings, Verdict *verdicts)
{
    Survey survey = {character, pieces, .is_worn = NEW(bool, pieces->count)};
    segments_init(&survey.segments, character, hand);
    for (size_t i = 0; i < pieces->count; i++) {
        Suspect suspect;
        if (find_suspect(&survey, &pieces->items[i], &suspect))
            *APPEND(survey.suspects, survey.suspect_count) = suspect;
    }
    for (size_t i = 0, next = 0; i < pieces->count && survey.suspect_count > 0; i++) {
        if (next < survey.suspect_count && survey.suspects[next].piece == &pieces->items[i])
            next++;
        else
            add_host(&survey, &pieces->items[i]);
    }
    for (size_t i = 0; i < survey.suspect_count; i++)
        survey.is_worn[survey.suspects[i].piece - pieces->items] =
            is_worn(&survey, &survey.suspects[i]);
    for (size_t i = 0; i < survey.suspect_count; i++) {
        Suspect *suspect = &survey.suspects[i];
        measure_drift(&survey, suspect, true);
        if (suspect->drift_cm == 0 || is_parked(findings, suspect->piece))
            continue;
        bool is_plain = suspect->share > plain_share &&
                        survey.is_worn[suspect->piece - pieces->items] &&
                        !may_be_prop(&survey, suspect);
        verdicts[suspect->piece->first_vertex] =
            (Verdict){&rules[is_plain ? ADRIFT_PIECE : DOUBTFUL_PIECE],
                      hand->joints[suspect->home->joint].node, suspect->drift_cm};
    }
    segments_free(&survey.segments);
    free(survey.suspects);
    free(survey.is_worn);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    if (character->hands.count == 0)
        return;
    const Pieces *pieces = inspector_pieces(inspection->inspector);
    Verdict *verdicts = NEW(Verdict, character->body->vertex_count);
    for (size_t i = 0; i < character->hands.count; i++)
        if (character->hands.items[i].finger_count > 0)
            survey_hand(character, pieces, &character->hands.items[i], findings, verdicts);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Verdict *verdict = &verdicts[pieces->first_of[vertex]];
        if (!verdict->rule)
            continue;
        Finding *finding = findings_note(findings, verdict->rule, vertex, verdict->drift_cm);
        if (pieces->first_of[vertex] == vertex)
            *APPEND(finding->places, finding->place_count) =
                (FindingPlace){"piece", vertex, verdict->node};
    }
    free(verdicts);
}

const SkinCheck adrift_pieces_check = {rules, inspect};
