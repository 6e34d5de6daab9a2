/*
 * yaml_write.c
 *		Docs to YAML text that reads back the same under YAML 1.1 and 1.2, through libyaml.
 */
#include "postgres.h"

#include <yaml.h>

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "common/strings.h"
#include "layer/stages.h"

#define LINE_WIDTH 100

static int
append_output(void *out, unsigned char *buffer, size_t size)
{
	appendBinaryStringInfo(out, (const char *) buffer, (int) size);
	return 1;
}

/* Takes the result of initialising the event, which fails only for want of memory. */
static void
emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialised)
{
	CHECK_FOR_INTERRUPTS();
	if (!initialised || !yaml_emitter_emit(emitter, event))
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("could not write YAML"),
				errdetail("%s.", emitter->problem ? emitter->problem : "Out of memory"));
}

/* libyaml quotes for the sake of syntax, but not to keep text from reading as another kind. */
static yaml_scalar_style_t
string_style(const char *text)
{
	static const char *const words[] = {"null", "true", "false", "yes", "no",
										"on",	"off",	"y",	 "n"};

	if (strchr(text, '\n') != NULL)
		return YAML_LITERAL_SCALAR_STYLE;
	if (!isalpha((unsigned char) text[0]) && text[0] != '_')
		return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	if (string_index(string_lower(text), words, lengthof(words)) >= 0)
		return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	return YAML_PLAIN_SCALAR_STYLE;
}

static void
write_scalar(yaml_emitter_t *emitter, const char *text, yaml_scalar_style_t style)
{
	const char *utf8 = pg_server_to_any(text, (int) strlen(text), PG_UTF8);
	yaml_event_t event;

	emit(emitter, &event,
		 yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *) utf8,
									  (int) strlen(utf8), 1, 1, style));
}

static bool
fits_one_line(const Doc *container)
{
	foreach_doc (item, container)
	{
		if (item->kind == DOC_ARRAY || item->kind == DOC_OBJECT)
			return false;
	}
	return strlen(doc_to_text(container)) < LINE_WIDTH * 3 / 4;
}

static void
write_node(yaml_emitter_t *emitter, const Doc *doc)
{
	yaml_event_t event;

	check_stack_depth();
	if (doc->kind == DOC_ARRAY)
	{
		emit(emitter, &event,
			 yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
												  fits_one_line(doc) ? YAML_FLOW_SEQUENCE_STYLE
																	 : YAML_BLOCK_SEQUENCE_STYLE));
		foreach_doc (item, doc)
			write_node(emitter, item);
		emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
	}
	else if (doc->kind == DOC_OBJECT)
	{
		emit(emitter, &event,
			 yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
												 fits_one_line(doc) ? YAML_FLOW_MAPPING_STYLE
																	: YAML_BLOCK_MAPPING_STYLE));
		foreach_doc (member, doc)
		{
			write_scalar(emitter, member->key, string_style(member->key));
			write_node(emitter, member);
		}
		emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
	}
	else if (doc->kind == DOC_STRING)
		write_scalar(emitter, doc->text, string_style(doc->text));
	else
		write_scalar(emitter, doc->text ? doc->text : "null", YAML_PLAIN_SCALAR_STYLE);
}

static void
write_stream(yaml_emitter_t *emitter, const List *documents)
{
	yaml_event_t event;

	emit(emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
	foreach_ptr (const Doc, document, documents)
	{
		emit(emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
		write_node(emitter, document);
		emit(emitter, &event, yaml_document_end_event_initialize(&event, 1));
	}
	emit(emitter, &event, yaml_stream_end_event_initialize(&event));
}

char *
yaml_write(const List *documents)
{
	yaml_emitter_t *emitter = palloc(sizeof(yaml_emitter_t));
	StringInfo out = makeStringInfo();

	if (!yaml_emitter_initialize(emitter))
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	PG_TRY();
	{
		yaml_emitter_set_output(emitter, append_output, out);
		yaml_emitter_set_unicode(emitter, 1);
		yaml_emitter_set_width(emitter, LINE_WIDTH);
		write_stream(emitter, documents);
	}
	PG_FINALLY();
	{
		yaml_emitter_delete(emitter);
	}
	PG_END_TRY();
	return pg_any_to_server(out->data, out->len, PG_UTF8);
}
