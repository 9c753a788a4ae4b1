#include "skin/character/bone_name.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/glob.h"

typedef enum WordKind {
    WORD_SIDE,
    WORD_WRIST,
    WORD_DIGIT,
    WORD_FINGER,
    WORD_SEGMENT,
    WORD_FILLER,
    WORD_HELPER,
    WORD_TOE,
    WORD_FOREIGN,
} WordKind;

typedef struct Word {
    const char *text;
    WordKind kind;
    int value;
} Word;

/* Where one word starts another, the longer comes first. */
static const Word words[] = {
    {"left", WORD_SIDE, HAND_LEFT},
    {"right", WORD_SIDE, HAND_RIGHT},
    {"hand", WORD_WRIST},
    {"wrist", WORD_WRIST},
    {"thumbs", WORD_DIGIT, DIGIT_THUMB},
    {"thumb", WORD_DIGIT, DIGIT_THUMB},
    {"index", WORD_DIGIT, DIGIT_INDEX},
    {"pointer", WORD_DIGIT, DIGIT_INDEX},
    {"middle", WORD_DIGIT, DIGIT_MIDDLE},
    {"mid", WORD_DIGIT, DIGIT_MIDDLE},
    {"ring", WORD_DIGIT, DIGIT_RING},
    {"little", WORD_DIGIT, DIGIT_LITTLE},
    {"lit", WORD_DIGIT, DIGIT_LITTLE},
    {"pinky", WORD_DIGIT, DIGIT_LITTLE},
    {"pinkie", WORD_DIGIT, DIGIT_LITTLE},
    {"fingers", WORD_FINGER},
    {"finger", WORD_FINGER},
    {"metacarpal", WORD_SEGMENT, SEGMENT_METACARPAL},
    {"meta", WORD_SEGMENT, SEGMENT_METACARPAL},
    {"carpal", WORD_SEGMENT, SEGMENT_METACARPAL},
    {"palm", WORD_SEGMENT, SEGMENT_METACARPAL},
    {"proximal", WORD_SEGMENT, SEGMENT_PROXIMAL},
    {"intermediate", WORD_SEGMENT, SEGMENT_INTERMEDIATE},
    {"distal", WORD_SEGMENT, SEGMENT_DISTAL},
    {"tip", WORD_SEGMENT, SEGMENT_TIP},
    {"end", WORD_SEGMENT, SEGMENT_TIP},
    {"leaf", WORD_SEGMENT, SEGMENT_TIP},
    {"nub", WORD_SEGMENT, SEGMENT_TIP},
    {"null", WORD_SEGMENT, SEGMENT_TIP},
    {"phalanx", WORD_FILLER},
    {"toes", WORD_TOE},
    {"toe", WORD_TOE},
    {"foot", WORD_TOE},
    {"ik", WORD_HELPER},
    {"mch", WORD_HELPER},
    {"ctrl", WORD_HELPER},
    {"control", WORD_HELPER},
    {"target", WORD_HELPER},
    {"twist", WORD_HELPER},
    {"half", WORD_HELPER},
    {"bulge", WORD_HELPER},
    {"slide", WORD_HELPER},
    {"aux", WORD_HELPER},
    {"marker", WORD_HELPER},
    {"pole", WORD_HELPER},
    {"ankle", WORD_FOREIGN},
    {"leg", WORD_FOREIGN},
    {"thigh", WORD_FOREIGN},
    {"wing", WORD_FOREIGN},
    {"feather", WORD_FOREIGN},
    {"tail", WORD_FOREIGN},
    {"hair", WORD_FOREIGN},
    {"head", WORD_FOREIGN},
    {"ear", WORD_FOREIGN},
    {"skirt", WORD_FOREIGN},
    {"cape", WORD_FOREIGN},
    {"sleeve", WORD_FOREIGN},
    {"weapon", WORD_FOREIGN},
    {"sword", WORD_FOREIGN},
    {"shield", WORD_FOREIGN},
    {"gun", WORD_FOREIGN},
    {"prop", WORD_FOREIGN},
    {"item", WORD_FOREIGN},
    {"slot", WORD_FOREIGN},
    {"socket", WORD_FOREIGN},
    {"attach", WORD_FOREIGN},
    {"l", WORD_SIDE, HAND_LEFT},
    {"r", WORD_SIDE, HAND_RIGHT},
};

typedef struct Reading {
    BoneName name;
    bool is_toe;
    const Word *previous; /* the word just read, or NULL */
} Reading;

