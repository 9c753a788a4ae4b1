#include "skin/diff/diff.h"

#include "base/memory.h"
#include "skin/diff/align.h"

const char *const move_kind_names[] = {"deforms", "gone", "lost"};

/* At size 1: skin that is further from the other surface is not on it. */
static const double off_surface_cm = 0.5;
/* Of the most weight that any vertex gives a finger. The two lie apart, so rounding loses none. */
static const double had_share = 0.5, lost_share = 0.05;

typedef enum Region { REGION_HAND, REGION_ARM, REGION_ELSEWHERE, REGION_COUNT } Region;

/* What is known of one region on one side. */
typedef struct Tally {
    Move worst;
    BodyPart main;
    PartSet parts, lost;
} Tally;

typedef struct Tallies {
    Tally of[HAND_RIGHT + 1][REGION_COUNT];
} Tallies;

static Tally *tally_at(Tallies *tallies, BodyPart part)
{
    HandSide side = part_side(part);
    bool is_arm = part >= part_at(side, PART_WRIST) && part <= part_at(side, PART_SHOULDER);
    bool is_hand = part_set_of(part) & part_set_of_hand(side);
    return &tallies->of[side][is_hand ? REGION_HAND : is_arm ? REGION_ARM : REGION_ELSEWHERE];
}

static bool is_off_surface(const SkinDiff *diff, const Shift *shift)
{
    return shift->gap_cm > off_surface_cm * diff->before.record.head.size + shift->reach_cm / 2;
}

static bool has_lod(const SkinRecord *record, uint8_t lod)
{
    FOR_EACH (const RecordVertex, vertex, record->vertices, record->head.vertex_count)
        if (vertex->lod == lod)
            return true;
    return false;
}

/* New skin has nowhere to have moved from. Props, levels of detail and skin that no arm moves may
 * also go. */
double skin_diff_moved_cm(const SkinDiff *diff, const RecordSurface *surface, uint32_t vertex)
{
    const RecordVertex *own = &surface->record.vertices[vertex];
    const Shift *shift = &surface->shifts[vertex];
    if (!is_off_surface(diff, shift))
        return shift->moved_cm;
    if (surface == &diff->after || own->is_still || own->is_prop ||
        (own->lod && !has_lod(&diff->after.record, own->lod)))
        return 0;
    double gap_cm = shift->gap_cm - shift->reach_cm;
    return gap_cm > diff->limit_cm ? shift->gap_cm : shift->moved_cm;
}

static void tally_surface(SkinDiff *diff, const RecordSurface *surface, Tallies *tallies)
{
    for (uint32_t i = 0; i < surface->record.head.vertex_count; i++) {
        double cm = skin_diff_moved_cm(diff, surface, i);
        const Shift *shift = &surface->shifts[i];
        BodyPart part = surface->record.vertices[i].part;
        Tally *tally = tally_at(tallies, part);
        diff->most_cm = fmax(diff->most_cm, cm);
        tally->parts |= cm > diff->limit_cm ? part_set_of(part) : 0;
        if (tally->worst.surface && cm <= tally->worst.distance_cm)
            continue;
        bool is_off = is_off_surface(diff, shift);
        MoveKind kind = is_off ? MOVE_GONE : MOVE_DEFORMS;
        tally->main = part;
        tally->worst = (Move){kind, .distance_cm = cm, shift->pose, surface, i, is_off};
    }
}

/* The most weight that any of its vertices has on the marked bones. A stump is no finger, so skin
 * that is nearer to the first of them than to the last does not count. */
static double most_weight(const SkinRecord *record, const bool *is_marked, bool is_finger,
                          uint32_t *heaviest)
{
    size_t first = 0, last = 0;
    for (size_t i = 1; is_finger && i < record->head.bone_count; i++) {
        last = is_marked[i] ? i : last;
        first = first ? first : last;
    }
    int most = 0;
    for (uint32_t i = 0; i < record->head.vertex_count; i++) {
        const RecordVertex *vertex = &record->vertices[i];
        int sum = 0;
        for (int slot = 0; slot < RECORD_SLOTS; slot++)
            sum += is_marked[vertex->skin.bones[slot]] ? vertex->skin.weights[slot] : 0;
        Vec3 at_cm = record_place_cm(record, vertex);
        if (sum > most && vertex->lod == 0 &&
            vec3_distance(at_cm, record_origin_cm(&record->bones[last])) <=
                vec3_distance(at_cm, record_origin_cm(&record->bones[first]))) {
            most = sum;
            *heaviest = i;
        }
    }
    return most / (double)RECORD_WHOLE_WEIGHT;
}

