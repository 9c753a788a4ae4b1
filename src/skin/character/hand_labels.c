#include "skin/character/hand_labels.h"

#include "base/memory.h"

/* Exporters often leave a finger's end out of the skin, and a skeleton alone has no skin. */
static bool may_be_bone(const Body *body, size_t node, const BoneName *name)
{
    if (body->nodes[node].is_spare)
        return false;
    return body->nodes[node].is_joint || body->joint_count == 0 || name->segment == SEGMENT_TIP ||
           (name->is_wrist && body->nodes[node].mesh == NO_MESH);
}

static void label_by_names(const Body *body, HandLabel *labels)
{
    for (size_t node = 0; node < body->node_count; node++) {
        BoneName name = bone_name_read(body->nodes[node].name);
        if (!may_be_bone(body, node, &name))
            name = (BoneName){.digit = DIGIT_NONE,
                              .finger_number = -1,
                              .is_helper = name.is_helper,
                              .is_foreign = name.is_foreign};
        labels[node] = (HandLabel){name, LABEL_NAME, (int)name.segment};
    }
}

static bool is_hand_in_hand(const Body *body, const HandLabel *labels, size_t node)
{
    int parent = body->nodes[node].parent;
    return parent != NO_NODE && labels[node].name.is_wrist && labels[parent].name.is_wrist &&
           labels[node].name.side == labels[parent].name.side;
}

/* Bones named "hand" that share out the fingers of the hand above them are its palm. A control
 * rig's copies of a hand each have the same fingers. */
static void label_palms(const Body *body, HandLabel *labels)
{
    struct Digits {
        unsigned own, shared_out; /* among its children, and among those of such bones */
        bool is_repeated, is_shared;
    } *digits = NEW(struct Digits, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        if (body->nodes[node].parent != NO_NODE && labels[node].name.digit != DIGIT_NONE)
            digits[body->nodes[node].parent].own |= 1U << labels[node].name.digit;
    for (size_t node = 0; node < body->node_count; node++) {
        if (!digits[node].own || !is_hand_in_hand(body, labels, node))
            continue;
        struct Digits *hand = &digits[body->nodes[node].parent];
        hand->is_shared = hand->shared_out != 0;
        hand->is_repeated |= (hand->shared_out & digits[node].own) != 0;
        hand->shared_out |= digits[node].own;
    }
    for (size_t node = 0; node < body->node_count; node++) {
        int parent = body->nodes[node].parent;
        if (is_hand_in_hand(body, labels, node) && digits[parent].is_shared &&
            !digits[parent].is_repeated) {
            labels[node].name.is_wrist = false;
            labels[node].name.segment = SEGMENT_METACARPAL;
        }
    }
    free(digits);
}

static void label_by_humanoid_map(const Model *model, HandLabel *labels)
{
    for (size_t i = 0; i < model->humanoid_count; i++) {
        BoneName name = bone_name_read(model->humanoid[i].role);
        labels[model->humanoid[i].node] = (HandLabel){name, LABEL_VRM, (int)name.segment};
    }
}

static HandLabel *mapped_label(const Body *body, const cJSON *name, HandLabel *labels, Error *error)
{
    if (!cJSON_IsString(name)) {
        error_write(error, "expected a bone's name in quotes");
        return NULL;
    }
    int node = body_find_node(body, name->valuestring);
    if (node == NO_NODE) {
        Suggestion suggestion = {name->valuestring};
        for (size_t i = 0; i < body->node_count; i++)
            suggestion_offer(&suggestion, body->nodes[i].name);
        error_write(error, "the body has no bone '%s'", name->valuestring);
        suggestion_explain(&suggestion, error);
        return NULL;
    }
    if (labels[node].source == LABEL_MAP) {
        error_write(error, "'%s' is listed twice; give each bone one place", name->valuestring);
        return NULL;
    }
    labels[node].source = LABEL_MAP;
    return &labels[node];
}

static bool label_mapped_finger(const Body *body, const cJSON *bones, HandSide side, Digit digit,
                                HandLabel *labels, Error *error)
{
    const cJSON *bone;
    int rank = 0;
    cJSON_ArrayForEach (bone, bones) {
        HandLabel *label = mapped_label(body, bone, labels, error);
        if (!label)
            return error_at(error, "%s", digit_name(digit));
        label->name = (BoneName){side, false, digit, label->name.segment, -1};
        label->rank = ++rank;
    }
    return true;
}

static bool label_mapped_hand(const Body *body, const cJSON *hand, HandSide side, HandLabel *labels,
                              Error *error)
{
    static const char *const keys[] = {"wrist", "thumb", "index", "middle", "ring", "little", NULL};
    if (!json_check_keys(hand, keys, error))
        return false;
    HandLabel *wrist = mapped_label(body, json_get(hand, "wrist"), labels, error);
    if (!wrist)
        return error_at(error, "wrist");
    wrist->name = (BoneName){side, true, DIGIT_NONE, SEGMENT_UNKNOWN, -1};
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const cJSON *bones = NULL;
        if (!json_read_array(hand, digit_name(digit), JSON_OPTIONAL, &bones, error) ||
            !label_mapped_finger(body, bones, side, digit, labels, error))
            return false;
    }
    return true;
}

static bool label_by_map(const Body *body, const cJSON *map, HandLabel *labels, Error *error)
{
    if (!json_check_keys(map, (const char *const[]){"l", "r", NULL}, error))
        return false;
    for (HandSide side = HAND_LEFT; side <= HAND_RIGHT; side++) {
        const cJSON *hand = NULL;
        if (!json_read_object(map, hand_side_letter(side), JSON_OPTIONAL, &hand, error))
            return false;
        if (hand && !label_mapped_hand(body, hand, side, labels, error))
            return error_at(error, "%s", hand_side_letter(side));
    }
    return true;
}

/* Maps stop short of tips, and some of phalanges: joints below a mapped one continue its finger. */
static void continue_mapped_fingers(const Body *body, HandLabel *labels)
{
    bool *continues = NEW(bool, body->node_count);
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i], parent = body->nodes[node].parent;
        BoneName *name = &labels[node].name;
        if (labels[node].source != LABEL_NAME) {
            continues[node] = name->digit != DIGIT_NONE;
        } else if (parent != NO_NODE && continues[parent] && may_be_bone(body, node, name)) {
            continues[node] = true;
            name->digit = labels[parent].name.digit;
            name->is_wrist = false;
        }
    }
    free(continues);
}

HandLabel *hand_labels_read(const Body *body, const cJSON *map, Error *error)
{
    HandLabel *labels = NEW(HandLabel, body->node_count);
    label_by_names(body, labels);
    label_palms(body, labels);
    label_by_humanoid_map(body->model, labels);
    if (map && !label_by_map(body, map, labels, error)) {
        free(labels);
        return NULL;
    }
    continue_mapped_fingers(body, labels);
    return labels;
}
