/* Reads a text stream line by line, whatever its line endings, and words errors as "name:line: cause". */
#ifndef SHOAL_TOOLS_LINE_READER_H
#define SHOAL_TOOLS_LINE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { LINE_READER_MAX_LENGTH = 4096 };

typedef enum { LINE_READ, LINE_END_OF_FILE, LINE_FAILED } line_status;

/* Set the first four members and zero the rest. */
typedef struct {
    FILE *stream;
    const char *name;
    char *message; /* may be NULL if message_size is 0 */
    size_t message_size;

    int64_t number;  /* of the last line read, from 1 */
    bool overlong;   /* `text` holds only the line's beginning */
    bool terminated; /* a line ending followed it, rather than the end of the file */
    char text[LINE_READER_MAX_LENGTH + 1];
} line_reader;

/* Reads the next line into reader->text, without its LF, CRLF or CR and without a UTF-8 byte order mark.
 * No-break spaces become spaces. Read errors and UTF-16, compressed or binary data give LINE_FAILED and a
 * message. */
line_status line_reader_next(line_reader *reader);

/* The bytes after the last line read, or -1 if the stream cannot tell, as with a pipe. */
int64_t line_reader_bytes_left(const line_reader *reader);

/* Writes "name:line: cause" to the reader's message, or "name: cause" if `line` is 0. Bytes of the cause
 * outside printable ASCII become '?', so that it can quote the file safely. */
void line_reader_report(const line_reader *reader, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
