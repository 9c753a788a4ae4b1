#include "skin/faults/morph_blame.h"

#include "base/memory.h"

/* Of what the target that does most does. */
static const double guilty_share = 1.0 / 3;

static double parting_cm(const MorphWeight *weight, Edge ends)
{
    return fabs(weight->change) * vec3_distance(morph_offset_cm(weight->morph, ends.a),
                                                morph_offset_cm(weight->morph, ends.b));
}

static void add_once(MorphBlame *blame, const Morph *morph)
{
    for (size_t i = 0; i < blame->count; i++)
        if (blame->named[i] == morph)
            return;
    if (blame->count < MOST_MORPHS_NAMED)
        blame->named[blame->count++] = morph;
    else
        blame->has_more = true;
}

void morph_blame_add(MorphBlame *blame, const Posed *posed, Edge ends)
{
    double most_cm = 0;
    FOR_EACH (const MorphWeight, weight, posed->morphs, posed->morph_count)
        most_cm = fmax(most_cm, parting_cm(weight, ends));
    FOR_EACH (const MorphWeight, weight, posed->morphs, posed->morph_count)
        if (parting_cm(weight, ends) >= guilty_share * most_cm)
            add_once(blame, weight->morph);
}

void morph_blame_tell(const MorphBlame *blame, const Body *body, Text *text)
{
    text_add(text, blame->count > 1 ? "morph targets" : "morph target");
    for (size_t i = 0; i < blame->count; i++) {
        const Morph *morph = blame->named[i];
        bool is_last = i + 1 == blame->count;
        text_add(text, i == 0 ? " " : is_last && !blame->has_more ? " and " : ", ");
        if (morph->name)
            text_addf(text, "'%s'", morph->name);
        else
            text_addf(text, "%zu", morph->index);
        if (is_last || blame->named[i + 1]->node != morph->node)
            text_addf(text, " of %s", body->nodes[morph->node].name);
    }
    text_add(text, blame->has_more ? " and others" : "");
}
