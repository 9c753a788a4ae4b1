#include "suites/skin/locate.h"

#include "base/memory.h"
#include "skin/body/skinning.h"
#include "suites/skin/clips.h"
#include "suites/skin/evidence.h"
#include "suites/skin/judge.h"
#include "suites/skin/suite.h"

/* A finding that none of these poses shows gets all the skin of its place. */
enum { RANDOM_CASES = 256 };
/* A patch of skin moves as one, so a few of its vertices tell how a pose treats it. */
enum { MOST_SAMPLES = 64 };

/* A joint that adds less to the harm stays at rest, which keeps the pose easy to read. */
static const double least_gain_cm = 0.5, least_gain_share = 0.1;
/* Everyone knows how a fist should look, so it is shown if it does this share of the harm. */
static const double fist_share = 0.5;

typedef struct Search {
    const Character *character;
    BodyMap map;
    BodyPart *part_of; /* each vertex */
    Location *locations;
    size_t count;
    PartSet *named;       /* each location: the parts that its finding's place speaks of */
    double *worst;        /* each location: what its pose measured */
    bool *is_of_skin;     /* each location: its faults are vertices, and not bones */
    const char *property; /* whose cases are running */
} Search;

/* Each property has a copy of a waived finding, so the first need not be the one that finds it. */
static bool is_told_by(const StoredFinding *finding, const char *property)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->properties)
        if (text_equal(cJSON_GetStringValue(name), property))
            return (finding->is_waived && !property_is_of_reach(property)) ||
                   name == finding->properties->child;
    return false;
}

/* One bone's fault may lie in stretches of skin that do not touch. */
static bool is_part_of(const Symptom *symptom, const StoredFinding *finding, PartSet named)
{
    if (symptom->is_scattered || !named || (symptom->parts | part_set_of(symptom->main)) & named)
        return true;
    return part_side(symptom->main) == part_side(__builtin_ctzll(named)) &&
           text_equal(json_first_string(symptom->bones), json_first_string(finding->bones));
}

static void mark_parts(const Search *search, PartSet parts, bool *marks)
{
    for (size_t vertex = 0; vertex < search->character->body->vertex_count; vertex++)
        marks[vertex] |= (parts & part_set_of(search->part_of[vertex])) != 0;
}

/* A bone harms all the skin beyond it, of which only that at the finding's place is wanted. */
static void mark_faults(const Search *search, size_t index, const Finding *faults, PartSet parts)
{
    bool *marks = search->locations[index].vertices;
    if (faults->rule->subject == OF_BONES)
        mark_parts(search, parts & search->named[index] ? parts & search->named[index] : parts,
                   marks);
    for (size_t i = 0; faults->rule->subject == OF_VERTICES && i < faults->count; i++)
        marks[faults->items[i]] |= (parts & part_set_of(search->part_of[faults->items[i]])) != 0;
}

/* NULL for a fault that was found at rest. */
static Posed *pose_judged(const Character *character, const Inspection *inspection,
                          const Finding *faults, double time_s)
{
    if (!inspection->playback && !inspection->posed && !faults->witness.name)
        return NULL;
    Posed *posed = posed_new(character);
    if (inspection->playback)
        playback_apply(inspection->playback, character, time_s, posed);
    else if (inspection->posed)
        posed_copy(posed, inspection->posed, character);
    else
        hand_pose_apply(&faults->witness, posed->local);
    return posed;
}

static void take_faults(const Search *search, size_t index, const Finding *faults,
                        const Inspection *inspection)
{
    Location *location = &search->locations[index];
    Symptoms symptoms = {0};
    symptoms_of_finding(&search->map, faults, inspection->posed, &symptoms);
    FOR_EACH (const Symptom, symptom, symptoms.items, symptoms.count) {
        if (!is_part_of(symptom, location->finding, search->named[index]))
            continue;
        mark_faults(search, index, faults, symptom->parts);
        search->is_of_skin[index] = faults->rule->subject == OF_VERTICES;
        double measure = isnan(symptom->harm_cm) ? faults->worst : symptom->harm_cm;
        if (location->posed && !(measure > search->worst[index]))
            continue;
        search->worst[index] = measure;
        if (inspection->playback && faults->beside_s != faults->worst_s &&
            faults->worst_s == location->finding->time_s)
            location->beside_s = faults->beside_s;
        posed_free(location->posed);
        location->posed =
            pose_judged(search->character, inspection, faults,
                        location->finding->clip ? location->finding->time_s : symptom->time_s);
    }
    symptoms_free(&symptoms);
}

static void observe(void *observer, const Findings *findings, const Inspection *inspection)
{
    const Search *search = observer;
    for (size_t i = 0; i < search->count; i++) {
        const StoredFinding *finding = search->locations[i].finding;
        const Finding *faults = findings_get(findings, finding->code);
        Moment moment = {finding->pose, finding->clip};
        if (faults && is_told_by(finding, search->property) &&
            (!moment_is_named(moment) || moments_match(moment, inspection->moment)))
            take_faults(search, i, faults, inspection);
    }
}

static void run_telling_checks(const SkinFixture *skin, Search *search)
{
    SkinFixture observed = *skin;
    observed.observe = observe;
    observed.observer = search;
    CheckList checks = {0};
    skin_add_checks(&observed, &checks);
    FOR_EACH (Check, check, checks.checks, checks.count) {
        bool tells = false;
        FOR_EACH (const Location, location, search->locations, search->count)
            tells |= is_told_by(location->finding, check->property.name);
        search->property = check->property.name;
        check->property.cases = RANDOM_CASES;
        if (tells && !check->skip && !check->cannot_tell)
            judge_every_case(check);
    }
    free(checks.checks);
}

