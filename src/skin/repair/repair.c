/* The rounds of a repair. Each tries the methods in turn: it writes a file, loads it and looks for
 * faults afresh, and keeps the first that leaves clearly fewer. They stop where no method helps,
 * and a round depends on nothing but the file before it, so a second repair changes nothing. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/transfer.h"

/* The search for a tear ends soon where there is one. The verdict on the result is not ours. */
static const uint64_t proof_steps = 1000000;

/* One version of the body, and what is wrong with it. */
typedef struct Version {
    const Character *character;
    Character *owned; /* the same, unless it is the original */
    Findings findings;
    bool fails_at_rest;
    uint16_t *faults;
    size_t stored_count, posed_count; /* of vertices with BLAMES_STORED, and with others */
    double worst_share;               /* of the harm that is allowed */
} Version;

typedef struct Mender {
    const RepairRequest *request;
    Version now;
    bool plays_shipped;
    bool gave_up;      /* any painting would make the skin worse */
    uint16_t *reasons; /* of every round that was kept */
    uint16_t *guessed; /* the same, but for the methods that are exact */
    Error *error;
    bool failed;
} Mender;

static void count_faults(Version *version)
{
    const Character *character = version->character;
    free(version->faults);
    version->faults = repair_blame(character, &version->findings);
    version->stored_count = version->posed_count = 0;
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        version->stored_count += (version->faults[vertex] & BLAMES_STORED) != 0;
        version->posed_count += (version->faults[vertex] & ~BLAMES_STORED) != 0;
        version->worst_share = fmax(version->worst_share, character->placements[vertex].share);
    }
}

static void add_shipped(Mender *mender, Version *version)
{
    Text glb = {0};
    if (model_write(&(ModelEdit){version->character->body->model}, NULL, &glb, mender->error)) {
        Findings shipped = mender->request->judge_shipped(mender->request, &glb);
        findings_merge(&version->findings, &shipped);
        count_faults(version);
    } else {
        mender->failed = true;
    }
    text_free(&glb);
}

/* Takes the character, which is NULL for the original. */
static Version version_of(const Mender *mender, Character *owned)
{
    Version version = {owned ? owned : mender->request->character, owned};
    Inspector *inspector = inspector_new(version.character);
    version.findings =
        skin_inspect_all(NULL, (Inspection){inspector, AT_REST, .proof_steps = &proof_steps});
    version.fails_at_rest = version.findings.failed;
    Findings posed = repair_probe(inspector);
    findings_merge(&version.findings, &posed);
    if (owned && !version.findings.failed && version.findings.cannot_tell &&
        !inspector->cannot_tell)
        repair_finish_proof(owned, &version.findings);
    inspector_free(inspector);
    count_faults(&version);
    return version;
}

static void version_free(Version *version)
{
    findings_free(&version->findings);
    character_free(version->owned);
    free(version->faults);
}

/* Faults also vanish when the body can no longer be judged, or its skeleton gets the blame. */
static bool is_spoilt(const Version *next, const Version *now)
{
    static const double harm_slack = 1.1;
    return next->character->joint_count < now->character->joint_count ||
           (character_cannot_tell(next->character) && !character_cannot_tell(now->character)) ||
           findings_blame_skeleton(&next->findings) ||
           next->worst_share > harm_slack * fmax(1, now->worst_share);
}

/* A dead hand hides that its bones lie outside its fingers, until it is painted to follow them. */
static bool shows_unfit_skeleton(const Version *next, const Version *now)
{
    return findings_get(&now->findings, "dead-hand") && next->worst_share < 1 &&
           findings_blame_skeleton(&next->findings);
}

static bool is_better(const Version *next, const Version *now, const Method *method)
{
    if (method->need == NEEDS_STORED_FAULT)
        return (double)next->stored_count <= method->most_left * (double)now->stored_count;
    return !is_spoilt(next, now) && next->stored_count <= now->stored_count &&
           (double)next->posed_count <= method->most_left * (double)now->posed_count;
}

