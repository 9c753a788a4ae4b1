#include "harness/shrink.h"

#include <math.h>

#include "base/memory.h"

enum { MAX_TRIES = 4000, MAX_PASSES = 6, MAX_GRIDS = 48 };

typedef struct Shrinker {
    Case *best;
    Case candidate;
    ShrinkTest *test;
    void *context;
    int tries;
    bool stop, improved;
} Shrinker;

/* Multiples of 1 or 5 times a power of ten. */
typedef struct Grid {
    int factor, exponent;
} Grid;

static double grid_value(Grid grid, double multiple)
{
    /* Dividing gives the double nearest to a decimal such as 0.3; multiplying by 0.1 does not. */
    double power = pow(10, abs(grid.exponent));
    return grid.exponent < 0 ? multiple * grid.factor / power : multiple * grid.factor * power;
}

static Grid grid_finer(Grid grid)
{
    return grid.factor == 1 ? (Grid){5, grid.exponent - 1} : (Grid){1, grid.exponent};
}

static bool try_candidate(Shrinker *shrinker)
{
    shrinker->stop |= ++shrinker->tries > MAX_TRIES;
    if (shrinker->stop)
        return false;
    const Case *record = shrinker->test(shrinker->context, &shrinker->candidate, &shrinker->stop);
    if (!record)
        return false;
    case_copy(shrinker->best, record);
    shrinker->improved = true;
    return true;
}

static bool try_value(Shrinker *shrinker, int index, double value)
{
    const Draw *draw = &shrinker->best->draws[index];
    if (value == draw->value)
        return true;
    if (value < draw->low || value > draw->high)
        return false;
    case_copy(&shrinker->candidate, shrinker->best);
    shrinker->candidate.draws[index].value = value;
    return try_candidate(shrinker);
}

/* Most draws of a long input do not matter, so they are cleared many at a time. */
static void clear_runs(Shrinker *shrinker)
{
    for (int length = shrinker->best->draw_count; length > 0; length /= 2) {
        for (int first = 0; first < shrinker->best->draw_count; first += length) {
            Case *candidate = &shrinker->candidate;
            case_copy(candidate, shrinker->best);
            bool changed = false;
            for (int i = first; i < first + length && i < candidate->draw_count; i++) {
                Draw *draw = &candidate->draws[i];
                if (draw->kind < DRAW_FIXED && draw->value != draw_simplest(draw)) {
                    draw->value = draw_simplest(draw);
                    changed = true;
                }
            }
            if (changed)
                try_candidate(shrinker);
        }
    }
}

/* Bisects between a multiple that fails and the one nearest the draw's simplest value. */
static void lower_on_grid(Shrinker *shrinker, int index, Grid grid, double failing)
{
    double simplest = draw_simplest(&shrinker->best->draws[index]) / grid_value(grid, 1);
    double passing = failing > simplest ? ceil(simplest) - 1 : floor(simplest) + 1;
    while (fabs(failing - passing) > 1 && !shrinker->stop) {
        double middle = passing + trunc((failing - passing) / 2);
        if (middle == passing || middle == failing)
            break;
        if (try_value(shrinker, index, grid_value(grid, middle)))
            failing = middle;
        else
            passing = middle;
    }
}

static void round_draw(Shrinker *shrinker, int index)
{
    Draw draw = shrinker->best->draws[index];
    if (draw.kind == DRAW_FIXED || draw.value == draw_simplest(&draw))
        return;
    /* No variant is simpler than another, except the usual one. */
    if (draw.kind == DRAW_LASTING) {
        try_value(shrinker, index, 0);
        return;
    }
    Grid grid = {1, 0};
    /* The coarsest grid has a few points in range; a coarser one would offer only the ends. */
    if (draw.kind != DRAW_WHOLE)
        grid.exponent = (int)floor(log10(fmax(fmax(fabs(draw.low), fabs(draw.high)), 1e-300) / 3));
    for (int level = 0; level < MAX_GRIDS && !shrinker->stop; level++, grid = grid_finer(grid)) {
        double position = draw.value / grid_value(grid, 1), nearest = round(position);
        double other = nearest + (position > nearest ? 1 : -1);
        const double multiples[] = {nearest, other};
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            if (try_value(shrinker, index, grid_value(grid, multiples[i]))) {
                if (index < shrinker->best->draw_count)
                    lower_on_grid(shrinker, index, grid, multiples[i]);
                return;
            }
        }
    }
}

void shrink(Case *failure, ShrinkTest *test, void *context)
{
    Shrinker *shrinker = NEW(Shrinker, 1);
    shrinker->best = failure;
    shrinker->test = test;
    shrinker->context = context;
    for (int pass = 0; pass < MAX_PASSES && !shrinker->stop; pass++) {
        shrinker->improved = false;
        clear_runs(shrinker);
        for (int i = 0; i < failure->draw_count; i++)
            round_draw(shrinker, i);
        if (!shrinker->improved)
            break;
    }
    free(shrinker);
}
