/* Give a's weights a plus and b's a minus, and gather the skinning sum up the hierarchy. With R_k
 * the turn of joint k, B_k its link, and e_k what is bound to it in its own frame,
 *
 *     v_k = e_k + Σ children B_c R_c v_c            posed(a) − posed(b) = D = v_world
 *
 * A link's translation enters e_k times the signed weight below it, so nothing here needs weights
 * that are positive or sum to 1, nor a bind pose that equals the rest pose.
 *
 * Mark with ° the values at the centre of a box, and let L_k be the product of the links and turns
 * above R_k. Changing one joint at a time, from the root outward, gives exactly
 *
 *     D − D° = Σ L_k (R_k − R°_k) v°_k
 *
 * A turn is a twist and then a swing. In the box they differ from the centre's by at most τ and σ,
 * as the exponential map shortens distances. With g_k ≥ |L_k| the product of the links' gains, and
 * v⊥ the part of v° square to the bone, term k is no longer than
 *
 *     m_k = g_k (σ |v°| + τ |v⊥|)                   so |D| ≤ |D°| + Σ m_k.
 *
 * That closes on the truth only as fast as the box shrinks. So also take the part of each term
 * that is linear in the angles exactly. What is left is no longer than
 *
 *     r_k = g_k (σ²/2 |v°| + (τ²/2 + στ) |v⊥|) + m_k Σ ancestors (σ + τ)
 *
 * and |D|² ≤ |D°|² + 2 (the most of D° · linear part + |D°| Σ r_k) + (Σ m_k)².
 *
 * Both grow with the box, though no turn makes a vector longer. Whatever the angles,
 *
 *     |D| ≤ |e_world| + Σ g_k |e_k|
 *
 * which is nearly reached where the ranges are wide. The smallest of the three wins. */
#include "skin/proof/prove_bound.h"

#include <string.h>

#include "base/memory.h"

/* Adds the terms of the joint and its ancestors that are not there yet, parents first. */
static int term_for(Span *span, int joint)
{
    const ProofJoint *joints = span->model->joints;
    int known = joint;
    for (; known != NO_JOINT && span->term_of[known] == NO_TERM; known = joints[known].parent)
        span->term_count++;
    int above = known == NO_JOINT ? NO_TERM : span->term_of[known], at = span->term_count;
    for (int added = joint; added != known; added = joints[added].parent) {
        span->term_of[added] = --at;
        span->terms[at] =
            (SpanTerm){.joint = added, .parent = joints[added].parent == known ? above : at - 1};
    }
    return joint == NO_JOINT ? NO_TERM : span->term_of[joint];
}

static void add_share(Span *span, int term, Vec3 point_cm, double weight)
{
    Vec3 *sum_cm = term == NO_TERM ? &span->fixed_cm : &span->terms[term].own_cm;
    *sum_cm = vec3_add_scaled(*sum_cm, point_cm, weight);
    if (term != NO_TERM)
        span->terms[term].weight += weight;
}

static void add_vertex(Span *span, uint32_t vertex, double sign)
{
    const Body *body = span->model->character->body;
    InfluenceList list = body_influences(body, vertex);
    Vec3 bind_cm = body->bind_cm[vertex];
    double distance_cm = vec3_length(bind_cm);
    FOR_EACH (const Influence, one, list.items, list.count) {
        const ProofBinding *binding = &span->model->bindings[one->binding];
        add_share(span, term_for(span, binding->joint), affine_point(&binding->link, bind_cm),
                  sign * one->weight);
        span->slack_cm +=
            fabs(one->weight) * (binding->error_cm + binding->error_share * distance_cm);
    }
}