/* The weights tell much about a hand, so each version is read as `run` would read it. */
static Character *load_edited(Mender *mender, ModelEdit edit)
{
    const CharacterOptions *given = mender->request->options;
    CharacterOptions options = given ? *given : (CharacterOptions){0};
    options.body = (BodyOptions){.allow_broken_weights = true};
    Text glb = {0};
    Character *character = model_write(&edit, NULL, &glb, mender->error)
                               ? character_of_glb(edit.model->path, &glb, &options, mender->error)
                               : NULL;
    text_free(&glb);
    mender->failed |= !character;
    return character;
}

/* Gives whether the method's weights are worth keeping, and then the version that has them. A
 * method with no bound is kept whatever it leaves. */
static bool attempt(Mender *mender, const Workpiece *piece, const Method *method, Version *next)
{
    const Body *body = mender->now.character->body;
    Draft *draft = draft_new(body);
    uint16_t *region = method->draft(piece, draft);
    size_t first = 0;
    while (first < body->vertex_count && !region[first])
        first++;
    Character *mended = first < body->vertex_count ? load_edited(mender, draft_edit(draft)) : NULL;
    draft_free(draft);
    *next = mended ? version_of(mender, mended) : (Version){0};
    bool is_kept = mended && (isinf(method->most_left) || is_better(next, &mender->now, method));
    mender->gave_up |= !is_kept && mended && shows_unfit_skeleton(next, &mender->now);
    if (is_kept && mender->plays_shipped) {
        add_shipped(mender, next);
        is_kept = is_better(next, &mender->now, method);
    }
    for (size_t vertex = 0; is_kept && vertex < body->vertex_count; vertex++) {
        mender->reasons[vertex] |= region[vertex];
        mender->guessed[vertex] |= method->is_exact ? 0 : region[vertex];
    }
    if (!is_kept)
        version_free(next);
    free(region);
    return is_kept;
}

static bool is_due(const Mender *mender, const Method *method)
{
    const Version *now = &mender->now;
    if (method->need == NEEDS_NOTHING || method->need == NEEDS_STORED_FAULT)
        return method->need == NEEDS_NOTHING || now->stored_count > 0;
    return !mender->request->only_tidies && !mender->gave_up &&
           (now->posed_count > 0 ||
            (method->need == NEEDS_ANY_FAULT && findings_blame_skeleton(&now->findings)));
}

/* Gives whether any of the methods was kept. They end in {0}. */
static bool run_round(Mender *mender, const Method *methods)
{
    Workpiece piece;
    Version next;
    bool is_kept = false, any_is_due = false;
    for (const Method *method = methods; method->draft; method++)
        any_is_due |= is_due(mender, method);
    if (!any_is_due)
        return false;
    workpiece_init(&piece, mender->now.character, mender->now.faults);
    piece.mended = mender->guessed;
    for (const Method *method = methods; method->draft && !is_kept && !mender->failed; method++)
        is_kept = is_due(mender, method) && attempt(mender, &piece, method, &next);
    workpiece_free(&piece);
    if (is_kept) {
        version_free(&mender->now);
        mender->now = next;
    }
    return is_kept && !mender->failed;
}

/* Every round that is kept cuts a count by a share, so this ends. */
static void mend_skin(Mender *mender)
{
    size_t fault_count = mender->now.stored_count + mender->now.posed_count;
    while (run_round(mender, repair_methods))
        continue;
    /* A layer that was mended along with its skin can now follow that skin. */
    if (mender->now.stored_count + mender->now.posed_count < fault_count &&
        !mender->request->only_tidies && !mender->failed)
        run_round(mender, (const Method[]){{draft_layers, 1, NEEDS_NOTHING}, {0}});
}

/* Clips take long to play, and seldom show what poses in range did not, so they come last. */
static void mend_shipped(Mender *mender)
{
    size_t known = mender->now.posed_count;
    add_shipped(mender, &mender->now);
    mender->plays_shipped = true;
    if (mender->now.posed_count > known && !mender->failed)
        mend_skin(mender);
}

static void mend_chosen(Mender *mender, const bool *chosen)
{
    for (size_t vertex = 0; vertex < mender->now.character->body->vertex_count; vertex++)
        mender->now.faults[vertex] |= chosen[vertex] ? BLAME_BIT(BLAME_CHOSEN) : 0;
    run_round(mender, (const Method[]){{draft_chosen, INFINITY, NEEDS_NOTHING}, {0}});
}

