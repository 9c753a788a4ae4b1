#include "cli/replay_files.h"

#include "base/memory.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "report/plot.h"

static char *path_in(const char *folder, const Attachment *attachment)
{
    char *name = text_format(attachment->kind == ATTACHMENT_PLOT ? "%s.svg" : "%s",
                             path_name(attachment->name));
    char *path = path_join(folder, name);
    free(name);
    return path;
}

static bool check_folder(const Args *args, const char *folder, const Explanation *explanation,
                         Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < explanation->attachment_count; i++) {
        char *path = path_in(folder, &explanation->attachments[i]);
        ok = output_check(args, path, file_kind_of_name(path), error);
        free(path);
    }
    return ok;
}

static bool save(const Args *args, const char *path, FileKind kind, const Text *bytes,
                 PathList *saved, Error *error)
{
    Text copy = {0};
    text_add_bytes(&copy, bytes->data, bytes->length);
    path_list_add(saved, path);
    bool ok = output_write(args, path, kind, &copy, error);
    text_free(&copy);
    return ok;
}

static bool save_in(const Args *args, const char *folder, const Property *property,
                    const Attachment *attachment, PathList *saved, Error *error)
{
    bool is_plot = attachment->kind == ATTACHMENT_PLOT;
    char *path = path_in(folder, attachment);
    PlotList list = {0};
    Error problem;
    bool ok = true;
    if (is_plot)
        plot_add(&list, attachment->name, text_string(&attachment->bytes), property->limit,
                 property->unit);
    if (plot_draw_all(&list, &problem))
        ok = save(args, path, file_kind_of_name(path),
                  is_plot ? &list.plots[0].svg : &attachment->bytes, saved, error);
    else
        warn("%s", problem.message);
    plot_list_free(&list);
    free(path);
    return ok;
}

bool replay_save_files(const Args *args, const Property *property, const Explanation *explanation,
                       PathList *saved, Error *error)
{
    const char *folder = args_string(args, "--out", NULL), *png = args_string(args, "--png", NULL);
    if (folder && !check_folder(args, folder, explanation, error))
        return false;
    for (size_t i = 0; i < explanation->attachment_count; i++) {
        const Attachment *attachment = &explanation->attachments[i];
        if (folder && !save_in(args, folder, property, attachment, saved, error))
            return false;
        if (!png || file_kind_of_name(attachment->name) != FILE_PNG)
            continue;
        if (!save(args, png, FILE_PNG, &attachment->bytes, saved, error))
            return false;
        png = NULL;
    }
    if (png || (folder && !saved->count))
        warn("this case has no picture: it holds no pose to draw");
    return true;
}
