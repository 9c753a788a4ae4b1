#include "suites/skin/view.h"

#include "base/memory.h"
#include "harness/case.h"
#include "suites/skin/judge.h"

Cover cover_new(const Body *body, Moment moment)
{
    return (Cover){moment, NEW(bool, body->vertex_count), NEW(bool, body->node_count)};
}

void cover_add(const Body *body, const Cover *more, Cover *cover)
{
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        cover->vertices[vertex] |= more->vertices[vertex];
    for (size_t node = 0; node < body->node_count; node++)
        cover->nodes[node] |= more->nodes[node];
}

void cover_pack(const Body *body, const Cover *cover, Text *packed)
{
    pack_string(packed, cover->moment.pose);
    pack_string(packed, cover->moment.clip);
    text_add_bytes(packed, cover->vertices, body->vertex_count * sizeof(bool));
    text_add_bytes(packed, cover->nodes, body->node_count * sizeof(bool));
}

Cover cover_unpack(const Body *body, Unpacker *from)
{
    const char *pose = unpack_string(from);
    Cover cover = cover_new(body, (Moment){pose, unpack_string(from)});
    unpack_bytes(from, cover.vertices, body->vertex_count * sizeof(bool));
    unpack_bytes(from, cover.nodes, body->node_count * sizeof(bool));
    return cover;
}

void cover_free(Cover *cover)
{
    free(cover->vertices);
    free(cover->nodes);
}

/* Takes the focus. */
static SkinView *view_of(const Check *check, Focus *focus, bool takes_notes)
{
    const SkinFixture *whole = check->fixture;
    SkinView *view = NEW(SkinView, 1);
    *view = (SkinView){*check, *whole, *whole->character, focus};
    view->character.focus = view->focus;
    view->skin.character = &view->character;
    view->skin.inspector = inspector_new(&view->character);
    view->skin.sweep = inspector_sweep(view->skin.inspector);
    view->skin.notes = takes_notes ? &view->notes : NULL;
    view->check.fixture = &view->skin;
    /* The lanes hold the whole of the hands. */
    view->check.run_batch = NULL;
    return view;
}

SkinView *skin_view_new(const Check *check, const Region *only, const Region *except, size_t count,
                        bool takes_notes)
{
    const SkinFixture *whole = check->fixture;
    return view_of(check, focus_new(whole->character, only, except, count), takes_notes);
}

/* The covers that hold at that moment are the focus's last region. */
static SkinView *view_at(const Check *check, Focus *focus, Moment moment, const Cover *covers,
                         size_t count)
{
    const Body *body = ((const SkinFixture *)check->fixture)->character->body;
    const uint64_t bit = (uint64_t)1 << (FOCUS_MAX_REGIONS - 1);
    FOR_EACH (const Cover, cover, covers, count) {
        if (!moments_match(cover->moment, moment) && !moments_match(cover->moment, (Moment){0}))
            continue;
        for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
            focus->vertex_regions[vertex] |= cover->vertices[vertex] ? bit : 0;
        for (size_t node = 0; node < body->node_count; node++)
            focus->node_regions[node] |= cover->nodes[node] ? bit : 0;
    }
    SkinView *view = view_of(check, focus, false);
    view->moment = moment;
    return view;
}

SkinView *skin_view_outside(const Check *check, const Region *regions, size_t count,
                            const Cover *covers, size_t cover_count)
{
    const Character *character = ((const SkinFixture *)check->fixture)->character;
    SkinView *view = view_at(check, focus_new(character, NULL, regions, count), (Moment){0}, covers,
                             cover_count);
    FOR_EACH (const Cover, cover, covers, cover_count) {
        if (!check->fixed_cases || moments_match(cover->moment, (Moment){0}))
            continue;
        SkinView *own = view_at(check, focus_new(character, NULL, regions, count), cover->moment,
                                covers, cover_count);
        own->skin.at_moment = view->skin.at_moment;
        view->skin.at_moment = own;
    }
    return view;
}

void skin_view_free(SkinView *view)
{
    for (SkinView *next; view; view = next) {
        next = view->skin.at_moment;
        findings_free(&view->notes);
        inspector_free(view->skin.inspector);
        focus_free(view->focus);
        free(view);
    }
}

Inspector *skin_inspector_at(const SkinFixture *skin, Moment moment)
{
    for (const SkinView *view = skin->at_moment; view; view = view->skin.at_moment)
        if (moments_match(view->moment, moment))
            return view->skin.inspector;
    return skin->inspector;
}

static size_t count_of(const Body *body, RuleSubject subject)
{
    return subject == OF_VERTICES ? body->vertex_count : body->node_count;
}

bool *skin_view_faulty(const SkinView *view, RuleSubject subject)
{
    bool *faulty = NEW(bool, count_of(view->character.body, subject));
    for (size_t i = 0; i < view->notes.count; i++) {
        const Finding *finding = &view->notes.items[i];
        if (finding->rule->severity == SEVERITY_ERROR && finding->rule->subject == subject)
            for (size_t j = 0; j < finding->count; j++)
                faulty[finding->items[j]] = true;
    }
    return faulty;
}

int64_t skin_view_extent(const SkinView *view)
{
    int64_t count = 0;
    for (RuleSubject subject = OF_VERTICES; subject <= OF_BONES; subject++) {
        bool *faulty = skin_view_faulty(view, subject);
        for (size_t i = 0; i < count_of(view->character.body, subject); i++)
            count += faulty[i];
        free(faulty);
    }
    return count;
}

RegionMeasure skin_view_measure(const SkinView *view, const cJSON *input)
{
    Trial *trial = NEW(Trial, 1);
    trial_begin(trial, 0, view->check.property.limit, (Random){0});
    trial->source = SOURCE_STORED;
    trial->stored = input;
    view->check.run(&view->check, trial);
    trial_end(trial);
    const Case *record = &trial->record;
    RegionMeasure measure = {record->value, case_failed(record),
                             !record->adjusted && record->status != CASE_DISCARDED};
    free(trial);
    return measure;
}

RegionMeasure skin_measure_region(const Check *check, const cJSON *input, Region region)
{
    SkinView *view = skin_view_new(check, &region, NULL, 0, true);
    /* Waivers store the extent, so it is counted at the thresholds, whatever `limits` says. */
    view->character.limits = NULL;
    RegionMeasure measure = skin_view_measure(view, input);
    /* No seed chooses named poses and clips, so harm in any of them counts. */
    double worst = check->fixed_cases > 1 ? judge_every_case(&view->check) : -INFINITY;
    if (worst != -INFINITY)
        measure = (RegionMeasure){worse(measure.value, worst), true, measure.fits};
    measure.extent = skin_view_extent(view);
    skin_view_free(view);
    return measure;
}