static void take_word(Reading *reading, const Word *word)
{
    BoneName *name = &reading->name;
    bool follows_digit = reading->previous && reading->previous->kind == WORD_DIGIT;
    /* As in "earring" or "Tail_Mid". */
    bool follows_foreign = reading->previous && reading->previous->kind == WORD_FOREIGN;
    if (word->kind == WORD_SIDE) {
        name->side = (HandSide)word->value;
    } else if (word->kind == WORD_WRIST && !follows_digit) {
        /* What came before was a prefix, as in "LittleGirl_LeftHand". */
        *name = (BoneName){name->side,
                           true,
                           DIGIT_NONE,
                           SEGMENT_UNKNOWN,
                           -1,
                           .says_finger = name->says_finger,
                           .is_helper = name->is_helper};
    } else if (word->kind == WORD_DIGIT && follows_digit && word->value == DIGIT_MIDDLE) {
        name->segment = SEGMENT_INTERMEDIATE; /* as in "Index.Middle" */
    } else if (word->kind == WORD_DIGIT && !(follows_foreign && word->value >= DIGIT_MIDDLE)) {
        name->digit = (Digit)word->value;
    } else if (word->kind == WORD_SEGMENT) {
        name->segment = (Segment)word->value;
    }
    name->says_finger |= word->kind == WORD_FINGER;
    name->is_helper |= word->kind == WORD_HELPER;
    name->is_foreign |= word->kind == WORD_FOREIGN;
    reading->is_toe |= word->kind == WORD_TOE;
    reading->previous = word;
}

static const Word *word_at(const char *text, const char *end)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_has_prefix(text, words[i].text) && strlen(words[i].text) <= (size_t)(end - text))
            return &words[i];
    return NULL;
}

/* Takes the letters only if they are known words from end to end, so that "handle" is no hand and
 * "spring" no ring. */
static bool take_whole_words(Reading *reading, const char *text, const char *end)
{
    Reading trial = *reading;
    while (text < end) {
        const Word *word = word_at(text, end);
        if (!word)
            return false;
        take_word(&trial, word);
        text += strlen(word->text);
    }
    *reading = trial;
    return true;
}

static void take_letters(Reading *reading, const char *text, const char *end)
{
    if (take_whole_words(reading, text, end))
        return;
    /* A prefix may run straight into the side, as in "mixamoriglefthand". */
    for (const char *at = text + 1; at < end; at++) {
        const Word *word = word_at(at, end);
        if (word && word->kind == WORD_SIDE && word->text[1] && take_whole_words(reading, at, end))
            return;
    }
    reading->previous = NULL;
}

static void take_figures(Reading *reading, const char *text, const char *end)
{
    const Word *previous = reading->previous;
    reading->previous = NULL;
    if (!previous)
        return;
    if (previous->kind == WORD_FINGER && reading->name.digit == DIGIT_NONE)
        reading->name.finger_number = *text - '0';
    else if (previous->kind == WORD_FINGER || previous->kind == WORD_DIGIT)
        reading->name.place = 1 + (end[-1] - '0');
}

/* A run of letters ends where the case starts a new word: "LHandIndex" has three. */
static const char *end_of_letters(const char *text)
{
    const unsigned char *at = (const unsigned char *)text + 1;
    while (islower(*at) || (isupper(*at) && isupper(at[-1]) && !islower(at[1])))
        at++;
    return (const char *)at;
}

static void take_name(Reading *reading, const char *at)
{
    while (*at) {
        const char *end = at + 1;
        if (isalpha((unsigned char)*at)) {
            end = end_of_letters(at);
            take_letters(reading, at, end);
        } else if (isdigit((unsigned char)*at)) {
            end = at + strspn(at, "0123456789");
            take_figures(reading, at, end);
        } else if (*at == ':' || *at == '|') {
            /* That was a namespace. */
            reading->is_toe = reading->name.is_helper = reading->name.is_foreign = false;
        }
        at = end;
    }
}

BoneName bone_name_read(const char *name)
{
    Reading reading = {{.digit = DIGIT_NONE, .finger_number = -1}};
    take_name(&reading, name ? name : "");
    BoneName read = reading.name;
    if (reading.is_toe || read.is_helper)
        return (BoneName){read.side, .digit = DIGIT_NONE, .finger_number = -1,
                          .is_helper = read.is_helper, .is_foreign = reading.is_toe};
    read.is_foreign &= read.digit == DIGIT_NONE;
    read.is_wrist &=
        read.digit == DIGIT_NONE && !read.says_finger && !read.segment && !read.is_foreign;
    return read;
}

bool bone_name_matches(const char *name, const char *pattern)
{
    return strcmp(pattern, name) == 0 || glob_matches(pattern, name);
}

const char *digit_name(Digit digit)
{
    static const char *const names[] = {"thumb", "index", "middle", "ring", "little"};
    return names[digit];
}

const char *hand_side_letter(HandSide side)
{
    return side == HAND_LEFT ? "l" : "r";
}

const char *hand_side_name(HandSide side)
{
    return side == HAND_LEFT ? "left" : "right";
}