/* |e + B R v| ≤ |e| + gain × |v|, so a joint above all the others can go when e is next to 0. */
static bool drop_top(Span *span, double *spare_cm)
{
    double cost_cm = span->gain * vec3_length(span->fixed_cm);
    if (span->term_count == 0 || !(cost_cm < *spare_cm) || !span_joint(span, 0)->is_even)
        return false;
    for (int i = 1; i < span->term_count; i++)
        if (span->terms[i].parent == NO_TERM)
            return false;
    *spare_cm -= cost_cm;
    span->slack_cm += cost_cm;
    span->gain *= span_joint(span, 0)->gain;
    span->fixed_cm = span->terms[0].own_cm;
    memmove(span->terms, span->terms + 1, (size_t)--span->term_count * sizeof(SpanTerm));
    for (int i = 0; i < span->term_count; i++)
        span->terms[i].parent--;
    return true;
}

void span_aim(Span *span, Edge ends, double spare_cm)
{
    span->term_count = 0;
    span->fixed_cm = vec3(0, 0, 0);
    span->gain = 1;
    span->slack_cm = 0;
    add_vertex(span, ends.a, 1);
    add_vertex(span, ends.b, -1);
    for (int i = span->term_count - 1; i >= 0; i--) {
        const SpanTerm *term = &span->terms[i];
        add_share(span, term->parent, span_joint(span, i)->link.origin, term->weight);
        span->term_of[term->joint] = NO_TERM;
    }
    while (drop_top(span, &spare_cm))
        continue;
    span_open_box(span);
}

/* It adds no more than its own length to D, wherever it points. */
bool span_shed(Span *span, int term)
{
    double gain = span->gain;
    for (int i = term + 1; i < span->term_count; i++)
        if (span->terms[i].parent == term)
            return false;
    for (int i = term; i != NO_TERM; i = span->terms[i].parent)
        gain *= span_joint(span, i)->gain;
    span->slack_cm += gain * vec3_length(span->terms[term].own_cm);
    span->term_count--;
    for (int i = term; i < span->term_count; i++) {
        span->terms[i] = span->terms[i + 1];
        span->terms[i].parent -= span->terms[i].parent > term;
    }
    return true;
}

void span_open_box(Span *span)
{
    for (int i = 0; i < span->term_count; i++)
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = span_joint(span, i)->joint->ranges[axis];
            span->terms[i].at_deg[axis] = (range.low_deg + range.high_deg) / 2;
            span->terms[i].half_deg[axis] = (range.high_deg - range.low_deg) / 2;
        }
}

static Vec3 centre_vector_cm(Span *span)
{
    Vec3 sum_cm = span->fixed_cm;
    span->steps += (uint64_t)span->term_count;
    for (int i = 0; i < span->term_count; i++)
        span->terms[i].carried_cm = span->terms[i].own_cm;
    for (int i = span->term_count - 1; i >= 0; i--) {
        SpanTerm *term = &span->terms[i];
        const ProofJoint *joint = span_joint(span, i);
        const Vec3 *axes = joint->joint->axes;
        term->swing_rad =
            vec3_add_scaled(vec3_scale(axes[AXIS_FLEX], radians(term->at_deg[AXIS_FLEX])),
                            axes[AXIS_SPREAD], radians(term->at_deg[AXIS_SPREAD]));
        term->swing = quat_from_rotation_vector(term->swing_rad);
        term->turn =
            quat_mul(term->swing, quat_about(axes[AXIS_TWIST], radians(term->at_deg[AXIS_TWIST])));
        term->turned_cm = quat_rotate(term->turn, term->carried_cm);
        Vec3 *above_cm = term->parent == NO_TERM ? &sum_cm : &span->terms[term->parent].carried_cm;
        *above_cm = vec3_add(*above_cm, affine_vector(&joint->link, term->turned_cm));
    }
    return sum_cm;
}

double span_length_cm(Span *span)
{
    return span->gain * vec3_length(centre_vector_cm(span)) + span->slack_cm;
}

