#include "skin/proof/prove_report.h"
#include "suites/skin/blame.h"
#include "suites/skin/once.h"

static void show_witness(Trial *trial, const SkinFixture *skin, const Witness *witness)
{
    Text pose = {0};
    witness_add_pose_file(skin->character, witness, &pose);
    trial_attach_file(trial, "witness.json", "The pose, for skin stretch --pose FILE --direct",
                      pose.data, pose.length);
    text_free(&pose);
    Posed *posed = posed_new(skin->character);
    witness_apply(witness, skin->character, posed);
    posed_update(posed, skin->character);
    uint32_t ends[] = {witness->pair.ends.a, witness->pair.ends.b};
    Text lines = {0};
    culprits_add_bones(skin->character, posed, &(Culprits){ends, 2, witness->pair.is_seam}, &lines);
    tell_lines(trial, trial_explain, &lines);
    evidence_of_vertices(trial, skin, posed, ends, 2);
    posed_free(posed);
}

static void no_pose_in_range_tears(Trial *trial, const SkinFixture *skin)
{
    Proof proof = prove_character(skin->character, PROOF_DEFAULT_STEPS);
    if (proof.verdict == PROOF_UNDECIDED) {
        trial_warn(trial, "%s", proof.reason);
        trial_discard(trial);
    } else {
        trial_measure(trial, (double)(proof.edges.torn + proof.seams.torn));
    }
    if (trial_explaining(trial)) {
        Text lines = {0};
        proof_add_report(skin->character, &proof, &lines);
        proof_add_ranges(skin->character, &lines);
        tell_lines(trial, trial_explain, &lines);
        if (proof.verdict == PROOF_TORN)
            show_witness(trial, skin, &proof.witness);
    }
    proof_free(&proof);
}

const SkinProperty skin_proof_properties[] = {
    {{"skin.proof",
      "It is proved that no pose within the ranges tears an edge or opens a seam of a hand.",
      "edges and seams"},
     SKIN_ONCE,
     no_pose_in_range_tears,
     .adjust = needs_hands},
    {{0}},
};
