#include "skin/checks/clip_scan.h"

#include <string.h>

#include "base/memory.h"
#include "skin/checks/suspects.h"
#include "skin/pose/unscale.h"

static void *make_unscaler(Inspector *inspector)
{
    return unscaler_new(inspector->character);
}

static void free_unscaler(void *unscaler)
{
    unscaler_free(unscaler);
}

static void unscale_pose(Inspector *inspector, Posed *posed)
{
    static const CacheDef def = {make_unscaler, free_unscaler};
    unscale(inspector_cached(inspector, &def), posed->local);
}

void clip_scan_pose(Inspector *inspector, const Playback *playback, double time_s, Posed *posed)
{
    playback_apply(playback, inspector->character, time_s, posed);
    unscale_pose(inspector, posed);
    posed_update(posed, inspector->character);
}

ClipScan clip_scan_join(ClipScan earlier, ClipScan later)
{
    ClipScan both = isnan(earlier.worst) || later.worst <= earlier.worst ? earlier : later;
    both.warned_s = isnan(earlier.warned_s) ? later.warned_s : earlier.warned_s;
    return both;
}

typedef struct Scanner {
    const ScanRequest *request;
    ClipScan scan;
    double least_measure;
    Posed *posed;
    /* The moments that wait for the lanes to fill. */
    Affine *palettes[LANE_COUNT];
    double times_s[LANE_COUNT];
    int count;
} Scanner;

static void judge_moment(Scanner *scanner, const Posed *posed, const Scope *scope, double time_s)
{
    const ScanRequest *request = scanner->request;
    Findings findings =
        skin_inspect_all(NULL, (Inspection){request->inspector, IN_CLIP, posed,
                                            .measure_only = !request->notes, .scope = scope});
    ClipScan own = {findings.measure <= scanner->least_measure ? 0 : findings.measure, time_s, NAN};
    FOR_EACH (const Finding, finding, findings.items, findings.count)
        if (finding->rule->severity == SEVERITY_WARNING && !request->ignores_warnings)
            own.warned_s = time_s;
    scanner->scan = clip_scan_join(scanner->scan, own);
    if (request->notes)
        findings_merge(request->notes, &findings);
    findings_free(&findings);
}

static void judge_lanes(Scanner *scanner, Suspects *suspects)
{
    const ScanRequest *request = scanner->request;
    bool may_warn = !request->ignores_warnings && isnan(scanner->scan.warned_s);
    suspects_find(suspects, scanner->palettes, scanner->count, may_warn || request->notes);
    for (int lane = 0; lane < scanner->count && !isnan(scanner->scan.worst); lane++) {
        if (suspects_clear(suspects, lane))
            continue;
        posed_morph(scanner->posed, &request->playback.motion->morphing, scanner->times_s[lane]);
        Posed posed = *scanner->posed;
        posed.palette = scanner->palettes[lane];
        const Scope *scope = suspects_skin(suspects, lane, &posed);
        judge_moment(scanner, &posed, scope, scanner->times_s[lane]);
    }
    scanner->count = 0;
}

static void add_lane(Scanner *scanner, const Playhead *head)
{
    Posed posed = *scanner->posed;
    posed.palette = scanner->palettes[scanner->count];
    memcpy(posed.local, head->posed->local, head->character->skeleton.count * sizeof(Transform));
    unscale_pose(scanner->request->inspector, &posed);
    posed_update_joints(&posed, head->character);
    scanner->times_s[scanner->count++] = head->time_s;
}

/* Whether the playhead is in the pose of `last`; if not, `last` takes its pose. */
static bool repeats(const Playhead *head, Posed *last)
{
    const Posed *now = head->posed;
    size_t bytes = head->character->skeleton.count * sizeof(Transform);
    bool is_same = head->moments > 1 && now->morph_count == last->morph_count &&
                   memcmp(now->local, last->local, bytes) == 0;
    for (size_t i = 0; is_same && i < now->morph_count; i++)
        is_same = now->morphs[i].morph == last->morphs[i].morph &&
                  now->morphs[i].change == last->morphs[i].change;
    if (!is_same)
        posed_copy(last, now, head->character);
    return is_same;
}

static void scan_in_lanes(Scanner *scanner, Playhead *head)
{
    const Body *body = head->character->body;
    Suspects *suspects = inspector_suspects(scanner->request->inspector);
    suspects_begin(suspects, &head->playback.motion->morphing);
    Posed last = {NEW(Transform, body->node_count)};
    for (int lane = 0; lane < LANE_COUNT; lane++)
        scanner->palettes[lane] = NEW(Affine, body->binding_count);
    while (!isnan(scanner->scan.worst) && playhead_next(head)) {
        if (!repeats(head, &last))
            add_lane(scanner, head);
        if (scanner->count == LANE_COUNT)
            judge_lanes(scanner, suspects);
    }
    if (scanner->count > 0)
        judge_lanes(scanner, suspects);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        free(scanner->palettes[lane]);
    free(last.local);
    free(last.morphs);
}

static void scan_exhaustively(Scanner *scanner, Playhead *head)
{
    while (!isnan(scanner->scan.worst) && playhead_next(head)) {
        clip_scan_pose(scanner->request->inspector, &head->playback, head->time_s, scanner->posed);
        judge_moment(scanner, scanner->posed, NULL, head->time_s);
    }
}

ClipScan clip_scan(const ScanRequest *request)
{
    const Character *character = request->inspector->character;
    Scanner scanner = {request,
                       {0, request->playback.motion->frames_s[request->first_frame], NAN},
                       suspects_least_measure(character),
                       posed_new(character)};
    Playhead *head = playhead_new(&request->playback, character);
    playhead_cue(head, request->first_frame, request->end_frame);
    (request->is_exhaustive ? scan_exhaustively : scan_in_lanes)(&scanner, head);
    playhead_free(head);
    posed_free(scanner.posed);
    return scanner.scan;
}
