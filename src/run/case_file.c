#include "run/case_file.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "harness/block.h"
#include "harness/pattern.h"
#include "os/file.h"
#include "os/shell_word.h"
#include "suites/arm/cone.h"

enum { MAX_REQUESTS = 4000000, ADAPTING_TRIES = 64 };

/* Stands in for the solver. It answers as the built-in core does, or with its first answer to each
 * operation, whatever is asked: a property that notices the difference adapts to answers. */
typedef struct Recorder {
    bool truthful;
    void *first_answers[OPERATION_COUNT];
    Text request;
    uint64_t digest; /* of the requests so far */
    CaseFile *file;  /* NULL when requests are not kept */
    Text *text;
} Recorder;

RequestId case_file_id(const CaseFile *file, size_t request)
{
    RequestId id;
    uint64_t parts[] = {file->hashes[request], request, file->rig_hash};
    text_put(id.text, sizeof id.text, "%016" PRIx64, content_hash(parts, sizeof parts));
    return id;
}

static void add_with_id(Text *text, const Text *request, const char *id)
{
    text_add_bytes(text, request->data, request->length - strlen("}\n"));
    text_add(text, ",\"id\":");
    json_add_text(text, &(cJSON){.type = cJSON_String, .valuestring = (char *)id}, JSON_COMPACT);
    text_add(text, "}\n");
}

static void note_request(Recorder *recorder)
{
    const Text *request = &recorder->request;
    uint64_t parts[] = {content_hash(request->data, request->length), recorder->digest};
    recorder->digest = content_hash(parts, sizeof parts);
    CaseFile *file = recorder->file;
    if (!file)
        return;
    *APPEND(file->hashes, file->request_count) = parts[0];
    if (recorder->text)
        add_with_id(recorder->text, request, case_file_id(file, file->request_count - 1).text);
}

/* Within the working cone, where rounding does not choose the elbow. */
static void note_reach(CaseFile *file, const ReachRequest *request)
{
    if (file->recorded_count < CASE_FILE_RECORDED && !request->has_orientation && !request->start &&
        cone_holds(file->arm, request->target_cm))
        file->recorded[file->recorded_count++] = (FiledReach){file->request_count - 1, *request};
}

static bool record(Subject *subject, const Operation *operation, const void *request, void *answer,
                   Error *error)
{
    (void)error;
    Recorder *recorder = subject->state;
    protocol_write_request(&recorder->request, subject, operation, request);
    note_request(recorder);
    if (recorder->file && operation == &reach_operation)
        note_reach(recorder->file, request);
    void **first = recorder->first_answers;
    for (int i = 0; operations[i] != operation; i++)
        first++;
    if (*first && !recorder->truthful) {
        memcpy(answer, *first, operation->answer_size);
        return true;
    }
    operation->answer_builtin(&subject->rig, request, answer);
    if (!*first)
        *first = memory_copy(answer, 1, operation->answer_size);
    return true;
}

static void close_recorder(Subject *subject)
{
    Recorder *recorder = subject->state;
    for (int i = 0; i < OPERATION_COUNT; i++)
        free(recorder->first_answers[i]);
    text_free(&recorder->request);
    free(recorder);
}

/* The fields that a solver reports are often known only from its answers, so the requests are
 * those for one that reports them all. */
static ArmFixture *open_recorder(const ArmRig *rig, const Subject *declared)
{
    static const SubjectDriver driver = {record, .close = close_recorder, .is_file = true};
    Subject *subject = memory_copy(declared, 1, sizeof(Subject));
    subject->abilities |= (SUBJECT_REPORTS & ~(unsigned)SUBJECT_FRAMES) | SUBJECT_STRICT |
                          (declared->abilities & SUBJECT_FRAMES ? SUBJECT_FRAMES : 0);
    subject->abilities &= ~(unsigned)SUBJECT_CONTROLLER;
    subject->driver = &driver;
    subject->state = NEW(Recorder, 1);
    ArmFixture *arm = arm_fixture_new(rig, subject);
    arm->soft_from = declared->terms.soft_from > 0 ? declared->terms.soft_from : 1;
    return arm;
}

static uint64_t hash_draws(const Case *record)
{
    double values[TRIAL_MAX_DRAWS] = {0};
    /* Adding zero turns -0 into 0, as storing an input may. */
    for (int i = 0; i < record->draw_count; i++)
        values[i] = record->draws[i].value + 0.0;
    return content_hash(values, (size_t)record->draw_count * sizeof(double));
}

/* Runs the first `count` cases as a sweep would, and files them if the recorder keeps requests. */
static void run_cases(Recorder *recorder, FiledProperty *property, uint64_t seed, int64_t count)
{
    CaseFile *file = recorder->file;
    Block *block = NEW(Block, 1);
    for (int64_t number = 0; number < count; number++) {
        if (number % BLOCK_CASES == 0)
            block_begin(block, &property->check, seed, count, number, BLOCK_CASES);
        size_t first = file ? file->request_count : 0;
        if (first > MAX_REQUESTS)
            break;
        block_step(block, &property->check);
        if (file)
            *APPEND(property->cases, property->case_count) =
                (FiledCase){first, file->request_count, hash_draws(&block->trials[0].record)};
    }
    free(block);
}

