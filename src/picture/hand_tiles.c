#include "picture/hand_tiles.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"
#include "picture/excerpt.h"
#include "picture/still.h"
#include "skin/body/skinning.h"

/* Toward the thumb, the fingertips and the palm: from here both curl and spread show. */
static const Vec3 eye = {0.55, 0.15, 0.8};
/* Of the ball that a hand is cropped to, which has room for its forearm. */
static const double held_share = 0.72;

static void hold_pose(const void *poses, size_t frame, Posed *posed)
{
    hand_pose_apply((const HandPose *)poses + frame, posed->local);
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
    for (size_t frame = 0; frame < poser->frame_count; frame++) {
        poser_strike(poser, frame, posed);
        Affine motion = skin_carry(body, posed->world, hand->joints[0].node);
        Affine axes =
            affine_mul(&motion, &(Affine){hand->thumbward, hand->forward, hand->palmward});
        Still still = {table.meshes,
                       frame,
                       {affine_point(&motion, crop->centre_cm), held_share * crop->radius_cm},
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
