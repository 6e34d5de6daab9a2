/*
 * doc_convert.c
 *		Between Doc and jsonb, SQL values and JSON text.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"

#include "common/doc.h"

static Doc *from_container(JsonbContainer *container);

static Doc *
from_jsonb_value(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvBool:
			return doc_bool(value->val.boolean);
		case jbvNumeric:
			return doc_from_datum(NumericGetDatum(value->val.numeric), false, NUMERICOID);
		case jbvString:
			return doc_string(pnstrdup(value->val.string.val, value->val.string.len));
		case jbvBinary:
			return from_container(value->val.binary.data);
		default:
			return doc_null();
	}
}

static Doc *
from_container(JsonbContainer *container)
{
	Doc *doc = JsonContainerIsObject(container) ? doc_object() : doc_array();
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue value;
	const char *key = NULL;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			key = pnstrdup(value.val.string.val, value.val.string.len);
		else if (token == WJB_VALUE || token == WJB_ELEM)
		{
			Doc *item = from_jsonb_value(&value);

			item->key = key;
			doc->items = lappend(doc->items, item);
		}
	}
	return JsonContainerIsScalar(container) ? doc_at(doc, 0) : doc;
}

Doc *
doc_from_jsonb(Jsonb *jsonb)
{
	return from_container(&jsonb->root);
}

static Doc *
from_array(ArrayType *array)
{
	Doc *doc = doc_array();
	ArrayIterator iterator = array_create_iterator(array, 0, NULL);
	Datum element;
	bool isnull;

	while (array_iterate(iterator, &element, &isnull))
		doc->items = lappend(doc->items, doc_from_datum(element, isnull, ARR_ELEMTYPE(array)));
	return doc;
}

static char *
output_text(Datum value, Oid type)
{
	Oid function;
	bool is_varlena;

	getTypeOutputInfo(type, &function, &is_varlena);
	return OidOutputFunctionCall(function, value);
}

/* JSON has no NaN or infinity, so those stay words. */
static Doc *
from_number(const char *text)
{
	return isdigit((unsigned char) text[text[0] == '-']) ? doc_number(text) : doc_string(text);
}

Doc *
doc_from_datum(Datum value, bool isnull, Oid type)
{
	if (isnull)
		return doc_null();
	switch (type)
	{
		case BOOLOID:
			return doc_bool(DatumGetBool(value));
		case TEXTOID:
			return doc_string(TextDatumGetCString(value));
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case FLOAT4OID:
		case FLOAT8OID:
		case NUMERICOID:
			return from_number(output_text(value, type));
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return doc_string(JsonEncodeDateTime(NULL, value, type, &(int){0}));
		case JSONBOID:
			return doc_from_jsonb(DatumGetJsonbP(value));
		default:
			if (getBaseType(type) != type)
				return doc_from_datum(value, false, getBaseType(type));
			if (type_is_array(type))
				return from_array(DatumGetArrayTypeP(value));
			return doc_string(output_text(value, type));
	}
}

static JsonbValue
string_value(const char *text)
{
	JsonbValue value = {.type = jbvString};

	value.val.string.val = unconstify(char *, text);
	value.val.string.len = (int) strlen(text);
	return value;
}

static JsonbValue
scalar_value(const Doc *doc)
{
	JsonbValue value = {.type = jbvNull};

	if (doc_is(doc, DOC_STRING))
		return string_value(doc->text);
	if (doc_is(doc, DOC_BOOL))
	{
		value.type = jbvBool;
		value.val.boolean = doc_is_true(doc);
	}
	else if (doc_is(doc, DOC_NUMBER))
	{
		value.type = jbvNumeric;
		value.val.numeric =
			DatumGetNumeric(DirectFunctionCall3(numeric_in, CStringGetDatum(doc->text),
												ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
	}
	return value;
}

static bool
is_container(const Doc *doc)
{
	return doc_is(doc, DOC_ARRAY) || doc_is(doc, DOC_OBJECT);
}

static JsonbValue *
push_container(JsonbParseState **state, const Doc *doc)
{
	bool is_object = doc->kind == DOC_OBJECT;
	JsonbValue value;

	check_stack_depth();
	pushJsonbValue(state, is_object ? WJB_BEGIN_OBJECT : WJB_BEGIN_ARRAY, NULL);
	foreach_doc (item, doc)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_object)
		{
			value = string_value(item->key);
			pushJsonbValue(state, WJB_KEY, &value);
		}
		if (is_container(item))
			push_container(state, item);
		else
		{
			value = scalar_value(item);
			pushJsonbValue(state, is_object ? WJB_VALUE : WJB_ELEM, &value);
		}
	}
	return pushJsonbValue(state, is_object ? WJB_END_OBJECT : WJB_END_ARRAY, NULL);
}

Jsonb *
doc_to_jsonb(const Doc *doc)
{
	JsonbParseState *state = NULL;
	JsonbValue scalar;

	if (is_container(doc))
		return JsonbValueToJsonb(push_container(&state, doc));
	scalar = scalar_value(doc);
	return JsonbValueToJsonb(&scalar);
}

static void
append_json(StringInfo out, const Doc *doc)
{
	check_stack_depth();
	if (doc_is(doc, DOC_STRING))
		escape_json(out, doc->text);
	else if (!is_container(doc))
		appendStringInfoString(out, doc_is_null(doc) ? "null" : doc->text);
	else
	{
		appendStringInfoChar(out, doc->kind == DOC_OBJECT ? '{' : '[');
		foreach_doc (item, doc)
		{
			if (foreach_current_index(item) > 0)
				appendStringInfoString(out, ", ");
			if (doc->kind == DOC_OBJECT)
			{
				escape_json(out, item->key);
				appendStringInfoString(out, ": ");
			}
			append_json(out, item);
		}
		appendStringInfoChar(out, doc->kind == DOC_OBJECT ? '}' : ']');
	}
}

char *
doc_to_text(const Doc *doc)
{
	StringInfoData out;

	initStringInfo(&out);
	append_json(&out, doc);
	return out.data;
}
