/* A page that goes to a file piece by piece, so that its pictures are never all in memory. */
#include <errno.h>
#include <string.h>

#include "report/page.h"

/* Each piece costs a start of gnuplot. */
enum { PIECE_BYTES = 2 << 20, PIECE_PLOTS = 100 };

void page_flush(Page *page)
{
    PageStream *stream = page->stream;
    Text html = {0};
    Error problem;
    if (!page_finish(page, stream->notice_at, &html, &problem) && !stream->plot_problem.message[0])
        stream->plot_problem = problem;
    if (fwrite(text_string(&html), 1, html.length, stream->file) != html.length ||
        fflush(stream->file) != 0)
        stream->failed = !error_system(&stream->error, errno, "cannot write the page");
    text_free(&html);
    stream->notice_at = 0;
    *page = (Page){.stream = stream};
}

void page_flush_if_large(Page *page)
{
    if (page->html.length >= PIECE_BYTES || page->plots.count >= PIECE_PLOTS)
        page_flush(page);
}
