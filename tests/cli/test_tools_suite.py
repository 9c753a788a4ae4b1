"""The properties of the skin tools themselves."""


def test_the_tools_hold_over_generated_bodies(rigproof):
    properties = rigproof.json("run", "--suite", "tools.*")["properties"]
    assert {p["name"] for p in properties} >= {
        "tools.rest_relative_identity", "tools.joint_order", "tools.vertex_order",
        "tools.rescaling", "tools.bake_then_skin", "tools.repair_twice", "tools.proof_bound",
        "tools.proof_search", "tools.proof_verdict"}
    assert all(p["verdict"] == "pass" and p["cases"] >= 24 for p in properties)


def test_a_budget_for_cheap_cases_does_not_multiply_whole_bodies(rigproof):
    def cases(*budget):
        return rigproof.json("run", "--suite", "tools.bake_then_skin", *budget)["cases"]
    usual = cases()
    assert [cases("--cases", n) for n in (5, 500, 20000)] == [5, usual, 2 * usual]
