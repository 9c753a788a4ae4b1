/* The kernels, written once for any width of vector. The file that includes this defines WIDTH,
 * the type Floats, the attribute TARGET, and splat, multiply_add, root and lanes_not_below. */
#pragma once

#include <string.h>

#include "skin/kernels/lanes_layout.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 12")

typedef int32_t Bits __attribute__((vector_size(sizeof(Floats))));

typedef struct Skinner {
    const Floats *matrices;
    const uint32_t *bones;
    const float *factors;
    const uint32_t *row_of; /* NULL when each slot has its own */
    float *rows_cm;
} Skinner;

INLINE void add_column(const int count, Floats sums[][3], const Floats *column,
                       const float *factors)
{
    Floats x = column[0], y = column[1], z = column[2];
    UNROLLED
    for (int i = 0; i < count; i++) {
        Floats factor = splat(factors[i]);
        sums[i][0] = multiply_add(x, factor, sums[i][0]);
        sums[i][1] = multiply_add(y, factor, sums[i][1]);
        sums[i][2] = multiply_add(z, factor, sums[i][2]);
    }
}

/* Each column of a matrix is loaded once for the whole tile, whose sums stay in registers. The
 * multipliers are the bottleneck. Weights that sum to 1 spare them a column: the sums start at the
 * first bone's origin, and the other origins are taken from there. */
INLINE void blend(const int count, const bool normalised, const Skinner *at, const Tile *tile,
                  const float *factors, size_t stride, Floats sums[][3])
{
    enum { ORIGIN = 9 };
    const uint32_t *bones = at->bones + tile->first_bone, bone_count = tile->bone_count;
    const Floats *base = at->matrices + (size_t)bones[0] * MATRIX_FLOATS + ORIGIN;
    UNROLLED
    for (int i = 0; i < 3 * count; i++)
        sums[i / 3][i % 3] = normalised ? base[i % 3] : splat(0);
    for (uint32_t bone = 0; bone < bone_count; bone++, factors += MATRIX_COLUMNS * stride) {
        const Floats *matrix = at->matrices + (size_t)bones[bone] * MATRIX_FLOATS;
        __builtin_prefetch(factors + FACTORS_AHEAD);
        UNROLLED
        for (int column = 0; column < 3; column++)
            add_column(count, sums, matrix + 3 * column, factors + column * stride);
        const Floats *origin = matrix + ORIGIN;
        if (!normalised)
            add_column(count, sums, origin, factors + 3 * stride);
        else if (bone > 0)
            add_column(count, sums,
                       (Floats[]){origin[0] - base[0], origin[1] - base[1], origin[2] - base[2]},
                       factors + 3 * stride);
    }
}

INLINE void skin_tile(const int count, const bool normalised, const Skinner *at, const Tile *tile)
{
    Floats sums[TILE_VERTICES][3];
    size_t slot = tile->first_slot;
    blend(count, normalised, at, tile, at->factors + tile->first_factor, (size_t)count, sums);
    UNROLLED
    for (int i = 0; i < count; i++, slot++) {
        Floats *row_cm =
            (Floats *)(at->rows_cm + (at->row_of ? at->row_of[slot] : slot * 3 * WIDTH));
        row_cm[0] = sums[i][0];
        row_cm[1] = sums[i][1];
        row_cm[2] = sums[i][2];
    }
}

INLINE void skin_tiles(const bool normalised, const Skinner *at, const Tile *tile, size_t count)
{
    for (; count > 0; count--, tile++) {
        if (tile->vertex_count == TILE_VERTICES)
            skin_tile(TILE_VERTICES, normalised, at, tile);
        else if (tile->vertex_count == 3)
            skin_tile(3, normalised, at, tile);
        else if (tile->vertex_count == 2)
            skin_tile(2, normalised, at, tile);
        else
            skin_tile(1, normalised, at, tile);
    }
}

/* Kept out of line, so that it has every register. */
TARGET __attribute__((noinline)) static void skin_run(const SkinPlan *plan, const Skinner *skinner,
                                                      size_t first_tile, size_t count)
{
    const Skinner at = *skinner;
    if (plan->normalised)
        skin_tiles(true, &at, plan->tiles + first_tile, count);
    else
        skin_tiles(false, &at, plan->tiles + first_tile, count);
}

