/*
 * read.c
 *		Reading the values of a layer's files as the kinds that their keys call for.
 *
 * The key decides the kind, not YAML's guess, so a quoted number or an unquoted one that is meant
 * as text reads the same. A null, blank text or an empty list counts as missing, as in dbt's
 * manifests.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "layer/loader.h"

#define WHITE_SPACE " \t\r\n\f\v"

static bool
is_empty(const Doc *value)
{
	if (doc_is(value, DOC_STRING))
		return value->text[strspn(value->text, WHITE_SPACE)] == '\0';
	return doc_is_null(value) || (doc_is(value, DOC_ARRAY) && value->items == NIL);
}

bool
read_has(const Doc *object, const char *key)
{
	return !is_empty(doc_get(object, key));
}

/* Allocates nothing, since it runs for every key of every object. */
static bool
words_contain(const char *words, const char *word)
{
	size_t length = strlen(word);

	while (*words != '\0')
	{
		size_t span = strcspn(words, "* ");

		if (span == length && strncmp(words, word, length) == 0)
			return true;
		words += span;
		words += strspn(words, "* ");
	}
	return false;
}

static List *
words_list(const char *words)
{
	List *list = string_split(words, " ");

	foreach_ptr (char, word, list)
		word[strcspn(word, "*")] = '\0';
	return list;
}

/* The key that this one is a slip of the fingers away from, or NULL. Keeps no other memory. */
static const char *
intended_key(const char *written, const char *keys)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "key", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	const char *lowered = string_lower(written);
	const char *nearest = NULL;
	int length = (int) strlen(written);
	int least = length > 6 ? 3 : 2;

	foreach_ptr (const char, key, words_list(keys))
	{
		int distance =
			abs((int) strlen(key) - length) < least ? string_distance(lowered, key) : least;

		if (distance < least)
		{
			least = distance;
			nearest = key;
		}
	}
	MemoryContextSwitchTo(caller);
	nearest = nearest ? pstrdup(nearest) : NULL;
	MemoryContextDelete(scratch);
	return nearest;
}

/* Returns the key that was probably meant, if any. */
static const char *
report_unknown_key(Loader *loader, const Doc *member, const char *what, const char *keys)
{
	const char *intended = intended_key(member->key, keys);

	if (intended != NULL)
		loader_problem(loader, member, "\"%s\" is not a key of %s. Did you mean \"%s\"?",
					   member->key, what, intended);
	else
		loader_problem(loader, member, "\"%s\" is not a key of %s, which takes %s.", member->key,
					   what, strings_prose(words_list(keys), "and"));
	return intended;
}

static bool
has_required_keys(Loader *loader, const Doc *object, const char *what, const char *keys,
				  const List *misspelt)
{
	bool is_whole = true;

	for (const char *star = strchr(keys, '*'); star != NULL; star = strchr(star + 1, '*'))
	{
		const char *start = star;
		const char *key;

		while (start > keys && start[-1] != ' ')
			start--;
		key = pnstrdup(start, star - start);
		if (read_has(object, key))
			continue;
		is_whole = false;
		if (!strings_contain(misspelt, key))
			loader_problem(loader, object, "\"%s\" is missing from %s. Add it.", key, what);
	}
	return is_whole;
}

bool
read_keys(Loader *loader, const Doc *object, const char *what, const char *keys)
{
	List *misspelt = NIL;

	CHECK_FOR_INTERRUPTS();
	if (!doc_is(object, DOC_OBJECT))
	{
		loader_problem(loader, object, "Expected %s here. Write it as keys with values: %s.", what,
					   strings_join(words_list(keys), ", "));
		return false;
	}
	foreach_doc (member, object)
	{
		CHECK_FOR_INTERRUPTS();
		if (words_contain(keys, member->key))
			continue;
		if (!is_empty(member) || intended_key(member->key, keys) != NULL)
			misspelt = strings_append(misspelt, report_unknown_key(loader, member, what, keys));
	}
	if (has_required_keys(loader, object, what, keys, misspelt))
		return true;
	loader_drop(loader, object);
	return false;
}

