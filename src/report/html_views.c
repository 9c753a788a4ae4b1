/* The pictures on a card: turntables for src/report/viewer, and the stills that stand in for them.
 */
#include "base/base64.h"
#include "base/memory.h"
#include "picture/turntable.h"
#include "report/html.h"

static void add_turntable(Page *page, const Text *bytes)
{
    page_add(page, "<script type=\"application/octet-stream\" class=\"turntable\">");
    base64_add(&page->html, bytes);
    page_add(page, "</script>\n");
}

static void add_stored(Page *page, const Illustration *one)
{
    Text bytes = {0};
    store_load_blob(page->report->store, one->blob_id, &bytes, &page->error);
    if (one->kind == ILLUSTRATION_TURNTABLE)
        add_turntable(page, &bytes);
    else
        page_add_file(page, "still.jpg", one->caption, &bytes);
    text_free(&bytes);
}

/* The gate's view of what moved on the same arm, or NULL. */
static const Text *baseline_of(const Comparison *comparison, const StoredFinding *finding)
{
    PartSet named = part_set_named(finding->where);
    const Text *found = NULL;
    FOR_EACH (const Change, change, comparison->changes, comparison->change_count) {
        if (!change->turntable.length || !change->parts || !text_equal(change->body, finding->body))
            continue;
        if (change->parts & named)
            return &change->turntable;
        if (!found && (!named || part_side(__builtin_ctzll(change->parts)) ==
                                     part_side(__builtin_ctzll(named))))
            found = &change->turntable;
    }
    return found;
}

static bool is_first_of_body(const StoredFindings *findings, const StoredFinding *finding)
{
    for (const StoredFinding *earlier = findings->items; earlier < finding; earlier++)
        if (text_equal(earlier->body, finding->body))
            return false;
    return true;
}

static bool is_first_of_property(const StoredFindings *findings, const StoredFinding *finding)
{
    for (const StoredFinding *earlier = findings->items; earlier < finding; earlier++)
        if (text_equal(earlier->body, finding->body) &&
            cJSON_Compare(earlier->properties->child, finding->properties->child, true))
            return false;
    return true;
}

static void add_left_out(Page *page)
{
    page_add(page,
             "<p class=\"views left-out\">Its pictures are left out, to keep this page small. "
             "A run of fewer bodies has room for more.</p>\n");
}

static void add_illustrations(Page *page, const StoredFinding *finding, const Illustrations *own)
{
    const Report *report = page->report;
    bool leads = stored_finding_is_error(finding) && is_first_of_body(&report->findings, finding);
    if (!page_affords(page, leads ? PURSE_LEADS : PURSE_STILLS,
                      illustrations_size(own, ILLUSTRATION_STILL))) {
        add_left_out(page);
        return;
    }
    const Text *baseline = report->comparison ? baseline_of(report->comparison, finding) : NULL;
    bool turns = page_affords(page, leads ? PURSE_LEADS : PURSE_REST,
                              illustrations_size(own, ILLUSTRATION_TURNTABLE));
    page_add(page, "<div class=\"views\">");
    FOR_EACH (const Illustration, one, own->items, own->count)
        if (turns && one->kind == ILLUSTRATION_TURNTABLE)
            add_stored(page, one);
    if (turns && baseline)
        add_turntable(page, baseline);
    page_add(page, "<div class=\"stills\">");
    FOR_EACH (const Illustration, one, own->items, own->count)
        if (one->kind == ILLUSTRATION_STILL)
            add_stored(page, one);
    page_add(page, "</div></div>\n");
}

void html_add_finding_views(Page *page, const StoredFinding *finding, const Result *result)
{
    Illustrations own = illustrations_of(&page->report->illustrations, finding);
    if (own.count)
        add_illustrations(page, finding, &own);
    else if (result && stored_finding_is_error(finding) &&
             is_first_of_property(&page->report->findings, finding))
        html_add_result_views(page, result);
    else if (page->is_crowded && cJSON_GetArraySize(finding->bones))
        add_left_out(page);
}

void html_add_result_views(Page *page, const Result *result)
{
    const Result *pictured =
        html_has_picture(result) ? result : html_picture_of_place(page, result);
    ResultList whole = {0};
    const Example *worst = pictured && html_load_result(page, pictured, &whole)
                               ? result_worst_example(whole.results)
                               : NULL;
    const Attachment *files = worst ? worst->explanation.attachments : NULL;
    size_t count = worst ? worst->explanation.attachment_count : 0, size = 0;
    FOR_EACH (const Attachment, file, files, count)
        if (html_is_picture(file) || text_equal(file->name, TURNTABLE_FILE))
            size += file->bytes.length;
    if (size && page_affords(page, PURSE_LEADS, size)) {
        page_add(page, "<div class=\"views\">");
        FOR_EACH (const Attachment, file, files, count) {
            if (!text_equal(file->name, TURNTABLE_FILE))
                continue;
            add_turntable(page, &file->bytes);
            page_add(page, "<p class=\"about\">{}</p>", file->caption);
        }
        page_add(page, "<div class=\"stills\">");
        FOR_EACH (const Attachment, file, files, count)
            if (html_is_picture(file))
                page_add_file(page, file->name, file->caption, &file->bytes);
        page_add(page, "</div></div>\n");
    } else if (size) {
        add_left_out(page);
    }
    result_list_free(&whole);
}

void html_add_change_views(Page *page, const Change *change)
{
    if (!change->picture.length)
        return;
    page_add(page, "<div class=\"views compared\">");
    if (change->turntable.length)
        add_turntable(page, &change->turntable);
    page_add(page, "<div class=\"stills\">");
    page_add_file(page, "moved.png", "Before, and after.", &change->picture);
    page_add(page, "</div></div>\n");
}