/* Skin, and where each vertex of it was bound in the space of the bone that it lies on. */
typedef struct Samples {
    struct Sample {
        uint32_t vertex;
        int home;
        Vec3 at_cm;
    } items[MOST_SAMPLES];
    size_t count;
} Samples;

static Samples sample_skin(const BodyMap *map, const bool *marks)
{
    const Body *body = map->character->body;
    const BindPose *bind = &map->character->bind;
    Samples samples = {0};
    size_t marked = 0, seen = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        marked += marks[vertex];
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!marks[vertex] || seen++ % (marked / MOST_SAMPLES + 1))
            continue;
        int home = body_map_home(map, vertex);
        if (home == NO_NODE)
            continue;
        Affine to_home = affine_inverse(&bind->world[home]);
        samples.items[samples.count++] =
            (struct Sample){vertex, home, affine_point(&to_home, bind->vertices_cm[vertex])};
    }
    return samples;
}

/* How far the pose leaves the skin from the bones that it lies on, on average. */
static double astray_cm(const Character *character, const Samples *samples, Posed *posed)
{
    const Body *body = character->body;
    double sum_cm = 0;
    posed_update_joints(posed, character);
    FOR_EACH (const struct Sample, one, samples->items, samples->count)
        sum_cm += vec3_distance(
            skin_morphed_vertex(body, posed->palette, one->vertex, body->bind_cm[one->vertex]),
            affine_point(&posed->world[one->home], one->at_cm));
    return samples->count ? sum_cm / (double)samples->count : 0;
}

/* Turns one joint after another to an end of its range, each time the one that adds most harm.
 * NULL if none adds any. */
static Posed *pose_that_harms(const BodyMap *map, const bool *marks)
{
    const Character *character = map->character;
    Samples samples = sample_skin(map, marks);
    Posed *posed = posed_new(character);
    double harm_cm = astray_cm(character, &samples, posed);
    for (bool is_posed = false;; is_posed = true) {
        PosedBone best = {NO_NODE};
        harm_cm += fmax(least_gain_cm * character->size, least_gain_share * harm_cm);
        FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
            Quat *rotation = &posed->local[joint->node].rotation, before = *rotation;
            for (int end = 0; end < 2 * AXIS_COUNT; end++) {
                AngleRange range = joint->ranges[end / 2];
                double angles_deg[AXIS_COUNT] = {0};
                angles_deg[end / 2] = end % 2 ? range.low_deg : range.high_deg;
                *rotation = joint_rotation(&character->skeleton, joint, angles_deg);
                double now_cm = astray_cm(character, &samples, posed);
                if (now_cm > harm_cm) {
                    harm_cm = now_cm;
                    best = (PosedBone){joint->node, *rotation};
                }
            }
            *rotation = before;
        }
        if (best.node == NO_NODE && is_posed)
            return posed;
        if (best.node == NO_NODE)
            break;
        posed->local[best.node].rotation = best.rotation;
    }
    posed_free(posed);
    return NULL;
}

static Posed *pose_that_shows(const BodyMap *map, const bool *marks)
{
    const Character *character = map->character;
    Samples samples = sample_skin(map, marks);
    Posed *worst = pose_that_harms(map, marks), *fists = evidence_fists(character);
    bool fists_do = worst && astray_cm(character, &samples, fists) >=
                                 fist_share * astray_cm(character, &samples, worst);
    posed_free(fists_do ? worst : fists);
    return fists_do ? fists : worst;
}

static void complete(const Search *search, size_t index)
{
    const Character *character = search->character;
    Location *location = &search->locations[index];
    if (isinf(search->worst[index]) && !location->posed)
        mark_parts(search, search->named[index], location->vertices);
    const char *cause = location->finding->cause;
    if (!location->posed &&
        (text_equal(cause, cause_names[CAUSE_WEIGHTS]) || search->is_of_skin[index]))
        location->posed = pose_that_shows(&search->map, location->vertices);
    if (!location->posed && text_equal(cause, cause_names[CAUSE_PIVOT]) &&
        !(search->named[index] & ~(part_set_of_hand(HAND_LEFT) | part_set_of_hand(HAND_RIGHT))))
        location->posed = evidence_fists(character);
    if (!location->posed)
        location->posed = evidence_fists_and_bent_arms(character);
    posed_update_joints(location->posed, character);
}

void skin_locate(const SkinFixture *skin, Location *locations, size_t count)
{
    size_t vertex_count = skin->character->body->vertex_count;
    Search search = {skin->character,     .part_of = NEW(BodyPart, vertex_count),
                     locations,           count,
                     NEW(PartSet, count), NEW(double, count),
                     NEW(bool, count)};
    body_map_init(&search.map, skin->character);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        search.part_of[vertex] = body_map_vertex(&search.map, vertex);
    for (size_t i = 0; i < count; i++) {
        locations[i].vertices = NEW(bool, vertex_count);
        search.named[i] = part_set_named(locations[i].finding->where);
        locations[i].playback = skin_clip_named(skin, locations[i].finding->clip);
        locations[i].beside_s = locations[i].finding->time_s;
        search.worst[i] = -INFINITY;
    }
    run_telling_checks(skin, &search);
    for (size_t i = 0; i < count; i++)
        complete(&search, i);
    body_map_free(&search.map);
    free(search.part_of);
    free(search.named);
    free(search.worst);
    free(search.is_of_skin);
}

void location_free(Location *location)
{
    free(location->vertices);
    posed_free(location->posed);
}
