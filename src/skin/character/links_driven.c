/* The file's clips tell best whether a bone is driven along with its limb. Where they never move
 * the limb away from the bone's own parent, a control rig is known by its names, by being flat, or
 * by another bone that is driven; but it is built alike on both sides. */
#include "base/memory.h"
#include "formats/model/clip.h"
#include "skin/body/skinning.h"
#include "skin/character/arm_name.h"
#include "skin/character/links.h"

enum { MOST_CLIPS = 32, MOMENTS = 6 };
/* No slip of the mouse gives this many joints the wrong parent. */
enum { FLAT_RIG_LINKS = 8 };
/* Of the way from the limb's pivot: clips that move the bone less than this try nothing. */
static const double least_move_share = 0.1;
/* Of that move: a bone that strays less from its limb is driven, if perhaps with some stretch. */
static const double most_stray_share = 0.3;

/* Sums over the moments, for a point of the bone. */
typedef struct Trial {
    Vec3 point_cm;
    double moved_cm, most_moved_cm; /* between where its limb and its own parent would put it */
    double strayed_cm;              /* between where its limb would put it and where it is */
} Trial;

static Vec3 carried_cm(const Body *body, const Affine *world, int node, Vec3 point_cm)
{
    if (node == NO_NODE)
        return point_cm;
    Affine from_rest = affine_inverse(&body->rest_world[node]);
    return affine_point(&world[node], affine_point(&from_rest, point_cm));
}

/* What the bone would move with if nothing drove it: the nearest node above it that has skin or
 * carries its limb. Those between are controls, which may be what drives it. */
static int undriven_parent(const BoneSkins *skins, const BoneLink *link, bool *marks)
{
    const Body *body = skins->body;
    for (int node = link->limb; node != NO_NODE; node = body->nodes[node].parent)
        marks[node] = true;
    int parent = body->nodes[link->node].parent;
    while (parent != NO_NODE && !marks[parent] && !bone_has_skin(skins, parent))
        parent = body->nodes[parent].parent;
    for (int node = link->limb; node != NO_NODE; node = body->nodes[node].parent)
        marks[node] = false;
    return parent;
}

static void play_clips(const BoneSkins *skins, const BoneLinks *links, Trial *trials)
{
    const Body *body = skins->body;
    Transform *local = NEW(Transform, body->node_count);
    Affine *world = NEW(Affine, body->node_count);
    bool *marks = NEW(bool, body->node_count);
    int *parents = NEW(int, links->count);
    for (size_t i = 0; i < links->count; i++)
        parents[i] = undriven_parent(skins, &links->items[i], marks);
    for (size_t index = 0; index < body->model->clip_count && index < MOST_CLIPS; index++) {
        Clip clip;
        Error error = {0};
        /* Whatever plays the clip tells of its errors. */
        if (!clip_read(body->model, index, &clip, &error))
            continue;
        for (size_t node = 0; node < body->node_count; node++)
            local[node] = body->rest_local[node];
        for (int moment = 0; moment < MOMENTS; moment++) {
            clip_apply(&clip, lerp(clip.start_s, clip.end_s, (moment + 0.5) / MOMENTS), local);
            skin_world_matrices(body, local, world);
            for (size_t i = 0; i < links->count; i++) {
                Trial *trial = &trials[i];
                Vec3 due_cm = carried_cm(body, world, links->items[i].limb, trial->point_cm);
                double moved_cm =
                    vec3_distance(due_cm, carried_cm(body, world, parents[i], trial->point_cm));
                trial->moved_cm += moved_cm;
                trial->most_moved_cm = fmax(trial->most_moved_cm, moved_cm);
                trial->strayed_cm += vec3_distance(
                    due_cm, carried_cm(body, world, links->items[i].node, trial->point_cm));
            }
        }
        clip_free(&clip);
    }
    free(local);
    free(world);
    free(marks);
    free(parents);
}

static bool is_named_as_control(const Body *body, int node)
{
    int parent = body->nodes[node].parent;
    return arm_name_is_control(body->nodes[node].name) ||
           (parent != NO_NODE && arm_name_is_control(body->nodes[parent].name));
}

/* A thumb may fork from the forearm at the wrist's own pivot. No turn of the wrist parts them. */
static bool forks_with_limb(const Body *body, const BoneLink *link)
{
    static const double same_place_share = 0.01; /* of the bone that they fork from */
    int parent = body->nodes[link->node].parent;
    Vec3 at_cm = body->rest_world[link->node].origin;
    return !link->is_helper && parent != NO_NODE && parent == body->nodes[link->limb].parent &&
           vec3_distance(at_cm, body->rest_world[link->limb].origin) <
               same_place_share * vec3_distance(at_cm, body->rest_world[parent].origin);
}

static bool was_tried(const Body *body, const BoneLink *link, const Trial *trial)
{
    return trial->most_moved_cm >
           least_move_share * vec3_distance(trial->point_cm, body->rest_world[link->limb].origin);
}

static void judge_links(const BoneSkins *skins, BoneLinks *links)
{
    const Body *body = skins->body;
    Trial *trials = NEW(Trial, links->count);
    size_t joint_count = 0;
    for (size_t i = 0; i < links->count; i++) {
        const BoneLink *link = &links->items[i];
        /* A joint turns on its own, so only its pivot must keep to the limb. */
        trials[i].point_cm = link->is_helper ? bone_skin_centre_cm(skins, link->node)
                                             : body->rest_world[link->node].origin;
        joint_count += !link->is_helper;
    }
    play_clips(skins, links, trials);
    bool is_control_rig = joint_count >= FLAT_RIG_LINKS;
    for (size_t i = 0; i < links->count; i++) {
        BoneLink *link = &links->items[i];
        link->is_driven = was_tried(body, link, &trials[i]) &&
                          trials[i].strayed_cm < most_stray_share * trials[i].moved_cm;
        is_control_rig |= link->is_driven;
    }
    for (size_t i = 0; i < links->count; i++) {
        BoneLink *link = &links->items[i];
        if (!was_tried(body, link, &trials[i]))
            link->is_driven =
                !link->has_sound_twin && (is_control_rig || is_named_as_control(body, link->node));
        link->is_driven |= !link->has_sound_twin && forks_with_limb(body, link);
    }
    free(trials);
}

static void drop_driven(BoneLinks *links)
{
    size_t kept = 0;
    FOR_EACH (const BoneLink, link, links->items, links->count)
        if (!link->is_driven)
            links->items[kept++] = *link;
    links->count = kept;
}

void links_keep_faults(const BoneSkins *skins, Skeleton *skeleton, BoneLinks *links)
{
    const Body *body = skins->body;
    drop_driven(links);
    if (links->count == 0)
        return;
    judge_links(skins, links);
    drop_driven(links);
    FOR_EACH (const BoneLink, link, links->items, links->count)
        skeleton_hang(skeleton, body, link->node, body->nodes[link->node].parent);
    skeleton_sort(skeleton);
}
