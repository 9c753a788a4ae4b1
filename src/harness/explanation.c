#include "harness/explanation.h"

#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"

typedef struct PackedHeader {
    size_t kind, name_size, caption_size, count;
} PackedHeader;

void explanation_add(Explanation *explanation, AttachmentKind kind, const char *name,
                     const char *caption, const void *bytes, size_t count)
{
    if (kind == ATTACHMENT_LINE) {
        text_add_bytes(&explanation->lines, bytes, count);
        text_add(&explanation->lines, "\n");
        return;
    }
    if (kind == ATTACHMENT_SYMPTOMS) {
        text_add_bytes(&explanation->symptoms, bytes, count);
        return;
    }
    if (kind == ATTACHMENT_PLACE) {
        text_put(explanation->place, sizeof explanation->place, "%s", name);
        return;
    }
    Attachment *attachment = APPEND(explanation->attachments, explanation->attachment_count);
    *attachment = (Attachment){kind, text_copy(name), text_copy(caption)};
    text_add_bytes(&attachment->bytes, bytes, count);
}

void explanation_free(Explanation *explanation)
{
    for (size_t i = 0; i < explanation->attachment_count; i++) {
        free(explanation->attachments[i].name);
        free(explanation->attachments[i].caption);
        text_free(&explanation->attachments[i].bytes);
    }
    free(explanation->attachments);
    text_free(&explanation->lines);
    text_free(&explanation->symptoms);
    *explanation = (Explanation){0};
}

void explanation_replace_attachments(Explanation *explanation, Explanation *other)
{
    FOR_EACH (Attachment, own, explanation->attachments, explanation->attachment_count)
        FOR_EACH (Attachment, given, other->attachments, other->attachment_count)
            if (text_equal(own->name, given->name)) {
                Attachment was = *own;
                *own = *given;
                *given = was;
            }
}

const char *explanation_after(const Explanation *explanation, const char *label)
{
    const char *line = text_string(&explanation->lines);
    while (*line && !text_starts_with(line, label)) {
        line += strcspn(line, "\n");
        line += *line != '\0';
    }
    return line + (*line ? strlen(label) : 0);
}

bool explanations_share_moment(const Explanation *a, const Explanation *b)
{
    const char *first = explanation_after(a, MOMENT_LABEL);
    return strncmp(first, explanation_after(b, MOMENT_LABEL), strcspn(first, "\n") + 1) == 0;
}

void explanation_pack(Text *packed, AttachmentKind kind, const char *name, const char *caption,
                      const void *bytes, size_t count)
{
    PackedHeader header = {kind, strlen(name) + 1, strlen(caption) + 1, count};
    text_add_bytes(packed, &header, sizeof header);
    text_add_bytes(packed, name, header.name_size);
    text_add_bytes(packed, caption, header.caption_size);
    text_add_bytes(packed, bytes, count);
}

void explanation_unpack(const Text *packed, Explanation *explanation)
{
    for (size_t at = 0; at < packed->length;) {
        PackedHeader header;
        memcpy(&header, packed->data + at, sizeof header);
        const char *name = packed->data + at + sizeof header;
        const char *caption = name + header.name_size;
        explanation_add(explanation, (AttachmentKind)header.kind, name, caption,
                        caption + header.caption_size, header.count);
        at += sizeof header + header.name_size + header.caption_size + header.count;
    }
}