/* The transposed Jacobian of the exponential map: a torque, as a gradient in the swing's vector. */
static Vec3 swing_gradient(Vec3 swing_rad, Vec3 torque)
{
    static const double SERIES_BELOW_RAD = 1e-3;
    double angle = vec3_length(swing_rad), square = angle * angle;
    double first = 0.5 - square / 24, second = 1.0 / 6 - square / 120;
    if (angle >= SERIES_BELOW_RAD) {
        double half_sine = sin(angle / 2);
        first = 2 * half_sine * half_sine / square;
        second = (angle - sin(angle)) / (square * angle);
    }
    Vec3 once = vec3_cross(swing_rad, torque);
    return vec3_add_scaled(vec3_add_scaled(torque, once, -first), vec3_cross(swing_rad, once),
                           second);
}

/* The most of D° · (the term's linear part). `pull` is D° taken back to the parent's frame. */
static double linear_rise_cm2(SpanTerm *term, const ProofJoint *joint, Vec3 pull)
{
    const Affine *link = &joint->link;
    const Vec3 *axes = joint->joint->axes;
    pull = vec3(vec3_dot(link->x, pull), vec3_dot(link->y, pull), vec3_dot(link->z, pull));
    term->pull = quat_rotate(quat_inverse(term->turn), pull);
    Vec3 torque = vec3_cross(term->turned_cm, pull);
    Vec3 gradient = swing_gradient(term->swing_rad, torque);
    double twist = vec3_dot(torque, quat_rotate(term->swing, axes[AXIS_TWIST]));
    return radians(fabs(vec3_dot(gradient, axes[AXIS_FLEX])) * term->half_deg[AXIS_FLEX] +
                   fabs(vec3_dot(gradient, axes[AXIS_SPREAD])) * term->half_deg[AXIS_SPREAD] +
                   fabs(twist) * term->half_deg[AXIS_TWIST]);
}

double span_bound_cm(Span *span, double *centre_cm)
{
    const SpanTerm world = {.pull = centre_vector_cm(span), .gain = 1};
    double length_cm = vec3_length(world.pull), move_cm = 0, rest_cm = 0, rise_cm2 = 0;
    double straight_cm = vec3_length(span->fixed_cm);
    for (int i = 0; i < span->term_count; i++) {
        SpanTerm *term = &span->terms[i];
        const SpanTerm *above = term->parent == NO_TERM ? &world : &span->terms[term->parent];
        const ProofJoint *joint = span_joint(span, i);
        const double *half_deg = term->half_deg;
        double swing = radians(vec3_length(vec3(half_deg[AXIS_FLEX], half_deg[AXIS_SPREAD], 0)));
        double twist = radians(half_deg[AXIS_TWIST]);
        term->gain = above->gain * joint->gain;
        term->above_rad = above->above_rad + swing + twist;
        double arm_cm = term->gain * vec3_length(term->carried_cm);
        double side_cm =
            term->gain * vec3_length(vec3_cross(term->carried_cm, joint->joint->axes[AXIS_TWIST]));
        double own_move_cm = swing * arm_cm + twist * side_cm;
        move_cm += own_move_cm;
        straight_cm += term->gain * vec3_length(term->own_cm);
        rest_cm += swing * swing / 2 * arm_cm + (twist / 2 + swing) * twist * side_cm +
                   own_move_cm * above->above_rad;
        rise_cm2 += linear_rise_cm2(term, joint, above->pull);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            term->doubt_cm[axis] =
                radians(half_deg[axis]) * (axis == AXIS_TWIST ? side_cm : arm_cm);
    }
    double first_cm = length_cm + move_cm;
    double second_cm =
        sqrt(length_cm * (length_cm + 2 * rest_cm) + 2 * rise_cm2 + move_cm * move_cm);
    *centre_cm = span->gain * length_cm + span->slack_cm;
    double least_cm = second_cm < first_cm ? second_cm : first_cm;
    return span->gain * (straight_cm < least_cm ? straight_cm : least_cm) + span->slack_cm;
}
