/*
 * strings.c
 *		Lists of C strings, and small string chores.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/varlena.h"

#include "common/strings.h"

/* Distance takes quadratic time, and no name worth suggesting differs only past this. */
#define COMPARED_BYTES 128

typedef struct Candidate
{
	const char *text;
	int distance;
} Candidate;

bool
string_equal(const char *a, const char *b)
{
	return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

char *
string_lower(const char *text)
{
	return str_tolower(text, strlen(text), DEFAULT_COLLATION_OID);
}

static int
compared_length(const char *text)
{
	return pg_mbcliplen(text, (int) strlen(text), COMPARED_BYTES);
}

int
string_distance(const char *a, const char *b)
{
	return varstr_levenshtein(a, compared_length(a), b, compared_length(b), 1, 1, 1, true);
}

char *
string_fingerprint(const char *text)
{
	bytea *digest = DatumGetByteaPP(DirectFunctionCall1(sha256_bytea, CStringGetTextDatum(text)));
	char *hex = palloc0(VARSIZE_ANY_EXHDR(digest) * 2 + 1);

	hex_encode(VARDATA_ANY(digest), VARSIZE_ANY_EXHDR(digest), hex);
	return hex;
}

List *
string_split(const char *text, const char *separator)
{
	List *parts = NIL;
	const char *end;

	while ((end = strstr(text, separator)) != NULL)
	{
		parts = lappend(parts, pnstrdup(text, end - text));
		text = end + strlen(separator);
	}
	return lappend(parts, pstrdup(text));
}

int
string_index(const char *name, const char *const *names, int count)
{
	for (int i = 0; name != NULL && i < count; i++)
	{
		if (string_equal(names[i], name))
			return i;
	}
	return -1;
}

List *
strings_append(List *strings, const char *text)
{
	return lappend(strings, unconstify(char *, text));
}

List *
strings_append_unique(List *strings, const char *text)
{
	return strings_contain(strings, text) ? strings : strings_append(strings, text);
}

bool
strings_contain(const List *strings, const char *text)
{
	CHECK_FOR_INTERRUPTS();
	foreach_ptr (const char, member, strings)
	{
		if (string_equal(member, text))
			return true;
	}
	return false;
}

bool
strings_equal(const List *a, const List *b)
{
	if (list_length(a) != list_length(b))
		return false;
	foreach_ptr (const char, member, a)
	{
		if (!string_equal(member, list_nth(b, foreach_current_index(member))))
			return false;
	}
	return true;
}

static int
compare_strings(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

List *
strings_sorted(const List *strings)
{
	List *sorted = list_copy(strings);

	list_sort(sorted, compare_strings);
	return sorted;
}

char *
strings_join(const List *strings, const char *separator)
{
	StringInfoData out;

	initStringInfo(&out);
	foreach_ptr (const char, text, strings)
	{
		if (foreach_current_index(text) > 0)
			appendStringInfoString(&out, separator);
		appendStringInfoString(&out, text);
	}
	return out.data;
}

char *
strings_prose(const List *strings, const char *conjunction)
{
	List *leading;

	if (list_length(strings) < 2)
		return strings_join(strings, "");
	leading = list_truncate(list_copy(strings), list_length(strings) - 1);
	return psprintf("%s %s %s", strings_join(leading, ", "), conjunction, (char *) llast(strings));
}

static int
compare_candidates(const ListCell *a, const ListCell *b)
{
	const Candidate *left = lfirst(a);
	const Candidate *right = lfirst(b);

	if (left->distance != right->distance)
		return left->distance - right->distance;
	return strcmp(left->text, right->text);
}

List *
strings_nearest(const List *candidates, const char *text, int limit)
{
	const char *wanted = string_lower(text);
	List *ranked = NIL;
	List *nearest = NIL;

	foreach_ptr (const char, name, candidates)
	{
		Candidate *candidate = palloc(sizeof(Candidate));
		const char *lowered = string_lower(name);

		CHECK_FOR_INTERRUPTS();
		candidate->text = name;
		candidate->distance = string_distance(lowered, wanted);

		/* A name that holds the whole text is as near as one typo, however long it is. */
		if (strstr(lowered, wanted) != NULL)
			candidate->distance = Min(candidate->distance, 1);
		ranked = lappend(ranked, candidate);
	}
	list_sort(ranked, compare_candidates);
	foreach_ptr (Candidate, candidate, list_truncate(ranked, limit))
		nearest = strings_append(nearest, candidate->text);
	return nearest;
}
