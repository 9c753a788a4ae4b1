/* A solver in a shared library as a subject. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/trouble.h"
#include "os/file.h"
#include "os/plugin.h"
#include "os/watchdog.h"
#include "solver/codec.h"
#include "solver/declare.h"

/* The reply of the worker that loads the library first. */
typedef struct Probe {
    bool declared;
    Subject subject;
    Error error;
} Probe;

LibraryRig library_rig_new(const ArmRig *rig)
{
    cJSON *json = arm_rig_to_json(rig);
    LibraryRig made = {{.size = sizeof made.value,
                        .side = (int32_t)rig->side,
                        .upper_cm = arm_upper_cm(rig),
                        .lower_cm = arm_lower_cm(rig),
                        .json = json_print(json, JSON_COMPACT)}};
    cJSON_Delete(json);
    COPY(made.value.effector_cm, rig->effector_cm);
    COPY(made.value.limits, rig->limits);
    return made;
}

void library_rig_free(LibraryRig *rig)
{
    free((char *)rig->value.json);
    rig->value.json = NULL;
}

static unsigned abilities_of(const RigproofSubject *declared)
{
    unsigned abilities =
        subject_flag_abilities(declared->flags) | (declared->limits ? SUBJECT_LIMITS : 0);
    for (const Operation *const *operation = operations; *operation; operation++) {
        void (*function)(void);
        memcpy(&function, (const char *)declared + (*operation)->library_offset, sizeof function);
        abilities |= function ? (*operation)->ability : 0;
    }
    return abilities;
}

/* Fields that an older library lacks stay zero; those of a newer one are left behind. */
static bool copy_declared(const RigproofSubject *given, RigproofSubject *declared, Error *error)
{
    if (!given)
        return error_set(error, "rigproof_subject() gave NULL: the library refuses to be tested");
    if (given->abi > RIGPROOF_ABI)
        return error_set(error,
                         "is built for ABI %u, and this rigproof knows up to %d; update rigproof, "
                         "or rebuild the library with this one's rigproof/subject.h",
                         (unsigned)given->abi, RIGPROOF_ABI);
    if (given->abi == 0 || given->size < offsetof(RigproofSubject, forward) ||
        given->size % sizeof(void *))
        return error_set(error,
                         "declares size %u and ABI %u; start the RigproofSubject with "
                         "RIGPROOF_SUBJECT_HEAD",
                         (unsigned)given->size, (unsigned)given->abi);
    *declared = (RigproofSubject){0};
    memcpy(declared, given, given->size < sizeof *declared ? given->size : sizeof *declared);
    return true;
}

static bool load(Library *library, Error *error)
{
    /* What it prints should survive its crash, and a child's _exit. */
    setvbuf(stdout, NULL, _IONBF, 0);
    PluginFunction *function;
    if (!plugin_load(library->path, "rigproof_subject", &function, error)) {
        if (error->kind == ERROR_TROUBLE)
            trouble_end("%s", error->message);
        return error_set(error, "cannot be loaded (%s); %s", error->message, plugin_advice);
    }
    __typeof__(rigproof_subject) *entry = (__typeof__(rigproof_subject) *)function;
    if (!entry)
        return error_set(error, "exports no rigproof_subject(); define it as rigproof/subject.h "
                                "declares it, with that header included");
    return copy_declared(entry(&library->offered.value), &library->declared, error);
}

static bool declare_terms(const RigproofSubject *declared, Subject *subject, Error *error)
{
    const char *text = declared->parameters;
    subject->terms =
        (Terms){declared->accuracy_cm, declared->accuracy_deg,
                declared->soft_from,   (Curve)declared->curve,
                (Axes)declared->axes,  .names_limits = subject->abilities & SUBJECT_LIMITS};
    cJSON *parameters = text ? json_parse(text, strlen(text), error) : NULL;
    if (text && !parameters)
        return error_at(error, "parameters");
    bool ok = terms_settle(&subject->terms, parameters, error);
    cJSON_Delete(parameters);
    return ok;
}

/* Fills in the subject from its loaded library. */
static bool declare(Subject *subject, Error *error)
{
    const RigproofSubject *declared = &((const Library *)subject->state)->declared;
    if (declared->name && *declared->name)
        text_put(subject->name, sizeof subject->name, "%s", declared->name);
    text_put(subject->version, sizeof subject->version, "%s",
             declared->version ? declared->version : "");
    subject->abilities = abilities_of(declared);
    DeclaredArm arm = {{declared->upper_cm, declared->lower_cm, declared->hand_cm},
                       .has_limits = declared->limits != NULL};
    if (declared->limits)
        COPY(arm.limits, *declared->limits);
    return subject_check_abilities(subject->abilities, error) &&
           declare_terms(declared, subject, error) && subject_declare_arm(subject, &arm, error);
}