TARGET static void skin(const SkinPlan *plan, const float *matrices, float *positions_cm)
{
    Skinner at = {(const Floats *)matrices, plan->bones, plan->factors, NULL, positions_cm};
    if (plan->tile_count > 0)
        skin_run(plan, &at, 0, plan->tile_count);
}

/* One slot, out of its turn. */
INLINE void skin_slot(const SkinPlan *plan, const Skinner *at, uint32_t slot, Floats position[][3])
{
    const Tile *tile = &plan->tiles[plan->tile_of[slot]];
    blend(1, false, at, tile, at->factors + tile->first_factor + (slot - tile->first_slot),
          tile->vertex_count, position);
}

typedef struct Screen {
    float (*anchors_cm)[3];
    Floats margin_cm;
    Floats bar;     /* a strain that some span surely has, or 0 */
    Floats slack;   /* more than the margin can be worth to any span's strain */
    Floats low_bar; /* the bar less the slack, or NaN where that is negative */
} Screen;

INLINE Floats squared_length(const Screen *screen, const float *rows_cm, size_t a, size_t b,
                             const bool anchored)
{
    const Floats *from_cm = (const Floats *)(rows_cm + a);
    Floats step[3];
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        step[axis] = from_cm[axis] - (anchored ? splat(screen->anchors_cm[b][axis])
                                               : ((const Floats *)(rows_cm + b))[axis]);
    return multiply_add(step[0], step[0], multiply_add(step[1], step[1], step[2] * step[2]));
}

/* Holds wherever lanes_in_doubt does, and is cheaper. */
INLINE bool may_be_in_doubt(const Screen *screen, const Span *span, Floats squared)
{
    Floats safe_cm = multiply_add(screen->low_bar, splat(span->allowance_cm), splat(span->rest_cm));
    return lanes_not_below(squared, safe_cm * safe_cm) != 0;
}

/* The lanes in which the span is not surely under the bar, as bits. NaN is not. */
INLINE uint32_t lanes_in_doubt(const Screen *screen, const Span *span, Floats squared)
{
    Floats safe_cm = multiply_add(screen->bar, splat(span->allowance_cm),
                                  splat(span->rest_cm) - screen->margin_cm);
    /* The square keeps its sign, so no length is under a negative one. */
    return lanes_not_below(squared, safe_cm * (Floats)((Bits)safe_cm & INT32_MAX));
}

INLINE void raise_bar(Screen *screen, const Span *span, Floats squared)
{
    Floats least =
        (root(squared) - screen->margin_cm - splat(span->rest_cm)) / splat(span->allowance_cm);
    Bits higher = least > screen->bar;
    screen->bar = (Floats)(((Bits)least & higher) | ((Bits)screen->bar & ~higher));
    Floats low_bar = screen->bar - screen->slack;
    screen->low_bar = (Floats)((Bits)low_bar | (low_bar < splat(0)));
}

INLINE void try_last_worst(const SkinPlan *plan, const Skinner *at, const SpanList *list,
                           Screen *screen, const bool anchored)
{
    for (int i = 0; i < LANE_COUNT; i++) {
        const Span *span = &list->items[list->last_worst[i]];
        const SpanSource *source = &list->sources[list->last_worst[i]];
        Floats ends_cm[2 * 3];
        skin_slot(plan, at, source->later_slot, (Floats(*)[3])ends_cm);
        if (!anchored)
            skin_slot(plan, at, source->earlier_slot, (Floats(*)[3])(ends_cm + 3));
        raise_bar(screen, span,
                  squared_length(screen, (const float *)ends_cm, 0, anchored ? span->b : 3 * WIDTH,
                                 anchored));
    }
}

INLINE size_t screen_spans(const SkinPlan *plan, const Skinner *at, const SpanList *list,
                           Screen *screen, const LaneScratch *scratch, const bool anchored)
{
    const Span *spans = list->items, *span = spans;
    const float *rows_cm = at->rows_cm;
    Suspect *suspects = scratch->suspects;
    Floats *squares = (Floats *)scratch->squares;
    size_t count = 0, kept = 0;
    try_last_worst(plan, at, list, screen, anchored);
    for (size_t tile = 0; tile < plan->tile_count; tile += STAGE_TILES) {
        size_t left = plan->tile_count - tile;
        skin_run(plan, at, tile, left < STAGE_TILES ? left : STAGE_TILES);
        for (const Span *end = spans + list->stage_ends[tile / STAGE_TILES]; span < end; span++) {
            Floats squared = squared_length(screen, rows_cm, span->a, span->b, anchored);
            if (__builtin_expect(may_be_in_doubt(screen, span, squared), 0)) {
                raise_bar(screen, span, squared);
                squares[count] = squared;
                suspects[count++].span = (uint32_t)(span - spans);
            }
        }
    }
    /* Most of them fall under the final bar. */
    for (size_t i = 0; i < count; i++) {
        uint32_t lanes = lanes_in_doubt(screen, &spans[suspects[i].span], squares[i]);
        suspects[kept] = (Suspect){suspects[i].span, lanes};
        kept += lanes != 0;
    }
    return kept;
}

