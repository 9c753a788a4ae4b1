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

ArmPart arm_part_named(const char *name)
{
    if (!name)
        return PART_UNKNOWN;
    /* A namespace, as in "Armature|Hand" or "knight:Hand", names the character. */
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|')
            name = at + 1;
    char letters[96];
    size_t length = 0;
    for (; *name && length + 1 < sizeof letters; name++)
        if (!ispunct((unsigned char)*name) && *name != ' ')
            letters[length++] = (char)tolower((unsigned char)*name);
    letters[length] = '\0';
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(letters, words[i].word))
            return words[i].part;
    return PART_UNKNOWN;
}
