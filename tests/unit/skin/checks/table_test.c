#include "skin/checks/table.h"

#include "base/memory.h"
#include "os/json_file.h"
#include "skin/faults/stretch.h"
#include "skin/pose/pose_file.h"
#include "skin/pose/posed.h"
#include "tests/unit/corpus.h"

static Posed *in_corpus_fist(const Character *character)
{
    PoseFile file, rest;
    HandPose pose = {0};
    cr_assert(pose_file_read(corpus_path("poses/pose_fist.json").text, &file, &(Error){0}));
    cr_assert(pose_file_read(corpus_path("poses/canonical_rest.json").text, &rest, &(Error){0}));
    pose_file_fit(&file, &rest, character, &pose);
    Posed *posed = posed_new(character);
    hand_pose_apply(&pose, posed->local);
    posed_update(posed, character);
    hand_pose_free(&pose);
    pose_file_free(&file);
    pose_file_free(&rest);
    return posed;
}

Test(judge, a_misbound_patch_tears_only_at_its_rim)
{
    Character *character =
        character_open(corpus_path("planted/misbound-patch.glb").text, NULL, &(Error){0});
    const Body *body = character->body;
    Posed *posed = in_corpus_fist(character);
    bool *on_tear = NEW(bool, body->vertex_count);
    size_t torn = 0, touched = 0;
    for (size_t i = 0; i < body->edge_count; i++) {
        EdgeStretch edge;
        if (stretch_of_edge(character, posed->vertices_cm, body->edges[i], &edge) &&
            edge_is_torn(&edge)) {
            on_tear[edge.a] = on_tear[edge.b] = true;
            torn++;
        }
    }
    cJSON *planted = json_read_file(corpus_path("planted/vertices.json").text, NULL, &(Error){0});
    for (const cJSON *item = json_get(planted, "misbound-patch")->child; item; item = item->next)
        touched += on_tear[item->valueint];
    cr_expect(torn == 65 && touched == 35, "%zu edges, %zu vertices", torn, touched);
    cJSON_Delete(planted);
    free(on_tear);
    posed_free(posed);
    character_free(character);
}

Test(judge, nan_fails_and_leaves_nothing_behind)
{
    Character *character = character_open("sample", NULL, &(Error){0});
    Inspector *inspector = inspector_new(character);
    Posed *posed = posed_new(character);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        posed->vertices_cm[vertex].x = NAN;
    Findings findings = skin_inspect_all("stretch", (Inspection){inspector, IN_CLIP, posed});
    cr_expect(findings_get(&findings, "open-seam") && findings_get(&findings, "shredded-patch"));
    cr_expect(findings.failed && isnan(findings.measure));
    findings_free(&findings);
    memcpy(posed->vertices_cm, character->body->rest_cm,
           character->body->vertex_count * sizeof(Vec3));
    findings = skin_inspect_all("stretch", (Inspection){inspector, IN_CLIP, posed});
    cr_expect(!findings.failed && findings.count == 0 && findings.measure == 0);
    posed_free(posed);
    inspector_free(inspector);
    character_free(character);
}
