/*
 * doc.c
 *		Building and reading JSON values in memory. Objects are small, so keys are searched in
 *		order.
 */
#include "postgres.h"

#include "common/string.h"
#include "miscadmin.h"

#include "common/doc.h"

static Doc *
make_doc(DocKind kind, const char *text)
{
	Doc *doc = palloc0(sizeof(Doc));

	doc->kind = kind;
	doc->text = text;
	return doc;
}

Doc *
doc_null(void)
{
	return make_doc(DOC_NULL, NULL);
}

Doc *
doc_bool(bool value)
{
	return make_doc(DOC_BOOL, value ? "true" : "false");
}

Doc *
doc_int(int64 value)
{
	return make_doc(DOC_NUMBER, psprintf(INT64_FORMAT, value));
}

Doc *
doc_number(const char *digits)
{
	return make_doc(DOC_NUMBER, digits);
}

Doc *
doc_string(const char *text)
{
	return make_doc(text ? DOC_STRING : DOC_NULL, text);
}

Doc *
doc_array(void)
{
	return make_doc(DOC_ARRAY, NULL);
}

Doc *
doc_object(void)
{
	return make_doc(DOC_OBJECT, NULL);
}

Doc *
doc_from_strings(const List *strings)
{
	Doc *array = doc_array();

	foreach_ptr (const char, text, strings)
		doc_append(array, doc_string(text));
	return array;
}

/* The item list is copied too, since growing a shared one would leave the other holder stale. */
static Doc *
shallow_copy(const Doc *doc, const char *key)
{
	Doc *copy = doc_null();

	if (doc != NULL)
		*copy = *doc;
	copy->items = list_copy(copy->items);
	copy->key = key;
	return copy;
}

/* Copies strings too, so the result depends on nothing outside the current memory context. */
Doc *
doc_copy(const Doc *doc)
{
	Doc *copy;

	if (doc == NULL)
		return NULL;
	check_stack_depth();
	copy = make_doc(doc->kind, doc->text ? pstrdup(doc->text) : NULL);
	copy->key = doc->key ? pstrdup(doc->key) : NULL;
	copy->file = doc->file ? pstrdup(doc->file) : NULL;
	copy->line = doc->line;
	foreach_doc (item, doc)
		copy->items = lappend(copy->items, doc_copy(item));
	return copy;
}

Doc *
doc_set(Doc *object, const char *key, const Doc *value)
{
	Doc *member = shallow_copy(value, key);

	foreach_doc (existing, object)
	{
		if (strcmp(existing->key, key) == 0)
		{
			lfirst(list_nth_cell(object->items, foreach_current_index(existing))) = member;
			return member;
		}
	}
	object->items = lappend(object->items, member);
	return member;
}

Doc *
doc_append(Doc *array, const Doc *value)
{
	Doc *element = shallow_copy(value, NULL);

	array->items = lappend(array->items, element);
	return element;
}

void
doc_set_string(Doc *object, const char *key, const char *text)
{
	doc_set(object, key, doc_string(text));
}

void
doc_remove(Doc *object, const char *key)
{
	Doc *member = doc_get(object, key);

	if (member != NULL)
		object->items = list_delete_ptr(object->items, member);
}

bool
doc_is(const Doc *doc, DocKind kind)
{
	return doc != NULL && doc->kind == kind;
}

bool
doc_is_null(const Doc *doc)
{
	return doc == NULL || doc->kind == DOC_NULL;
}

bool
doc_is_true(const Doc *doc)
{
	return doc_is(doc, DOC_BOOL) && strcmp(doc->text, "true") == 0;
}

Doc *
doc_get(const Doc *object, const char *key)
{
	if (!doc_is(object, DOC_OBJECT))
		return NULL;
	foreach_doc (member, object)
	{
		if (member->key[0] == key[0] && strcmp(member->key, key) == 0)
			return member;
	}
	return NULL;
}

const char *
doc_get_text(const Doc *object, const char *key)
{
	const Doc *member = doc_get(object, key);

	return member ? member->text : NULL;
}

Doc *
doc_at(const Doc *array, int index)
{
	List *items = doc_items(array);

	return index >= 0 && index < list_length(items) ? list_nth(items, index) : NULL;
}

List *
doc_items(const Doc *container)
{
	return container ? container->items : NIL;
}

List *
doc_as_list(const Doc *doc)
{
	if (doc == NULL)
		return NIL;
	return doc->kind == DOC_ARRAY ? doc->items : list_make1(unconstify(Doc *, doc));
}

List *
doc_strings(const Doc *doc)
{
	List *strings = NIL;

	foreach_ptr (Doc, item, doc_as_list(doc))
	{
		if (item->text != NULL)
			strings = lappend(strings, unconstify(char *, item->text));
	}
	return strings;
}

/* A quoted number counts, as people quote them in files. */
bool
doc_to_int(const Doc *doc, int *value)
{
	char *end;

	if (doc == NULL || doc->text == NULL || doc->text[0] == '\0')
		return false;
	errno = 0;
	*value = strtoint(doc->text, &end, 10);
	return errno == 0 && *end == '\0';
}

bool
doc_equal(const Doc *a, const Doc *b)
{
	if (a == NULL || b == NULL)
		return a == b;
	check_stack_depth();
	if (a->kind != b->kind || list_length(a->items) != list_length(b->items))
		return false;
	if (a->text != NULL)
		return strcmp(a->text, b->text) == 0;
	foreach_doc (item, a)
	{
		if (!doc_equal(item, a->kind == DOC_OBJECT ? doc_get(b, item->key)
												   : doc_at(b, foreach_current_index(item))))
			return false;
	}
	return true;
}
