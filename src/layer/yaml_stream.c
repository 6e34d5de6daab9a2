/*
 * yaml_stream.c
 *		A load's text, cut into its files and made ready for libyaml.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "layer/stages.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FILE_MARKER "--- # file: "

static bool
may_define_something(const char *text)
{
	static const char *const signs[] = {"semantic_model", "metric", "saved_quer", "time_spine",
										"loaded_at_"};

	for (size_t i = 0; i < lengthof(signs); i++)
	{
		if (strstr(text, signs[i]) != NULL)
			return true;
	}
	return false;
}

/* Projects hold other tools' files too, some of which are templates and not YAML. */
static void
read_file(Loader *loader, const char *text, const char *file)
{
	int problems = list_length(loader->problems);

	files_keep(loader, text, file);
	if (yaml_is_over_budget(loader) || file_is_only_kept(file))
		return;
	yaml_parse(loader, text, file);
	if (file == NULL || list_length(loader->problems) == problems || yaml_is_over_budget(loader) ||
		may_define_something(text))
		return;
	loader->problems = list_truncate(loader->problems, problems);
	loader_note(loader, &(Doc){.file = file},
				"Passed over: not valid YAML, and no part of a layer.");
}

/* The value of an escape such as \ud83d, or 0. */
static pg_wchar
escaped_unit(const char *text)
{
	if (text[0] != '\\' || text[1] != 'u' || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
		return 0;
	return (pg_wchar) strtoul(pnstrdup(text + 2, 4), NULL, 16);
}

/* JSON writes a rare character as a pair of escapes, which YAML wants as one. */
static const char *
copy_line(StringInfo out, const char *text)
{
	while (*text != '\0' && *text != '\n')
	{
		pg_wchar first = escaped_unit(text);
		pg_wchar second = is_utf16_surrogate_first(first) ? escaped_unit(text + 6) : 0;

		if (is_utf16_surrogate_second(second))
		{
			appendStringInfo(out, "\\U%08X", surrogate_pair_to_codepoint(first, second));
			text += 12;
		}
		else
			appendStringInfoCharMacro(out, *text++);
	}
	if (*text == '\n')
		appendStringInfoChar(out, *text++);
	return text;
}

/* The text may be several files joined, each with its own byte order mark and a marker line. */
void
yaml_read(Loader *loader, const char *text, const char *file)
{
	StringInfoData part;

	initStringInfo(&part);
	while (*text != '\0')
	{
		CHECK_FOR_INTERRUPTS();
		if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
			text += strlen(BYTE_ORDER_MARK);
		if (strncmp(text, FILE_MARKER, strlen(FILE_MARKER)) == 0)
		{
			int length = (int) strcspn(text += strlen(FILE_MARKER), "\r\n");

			read_file(loader, part.data, file);
			resetStringInfo(&part);
			file = pg_any_to_server(pnstrdup(text, length), length, PG_UTF8);
			text += strcspn(text, "\n");
			text += *text == '\n';
		}
		else
			text = copy_line(&part, text);
	}
	read_file(loader, part.data, file);
	pfree(part.data);
}