static bool adapts(FiledProperty *property, const Subject *subject)
{
    Recorder *recorder = subject->state;
    uint64_t digests[2], before = recorder->digest;
    int fixed = property->check.fixed_cases;
    for (int truthful = 1; truthful >= 0; truthful--) {
        recorder->truthful = truthful;
        run_cases(recorder, property, 1, fixed && fixed < ADAPTING_TRIES ? fixed : ADAPTING_TRIES);
        digests[truthful] = recorder->digest;
        recorder->digest = before;
    }
    return digests[0] != digests[1];
}

static void choose_properties(CaseFile *file, const Config *config, int version)
{
    CheckList all = {0};
    arm_add_checks(file->arm, &all);
    for (size_t i = 0; i < all.count; i++) {
        const Check *check = &all.checks[i];
        if (!config_selects(config, check->property.name) || check->skip ||
            pattern_any_matches(config->skip, check->property.name))
            continue;
        FiledProperty *property = APPEND(file->properties, file->property_count);
        property->check = *check;
        property->check.never_aims = true;
        const ArmProperty *definition = check->definition;
        property->check.property.cases =
            definition->filed_cases ? definition->filed_cases : CASE_FILE_CASES;
        if (definition->live_only)
            property->left_out = "it is asked only of a live solver";
        else if (definition->in_files_from > version)
            property->left_out = "the cases are from an older rigproof; write them again";
        else if (adapts(property, file->arm->subject))
            property->left_out =
                "its later requests depend on earlier answers, so they cannot go in a file";
    }
    free(all.checks);
}

static void add_patterns(Text *flags, const char *flag, const cJSON *patterns)
{
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, patterns) {
        text_add(flags, flag);
        text_add_shell_word(flags, pattern->valuestring);
    }
}

static void describe_flags(Text *flags, const Config *config, int64_t cases)
{
    text_addf(flags, "--seed %" PRId64 " --cases %" PRId64, config->seed, cases);
    add_patterns(flags, " --suite ", config->suites);
    add_patterns(flags, " --skip ", config->skip);
}

static void add_markers(CaseFile *file, Recorder *recorder)
{
    Random random = random_stream(recorder->digest, file->rig_hash);
    bool takes_orientation = file->arm->abilities & SUBJECT_ORIENTATION;
    Subject judged = *file->arm->subject;
    judged.abilities = file->arm->abilities;
    judged.rig = file->arm->rig;
    for (; file->marker_count < CASE_FILE_MARKERS; file->marker_count++) {
        double u = random_between(&random, -1, 1), v = random_between(&random, -1, 1);
        ReachRequest *marker = &file->markers[file->marker_count];
        *marker = protocol_sample_reach(&judged, u, v, takes_orientation && file->marker_count % 2);
        protocol_write_request(&recorder->request, &judged, &reach_operation, marker);
        note_request(recorder);
    }
}

bool case_file_make(CaseFile *file, const Config *config, const ArmRig *rig,
                    const Subject *declared, int version, Text *text, Error *error)
{
    *file = (CaseFile){.arm = open_recorder(rig, declared)};
    Recorder *recorder = file->arm->subject->state;
    Text *request = &recorder->request;
    describe_flags(&file->flags, config, config->cases ? config->cases : CASE_FILE_CASES);
    protocol_write_hello(request, rig);
    file->rig_hash = content_hash(request->data, request->length);
    if (text)
        add_with_id(text, request, file->flags.data);
    choose_properties(file, config, version);

    recorder->file = file;
    recorder->text = text;
    for (size_t i = 0; i < file->property_count; i++) {
        FiledProperty *property = &file->properties[i];
        int fixed = property->check.fixed_cases;
        if (!property->left_out)
            run_cases(recorder, property, (uint64_t)config->seed,
                      fixed ? fixed : check_budget(&property->check, config->cases));
    }
    if (file->request_count && (file->arm->abilities & SUBJECT_REACH))
        add_markers(file, recorder);
    recorder->file = NULL;
    return file->request_count <= MAX_REQUESTS ||
           error_set(error, "the sweep has over %d requests, too many for a file; lower --cases",
                     MAX_REQUESTS);
}

void case_file_free(CaseFile *file)
{
    for (size_t i = 0; i < file->property_count; i++)
        free(file->properties[i].cases);
    free(file->properties);
    free(file->hashes);
    text_free(&file->flags);
    if (file->arm)
        subject_close(file->arm->subject);
    arm_fixture_free(file->arm);
    *file = (CaseFile){0};
}

const FiledCase *case_file_find(const FiledProperty *property, const Trial *trial)
{
    if (trial->source == SOURCE_RANDOM)
        return (size_t)trial->record.number < property->case_count
                   ? &property->cases[trial->record.number]
                   : NULL;
    /* A stored input is known by its draws, which a run against the recorder brings out. */
    Trial *rehearsal = memory_copy(trial, 1, sizeof(Trial));
    rehearsal->explanation = NULL;
    property->check.run(&property->check, rehearsal);
    uint64_t hash = hash_draws(&rehearsal->record);
    free(rehearsal);
    for (size_t i = 0; i < property->case_count; i++)
        if (property->cases[i].draws_hash == hash)
            return &property->cases[i];
    return NULL;
}
