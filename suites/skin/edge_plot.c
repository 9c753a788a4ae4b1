#include "suites/skin/edge_plot.h"

#include "base/memory.h"
#include "skin/faults/stretch.h"

enum { COLUMNS = 48, ROWS = 36 };

/* The third column of edge_lengths.gp. */
typedef enum PlotRow { ROW_SOUND, ROW_TORN, ROW_LIMIT } PlotRow;

static bool measure_edge(const SkinFixture *skin, const Posed *posed, size_t index,
                         EdgeStretch *edge)
{
    Edge ends = {skin->sweep->edges[index].a, skin->sweep->edges[index].b};
    return stretch_of_edge(skin->character, posed->vertices_cm, ends, edge) &&
           isfinite(edge->strain);
}

/* One edge for each cell of a grid keeps every outlier, and the plot small. */
void attach_edge_plot(Trial *trial, const SkinFixture *skin, const Posed *posed)
{
    EdgeStretch edge;
    double rest_cm = 0, strain = 1;
    for (size_t i = 0; i < skin->sweep->edge_count; i++)
        if (measure_edge(skin, posed, i, &edge))
            rest_cm = fmax(rest_cm, edge.rest_cm), strain = fmax(strain, edge.strain);
    if (!(rest_cm > 0))
        return;
    bool taken[2][COLUMNS + 1][ROWS + 1] = {0};
    Text rows = {0};
    for (size_t i = 0; i < skin->sweep->edge_count; i++) {
        if (!measure_edge(skin, posed, i, &edge))
            continue;
        PlotRow kind = edge_is_torn(&edge) ? ROW_TORN : ROW_SOUND;
        edge.strain = fmax(edge.strain, 0);
        bool *cell = &taken[kind][(int)(edge.rest_cm / rest_cm * COLUMNS)]
                           [(int)(edge.strain / strain * ROWS)];
        if (!*cell)
            text_addf(&rows, "%.5g %.5g %d\n", edge.rest_cm, edge.strain, kind);
        *cell = true;
    }
    text_addf(&rows, "0 1 %d\n%.5g 1 %d\n", ROW_LIMIT, rest_cm, ROW_LIMIT);
    trial_attach_plot(trial, "edge_lengths",
                      "The judged edges in this pose. Edges that nearly coincide share a mark.",
                      text_string(&rows));
    text_free(&rows);
}
