/*
 * json.c
 *		Reads JSON through json-c, which reports bad input without raising and keeps keys in order.
 *
 * utils/builtins.h must stay out of this file: it declares a json_object too.
 */
#include "postgres.h"

#include <json-c/json.h>
#include <math.h>

#include "mb/pg_wchar.h"

#include "common/strings.h"
#include "model/json.h"

/* Bounds the recursion, ours and json-c's. */
#define MAX_JSON_DEPTH 32

/* No text may hold a NUL or a broken character, and cutting one short could change its meaning. */
static const char *
to_server_text(const char *utf8, int length)
{
	if (!pg_verify_mbstr(PG_UTF8, utf8, length, true))
		return NULL;
	return pg_any_to_server(pnstrdup(utf8, length), length, PG_UTF8);
}

static Doc *to_doc(json_object *value);

static Doc *
array_to_doc(json_object *array)
{
	Doc *doc = doc_array();

	for (size_t i = 0; i < json_object_array_length(array); i++)
	{
		Doc *element = to_doc(json_object_array_get_idx(array, i));

		if (element == NULL)
			return NULL;
		doc->items = lappend(doc->items, element);
	}
	return doc;
}

static Doc *
object_to_doc(json_object *object)
{
	Doc *doc = doc_object();
	json_object_iter entry;

	json_object_object_foreachC(object, entry)
	{
		Doc *member = to_doc(entry.val);
		const char *key = to_server_text(entry.key, (int) strlen(entry.key));

		if (member == NULL || key == NULL)
			return NULL;
		member->key = key;
		doc->items = lappend(doc->items, member);
	}
	return doc;
}

static Doc *
to_doc(json_object *value)
{
	const char *text;

	switch (json_object_get_type(value))
	{
		case json_type_boolean:
			return doc_bool(json_object_get_boolean(value));
		case json_type_int:
		case json_type_double:
			if (!isfinite(json_object_get_double(value)))
				return NULL;
			return doc_number(pstrdup(json_object_get_string(value)));
		case json_type_string:
			text = to_server_text(json_object_get_string(value), json_object_get_string_len(value));
			return text == NULL ? NULL : doc_string(text);
		case json_type_array:
			return array_to_doc(value);
		case json_type_object:
			return object_to_doc(value);
		default:
			return doc_null();
	}
}

Doc *
model_json_read(const char *utf8, const char **rest)
{
	json_tokener *tokener = json_tokener_new_ex(MAX_JSON_DEPTH);
	json_object *value;
	Doc *volatile doc = NULL;

	if (tokener == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
	value = json_tokener_parse_ex(tokener, utf8, -1);
	if (rest != NULL)
		*rest = utf8 + json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);

	PG_TRY();
	{
		if (value != NULL)
			doc = to_doc(value);
	}
	PG_FINALLY();
	{
		json_object_put(value);
	}
	PG_END_TRY();
	return doc;
}

Doc *
model_json_parse(const char *text)
{
	const char *rest;
	Doc *doc = model_json_read(model_to_utf8(text), &rest);

	return doc != NULL && *rest == '\0' ? doc : NULL;
}

const char *
model_to_utf8(const char *text)
{
	return pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

char *
model_json_quote(const Doc *doc)
{
	return strings_join(string_split(doc_to_text(doc), "<"), "\\u003c");
}