static void mend_from(Mender *mender, TransferSummary *summary)
{
    const RepairRequest *request = mender->request;
    FOR_EACH (const Finding, finding, mender->now.findings.items, mender->now.findings.count)
        if (finding->fails && finding->rule->cause == CAUSE_BINDS)
            mender->failed = !error_set(mender->error,
                                        "--from: %s: its binds bend its skin out of shape (%s); "
                                        "mend those first, as 'rigproof skin lint' says",
                                        request->character->body->path, finding->rule->code);
    if (mender->failed)
        return;
    Draft *draft = draft_new(mender->now.character->body);
    mender->failed = !transfer_from(mender->now.character, request->from, request->only, draft,
                                    mender->reasons, summary, mender->error);
    Character *mended = mender->failed ? NULL : load_edited(mender, draft_edit(draft));
    draft_free(draft);
    if (!mended)
        return;
    bool was_sound = !mender->now.findings.failed;
    version_free(&mender->now);
    mender->now = version_of(mender, mended);
    summary->spoils = was_sound && mender->now.findings.failed;
}

static bool slots_differ(const Body *before, const Body *after, size_t vertex)
{
    size_t count = 0, new_count = 0;
    const WeightSlot *slots = body_slots_of(before, vertex, &count);
    const WeightSlot *new_slots = body_slots_of(after, vertex, &new_count);
    if (count == 0)
        return new_count > 0 && body_is_weighted(after, vertex);
    size_t bytes = count * sizeof *slots;
    if (memcmp((const char *)slots, (const char *)new_slots, bytes) == 0)
        return false;
    WeightSlot *unpacked = memory_copy(slots, count, sizeof *slots);
    repair_undo_rounding(body_primitive_of(before, vertex), unpacked);
    bool differ = memcmp((const char *)unpacked, (const char *)new_slots, bytes) != 0;
    free(unpacked);
    return differ;
}

/* Another instance of a mended mesh changes with it, though it had no blame of its own. */
static void sum_up(const Mender *mender, const Body *original, Repair *repair)
{
    const Version *now = &mender->now;
    repair->mended = NEW(uint16_t, original->vertex_count);
    for (size_t vertex = 0; vertex < original->vertex_count; vertex++) {
        if (slots_differ(original, now->character->body, vertex))
            repair->mended[vertex] =
                mender->reasons[vertex] ? mender->reasons[vertex] : BLAME_BIT(BLAME_MISBOUND);
        repair->mended_count += repair->mended[vertex] != 0;
    }
}

bool repair_character(const RepairRequest *request, Repair *repair, Error *error)
{
    const Character *character = request->character;
    Mender mender = {request, .error = error};
    Character *as_gltf = NULL;
    *repair = (Repair){0};
    /* An engine's cuts must not reach the file. */
    if (character->body->engine != ENGINE_GLTF &&
        !(as_gltf = load_edited(&mender, (ModelEdit){character->body->model})))
        return false;
    mender.now = version_of(&mender, as_gltf);
    mender.reasons = NEW(uint16_t, character->body->vertex_count);
    mender.guessed = NEW(uint16_t, character->body->vertex_count);
    repair->failed_at_rest = mender.now.fails_at_rest;
    if (request->from)
        mend_from(&mender, &repair->transfer);
    else if (request->only)
        mend_chosen(&mender, request->only);
    else
        mend_skin(&mender);
    if (!request->only && !request->from && request->judge_shipped && !mender.failed)
        mend_shipped(&mender);
    if (!mender.failed) {
        sum_up(&mender, character->body, repair);
        mender.failed = !model_write(&(ModelEdit){mender.now.character->body->model}, NULL,
                                     &repair->glb, error);
    }
    symptoms_of_findings(mender.now.character, &mender.now.findings, NULL, (Moment){0},
                         &repair->symptoms);
    repair->remaining = repair_blame(mender.now.character, &mender.now.findings);
    findings_merge(&repair->left, &mender.now.findings);
    version_free(&mender.now);
    free(mender.reasons);
    free(mender.guessed);
    return !mender.failed;
}

void repair_free(Repair *repair)
{
    text_free(&repair->glb);
    free(repair->mended);
    free(repair->transfer.lacking);
    free(repair->remaining);
    findings_free(&repair->left);
    symptoms_free(&repair->symptoms);
    *repair = (Repair){0};
}
