/*
 * output.c
 *		Writing text that came from a warehouse, a file or a server's error, and giving up.
 */
#include <stdarg.h>
#include <stdlib.h>

#include "client/client.h"

/* The code of a control character or direction mark that starts here, with its length; or 0. */
static unsigned int
control_code(const unsigned char *at, int *length)
{
	unsigned int code = at[0];

	*length = 1;
	if (code >= 0xC2 && code <= 0xDF && at[1] != '\0')
	{
		*length = 2;
		code = (code & 0x1F) << 6 | (at[1] & 0x3F);
	}
	else if (code == 0xE2 && at[1] != '\0' && at[2] != '\0')
	{
		*length = 3;
		code = 0x2000 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
	}
	else if (code >= 0x80)
		return 0;
	if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x061C || code == 0x200E ||
		code == 0x200F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069))
		return code;
	return 0;
}

void
output_safely(FILE *out, const char *text, Escaping escaping)
{
	int length;

	for (const char *at = text; *at != '\0'; at += length)
	{
		unsigned int code = control_code((const unsigned char *) at, &length);

		if (code == 0 || code == '\n' || code == '\t')
			fwrite(at, 1, length, out);
		else
			fprintf(out, escaping == ESCAPE_FOR_TEXT && code < 0x100 ? "\\x%02X" : "\\u%04X", code);
	}
}

void
output_line(FILE *out, const char *text)
{
	output_safely(out, text, ESCAPE_FOR_TEXT);
	fputc('\n', out);
}

static char *__attribute__((format(printf, 1, 0)))
format_arguments(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
	{
		fputs("metric-agent: out of memory\n", stderr);
		exit(EXIT_PROBLEM);
	}
	return text;
}

char *
text_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = format_arguments(format, arguments);
	va_end(arguments);
	return text;
}

const char *
json_text(json_object *value)
{
	return json_object_to_json_string_ext(value,
										  JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

const char *
json_member_text(json_object *object, const char *key)
{
	json_object *member = NULL;

	json_object_object_get_ex(object, key, &member);
	return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

void
fail(ExitStatus status, const char *format, ...)
{
	va_list arguments;
	char *message;

	va_start(arguments, format);
	message = format_arguments(format, arguments);
	va_end(arguments);
	fflush(stdout);
	fputs("metric-agent: ", stderr);
	output_line(stderr, message);
	free(message);
	if (status == EXIT_USAGE)
		fputs("Try \"metric-agent --help\".\n", stderr);
	exit((int) status);
}
