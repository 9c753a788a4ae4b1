#include "run/answer_file.h"

#include <string.h>

#include "base/memory.h"
#include "os/encoding.h"
#include "os/file.h"
#include "run/case_file.h"
#include "solver/answer_record.h"
#include "solver/wire.h"
#include "suites/arm/ask.h"

#define MAX_FILE_BYTES ((size_t)INT32_MAX)
/* A marker is met within this share of the arm's length. Its targets spread over ten times as much
 * each way, so the answers to other cases do not meet half of them by chance. */
static const double MARKER_SHARE = 0.15;

typedef struct NumberedLine {
    Line line;
    size_t number;
} NumberedLine;

typedef struct Answers {
    Remote remote;
    Text bytes;
    NumberedLine *lines; /* the hello, then one for each request */
    size_t line_count;
    char *flags; /* that the hello says the cases were written with, or NULL */
    CaseFile cases;
    size_t next, end;    /* the requests left to the case under way */
    bool saw_non_finite; /* in that case */
} Answers;

static void split_lines(Answers *answers)
{
    const char *at = text_string(&answers->bytes), *end = at + answers->bytes.length;
    for (size_t number = 1; at < end; number++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        size_t length = (size_t)((newline ? newline : end) - at);
        if (strspn(at, " \t\r") < length)
            *APPEND(answers->lines, answers->line_count) = (NumberedLine){{at, length}, number};
        at += length + 1;
    }
}

static cJSON *parse_line(const Answers *answers, size_t index, Error *error)
{
    const NumberedLine *line = &answers->lines[index];
    cJSON *json = wire_parse(line->line.text, line->line.length, error);
    if (!json) {
        error_prepend(error, "line %zu", line->number);
        error_append(error, "; the file must hold the answers and nothing else");
    }
    return json;
}

static bool read_hello(Answers *answers, Subject *subject, Hello *hello, Error *error)
{
    if (!answers->line_count)
        return error_set(error, "is empty; answer each line that 'rigproof arm cases' writes");
    cJSON *json = parse_line(answers, 0, error);
    if (!json)
        return false;
    answers->flags = text_copy(json_string_or(json, "id", NULL));
    bool ok = json_get(json, "op") && !json_get(json, "ops")
                  ? error_set(error, "holds requests; give the solver's answers to them")
                  : protocol_read_hello(json, subject, hello, error) ||
                        error_at(error, "line %zu, which must answer the hello",
                                 answers->lines[0].number);
    cJSON_Delete(json);
    return ok;
}

/* Each platform quotes flags for its own shell. */
static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static bool flags_equal(const char *a, const char *b)
{
    for (; *a && (*a == *b || (is_quote(*a) && is_quote(*b))); a++)
        b++;
    return *a == *b;
}

static bool explain_mismatch(const Answers *answers, Error *error)
{
    if (answers->flags && !flags_equal(answers->flags, answers->cases.flags.data))
        return error_add(error, "; the cases were written with %s, but this run has %s",
                         answers->flags, answers->cases.flags.data);
    return error_add(error,
                     "; answer every line once and in order, give 'arm cases' the solver's "
                     "hello (--hello), and give both commands the same --suite, --skip, --cases, "
                     "--seed and --rig, on one platform");
}

/* A file does not say its version, and cases written with no --hello hold requests that the solver
 * may have turned down. The number of answers tells which it is. */
static bool make_cases(Answers *answers, const Config *config, const ArmRig *rig,
                       const Subject *subject, Error *error)
{
    CaseFile *cases = &answers->cases;
    size_t given = answers->line_count - 1, wanted = 0;
    Subject widened = *subject;
    widened.abilities |= SUBJECT_OPERATIONS | SUBJECT_RETARGET | SUBJECT_LIMITS;
    widened.terms.curve = CURVE_SMOOTHSTEP;
    widened.terms.soft_from = 0;
    for (int version = CASE_FILE_VERSION; version > 0; version--)
        for (int is_widened = 0; is_widened < 2; is_widened++) {
            case_file_free(cases);
            bool is_made = case_file_make(cases, config, rig, is_widened ? &widened : subject,
                                          version, NULL, error);
            if (is_made && given == cases->request_count)
                return true;
            if (version < CASE_FILE_VERSION || is_widened)
                continue;
            if (!is_made)
                return false;
            wanted = cases->request_count;
        }
    error_write(error, "has %zu answers after the hello, for %zu requests", given, wanted);
    return explain_mismatch(answers, error);
}

/* The patterns in the hello's id, as case_file_make wrote them. */
static cJSON *patterns_in_flags(const char *flags, const char *flag)
{
    cJSON *patterns = cJSON_CreateArray();
    while ((flags = strstr(flags, flag))) {
        flags += strlen(flag);
        flags += is_quote(*flags);
        char *pattern = text_format("%.*s", (int)strcspn(flags, "'\" "), flags);
        cJSON_AddItemToArray(patterns, cJSON_CreateString(pattern));
        free(pattern);
    }
    return patterns;
}

