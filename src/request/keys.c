/*
 * keys.c
 *		A request's keys and the JSON types that they take. A null means that the key is left out.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"

static const char *const known_keys[] = {
	"metrics", "group_by",	  "filters",  "having",		  "order_by",		"limit",
	"ties",	   "null_groups", "compare",  "share",		  "completeness",	"closing",
	"where",   "start_time",  "end_time", "min_max_only", "apply_group_by", "saved_query",
};

static List *
names_in(const char *const *names, int count)
{
	List *list = NIL;

	for (int i = 0; i < count; i++)
	{
		if (names[i] != NULL)
			list = strings_append(list, names[i]);
	}
	return list;
}

List *
request_key_names(void)
{
	return names_in(known_keys, lengthof(known_keys));
}

static bool
sees_saved_query(const Validator *v, const SavedQuery *saved)
{
	foreach_ptr (const char, name, doc_strings(doc_get(saved->request, "metrics")))
	{
		Metric *metric = layer_metric(v->layer, name);

		if (metric != NULL && !access_sees_metric(v->asker, metric))
			return false;
	}
	return true;
}

static Doc *
saved_request(Validator *v, const Doc *name)
{
	SavedQuery *saved = name->text ? layer_saved_query(v->layer, name->text) : NULL;
	List *names = NIL;

	if (saved != NULL)
		return doc_copy(saved->request);
	foreach_ptr (SavedQuery, other, v->layer->saved_queries)
	{
		if (sees_saved_query(v, other))
			names = strings_append(names, other->naming.name);
	}
	problem_report_unknown(v, PROBLEM_UNKNOWN_SAVED_QUERY,
						   name->text ? name->text : doc_to_text(name), NULL, names);
	return doc_object();
}

/* A copy to work on. Its keys replace a saved query's, except that conditions add up. */
Doc *
request_keys(Validator *v, const Doc *request)
{
	const Doc *saved = doc_get(request, "saved_query");
	Doc *copy = doc_is_null(saved) ? doc_object() : saved_request(v, saved);

	foreach_doc (member, request)
	{
		Doc *value = member == saved || doc_is_null(member) ? NULL : doc_copy(member);

		if (string_index(member->key, known_keys, lengthof(known_keys)) < 0)
		{
			problem_report_unknown(v, PROBLEM_UNKNOWN_KEY, member->key, NULL,
								   names_in(known_keys, lengthof(known_keys)));
			continue;
		}
		if (value != NULL && strcmp(member->key, "where") == 0 && doc_get(copy, "where") != NULL)
		{
			List *both = list_concat_copy(doc_as_list(doc_get(copy, "where")), doc_as_list(value));

			value = doc_array();
			value->items = both;
		}
		if (value != NULL)
			doc_set(copy, member->key, value);
	}
	return copy;
}

/* A string or a list of them. */
List *
request_names(Validator *v, const char *key)
{
	Doc *value = doc_get(v->frame->request, key);

	if (list_length(doc_items(value)) > MAX_REQUEST_NAMES)
	{
		problem_report(v, PROBLEM_TOO_LONG, key, CppAsString2(MAX_REQUEST_NAMES) " entries", NIL);
		return NIL;
	}
	foreach_ptr (Doc, item, doc_as_list(value))
	{
		if (item->kind != DOC_STRING)
		{
			problem_report(v, PROBLEM_WRONG_TYPE, key, "a list of strings", NIL);
			return NIL;
		}
	}
	return doc_strings(value);
}

Doc *
request_object(Validator *v, const char *key)
{
	Doc *value = doc_get(v->frame->request, key);

	if (value != NULL && value->kind != DOC_OBJECT)
		problem_report(v, PROBLEM_WRONG_TYPE, key, "an object of names and tests", NIL);
	else if (list_length(doc_items(value)) > MAX_REQUEST_NAMES)
		problem_report(v, PROBLEM_TOO_LONG, key, CppAsString2(MAX_REQUEST_NAMES) " entries", NIL);
	else
		return value;
	return NULL;
}

bool
request_flag(Validator *v, const char *key, bool otherwise)
{
	Doc *value = doc_get(v->frame->request, key);

	if (value != NULL && value->kind != DOC_BOOL)
		problem_report(v, PROBLEM_WRONG_TYPE, key, "true or false", list_make2("true", "false"));
	return doc_is(value, DOC_BOOL) ? doc_is_true(value) : otherwise;
}

/* The position of the key's value among the choices, of which the first is the default. */
int
request_choice(Validator *v, const char *key, const char *const *choices, int count)
{
	Doc *value = doc_get(v->frame->request, key);
	int choice = value ? string_index(value->text, choices, count) : 0;

	if (choice < 0)
		problem_report(v, PROBLEM_BAD_CHOICE, key, doc_to_text(value), names_in(choices, count));
	return Max(choice, 0);
}

/* NULL, having said why, unless the asker can ask for it. */
Metric *
request_metric(Validator *v, const char *name)
{
	Metric *metric = layer_metric(v->layer, name);
	List *names = NIL;

	if (metric != NULL && !metric->is_private)
	{
		if (!access_sees_metric(v->asker, metric))
		{
			request_forbid(v, name);
			return NULL;
		}
		reads_add_metric(&v->frame->reads, v->layer, metric);
		return metric;
	}
	foreach_ptr (Metric, other, access_metrics(v->asker))
		names = strings_append(names, other->naming.name);
	problem_report(v, PROBLEM_UNKNOWN_METRIC, name, NULL, strings_nearest(names, name, 10));
	return NULL;
}
