#include "picture/hand_tiles.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"
#include "picture/excerpt.h"
#include "picture/still.h"
#include "skin/body/skinning.h"

/* Toward the thumb, the fingertips and the palm: from here both curl and spread show. */
static const Vec3 eye = {0.55, 0.15, 0.8};
static const double margin = 1.08;

static void hold_pose(const void *poses, size_t frame, Posed *posed)
{
    hand_pose_apply((const HandPose *)poses + frame, posed->local);
}

/* At rest: what holds the hand in every pose, but for skin that a pose flings out of its crop. */
static Ball hand_ball(const Poser *poser, const Crop *crop, const TurntableMesh *mesh, Posed *posed)
{
    const Joint *wrist = crop->hand->joints;
    Vec3 *held_cm = NULL;
    size_t count = 0;
    for (size_t frame = 0; frame < poser->frame_count; frame++) {
        poser_strike(poser, frame, posed);
        Affine motion = skin_carry(poser->character->body, posed->world, wrist->node);
        Affine back = affine_inverse(&motion);
        Vec3 *places_cm = turntable_skin(mesh, frame);
        FOR_EACH (const Vec3, place_cm, places_cm, mesh->vertex_count) {
            Vec3 at_cm = affine_point(&back, *place_cm);
            if (vec3_distance(at_cm, crop->centre_cm) < crop->radius_cm &&
                vec3_dot(vec3_sub(at_cm, wrist->origin_cm), crop->hand->forward) > 0)
                *APPEND(held_cm, count) = at_cm;
        }
        free(places_cm);
    }
    Ball ball = ball_round(held_cm, count);
    free(held_cm);
    return ball.radius_cm > 0 ? ball : (Ball){crop->centre_cm, crop->radius_cm};
}

static void draw_hand(const Poser *poser, const Crop *crop, int x_px, Image *tiles)
{
    const Body *body = poser->character->body;
    const Hand *hand = crop->hand;
    uint8_t *details = NEW(uint8_t, body->vertex_count);
    FOR_EACH (const uint32_t, vertex, crop->framed, crop->framed_count)
        details[*vertex] = FINENESS_NEAR;
    Excerpt excerpt = excerpt_make(body, details);
    Turntable table = {0};
    *APPEND(table.meshes, table.mesh_count) = excerpt_mesh(&excerpt, body, poser);
    Posed *posed = posed_new(poser->character);
    Ball ball = hand_ball(poser, crop, table.meshes, posed);
    for (size_t frame = 0; frame < poser->frame_count; frame++) {
        poser_strike(poser, frame, posed);
        Affine motion = skin_carry(body, posed->world, hand->joints[0].node);
        Affine axes =
            affine_mul(&motion, &(Affine){hand->thumbward, hand->forward, hand->palmward});
        Still still = {table.meshes,
                       frame,
                       {affine_point(&motion, ball.centre_cm), margin * ball.radius_cm},
                       vec3_scale(affine_vector(&axes, eye), -1),
                       axes.y};
        Image image = still_draw(&still, tiles[frame].height);
        image_paste(&tiles[frame], &image, x_px, 0);
        image_free(&image);
    }
    posed_free(posed);
    turntable_free(&table);
    excerpt_free(&excerpt);
    free(details);
}

Image *hand_tiles(const Character *character, const HandPose *poses, size_t count, int hand_px)
{
    Crop crops[MOST_CROPS];
    int crop_count = crops_choose(character, &(PictureDef){FRAME_HANDS},
                                  &(Overlay){.worst_vertex = NO_VERTEX}, crops);
    Image *tiles = crops[0].hand ? NEW(Image, count) : NULL;
    for (size_t i = 0; tiles && i < count; i++)
        tiles[i] = image_new(crop_count * hand_px, hand_px, colour_paper);
    for (int i = 0; i < crop_count; i++) {
        if (tiles)
            draw_hand(&(Poser){character, count, hold_pose, poses}, &crops[i], i * hand_px, tiles);
        crop_free(&crops[i]);
    }
    return tiles;
}