/* A run may leave out more than its file did. That is what the hello says; or else it is as much
 * as the run, or nothing. */
static bool make_unskipped_cases(Answers *answers, const Config *config, const ArmRig *rig,
                                 const Subject *subject, Error *error)
{
    Config filed = *config;
    cJSON *skip = answers->flags ? patterns_in_flags(answers->flags, " --skip ") : NULL;
    filed.skip = skip ? skip : config->skip;
    bool found = make_cases(answers, &filed, rig, subject, error);
    if (!found && !skip && config->skip) {
        filed.skip = NULL;
        found = make_cases(answers, &filed, rig, subject, &(Error){0});
    }
    cJSON_Delete(skip);
    return found;
}

/* A replay names one property, whose answers lie among those of a wider sweep: the one that the
 * hello names, or else the property's group or the whole suite. The file must match all of it. */
static bool make_wider_cases(Answers *answers, const Config *config, const ArmRig *rig,
                             const Subject *subject)
{
    if (cJSON_GetArraySize(config->suites) != 1)
        return false;
    const char *name = config->suites->child->valuestring, *last_dot = strrchr(name, '.');
    if (strpbrk(name, "*?[") || last_dot == strchr(name, '.'))
        return false;
    char *group = text_format("%.*s", (int)(last_dot - name), name);
    const char *guesses[] = {group, "arm"};
    bool found = false;
    for (size_t i = 0; !found && i < (answers->flags ? 1 : COUNT_OF(guesses)); i++) {
        cJSON *suites = answers->flags ? patterns_in_flags(answers->flags, " --suite ")
                                       : cJSON_CreateStringArray(&guesses[i], 1);
        Config wider = *config;
        Error ignored;
        wider.suites = suites;
        found = make_unskipped_cases(answers, &wider, rig, subject, &ignored);
        cJSON_Delete(suites);
    }
    free(group);
    return found;
}

/* Also finds whether every line has an id. */
static bool check_ids(const Answers *answers, bool *all_have_one, Error *error)
{
    *all_have_one = true;
    for (size_t i = 1; i < answers->line_count; i++) {
        cJSON *json = parse_line(answers, i, error);
        if (!json)
            return false;
        const cJSON *id = json_get(json, "id");
        bool fits =
            !id || text_equal(cJSON_GetStringValue(id), case_file_id(&answers->cases, i - 1).text);
        *all_have_one &= id != NULL;
        cJSON_Delete(json);
        if (!fits) {
            error_write(error, "line %zu: its id is not that of request %zu",
                        answers->lines[i].number, i);
            return explain_mismatch(answers, error);
        }
    }
    return true;
}

static bool exchange(Remote *remote, Error *error)
{
    Answers *answers = (Answers *)remote;
    const Text *request = &remote->request;
    if (answers->next == answers->end ||
        answers->cases.hashes[answers->next] != content_hash(request->data, request->length))
        return error_set(error, "the cases file does not hold this request");
    remote->answer = answers->lines[1 + answers->next++].line;
    return true;
}

/* No answer is asked for twice, so a NaN must count even in a field that its property ignores. */
static bool ask_file(Subject *subject, const Operation *operation, const void *request,
                     void *answer, Error *error)
{
    if (!remote_ask(subject, operation, request, answer, error))
        return false;
    Answers *answers = subject->state;
    answers->saw_non_finite |=
        operation == &reach_operation && !fields_are_finite(operation->answer, answer);
    return true;
}

static bool settle_reports(const Answers *answers, Subject *subject, Error *error)
{
    unsigned seen = 0;
    for (int i = 1; i <= answers->cases.marker_count; i++) {
        cJSON *json = parse_line(answers, answers->line_count - (size_t)i, error);
        seen |= protocol_reports_in(json);
        cJSON_Delete(json);
    }
    if (!protocol_settle_reports(subject, seen, error))
        return error_at(error, "line %zu", answers->lines[answers->line_count - 1].number);
    unsigned need_joints = SUBJECT_PALM | SUBJECT_FINGERTIP | SUBJECT_ORIENTATION;
    return (seen & SUBJECT_FRAMES) || !(answers->cases.arm->abilities & need_joints) ||
           error_set(error, "the cases were written for a solver that answers with joints; add "
                            "\"effectors\":[\"pivot\"],\"orientation\":false to its hello, and "
                            "give that to 'rigproof arm cases --hello'");
}

