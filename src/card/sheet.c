/*
 * sheet.c
 *		Lines for a terminal.
 *
 * Values come from the warehouse and questions from anyone, so either may hold escape sequences or
 * marks that reorder the text around them. All text is cleaned on its way onto a sheet.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "card/sheet.h"
#include "common/strings.h"

/* psql puts a space on each side, which makes 80. */
#define DEFAULT_WIDTH 78
#define MIN_WIDTH 40
#define MAX_WIDTH 1000
#define MARGIN 12

Sheet *
sheet_create(const Doc *options)
{
	Sheet *sheet = palloc(sizeof(Sheet));
	Doc *width = doc_get(options, "width");

	sheet->lines = doc_array();
	sheet->width = DEFAULT_WIDTH;
	if (width != NULL &&
		(!doc_to_int(width, &sheet->width) || sheet->width < MIN_WIDTH || sheet->width > MAX_WIDTH))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("option \"width\" takes a whole number from %d to %d", MIN_WIDTH,
							   MAX_WIDTH)));
	sheet->is_unicode = GetDatabaseEncoding() == PG_UTF8 && pg_get_client_encoding() == PG_UTF8 &&
						!doc_is_true(doc_get(options, "ascii"));
	return sheet;
}

/* The character's code if it would act on the terminal, else 0. */
static unsigned int
control_code(const char *character)
{
	int encoding = GetDatabaseEncoding();
	unsigned int code = (unsigned char) *character;
	bool has_upper_controls = encoding == PG_UTF8 ||
							  (encoding >= PG_LATIN1 && encoding <= PG_LATIN10) ||
							  (encoding >= PG_ISO_8859_5 && encoding <= PG_ISO_8859_8);

	if (encoding == PG_UTF8)
		code = utf8_to_unicode((const unsigned char *) character);
	if (code < 0x20 || code == 0x7F || (has_upper_controls && code >= 0x80 && code < 0xA0))
		return code;

	/* Direction marks, line and paragraph separators, embeddings and overrides, isolates. */
	if (code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
		(code >= 0x2066 && code <= 0x2069))
		return code;
	return 0;
}

char *
text_clean(const char *text)
{
	StringInfoData out;

	initStringInfo(&out);
	for (const char *at = text; *at != '\0'; at += pg_mblen(at))
	{
		unsigned int code = control_code(at);

		if (code == 0)
			appendBinaryStringInfo(&out, at, pg_mblen(at));
		else if (code == '\n' || code == '\r' || code == '\t')
			appendStringInfoChar(&out, ' ');
		else
			appendStringInfo(&out, code < 0x100 ? "\\x%02X" : "\\u%04X", code);
	}
	return out.data;
}

int
text_width(const char *text)
{
	int width = 0;

	for (const char *at = text; *at != '\0'; at += pg_mblen(at))
		width += Max(pg_dsplen(at), 0);
	return width;
}

/* After the last whole word that fits, or else within a word that is longer than the line. */
static const char *
line_end(const char *start, int width)
{
	const char *last_space = NULL;
	const char *at = start;
	int used = 0;

	for (; *at != '\0'; at += pg_mblen(at))
	{
		if (*at == ' ' && at > start && at[-1] != ' ')
			last_space = at;
		used += Max(pg_dsplen(at), 0);
		if (used > width && at > start)
			return last_space != NULL ? last_space : at;
	}
	return at;
}

List *
text_wrap(const char *text, int width)
{
	List *lines = NIL;

	do
	{
		const char *end = line_end(text, width);

		CHECK_FOR_INTERRUPTS();
		lines = lappend(lines, pnstrdup(text, end - text));
		text = end + strspn(end, " ");
	} while (*text != '\0');
	return lines;
}

void
text_repeat(StringInfo out, const char *text, int count)
{
	for (int i = 0; i < count; i++)
		appendStringInfoString(out, text);
}

void
sheet_line(Sheet *sheet, const char *text)
{
	size_t length = strlen(text);

	while (length > 0 && text[length - 1] == ' ')
		length--;
	doc_append(sheet->lines, doc_string(pnstrdup(text, length)));
}

void
sheet_gap(Sheet *sheet)
{
	List *lines = doc_items(sheet->lines);

	if (lines != NIL && ((Doc *) llast(lines))->text[0] != '\0')
		sheet_line(sheet, "");
}

void
sheet_paragraph(Sheet *sheet, const char *prefix, const char *text)
{
	int indent = text_width(prefix);

	if (text == NULL)
		return;
	foreach_ptr (char, line, text_wrap(text_clean(text), sheet->width - indent))
		sheet_line(sheet, foreach_current_index(line) == 0 ? psprintf("%s%s", prefix, line)
														   : psprintf("%*s%s", indent, "", line));
}

void
sheet_fact(Sheet *sheet, const char *label, const char *text)
{
	sheet_paragraph(sheet, psprintf("%-*s", MARGIN, label), text);
}

void
sheet_facts(Sheet *sheet, const char *label, const List *texts)
{
	foreach_ptr (const char, text, texts)
		sheet_fact(sheet, foreach_current_index(text) == 0 ? label : "", text);
}

void
sheet_code(Sheet *sheet, const char *text)
{
	foreach_ptr (const char, line, text != NULL ? string_split(text, "\n") : NIL)
	{
		int indent = (int) strspn(line, " ");

		sheet_paragraph(sheet, psprintf("%*s", Min(indent + 2, sheet->width / 2), ""),
						line + indent);
	}
}
