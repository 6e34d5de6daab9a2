/*
 * clearance.c
 *		Which rows one statement may read.
 *
 * Only a policy that allows all that the statement reads lends it rows. Otherwise a role with
 * revenue for one region and order counts for all would get revenue for all.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "access/sight.h"
#include "common/strings.h"

#define MAX_VALUES_SHOWN 8

Clearance *
clearance_unrestricted(void)
{
	return palloc0(sizeof(Clearance));
}

static bool
is_open(const Grant *grant, const Model *model)
{
	return grant->rows == NULL || rows_are_all(doc_get(grant->rows, model->naming.name));
}

static List *
filters_of(const Grant *grant, const Model *model)
{
	Doc *entry = doc_get(grant->rows, model->naming.name);

	return entry == NULL ? NIL : doc_as_list(entry);
}

/* A look-up that found nothing closes its model, so the reply is a refusal and not a zero. */
static bool
grant_allows(const Grant *grant, const Reads *reads)
{
	foreach_ptr (Model, model, reads->models)
	{
		if (!is_open(grant, model) && filters_of(grant, model) == NIL)
			return false;
	}
	return rules_allow(grant->rules, reads);
}

static bool
opens_all(const Grant *grant, const Reads *reads)
{
	foreach_ptr (Model, model, reads->models)
	{
		if (!is_open(grant, model))
			return false;
	}
	return true;
}

static int
least_group(const Grant *grant)
{
	const Policy *policy = grant->rules->policy;

	return policy->min_group_entity == NULL ? 0 : policy->min_group_size;
}

/* The grants that allow the reads. One that gives every row needs none of the others. */
static List *
choose_grants(const Asker *asker, const Reads *reads)
{
	List *allowing = NIL;
	Grant *widest = NULL;

	foreach_ptr (Grant, grant, asker->grants)
	{
		if (!grant_allows(grant, reads))
			continue;
		allowing = lappend(allowing, grant);
		if (opens_all(grant, reads) && (widest == NULL || least_group(grant) < least_group(widest)))
			widest = grant;
	}
	return widest != NULL ? list_make1(widest) : allowing;
}

/* Rows of several policies mix in one group, so the largest minimum holds for all of them. */
static void
add_grant(Clearance *clearance, Grant *grant)
{
	Policy *policy = grant->rules->policy;

	if (policy->min_group_entity != NULL)
	{
		/* A statement counts one entity; a policy that needs another lends no rows. */
		if (clearance->min_group_entity != NULL &&
			strcmp(clearance->min_group_entity, policy->min_group_entity) != 0)
			return;
		clearance->min_group_entity = policy->min_group_entity;
		clearance->min_group_size = Max(clearance->min_group_size, policy->min_group_size);
	}
	clearance->grants = lappend(clearance->grants, grant);
	if (policy_restricts(policy))
		clearance->policies = lappend(clearance->policies, policy);
}

static const char *
describe_values(const Doc *values)
{
	List *texts = NIL;

	foreach_ptr (Doc, value, doc_as_list(values))
		texts = strings_append(texts, value->text != NULL ? value->text : "null");
	if (list_length(texts) > MAX_VALUES_SHOWN)
		return psprintf("one of %d values", list_length(texts));
	return texts == NIL ? "null" : strings_prose(texts, "or");
}

static const char *
describe_test(const Doc *test)
{
	static const char *const operators[] = {"not", "gt", "gte", "lt", "lte", "any", "last"};
	static const char *const phrases[] = {"not",	 "above",	  "at least",	"below",
										  "at most", "somewhere", "in the last"};
	List *parts = NIL;

	if (!doc_is(test, DOC_OBJECT))
		return describe_values(test);
	foreach_doc (part, test)
	{
		int known = string_index(part->key, operators, lengthof(operators));

		parts = lappend(
			parts, psprintf("%s %s", known < 0 ? part->key : phrases[known], describe_test(part)));
	}
	return strings_join(parts, " and ");
}

static const char *
describe_alternatives(const List *alternatives)
{
	List *described = NIL;

	foreach_ptr (Doc, filters, alternatives)
	{
		List *parts = NIL;

		foreach_doc (filter, filters)
			parts = lappend(parts, psprintf("%s is %s", filter->key, describe_test(filter)));
		described = strings_append_unique(described, strings_join(parts, " and "));
	}
	return strings_join(described, ", or ");
}

static bool
catalog_shows(const Asker *asker, const Reads *reads)
{
	bool shows = asker->is_admitted;

	foreach_ptr (Model, model, reads->models)
		shows &= bms_is_member(model->index, asker->sight->shown->models);
	foreach_ptr (Metric, metric, reads->metrics)
		shows &= access_sees_metric(asker, metric);
	foreach_ptr (Dimension, dimension, reads->dimensions)
		shows &= access_sees_dimension(asker, dimension);
	foreach_ptr (Entity, entity, reads->entities)
		shows &= access_sees_entity(asker, entity);
	return shows;
}

Clearance *
access_clear(const Asker *asker, const Reads *reads)
{
	Clearance *clearance = clearance_unrestricted();

	if (!catalog_shows(asker, reads))
		return NULL;
	foreach_ptr (Grant, grant, choose_grants(asker, reads))
		add_grant(clearance, grant);
	if (asker->grants != NIL && clearance->grants == NIL)
		return NULL;

	foreach_ptr (Model, model, reads->models)
	{
		List *alternatives;

		if (clearance_row_filters(asker, clearance, model, &alternatives))
			clearance->narrowing =
				strings_append_unique(clearance->narrowing, describe_alternatives(alternatives));
	}
	return clearance;
}

Asker *
access_confined(const Asker *asker, const Clearance *clearance)
{
	Asker *confined;

	if (clearance->narrowing == NIL || list_length(clearance->grants) == list_length(asker->grants))
		return NULL;
	confined = palloc(sizeof(Asker));
	*confined = *asker;
	confined->grants = clearance->grants;
	foreach_ptr (Grant, grant, clearance->grants)
		confined->cache_key =
			psprintf("%s:%s", confined->cache_key, quote_identifier(grant->rules->policy->role));
	return confined;
}

/* Of several ways, such as to a buyer and to a seller, any one is safer than none. */
Route *
access_counted_route(Layer *layer, Model *model, const char *entity)
{
	foreach_ptr (Route, route, graph_resolve(layer, model, entity))
	{
		if (!route->fans_out)
			return route;
	}
	return NULL;
}

bool
clearance_row_filters(const Asker *asker, const Clearance *clearance, const Model *model,
					  List **alternatives)
{
	List *found = NIL;

	*alternatives = NIL;
	foreach_ptr (Grant, grant, clearance->grants)
	{
		if (is_open(grant, model))
			return false;
		found = list_concat(found, filters_of(grant, model));
	}
	*alternatives = found;
	return clearance->grants != NIL;
}

bool
clearance_masks(const Clearance *clearance, TableName table, const char *column)
{
	foreach_ptr (Grant, grant, clearance->grants)
	{
		if (rules_hide_column(grant->rules, table, column))
			return true;
	}
	return false;
}
