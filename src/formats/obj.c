#include "formats/obj.h"

#include <string.h>

#include "base/memory.h"
#include "os/file.h"

static bool is_kept(const Triangle *triangle, const bool *keep)
{
    const uint32_t *corners = triangle->corners;
    return !keep || keep[corners[0]] || keep[corners[1]] || keep[corners[2]];
}

ObjCounts obj_add_mesh(Text *text, const Mesh *mesh, const Vec3 *vertices_cm, const bool *keep)
{
    ObjCounts counts = {0};
    uint32_t *numbers = NEW(uint32_t, mesh->vertex_count); /* from 1; 0 when left out */
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            numbers[mesh->triangles[i].corners[corner]] |= is_kept(&mesh->triangles[i], keep);
    text_add(text, "# rigproof; metres\n");
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (keep && !numbers[vertex])
            continue;
        numbers[vertex] = (uint32_t)++counts.vertices;
        Vec3 at = vertices_cm[vertex];
        text_addf(text, "v %.9g %.9g %.9g\n", at.x / CM_PER_M, at.y / CM_PER_M, at.z / CM_PER_M);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        if (!is_kept(&mesh->triangles[i], keep))
            continue;
        text_addf(text, "f %u %u %u\n", numbers[corners[0]], numbers[corners[1]],
                  numbers[corners[2]]);
        counts.triangles++;
    }
    free(numbers);
    return counts;
}

typedef struct ObjReader {
    char *at; /* in a line that ends in NUL */
    ObjMesh *mesh;
    long long highest; /* a face may name a vertex that comes later */
    size_t highest_line, line;
} ObjReader;

/* NULL at the end of the line, or at a comment. */
static char *next_word(ObjReader *reader)
{
    static const char blanks[] = " \t\v\f";
    char *word = reader->at + strspn(reader->at, blanks);
    if (!*word || *word == '#')
        return NULL;
    reader->at = word + strcspn(word, " \t\v\f#");
    bool ends = !*reader->at || *reader->at == '#';
    *reader->at = '\0';
    reader->at += !ends;
    return word;
}

static bool read_vertex(ObjReader *reader, Error *error)
{
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        const char *word = next_word(reader);
        if (!word || !text_to_number(word, &xyz[i]) || fabs(xyz[i]) > 1e30)
            return error_set(error, "a vertex needs three numbers, as in 'v 0.1 1.5 0'");
    }
    *APPEND(reader->mesh->positions, reader->mesh->vertex_count) = vec3_from(xyz);
    return true;
}

static bool read_corner(ObjReader *reader, const char *word, uint32_t *vertex, Error *error)
{
    char *end;
    long long number = strtoll(word, &end, 10), count = (long long)reader->mesh->vertex_count;
    if (end == word || (*end && *end != '/'))
        return error_set(error, "'%.40s' is no corner; write V, V/VT, V//VN or V/VT/VN", word);
    if (number == 0 || number < -count)
        return error_set(error, "there is no vertex %lld; count from 1, or back from -1", number);
    if (number > reader->highest) {
        reader->highest = number;
        reader->highest_line = reader->line;
    }
    *vertex = (uint32_t)(number < 0 ? count + number : number - 1);
    return true;
}

static bool read_face(ObjReader *reader, Error *error)
{
    Triangle fan = {0};
    size_t count = 0;
    for (const char *word; (word = next_word(reader)); count++) {
        fan.corners[1] = fan.corners[2];
        if (!read_corner(reader, word, &fan.corners[count ? 2 : 0], error))
            return false;
        if (count >= 2)
            *APPEND(reader->mesh->triangles, reader->mesh->triangle_count) = fan;
    }
    return count >= 3 || error_set(error, "a face needs three corners or more, and has %zu", count);
}

/* Ends the line with a NUL, joining those that end in a backslash, and gives the next one. */
static char *cut_line(char *line, size_t *number)
{
    for (char *end = line;;) {
        end += strcspn(end, "\r\n");
        if (!*end)
            return end;
        size_t length = end[0] == '\r' && end[1] == '\n' ? 2 : 1;
        ++*number;
        if (end == line || end[-1] != '\\' || memchr(line, '#', end - line)) {
            *end = '\0';
            return end + length;
        }
        memset(end - 1, ' ', length + 1);
        line = end;
    }
}

static bool read_lines(char *text, ObjMesh *mesh, Error *error)
{
    ObjReader reader = {.mesh = mesh};
    if (text_starts_with(text, "\xef\xbb\xbf"))
        text += 3;
    for (size_t next_line = 1; *text;) {
        reader.at = text;
        reader.line = next_line;
        text = cut_line(text, &next_line);
        const char *kind = next_word(&reader);
        if ((text_equal(kind, "v") && !read_vertex(&reader, error)) ||
            (text_equal(kind, "f") && !read_face(&reader, error)))
            return error_at(error, "line %zu", reader.line);
    }
    if (reader.highest > (long long)mesh->vertex_count)
        return error_set(error, "line %zu: there is no vertex %lld, as the file has %zu",
                         reader.highest_line, reader.highest, mesh->vertex_count);
    return mesh->triangle_count > 0 || error_set(error, "has no faces; export it as a mesh");
}

bool obj_read(const char *path, ObjMesh *mesh, Error *error)
{
    *mesh = (ObjMesh){0};
    Text text = {0};
    if (!file_read(path, (size_t)1 << 31, &text, error))
        return false;
    text_add(&text, "\n");
    bool ok = strlen(text.data) == text.length ||
              error_set(error, "is not plain text; export it as a Wavefront OBJ, in UTF-8");
    ok = ok && read_lines(text.data, mesh, error);
    text_free(&text);
    if (!ok)
        obj_free(mesh);
    return ok || error_at(error, "%s", path);
}

void obj_free(ObjMesh *mesh)
{
    free(mesh->positions);
    free(mesh->triangles);
    *mesh = (ObjMesh){0};
}
