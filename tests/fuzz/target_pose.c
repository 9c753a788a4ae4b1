/* A pose file: read, fitted to a hand with and without a canonical rest, and judged. */
#include "base/memory.h"
#include "skin/pose/pose_file.h"
#include "tests/fuzz/fuzz.h"

static const Character *hand(void)
{
    static Character *character;
    if (!character) {
        Error error = {0};
        Text glb = hand_seed(HAND_PLAIN);
        Body *body = body_load_bytes("hand", glb.data, glb.length, NULL, &error);
        character = body ? character_of_body(body, NULL, &error) : NULL;
        fuzz_require(character, error.message);
        text_free(&glb);
    }
    return character;
}

static bool run(const void *bytes, size_t count, Error *error)
{
    PoseFile file;
    if (!pose_file_read(fuzz_file(bytes, count), &file, error))
        return false;
    for (size_t i = 0; i < file.bone_count; i++) {
        Quat rotation = file.bones[i].rotation;
        fuzz_require(fabs(quat_dot(rotation, rotation) - 1) < 1e-9, "rotations have length 1");
    }
    const Character *character = hand();
    const PoseFile *canonical = count % 2 ? &file : NULL;
    HandPose pose;
    pose_file_fit(&file, canonical, character, &pose);
    free(pose_file_warning(&file, canonical, &pose));
    Transform *local =
        memory_copy(character->skeleton.rest, character->body->node_count, sizeof *local);
    hand_pose_apply(&pose, local);
    if (!hand_pose_cannot_tell(&pose, character))
        fuzz_judge(character, local);
    free(local);
    hand_pose_free(&pose);
    pose_file_free(&file);
    return true;
}

static void add_seeds(SeedList *seeds)
{
    seeds_add_text(seeds, "{'bones':{'index_01_l':[0,0,-0.6,0.8],'thumb_02_l':[0,1e-1,0,1]}}");
    seeds_add_text(seeds, "\xef\xbb\xbf{'name':'é\\u624b',\r\n'bones':{'hand_l':[0,0,0,1],\r\n"
                          "'mixamorig:LeftHandMiddle2':[1,0,0,0],'f_ring.01.R':[0,0,1,1]}}");
    SeedList narrow = {0};
    seeds_add_text(&narrow, "{'bones':{'middle_01_l':[0,0,-1,1]}}");
    Text *wide = APPEND(seeds->items, seeds->count);
    text_add(wide, "\xff\xfe");
    for (const char *at = narrow.items->data; *at; at++)
        text_add_bytes(wide, (char[]){*at, 0}, 2);
    seeds_free(&narrow);
}

const FuzzTarget fuzz_pose = {"pose", run, add_seeds};
