/* A skin check narrowed to a region of its body, or to what lies outside some. */
#pragma once

#include "base/pack.h"
#include "skin/character/region.h"
#include "suites/skin/fixture.h"

/* The skin and bones that waived findings take out of a check: at one pose or clip, or always. */
typedef struct Cover {
    Moment moment;
    bool *vertices, *nodes;
} Cover;

/* An empty one. */
Cover cover_new(const Body *body, Moment moment);
void cover_add(const Body *body, const Cover *more, Cover *cover);
void cover_pack(const Body *body, const Cover *cover, Text *packed);
Cover cover_unpack(const Body *body, Unpacker *from);
void cover_free(Cover *cover);

/* It borrows from the check's fixture, which must outlive it. */
typedef struct SkinView {
    Check check;
    SkinFixture skin;
    Character character;
    Focus *focus;
    Findings notes;
    Moment moment; /* of one that is in `skin.at_moment` */
} SkinView;

/* As focus_new. With `takes_notes` it gathers what its cases find. */
SkinView *skin_view_new(const Check *check, const Region *only, const Region *except, size_t count,
                        bool takes_notes);
/* The same outside the regions and the covers. */
SkinView *skin_view_outside(const Check *check, const Region *regions, size_t count,
                            const Cover *covers, size_t cover_count);
void skin_view_free(SkinView *view);
/* The inspector that judges that moment. */
Inspector *skin_inspector_at(const SkinFixture *skin, Moment moment);

/* Marks the vertices, or the nodes, that its notes have at fault, as a new array. */
bool *skin_view_faulty(const SkinView *view, RuleSubject subject);
/* How many of both. */
int64_t skin_view_extent(const SkinView *view);

typedef struct RegionMeasure {
    double value;
    bool failed;
    bool fits;      /* the input is one of the property's cases, and could be judged */
    int64_t extent; /* the vertices and bones at fault */
} RegionMeasure;

/* Runs a stored input in this process, on a view that takes notes, which it leaves there. */
RegionMeasure skin_view_measure(const SkinView *view, const cJSON *input);
/* What a stored input measures within the region; of named poses or clips, the worst. */
RegionMeasure skin_measure_region(const Check *check, const cJSON *input, Region region);

/* The region of the faults that `input` shows outside `except`: those at `*side`, or if that is
 * unknown at the hand that is worse. It gives the bones as a new array, or NULL for no fault. Other
 * poses break more of the same spot, so faults that they add and that touch these are included. */
cJSON *skin_find_region(const Check *check, const cJSON *input, const Region *except, size_t count,
                        HandSide *side);
