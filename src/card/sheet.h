/*
 * sheet.h
 *		Lines for a terminal: measured in display columns, wrapped, and free of control characters.
 *
 * Text may be NULL wherever a document could lack it; nothing is then written.
 */
#ifndef METRIC_AGENT_SHEET_H
#define METRIC_AGENT_SHEET_H

#include "lib/stringinfo.h"

#include "common/doc.h"

typedef struct Sheet
{
	Doc *lines; /* an array of strings */
	int width;
	bool is_unicode; /* rules and bars may be drawn with more than ASCII */
} Sheet;

/* Reads the options "width" and "ascii". */
extern Sheet *sheet_create(const Doc *options);

/* Adds text that is already clean and fits. */
extern void sheet_line(Sheet *sheet, const char *text);

/* Leaves one empty line before whatever follows. */
extern void sheet_gap(Sheet *sheet);

/* Wraps text after a prefix, indenting the later lines as far. */
extern void sheet_paragraph(Sheet *sheet, const char *prefix, const char *text);

/* A paragraph, or one for each of some strings, under a label in the margin. */
extern void sheet_fact(Sheet *sheet, const char *label, const char *text);
extern void sheet_facts(Sheet *sheet, const char *label, const List *texts);

/* Keeps the text's own lines and indentation. */
extern void sheet_code(Sheet *sheet, const char *text);

/* Control characters become visible escapes, and line breaks spaces. The rest take clean text. */
extern char *text_clean(const char *text);
extern int text_width(const char *text);
extern List *text_wrap(const char *text, int width); /* at least one line */
extern void text_repeat(StringInfo out, const char *text, int count);

#endif
