/* The table of settings. A config's keys and their checks, the flags and their help, the manual's
 * reference, and what the gate and the history make of a changed setting all come from its rows. */
#pragma once

#include "base/json.h"

struct Config;

/* Bits. A command takes the flags of whole sections. */
enum {
    SECTION_SWEEP = 1,
    SECTION_SOLVER = 2,
    SECTION_BODY = 4,   /* how a body is read and judged */
    SECTION_MOTION = 8, /* what it is swept through */
    SECTION_POLICY = 16,
    SECTIONS_PER_BODY = SECTION_BODY | SECTION_MOTION, /* these may stand in a body's entry */
    SECTIONS_ALL = 31,
};

/* A flag. Among a command's own, one with only a name is that flag of the table, and one with only
 * `sections` is all of theirs. */
typedef struct Option {
    const char *name;  /* "--seed" or "-o" */
    const char *value; /* "N"; NULL for a switch */
    const char *help;
    bool repeats;
    unsigned sections;
} Option;

typedef enum SettingType {
    SETTING_OTHER,  /* no field, or one that only `read` understands */
    SETTING_GROUP,  /* an object of the rows that name it as their `group` */
    SETTING_NUMBER, /* above 0; the field holds 0 when there is no value and no default */
    SETTING_INTEGER,
    SETTING_SWITCH,
    SETTING_TEXT,
    SETTING_CHOICE, /* the field is an enum in the order of `choices` */
    SETTING_JSON,   /* a list of strings, unless it has a `read` */
} SettingType;

/* Which change lets more pass, and so is a `looser_limit` to the gate. */
typedef enum Looser {
    LOOSER_UNKNOWN, /* in a body's setting, any change is told */
    LOOSER_NEVER,   /* it changes no measure */
    LOOSER_HIGHER,  /* for a switch, on */
    LOOSER_LOWER,
    LOOSER_MORE, /* items in a list */
    LOOSER_FEWER,
    LOOSER_NARROWER, /* JointRanges */
    LOOSER_WIDER,
    LOOSER_OFF, /* a switch that the solver may also declare, so it is judged with its terms */
} Looser;

enum {
    IS_PATH = 1,           /* its strings start from the config's folder */
    MAY_NAME_A_POSE = 2,   /* in place of a path */
    NAMES_SOLVER = 4,      /* one at most is given */
    SPLIT_AT_COMMAS = 8,   /* its flag's value */
    NOT_FOR_REPAIR = 16,   /* its flag is left out of the printed repair command */
    ADDED_FOR_REPAIR = 32, /* repair_command_add writes it, wherever the value came from */
};

typedef struct Setting {
    const char *key;
    unsigned section;
    SettingType type;
    size_t offset;       /* of its field in Config */
    const char *meaning; /* for the manual; NULL if the flag's help says it all */
    Option flag;         /* or {0} */
    const char *group;   /* the key of the object that holds it, or NULL */
    double fallback;     /* the default of a number */
    const char *unit;
    Looser looser;
    unsigned traits;
    double above, least, most;    /* bounds; an integer needs `most`, a number may omit it */
    double flag_least, flag_most; /* bounds, which a number's flag needs */
    const char *const *choices;   /* ends in NULL */
    /* In place of the type's own: reading its key from `object`, which may be NULL or lack it; and
     * laying one value of its flag over a config. */
    bool (*read)(const cJSON *object, struct Config *config, Error *error);
    bool (*set)(cJSON *json, const char *value, Error *error);
} Setting;

/* Ends in {0}. */
extern const Setting setting_table[];

#define FOR_EACH_SETTING(setting, wanted)                                                          \
    for (const Setting *(setting) = setting_table; (setting)->key; (setting)++)                    \
        if ((setting)->section & (wanted))

/* Overwrites the fields of those sections that `json`, which may be NULL, gives. They point into
 * it. Keys at its top that are not theirs are passed over. */
bool settings_read(const cJSON *json, unsigned sections, struct Config *config, Error *error);
/* The same for JSON that was checked when it was taken, perhaps by another release: one key that
 * cannot be read does not hide the others. */
void settings_read_stored(const cJSON *json, unsigned sections, struct Config *config);
/* Refuses any key but those of the sections, within `group` unless NULL, and `also` unless NULL. */
bool settings_check_keys(const cJSON *json, unsigned sections, const char *group, const char *also,
                         Error *error);
/* The index of `word` among `choices`, which end in NULL. An error starts with `name`. */
bool setting_choose(const char *name, const char *word, const char *const *choices, int *choice,
                    Error *error);

const void *setting_field(const Setting *setting, const struct Config *config);
const cJSON *setting_json(const Setting *setting, const struct Config *config);
/* The value of a number, an integer, a switch or a choice. */
double setting_number(const Setting *setting, const struct Config *config);
