/* Makes the table's checks: their limits, and the one rule for what fails. */
#include <assert.h>

#include "base/memory.h"
#include "harness/pattern.h"
#include "skin/checks/played_faults.h"
#include "skin/checks/table.h"

/* The moments of skin.clips and staged poses have no claim for each check, so they take that of a
 * named pose. */
static const Claim *claim_of(const SkinCheck *check, Occasion occasion)
{
    bool is_own = occasion < IN_CLIP || (occasion == IN_CLIP && check->inspect_clip);
    return &check->claims[is_own ? occasion : IN_NAMED_POSE];
}

const CheckRow *skin_check_of(const char *property)
{
    for (const CheckRow *row = skin_checks;; row++) {
        assert(row->check);
        for (Occasion occasion = AT_REST; occasion <= IN_CLIP; occasion++)
            if (text_equal(row->check->claims[occasion].property, property))
                return row;
    }
}

bool skin_check_applies(const SkinCheck *check, Occasion occasion)
{
    return claim_of(check, occasion)->property;
}

static double default_limit(const SkinCheck *check, const Character *character)
{
    if (!check->limit)
        return check->is_measure ? 1 : 0; /* a measure is a share */
    Thresholds at_size_1 = thresholds_default();
    return check->limit(character ? &character->thresholds : &at_size_1);
}

static bool is_part_of_clips(const SkinCheck *check)
{
    return !check->spares_clips && !check->inspect_clip;
}

/* The property that judges it on this occasion together with other checks, or NULL. */
static const char *shared_property(const SkinCheck *check, Occasion occasion)
{
    return occasion == IN_STAGED_POSE                       ? STAGED_PROPERTY
           : occasion == IN_CLIP && is_part_of_clips(check) ? CLIPS_PROPERTY
                                                            : NULL;
}

double skin_check_limit(const SkinCheck *check, const Character *character, Occasion occasion)
{
    double usual = default_limit(check, character);
    const char *shared = shared_property(check, occasion);
    if (shared && check->is_measure)
        return usual;
    const cJSON *given = pattern_limit_for(character ? character->limits : NULL,
                                           shared ? shared : claim_of(check, occasion)->property);
    return !given ? usual : shared ? given->valuedouble * usual : given->valuedouble;
}

static void *make_sweep(Inspector *inspector)
{
    Sweep *sweep = NEW(Sweep, 1);
    sweep_init(sweep, inspector->character);
    const Scope *moving = inspector_scope(inspector, true);
    sweep->seams = moving->seams;
    sweep->seam_count = moving->seam_count;
    sweep_set_patches(sweep, inspector->character->body, moving->triangles, moving->triangle_count);
    return sweep;
}

static void free_sweep(void *sweep)
{
    sweep_free(sweep);
    free(sweep);
}

const Sweep *inspector_sweep(Inspector *inspector)
{
    static const CacheDef def = {make_sweep, free_sweep};
    return inspector_cached(inspector, &def);
}

/* Gives whether the kernels' measure is all that the caller needs. */
static bool measure_quickly(const CheckRow *row, const Inspection *inspection, double *measure)
{
    if (!occasion_turns_only_joints(inspection->occasion) || !row->measure_swept ||
        inspection_is_told(inspection) ||
        (row->turns_only_hands &&
         !posed_turns_only_hands(inspection->posed, inspection->character)))
        return false;
    *measure = row->measure_swept(inspector_sweep(inspection->inspector), inspection->character,
                                  inspection->posed);
    return inspection->measure_only || *measure <= inspection->limit;
}

Findings skin_inspect(const CheckRow *row, Inspection inspection)
{
    const SkinCheck *check = row->check;
    assert(skin_check_applies(check, inspection.occasion));
    assert((inspection.occasion == AT_REST) == (!inspection.posed && !inspection.playback));
    inspection.character = inspection.inspector->character;
    inspection.limit = skin_check_limit(check, inspection.character, inspection.occasion);
    Findings findings = {0};
    if (!check->needs_no_hands)
        findings.cannot_tell = inspection.inspector->cannot_tell ? inspection.inspector->cannot_tell
                                                                 : inspection.doubt;
    size_t told = inspection.report ? inspection.report->length : 0;
    if (!measure_quickly(row, &inspection, &findings.measure))
        (inspection.playback ? check->inspect_clip : check->inspect)(&inspection, &findings);
    if (!inspection.measure_only && inspection.occasion == IN_CLIP && inspection.posed)
        blame_played_faults(check, &inspection, &findings);
    if (!inspection.measure_only)
        findings_sort(&findings);
    /* A measure fails only under a property of its own. */
    findings.failed = !(findings.measure <= inspection.limit) &&
                      !(check->is_measure && shared_property(check, inspection.occasion));
    for (size_t i = 0; i < findings.count; i++) {
        Finding *finding = &findings.items[i];
        finding->fails = findings.failed && finding->rule->severity == SEVERITY_ERROR;
        finding->share = findings.measure / inspection.limit;
    }
    if (inspection.report && inspection.report->length == told)
        findings_add_report(inspection.character, &findings, inspection.report);
    return findings;
}

static bool is_made(const SkinCheck *check, const char *command, const Inspection *inspection)
{
    if (!skin_check_applies(check, inspection->occasion) ||
        !(inspection->playback ? check->inspect_clip : check->inspect) ||
        (check->spares_built_in_poses && inspection->occasion != IN_CLIP && inspection->pose &&
         inspection->pose->is_built_in))
        return false;
    if (command)
        return text_equal(check->command, command);
    if (inspection->occasion == IN_CLIP)
        return is_part_of_clips(check);
    /* Elsewhere a measure has its own property, and without a limit there is nothing to find. */
    return !check->is_measure ||
           skin_check_limit(check, inspection->inspector->character, inspection->occasion) < 1;
}

Findings skin_inspect_all(const char *command, Inspection inspection)
{
    Findings all = {0};
    Text *report = inspection.report;
    for (const CheckRow *row = skin_checks; row->check; row++) {
        if (!is_made(row->check, command, &inspection))
            continue;
        Text own = {0};
        inspection.report = report ? &own : NULL;
        Findings findings = skin_inspect(row, inspection);
        double usual = default_limit(row->check, inspection.inspector->character);
        if (!row->check->is_measure)
            all.measure = worse(all.measure, findings.measure == 0 ? 0 : findings.measure / usual);
        if (report && (inspection.is_verbose || findings.failed))
            text_add(report, text_string(&own));
        text_free(&own);
        findings_merge(&all, &findings);
    }
    return all;
}