void
read_near_keys(Loader *loader, const Doc *object, const char *keys)
{
	if (!doc_is(object, DOC_OBJECT))
		return;
	foreach_doc (member, object)
	{
		const char *intended;

		CHECK_FOR_INTERRUPTS();
		if (!words_contain(keys, member->key) && (intended = intended_key(member->key, keys)))
			loader_problem(loader, member, "The key \"%s\" looks misspelt. Did you mean \"%s\"?",
						   member->key, intended);
	}
}

/* NULL if nothing but white space is left. */
static const char *
trimmed(const char *text)
{
	size_t length;

	text += strspn(text, WHITE_SPACE);
	length = strlen(text);
	while (length > 0 && strchr(WHITE_SPACE, text[length - 1]) != NULL)
		length--;
	return length > 0 ? pnstrdup(text, length) : NULL;
}

const char *
read_text(Loader *loader, const Doc *object, const char *key)
{
	const Doc *value = doc_get(object, key);

	if (is_empty(value))
		return NULL;
	if (value->text != NULL)
		return trimmed(value->text);
	loader_problem(loader, value, "\"%s\" takes one piece of text. Put it in quotes.", key);
	return NULL;
}

bool
read_bool(Loader *loader, const Doc *object, const char *key, bool otherwise)
{
	const Doc *value = doc_get(object, key);
	bool result;

	if (is_empty(value))
		return otherwise;
	if (value->text != NULL && parse_bool(value->text, &result))
		return result;
	loader_problem(loader, value, "\"%s\" takes true or false.", key);
	return otherwise;
}

int
read_int(Loader *loader, const Doc *object, const char *key, int least, int otherwise)
{
	const Doc *value = doc_get(object, key);
	char *end = NULL;
	double number;

	if (is_empty(value))
		return otherwise;
	number = value->text ? strtod(value->text, &end) : 0;
	if (end != NULL && *end == '\0' && number >= least && number <= PG_INT32_MAX &&
		number == (int) number)
		return (int) number;
	loader_problem(loader, value, "\"%s\" takes a whole number%s.", key,
				   least > PG_INT32_MIN ? psprintf(", %d or more", least) : "");
	return otherwise;
}

List *
read_strings(Loader *loader, const Doc *object, const char *key)
{
	List *strings = NIL;

	if (!read_has(object, key))
		return NIL;
	foreach_ptr (Doc, item, doc_as_list(doc_get(object, key)))
	{
		const char *text = item->text ? trimmed(item->text) : NULL;

		if (text != NULL)
			strings = strings_append(strings, text);
		else
			loader_problem(loader, item, "\"%s\" takes a list of texts. Quote or remove this one.",
						   key);
	}
	return strings;
}

List *
read_list(Loader *loader, const Doc *object, const char *key)
{
	const Doc *value = doc_get(object, key);

	if (is_empty(value) || value->kind == DOC_ARRAY)
		return doc_items(value);
	loader_problem(loader, value, "\"%s\" takes a list. Start each entry with \"- \".", key);
	return NIL;
}

Doc *
read_mapping(Loader *loader, const Doc *object, const char *key)
{
	Doc *value = doc_get(object, key);

	if (is_empty(value))
		return NULL;
	if (value->kind == DOC_OBJECT)
		return value;
	loader_problem(loader, value, "\"%s\" takes keys with values, as in {key: value}.", key);
	return NULL;
}

const char *
read_choice(Loader *loader, const Doc *object, const char *key, const char *choices)
{
	const Doc *value = doc_get(object, key);
	const char *word;

	if (is_empty(value))
		return NULL;
	word = value->text ? trimmed(value->text) : "";
	word = downcase_identifier(word, (int) strlen(word), false, false);
	if (words_contain(choices, word))
		return word;
	loader_problem(loader, value, "\"%s\" cannot be %s. Use %s.", key, doc_to_text(value),
				   strings_prose(words_list(choices), "or"));
	return NULL;
}