static bool check_markers(Answers *answers, Subject *subject, Error *error)
{
    const CaseFile *cases = &answers->cases;
    const ArmRig *rig = &subject->rig;
    int met = 0;
    answers->end = cases->request_count;
    answers->next = answers->end - (size_t)cases->marker_count;
    for (int i = 0; i < cases->marker_count; i++) {
        const ReachRequest *marker = &cases->markers[i];
        ReachAnswer answer;
        if (!remote_ask(subject, &reach_operation, marker, &answer, error))
            continue;
        if (subject->abilities & SUBJECT_ROTATIONS)
            answer.pose = posture_of_rotations(rig, answer.rotations, &answer.pose).pose;
        Vec3 reached_cm = subject->abilities & SUBJECT_FRAMES
                              ? arm_effector_cm(rig, &answer.pose, marker->effector)
                              : answer.hand_cm;
        met += vec3_distance(reached_cm, marker->target_cm) < MARKER_SHARE * arm_length_cm(rig);
    }
    if (met >= CASE_FILE_MARKERS / 2)
        return true;
    error_write(error, "nothing shows that these answers belong to these cases; copy each "
                       "request's \"id\" into its answer");
    return explain_mismatch(answers, error);
}

static bool load(Answers *answers, const Config *config, const ArmRig *rig, Subject *subject,
                 Error *error)
{
    Hello hello;
    bool identified;
    if (!unicode_to_utf8(&answers->bytes, error))
        return false;
    split_lines(answers);
    if (!read_hello(answers, subject, &hello, error) ||
        !(make_unskipped_cases(answers, config, rig, subject, error) ||
          make_wider_cases(answers, config, rig, subject)) ||
        !check_ids(answers, &identified, error))
        return false;
    bool sampled = answers->cases.marker_count && (subject->abilities & SUBJECT_REACH);
    return (!sampled || hello.lists_reports || settle_reports(answers, subject, error)) &&
           (identified || check_markers(answers, subject, error));
}

static void close_answers(Subject *subject)
{
    Answers *answers = subject->state;
    case_file_free(&answers->cases);
    text_free(&answers->bytes);
    text_free(&answers->remote.request);
    free(answers->lines);
    free(answers->flags);
    free(answers);
}

Subject *answer_file_open(const Config *config, const ArmRig *rig, uint64_t *hash, Error *error)
{
    static const SubjectDriver driver = {ask_file, .close = close_answers, .is_file = true};
    Answers *answers = NEW(Answers, 1);
    answers->remote.exchange = exchange;
    Subject *subject = NEW(Subject, 1);
    *subject = (Subject){.rig = *rig, .driver = &driver, .state = answers};
    if (file_read(config->answers, MAX_FILE_BYTES, &answers->bytes, error)) {
        *hash = content_hash(answers->bytes.data, answers->bytes.length);
        if (load(answers, config, rig, subject, error))
            return subject;
        error_prepend(error, "%s", config->answers);
    }
    subject_close(subject);
    return NULL;
}

static Answers *answers_of(const Check *check)
{
    return ((const ArmFixture *)check->fixture)->subject->state;
}

static const FiledProperty *filed_property(const Check *check)
{
    const CaseFile *cases = &answers_of(check)->cases;
    for (size_t i = 0; i < cases->property_count; i++)
        if (cases->properties[i].check.definition == check->definition)
            return &cases->properties[i];
    return NULL;
}

static void run_from_file(const Check *check, Trial *trial)
{
    Answers *answers = answers_of(check);
    const FiledProperty *property = filed_property(check);
    const FiledCase *found = case_file_find(property, trial);
    answers->next = found ? found->first : 0;
    answers->end = found ? found->end : 0;
    if (answers->next < answers->end)
        trial_explain(trial, "answered from line %zu of the file",
                      answers->lines[1 + answers->next].number);
    answers->saw_non_finite = false;
    property->check.run(check, trial);
    if (answers->saw_non_finite)
        trial_fail(trial, "an answer holds a number that is not finite");
}

void answer_file_bind(Check *check)
{
    const FiledProperty *property = filed_property(check);
    check->never_aims = true;
    if (check->skip)
        return;
    if (!property)
        check->cannot_tell = "the cases file has no requests for it";
    else if (property->left_out)
        check->skip = property->left_out;
    else
        check->run = run_from_file;
    if (property && !check->fixed_cases)
        check->property.cases = property->check.property.cases;
}

void answer_file_record(const ArmFixture *arm, cJSON *record)
{
    Answers *answers = arm->subject->state;
    FOR_EACH (const FiledReach, reach, answers->cases.recorded, answers->cases.recorded_count) {
        const ReachRequest *request = &reach->request;
        ReachAnswer answer = {0};
        answers->next = reach->number;
        answers->end = reach->number + 1;
        if (!(arm->abilities & SUBJECT_REACH) ||
            !remote_ask(arm->subject, &reach_operation, request, &answer, &(Error){0}))
            continue;
        JudgedArm judged = answered_arm(&arm->rig, arm->abilities, &answer);
        Vec3 at_cm = request->target_cm;
        char *words = text_format("its %s reaches for (%.3f, %.3f, %.3f) cm",
                                  arm_effector_names[request->effector], at_cm.x, at_cm.y, at_cm.z);
        answer_record_add(record, words, (const Vec3[]){judged.elbow_cm, judged.hand.origin});
        free(words);
    }
}
