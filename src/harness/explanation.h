/* What a property says about one case, and its packed form for the trip from a worker. */
#pragma once

#include "base/text.h"

typedef enum AttachmentKind {
    ATTACHMENT_LINE,
    ATTACHMENT_PLOT,
    ATTACHMENT_FILE,
    ATTACHMENT_PLACE,
    ATTACHMENT_SYMPTOMS,
} AttachmentKind;

typedef struct Attachment {
    AttachmentKind kind;
    char *name; /* of the plot script, or of the file */
    char *caption;
    Text bytes;
} Attachment;

typedef struct Explanation {
    Text lines;     /* each ends in a newline */
    char place[64]; /* from trial_name_place; it is not stored */
    Text symptoms;  /* from trial_report_symptoms, on their way to the result */
    Attachment *attachments;
    size_t attachment_count;
} Explanation;

void explanation_add(Explanation *explanation, AttachmentKind kind, const char *name,
                     const char *caption, const void *bytes, size_t count);
void explanation_free(Explanation *explanation);
/* Swaps each of its attachments for the one of that name in `other`, if there is one. */
void explanation_replace_attachments(Explanation *explanation, Explanation *other);
/* What follows the label in the first line that starts with it, up to the end of all lines. */
const char *explanation_after(const Explanation *explanation, const char *label);
/* Whether a picture of the one's moment would do for the other. */
bool explanations_share_moment(const Explanation *a, const Explanation *b);

void explanation_pack(Text *packed, AttachmentKind kind, const char *name, const char *caption,
                      const void *bytes, size_t count);
void explanation_unpack(const Text *packed, Explanation *explanation);