/* A finger from its knuckle on; or with DIGIT_COUNT, a whole hand. */
static void tally_loss(SkinDiff *diff, const uint16_t *twins, BoneKey hand, int digit,
                       Tallies *tallies)
{
    const SkinRecord *before = &diff->before.record, *after = &diff->after.record;
    bool was[RECORD_MOST_BONES] = {0}, is[RECORD_MOST_BONES] = {0};
    for (size_t i = 0; i < before->head.bone_count; i++) {
        BoneKey key = before->bones[i].key;
        was[i] = key.kind == BONE_JOINT && key.side == hand.side && key.hand == hand.hand &&
                 (digit == DIGIT_COUNT ? key.digit < DIGIT_COUNT || key.role == ROLE_WRIST
                                       : key.digit == digit && key.role == ROLE_PHALANX);
    }
    /* A hand that is no longer found would go unchecked. */
    for (size_t i = 0; i < after->head.bone_count; i++)
        is[i] = was[twins[i]] && (digit < DIGIT_COUNT || after->bones[i].key.hand);
    uint32_t vertex = 0, ignored = 0;
    if (most_weight(before, was, digit < DIGIT_COUNT, &vertex) < had_share ||
        most_weight(after, is, digit < DIGIT_COUNT, &ignored) >= lost_share)
        return;
    BodyPart part = part_at(hand.side, digit == DIGIT_COUNT ? PART_HAND : digit);
    Tally *tally = tally_at(tallies, part);
    if (!tally->lost || digit == DIGIT_COUNT)
        tally->main = part;
    tally->lost |= part_set_of(part);
    tally->worst.kind = MOVE_LOST;
    if (!tally->parts)
        tally->worst = (Move){MOVE_LOST, .distance_cm = NAN, 0, &diff->before, vertex};
}

static void tally_losses(SkinDiff *diff, const uint16_t *twins, Tallies *tallies)
{
    const SkinRecord *before = &diff->before.record;
    FOR_EACH (const RecordBone, mark, before->bones, before->head.bone_count)
        if (mark->key.kind == BONE_MARK && mark->key.number == 0)
            for (int digit = 0; digit <= DIGIT_COUNT; digit++)
                tally_loss(diff, twins, mark->key, digit, tallies);
}

static Move move_of(const SkinDiff *diff, const Tally *tally)
{
    Move move = tally->worst;
    Text where = {0};
    part_add_name(tally->main,
                  tally->lost ? tally->lost
                              : tally->parts & part_set_of_hand(part_side(tally->main)),
                  &where);
    move.where = text_take(&where);
    move.side = part_side(tally->main);
    move.distance_cm = isfinite(move.distance_cm) ? move.distance_cm : NAN;
    if (move.kind == MOVE_LOST)
        move.message =
            text_format("lost the %s: its joints move no skin now, or are not found", move.where);
    else if (isnan(move.distance_cm))
        move.message = text_format("skin of the %s is gone", move.where);
    else if (move.kind == MOVE_GONE)
        move.message =
            text_format("skin of the %s is gone or lies elsewhere, by %.3g cm (limit %.3g)",
                        move.where, move.distance_cm, diff->limit_cm);
    else
        move.message =
            text_format("skin of the %s ends %.3g cm from where it did, %s (limit %.3g)",
                        move.where, move.distance_cm, record_pose_name(move.pose), diff->limit_cm);
    return move;
}

static double gravity(const Move *move)
{
    return move->kind == MOVE_LOST || isnan(move->distance_cm) ? INFINITY : move->distance_cm;
}

static void add_move(SkinDiff *diff, Move move)
{
    Move *place = APPEND(diff->moves, diff->move_count);
    for (; place > diff->moves && gravity(place - 1) < gravity(&move); place--)
        *place = place[-1];
    *place = move;
}

/* Gives what align_bones does. */
static uint16_t *lay_together(RecordSurface *before, RecordSurface *after)
{
    Affine in_place = affine_identity(), frame = align_frame(&before->record, &after->record);
    uint16_t *twins = align_bones(&before->record, &after->record, &frame);
    record_surface_place(before, &in_place, NULL);
    record_surface_place(after, &frame, &(MotionGuide){&before->record, before->motion, twins});
    return twins;
}

SkinDiff *skin_diff_new(const Text *before, const Text *after, double limit_cm)
{
    SkinDiff *diff = NEW(SkinDiff, 1);
    const RecordHead *was = &diff->before.record.head, *is = &diff->after.record.head;
    if (!skin_record_read(before, &diff->before.record) ||
        !skin_record_read(after, &diff->after.record)) {
        skin_diff_free(diff);
        return NULL;
    }
    uint16_t *twins = lay_together(&diff->before, &diff->after);
    record_surface_measure(&diff->before, &diff->after, was->size);
    record_surface_measure(&diff->after, &diff->before, was->size);
    double error_cm = was->error_cm + is->error_cm * diff->after.scale;
    diff->is_coarse = error_cm > limit_cm * was->size;
    diff->limit_cm = fmax(error_cm, limit_cm * was->size);
    Tallies tallies = {0};
    tally_surface(diff, &diff->before, &tallies);
    tally_surface(diff, &diff->after, &tallies);
    tally_losses(diff, twins, &tallies);
    for (HandSide side = HAND_SIDE_UNKNOWN; side <= HAND_RIGHT; side++)
        FOR_EACH (const Tally, tally, tallies.of[side], REGION_COUNT)
            if (tally->parts || tally->lost)
                add_move(diff, move_of(diff, tally));
    free(twins);
    return diff;
}

void skin_diff_free(SkinDiff *diff)
{
    if (!diff)
        return;
    record_surface_free(&diff->before);
    record_surface_free(&diff->after);
    FOR_EACH (Move, move, diff->moves, diff->move_count) {
        free(move->where);
        free(move->message);
    }
    free(diff->moves);
    free(diff);
}
