/* Conjugate gradients on a graph Laplacian, preconditioned by the modified incomplete Cholesky
 * factor that changes only the diagonal. Every stiffness is positive, so the factor exists and a
 * solution stays within its boundary values, which cotangent weights cannot promise on a scanned
 * mesh. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/repair_stages.h"

enum { MAX_ITERATIONS = 5000 };
/* Of the preconditioned residual's norm, relative to the first. */
static const double tolerance = 1e-5;

typedef struct Link {
    uint32_t row; /* an earlier one */
    float stiffness;
} Link;

struct Laplacian {
    size_t count;
    size_t *start;
    Link *links;
    double *diagonal, *inverse_pivot;
    double *residual, *direction, *scratch;
};

/* A short edge is stiff, so near-duplicates get near-equal weights and do not stretch. */
double laplacian_stiffness(const Surface *surface, uint32_t a, uint32_t b)
{
    double size = surface->character->size;
    return (float)(size / fmax(vec3_distance(surface->at_cm[a], surface->at_cm[b]), 1e-3 * size));
}

double laplacian_hold(const Surface *surface, uint32_t point, double fade_cm)
{
    double size = surface->character->size, sum_cm = 1e-3 * size;
    IndexList around = weld_neighbours(&surface->graph, point);
    for (size_t i = 0; i < around.count; i++)
        sum_cm += vec3_distance(surface->at_cm[point], surface->at_cm[around.items[i]]);
    return size * sum_cm / (4 * fade_cm * fade_cm);
}

/* The fill-in that the factor drops goes to its diagonal, so that it is nearly exact for smooth
 * errors, which are the slow ones on a dense mesh. */
static void factorise(Laplacian *laplacian)
{
    static const double kept_fill = 0.98;           /* with all of it, a pivot may all but vanish */
    double *onward = NEW(double, laplacian->count); /* each row's stiffness to later rows */
    FOR_EACH (const Link, link, laplacian->links, laplacian->start[laplacian->count])
        onward[link->row] += link->stiffness;
    for (size_t row = 0; row < laplacian->count; row++) {
        double pivot = laplacian->diagonal[row];
        for (size_t i = laplacian->start[row]; i < laplacian->start[row + 1]; i++) {
            Link link = laplacian->links[i];
            pivot -= laplacian->inverse_pivot[link.row] * link.stiffness *
                     lerp(link.stiffness, onward[link.row], kept_fill);
        }
        laplacian->inverse_pivot[row] = 1 / fmax(pivot, 1e-9 * laplacian->diagonal[row]);
    }
    free(onward);
}

Laplacian *laplacian_new(const Surface *surface, const uint32_t *points, size_t count,
                         const double *hold, uint32_t *row_of)
{
    size_t most = 0, used = 0;
    for (size_t row = 0; row < count; row++)
        most += weld_neighbours(&surface->graph, points[row]).count;
    Laplacian *laplacian = NEW(Laplacian, 1);
    *laplacian = (Laplacian){count,
                             NEW(size_t, count + 1),
                             NEW(Link, most / 2),
                             memory_copy(hold, count, sizeof(double)),
                             NEW(double, count),
                             NEW(double, count),
                             NEW(double, count),
                             NEW(double, count)};
    for (size_t row = 0; row < count; row++) {
        IndexList around = weld_neighbours(&surface->graph, points[row]);
        for (size_t i = 0; i < around.count; i++) {
            if (!row_of[around.items[i]])
                continue;
            Link link = {row_of[around.items[i]] - 1,
                         (float)laplacian_stiffness(surface, points[row], around.items[i])};
            laplacian->links[used++] = link;
            laplacian->diagonal[row] += link.stiffness;
            laplacian->diagonal[link.row] += link.stiffness;
        }
        laplacian->start[row + 1] = used;
        row_of[points[row]] = (uint32_t)row + 1;
    }
    for (size_t row = 0; row < count; row++)
        row_of[points[row]] = 0;
    factorise(laplacian);
    return laplacian;
}

void laplacian_free(Laplacian *laplacian)
{
    free(laplacian->start);
    free(laplacian->links);
    free(laplacian->diagonal);
    free(laplacian->inverse_pivot);
    free(laplacian->residual);
    free(laplacian->direction);
    free(laplacian->scratch);
    free(laplacian);
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void multiply(const Laplacian *laplacian, const double *x, double *product)
{
    for (size_t row = 0; row < laplacian->count; row++) {
        double sum = laplacian->diagonal[row] * x[row];
        for (size_t i = laplacian->start[row]; i < laplacian->start[row + 1]; i++) {
            Link link = laplacian->links[i];
            sum -= link.stiffness * x[link.row];
            product[link.row] -= link.stiffness * x[row];
        }
        product[row] = sum;
    }
}

/* Solves (P − L) P⁻¹ (P − Lᵀ) z = r, with P the pivots and L the links. */
static void precondition(const Laplacian *laplacian, const double *r, double *z)
{
    const double *inverse = laplacian->inverse_pivot;
    for (size_t row = 0; row < laplacian->count; row++) {
        double sum = r[row];
        for (size_t i = laplacian->start[row]; i < laplacian->start[row + 1]; i++)
            sum += laplacian->links[i].stiffness * z[laplacian->links[i].row];
        z[row] = sum * inverse[row];
    }
    for (size_t row = laplacian->count; row-- > 0;)
        for (size_t i = laplacian->start[row]; i < laplacian->start[row + 1]; i++) {
            Link link = laplacian->links[i];
            z[link.row] += inverse[link.row] * link.stiffness * z[row];
        }
}

void laplacian_solve(Laplacian *laplacian, const double *load, double *x)
{
    size_t count = laplacian->count;
    double *r = laplacian->residual, *direction = laplacian->direction,
           *scratch = laplacian->scratch;
    memset(x, 0, count * sizeof *x);
    memcpy(r, load, count * sizeof *r);
    precondition(laplacian, r, direction);
    double size = dot(r, direction, count), goal = size * tolerance * tolerance;
    for (int iteration = 0; iteration < MAX_ITERATIONS && size > goal; iteration++) {
        multiply(laplacian, direction, scratch);
        double step = size / dot(direction, scratch, count), before = size;
        for (size_t i = 0; i < count; i++) {
            x[i] += step * direction[i];
            r[i] -= step * scratch[i];
        }
        precondition(laplacian, r, scratch);
        size = dot(r, scratch, count);
        for (size_t i = 0; i < count; i++)
            direction[i] = scratch[i] + size / before * direction[i];
    }
}
