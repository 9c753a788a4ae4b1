#include "skin/body/weld.h"

#include <criterion/criterion.h>

#include "base/memory.h"
#include "skin/character/character.h"

/* Numbers the groups by flooding, testing every pair. */
static uint32_t *flood(const Vec3 *points, uint32_t count, double distance)
{
    uint32_t *group = NEW(uint32_t, count), *queue = NEW(uint32_t, count), groups = 0;
    for (uint32_t first = 0; first < count; first++) {
        if (group[first])
            continue;
        group[queue[0] = first] = ++groups;
        for (uint32_t at = 0, end = 1; at < end; at++)
            for (uint32_t other = 0; other < count; other++)
                if (!group[other] && vec3_distance(points[queue[at]], points[other]) <= distance)
                    group[queue[end++] = other] = groups;
    }
    free(queue);
    return group;
}

Test(weld, agrees_with_testing_every_pair)
{
    enum { COUNT = 2000 };
    Vec3 *points = NEW(Vec3, COUNT);
    for (int i = 0; i < COUNT; i++)
        points[i] = vec3_scale(vec3(sin(i * i), sin(3.1 * i * i + 1), sin(7.3 * i * i + 2)), 12);
    uint32_t *expected = flood(points, COUNT, 1);
    Weld weld;
    weld_init(&weld, points, COUNT, 1, NULL);
    cr_expect(weld.group_count > COUNT / 10 && weld.group_count < COUNT * 9 / 10);
    for (int i = 0; i < COUNT; i++)
        cr_assert(weld.group_of[i] + 1 == expected[i], "point %d", i);
    weld_free(&weld);
    free(expected);
    free(points);
}

Test(weld, keeps_two_crowds_apart)
{
    enum { COUNT = 200000 };
    Vec3 *points = NEW(Vec3, COUNT);
    for (int i = 0; i < COUNT; i++)
        points[i].x = i % 2 * 1.01;
    Weld weld;
    weld_init(&weld, points, COUNT, 1, NULL);
    cr_assert(weld.group_count == 2);
    cr_expect(weld_members(&weld, 1).count == COUNT / 2 && weld_members(&weld, 1).items[1] == 3);
    weld_free(&weld);
    free(points);
}

Test(weld, closes_the_sample_into_two_spheres)
{
    Character *character = character_open("sample", NULL, &(Error){0});
    const Body *body = character->body;
    Weld weld;
    WeldGraph graph;
    weld_init(&weld, body->rest_cm, body->vertex_count, character->thresholds.weld_cm, NULL);
    weld_graph_init(&graph, &weld, body);
    size_t ends = 0;
    for (size_t group = 0; group < weld.group_count; group++)
        ends += weld_neighbours(&graph, group).count;
    cr_expect(weld.group_count < body->vertex_count);
    cr_expect(weld.group_count + body->triangle_count == ends / 2 + 4); /* Euler's formula */
    weld_graph_free(&graph);
    weld_free(&weld);
    character_free(character);
}