static void library_prepare(Subject *subject)
{
    Library *library = subject->state;
    if (library->loaded)
        return;
    if (!load(library, &library->load_error))
        error_prepend(&library->load_error, "%s", library->path);
    /* The config may have made it strict. */
    else if ((abilities_of(&library->declared) ^ subject->abilities) & ~(unsigned)SUBJECT_STRICT)
        error_write(&library->load_error,
                    "%s: its declaration has changed since the run began; declare the same each "
                    "time, and do not rebuild it during a run",
                    library->path);
    else
        library->loaded = true;
}

static bool library_take_rig(Subject *subject, Error *error)
{
    (void)error;
    Library *library = subject->state;
    library_rig_free(&library->judged);
    library->judged = library_rig_new(&subject->rig);
    return true;
}

static void library_close(Subject *subject)
{
    Library *library = subject->state;
    library_rig_free(&library->offered);
    library_rig_free(&library->judged);
    free(library->path);
    free(library);
}

static bool library_ask(Subject *subject, const Operation *operation, const void *request,
                        void *answer, Error *error)
{
    const Library *library = subject->state;
    if (!library->loaded)
        return error_set(error, "%s", library->load_error.message);
    return operation->call_library(library, request, answer, error);
}

/* Takes both. */
static void give_library(Subject *subject, char *path, const LibraryRig *offered)
{
    Library *library = subject->state = NEW(Library, 1);
    *library = (Library){path, subject, *offered, library_rig_new(&subject->rig)};
    error_write(&library->load_error, "%s: was called before it was prepared", path);
}

static void library_pack(const Subject *subject, Text *packed)
{
    const Library *library = subject->state;
    PACK(packed, library->offered);
    pack_string(packed, library->offered.value.json);
    pack_string(packed, library->path);
}

static void library_unpack(Subject *subject, Unpacker *from)
{
    LibraryRig offered;
    UNPACK(from, offered);
    offered.value.json = text_copy(unpack_string(from));
    give_library(subject, text_copy(unpack_string(from)), &offered);
}

const SubjectDriver library_driver = {library_ask,
                                      .take_rig = library_take_rig,
                                      .prepare = library_prepare,
                                      .close = library_close,
                                      .pack = library_pack,
                                      .unpack = library_unpack};

static void serve_probe(Channel channel, Unpacker *brief)
{
    Subject *subject = subject_unpack(brief);
    Probe probe = {.subject = *subject};
    probe.declared = load(subject->state, &probe.error) && declare(&probe.subject, &probe.error);
    channel_write(channel, &probe, sizeof probe);
}

const WorkerRole library_role = {"library", serve_probe};

static void take_declaration(Subject *subject, const Subject *declared)
{
    Library *library = subject->state;
    *subject = *declared;
    subject->driver = &library_driver;
    subject->state = library;
    library_take_rig(subject, NULL);
}

/* Loads the library in a worker. If that gives no reply, the subject gets a start failure. */
static bool run_probe(Subject *subject, double timeout_s, Error *error)
{
    Probe probe;
    Child child;
    Text brief = {0};
    subject_pack(subject, &brief);
    bool started = spawn_worker(&child, &library_role, &brief, error);
    text_free(&brief);
    if (!started)
        return false;
    Watchdog watchdog = watchdog_begin(&child);
    bool in_time = watchdog_await(&watchdog, child.channel, timeout_s);
    if (watchdog_is_halted(&watchdog))
        trouble_end("the library's process " WATCHDOG_HALTED_CAUSE);
    bool replied = in_time && channel_read(child.channel, &probe, sizeof probe);
    ChildEnd end = child_stop(&child, in_time && !replied ? 1 : 0);
    if (end.is_trouble)
        trouble_end("the library's process %s", end.text);
    if (!in_time)
        text_put(subject->start_failure, sizeof subject->start_failure,
                 "the library hung while starting: no declaration within %g s", timeout_s);
    else if (!replied)
        text_put(subject->start_failure, sizeof subject->start_failure,
                 "the library crashed while starting: its process %s", end.text);
    else if (!probe.declared)
        return error_set(error, "%s", probe.error.message);
    else
        take_declaration(subject, &probe.subject);
    return true;
}

static bool check_file(const char *path, Error *error)
{
    PathType type = path_type(path);
    if (type == PATH_MISSING)
        error_write_system(error, errno, "%s", path);
    else if (type != PATH_FILE)
        error_write(error, "%s: is not a file", path);
    return type == PATH_FILE || error_add(error, "; give the path of a shared library");
}

Subject *subject_open_library(const char *path, const ArmRig *rig, double timeout_s, Error *error)
{
    if (!check_file(path, error))
        return NULL;
    Subject *subject = NEW(Subject, 1);
    *subject = (Subject){.rig = *rig, .driver = &library_driver};
    LibraryRig offered = library_rig_new(rig);
    give_library(subject, path_explicit(path), &offered);
    text_put(subject->name, sizeof subject->name, "%s", path_name(path));
    if (run_probe(subject, timeout_s, error))
        return subject;
    error_prepend(error, "%s", path);
    subject_close(subject);
    return NULL;
}