TARGET static size_t sift_spans(const SkinPlan *plan, const float *matrices, const SpanList *list,
                                const float *safe_cm2, const LaneScratch *scratch)
{
    Skinner at = {(const Floats *)matrices, plan->bones, plan->factors, list->row_of,
                  scratch->rows_cm};
    const Span *spans = list->items;
    size_t count = 0;
    for (size_t tile = 0, i = 0; tile < plan->tile_count; tile += STAGE_TILES) {
        size_t left = plan->tile_count - tile;
        skin_run(plan, &at, tile, left < STAGE_TILES ? left : STAGE_TILES);
        for (size_t end = list->stage_ends[tile / STAGE_TILES]; i < end; i++) {
            Floats squared = squared_length(NULL, at.rows_cm, spans[i].a, spans[i].b, false);
            uint32_t lanes = lanes_not_below(squared, splat(safe_cm2[i]));
            if (__builtin_expect(lanes != 0, 0)) {
                ((Floats *)scratch->squares)[count] = squared;
                scratch->suspects[count++] = (Suspect){(uint32_t)i, lanes};
            }
        }
    }
    return count;
}

/* Of the blended matrix of one of the tile's vertices. */
INLINE Floats blended_determinant(const SkinPlan *plan, const Floats *matrices, const Tile *tile,
                                  size_t vertex)
{
    const float *weight =
        plan->factors + tile->first_factor + 3 * (size_t)tile->vertex_count + vertex;
    Floats m[9] = {0};
    for (uint32_t bone = 0; bone < tile->bone_count; bone++) {
        const Floats *matrix =
            matrices + (size_t)plan->bones[tile->first_bone + bone] * MATRIX_FLOATS;
        Floats factor = splat(weight[(size_t)bone * MATRIX_COLUMNS * tile->vertex_count]);
        UNROLLED
        for (int i = 0; i < 9; i++)
            m[i] = multiply_add(matrix[i], factor, m[i]);
    }
    return multiply_add(
        m[0], m[4] * m[8] - m[5] * m[7],
        multiply_add(m[1], m[5] * m[6] - m[3] * m[8], m[2] * (m[3] * m[7] - m[4] * m[6])));
}

TARGET static size_t sift_volumes(const SkinPlan *plan, const float *matrices, const float *scales,
                                  Suspect *suspects)
{
    size_t count = 0;
    for (const Tile *tile = plan->tiles; tile < plan->tiles + plan->tile_count; tile++)
        for (uint32_t i = 0; tile->bone_count > 1 && i < tile->vertex_count; i++) {
            uint32_t slot = tile->first_slot + i;
            Floats volume = blended_determinant(plan, (const Floats *)matrices, tile, i);
            uint32_t lanes = lanes_not_below(splat(1), volume * splat(scales[slot]));
            if (__builtin_expect(lanes != 0, 0))
                suspects[count++] = (Suspect){slot, lanes};
        }
    return count;
}

TARGET static size_t screen(const SkinPlan *plan, const float *matrices, const SpanList *spans,
                            const float *margins_cm, const LaneScratch *scratch)
{
    Floats margin_cm;
    memcpy(&margin_cm, margins_cm, sizeof margin_cm);
    Skinner at = {(const Floats *)matrices, plan->bones, plan->factors, spans->row_of,
                  scratch->rows_cm};
    Screen state = {spans->anchors_cm, margin_cm, splat(0),
                    margin_cm * splat(2 / spans->least_allowance_cm)};
    return spans->anchors_cm ? screen_spans(plan, &at, spans, &state, scratch, true)
                             : screen_spans(plan, &at, spans, &state, scratch, false);
}
