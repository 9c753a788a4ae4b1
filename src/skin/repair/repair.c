/* The rounds of a repair. Each writes a file, loads it and looks for faults afresh, and is kept
 * only if it leaves clearly fewer. They stop where no round helps, and a round depends on nothing
 * but the file before it, so a second repair changes nothing. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/repair_stages.h"

/* One version of the body, and what is wrong with it. */
typedef struct Version {
    const Character *character;
    Character *owned; /* the same, unless it is the original */
    Findings findings;
    uint16_t *faults;
    size_t at_rest_count, posed_count;
} Version;

/* Takes the body, which is NULL for the original's own. */
static Version version_of(const Character *original, Body *body)
{
    Character *owned = body ? character_with_body(original, body) : NULL;
    Version version = {owned ? owned : original, owned};
    Inspector *inspector = inspector_new(version.character);
    version.findings = skin_inspect_all(NULL, (Inspection){inspector, AT_REST});
    Findings posed = repair_probe(inspector);
    findings_merge(&version.findings, &posed);
    inspector_free(inspector);
    version.faults = repair_blame(version.character, &version.findings);
    for (size_t vertex = 0; vertex < original->body->vertex_count; vertex++) {
        version.at_rest_count += (version.faults[vertex] & BLAMES_AT_REST) != 0;
        version.posed_count += (version.faults[vertex] & ~BLAMES_AT_REST) != 0;
    }
    return version;
}

static void version_free(Version *version)
{
    findings_free(&version->findings);
    character_free(version->owned);
    free(version->faults);
}

typedef struct Mender {
    const Character *original;
    Version now;
    uint16_t *reasons; /* of every round that was kept */
    Error *error;
    bool failed;
} Mender;

static bool is_better(const Version *next, const Version *now)
{
    if (next->at_rest_count != now->at_rest_count)
        return 4 * next->at_rest_count <= 3 * now->at_rest_count;
    return now->posed_count > 0 && 4 * next->posed_count <= 3 * now->posed_count;
}

static Body *load_edited(ModelEdit edit, Error *error)
{
    Text glb = {0};
    bool packed = model_write(&edit, NULL, &glb, error);
    BodyOptions options = {.allow_broken_weights = true};
    Body *body =
        packed ? body_load_bytes(edit.model->path, glb.data, glb.length, &options, error) : NULL;
    text_free(&glb);
    return body;
}

static Body *mended_body(const Surface *surface, const Guide *guide, const uint16_t *region,
                         Error *error)
{
    const Body *body = surface->character->body;
    Draft *draft = draft_new(body);
    repair_inpaint(surface, guide, region, draft);
    Body *mended = load_edited(draft_edit(draft), error);
    draft_free(draft);
    return mended;
}

/* Mends the region, and gives whether that was kept. The surface is then out of date. */
static bool attempt(Mender *mender, const Surface *surface, const Guide *guide,
                    const uint16_t *region, bool is_forced)
{
    size_t vertex_count = surface->character->body->vertex_count, first = 0;
    while (first < vertex_count && !region[first])
        first++;
    Body *body = first < vertex_count ? mended_body(surface, guide, region, mender->error) : NULL;
    mender->failed |= first < vertex_count && !body;
    if (!body)
        return false;
    Version next = version_of(mender->original, body);
    if (!is_forced && !is_better(&next, &mender->now)) {
        version_free(&next);
        return false;
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        mender->reasons[vertex] |= region[vertex];
    version_free(&mender->now);
    mender->now = next;
    return true;
}

typedef enum Round {
    ROUND_AT_REST, /* faults that need no pose */
    ROUND_POSED,   /* the others, and the region round them */
    ROUND_JOINED,  /* fused fingers as one, which costs them their own motion, so it comes last */
    ROUND_EXACT,   /* the chosen vertices alone */
} Round;

/* `chosen` is for ROUND_EXACT, which is always kept. */
static bool run_round(Mender *mender, Round round, const bool *chosen)
{
    size_t vertex_count = mender->now.character->body->vertex_count;
    uint16_t *faults = memory_copy(mender->now.faults, vertex_count, sizeof(uint16_t));
    for (size_t vertex = 0; chosen && vertex < vertex_count; vertex++)
        faults[vertex] |= chosen[vertex] ? BLAME_BIT(BLAME_CHOSEN) : 0;
    Surface surface;
    Guide guide;
    surface_init(&surface, mender->now.character, faults);
    guide_init(&guide, &surface, faults, round == ROUND_JOINED);
    bool kept = false;
    if (round == ROUND_POSED) {
        for (int level = 0; level < REGION_LEVELS && !kept && !mender->failed; level++) {
            uint16_t *region = repair_grow_region(&surface, &guide, faults, level);
            kept = attempt(mender, &surface, &guide, region, false);
            free(region);
        }
    } else if (round == ROUND_JOINED) {
        uint16_t *region = repair_joined_region(&surface, &guide);
        kept = attempt(mender, &surface, &guide, region, false);
        free(region);
    } else {
        for (size_t vertex = 0; vertex < vertex_count; vertex++)
            faults[vertex] &= round == ROUND_EXACT ? BLAME_BIT(BLAME_CHOSEN) : BLAMES_AT_REST;
        kept = attempt(mender, &surface, &guide, faults, chosen != NULL);
    }
    guide_free(&guide);
    surface_free(&surface);
    free(faults);
    return kept;
}

/* Every round that is kept cuts a count by a quarter, so this ends. */
static void mend_all(Mender *mender)
{
    for (bool kept = true; kept && !mender->failed;) {
        kept = mender->now.at_rest_count > 0 && run_round(mender, ROUND_AT_REST, NULL);
        if (kept || mender->failed)
            continue;
        kept = mender->now.posed_count > 0 && run_round(mender, ROUND_POSED, NULL);
        if (!kept && !mender->failed && mender->now.posed_count > 0)
            kept = run_round(mender, ROUND_JOINED, NULL);
    }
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

bool repair_character(const Character *character, const bool *only, Repair *repair, Error *error)
{
    *repair = (Repair){0};
    Body *body = NULL;
    /* An engine's cuts must not reach the file. */
    if (character->body->engine != ENGINE_GLTF &&
        !(body = load_edited((ModelEdit){character->body->model}, error)))
        return false;
    Mender mender = {character, version_of(character, body),
                     NEW(uint16_t, character->body->vertex_count), error};
    if (only)
        run_round(&mender, ROUND_EXACT, only);
    else
        mend_all(&mender);
    if (!mender.failed) {
        sum_up(&mender, character->body, repair);
        mender.failed = !model_write(&(ModelEdit){mender.now.character->body->model}, NULL,
                                     &repair->glb, error);
    }
    findings_merge(&repair->left, &mender.now.findings);
    version_free(&mender.now);
    free(mender.reasons);
    return !mender.failed;
}

void repair_free(Repair *repair)
{
    text_free(&repair->glb);
    free(repair->mended);
    findings_free(&repair->left);
    *repair = (Repair){0};
}
