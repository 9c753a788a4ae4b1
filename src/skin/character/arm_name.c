#include "skin/character/arm_name.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

/* The first that a name holds decides. */
static const struct {
    const char *word;
    ArmPart part;
} words[] = {
    {"twist", PART_UNKNOWN},      {"roll", PART_UNKNOWN},     {"捩", PART_UNKNOWN},
    {"forearm", PART_FOREARM},    {"lowerarm", PART_FOREARM}, {"armlower", PART_FOREARM},
    {"elbow", PART_FOREARM},      {"ひじ", PART_FOREARM},     {"upperarm", PART_UPPER_ARM},
    {"armupper", PART_UPPER_ARM}, {"腕", PART_UPPER_ARM},     {"shoulder", PART_UNKNOWN},
    {"clavic", PART_UNKNOWN},     {"collar", PART_UNKNOWN},   {"spine", PART_TRUNK},
    {"chest", PART_TRUNK},        {"torso", PART_TRUNK},      {"neck", PART_TRUNK},
    {"hips", PART_TRUNK},         {"pelvis", PART_TRUNK},     {"上半身", PART_TRUNK},
    {"armature", PART_UNKNOWN},   {"arm", PART_UPPER_ARM},
};

/* A namespace, as in "Armature|Hand" or "knight:Hand", names the character. */
static const char *without_namespace(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|')
            name = at + 1;
    return name;
}

typedef struct Letters {
    char text[96];
} Letters;

static Letters letters_of(const char *name)
{
    Letters letters = {0};
    size_t length = 0;
    for (name = without_namespace(name ? name : ""); *name && length + 1 < sizeof letters.text;
         name++)
        if (!ispunct((unsigned char)*name) && *name != ' ')
            letters.text[length++] = (char)tolower((unsigned char)*name);
    return letters;
}

ArmPart arm_part_named(const char *name)
{
    Letters letters = letters_of(name);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(letters.text, words[i].word))
            return words[i].part;
    return PART_UNKNOWN;
}

bool arm_name_is_collarbone(const char *name)
{
    static const char *const worn[] = {"pad", "armo", "plate", "guard", "twist", "roll"};
    Letters letters = letters_of(name);
    for (size_t i = 0; i < COUNT_OF(worn); i++)
        if (strstr(letters.text, worn[i]))
            return false;
    return strstr(letters.text, "clavic") || strstr(letters.text, "shoulder");
}

bool arm_name_is_control(const char *name)
{
    static const char *const marks[] = {"DEF", "ORG", "MCH", "IK", "CTRL"};
    name = without_namespace(name);
    for (const char *at = name; *at; at++) {
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            const char *mark = marks[i];
            size_t length = 0;
            while (mark[length] && toupper((unsigned char)at[length]) == mark[length])
                length++;
            bool starts = at == name || !isalpha((unsigned char)at[-1]) ||
                          (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
            if (!mark[length] && starts && !islower((unsigned char)at[length]))
                return true;
        }
    }
    return false;
}
