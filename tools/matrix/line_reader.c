#include "matrix/line_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_CAUSE_LENGTH = 255 };

void line_reader_report(const line_reader *reader, int64_t line, const char *format, ...) {
    char cause[MAX_CAUSE_LENGTH + 1];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misses va_start when given several files */
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *c = cause; *c != '\0'; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';

    if (line > 0)
        snprintf(reader->message, reader->message_size, "%s:%" PRId64 ": %s", reader->name, line, cause);
    else
        snprintf(reader->message, reader->message_size, "%s: %s", reader->name, cause);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Says why a file that begins with `text` is not plain text, or returns NULL. */
static const char *foreign_format(const char *text) {
    static const struct {
        const char *signature, *cause;
    } formats[] = {
        {"\xFF\xFE", "the file is UTF-16 text; save it as UTF-8 or ASCII"},
        {"\xFE\xFF", "the file is UTF-16 text; save it as UTF-8 or ASCII"},
        {"\x1F\x8B", "the file is compressed with gzip; unpack it first"},
        {"BZh", "the file is compressed with bzip2; unpack it first"},
        {"\3757zXZ", "the file is compressed with xz; unpack it first"},
        {"PK\3\4", "the file is a zip archive; unpack it first"},
    };
    for (size_t k = 0; k < sizeof formats / sizeof formats[0]; k++)
        if (starts_with(text, formats[k].signature))
            return formats[k].cause;
    return NULL;
}

/* Fills reader->text and returns what ended it: CR, LF, NUL or EOF. */
static int read_text(line_reader *reader) {
    size_t length = 0;
    int c;
    reader->overlong = false;
    flockfile(reader->stream);
    while ((c = getc_unlocked(reader->stream)) != EOF && c != '\n' && c != '\r' && c != '\0') {
        if (length < LINE_READER_MAX_LENGTH)
            reader->text[length++] = (char)c;
        else
            reader->overlong = true;
    }
    if (c == '\r') {
        const int following = getc_unlocked(reader->stream);
        if (following != '\n')
            ungetc(following, reader->stream);
    }
    funlockfile(reader->stream);
    reader->text[length] = '\0';
    return c;
}

static void drop_invisible_characters(char *text) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    /* On any line, because putting a comment in front of a saved file moves its mark down. */
    const char *from = starts_with(text, byte_order_mark) ? text + strlen(byte_order_mark) : text;
    for (; *from != '\0'; from++, text++) {
        *text = *from;
        if (from[0] == '\xC2' && from[1] == '\xA0') { /* a no-break space, as pasted from a web page */
            *text = ' ';
            from++;
        }
    }
    *text = '\0';
}

line_status line_reader_next(line_reader *reader) {
    const int ending = read_text(reader);
    if (ending == EOF && ferror(reader->stream)) {
        if (errno == EISDIR)
            line_reader_report(reader, 0, "this is a directory, not a file");
        else
            line_reader_report(reader, 0, "cannot read the file: %s", strerror(errno));
        return LINE_FAILED;
    }
    if (ending == EOF && reader->text[0] == '\0')
        return LINE_END_OF_FILE;
    reader->number++;
    reader->terminated = ending != EOF;

    const char *const cause = reader->number == 1 ? foreign_format(reader->text) : NULL;
    if (cause != NULL) {
        line_reader_report(reader, 0, "%s", cause);
        return LINE_FAILED;
    }
    if (ending == '\0') {
        line_reader_report(reader, reader->number,
                           "a NUL byte: the file is binary or UTF-16, not UTF-8 or ASCII text");
        return LINE_FAILED;
    }
    drop_invisible_characters(reader->text);
    return LINE_READ;
}

int64_t line_reader_bytes_left(const line_reader *reader) {
    const off_t here = ftello(reader->stream);
    if (here < 0 || fseeko(reader->stream, 0, SEEK_END) != 0)
        return -1;
    const off_t end = ftello(reader->stream);
    return fseeko(reader->stream, here, SEEK_SET) == 0 && end >= here ? end - here : -1;
}
