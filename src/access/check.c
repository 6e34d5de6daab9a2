/*
 * check.c
 *		Whether the layer's policies hold: their filters run, and no role can simply walk past them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "access/check.h"
#include "access/lookup.h"
#include "access/owners.h"
#include "access/rules.h"
#include "common/strings.h"
#include "compile/scan.h"
#include "warehouse/execute.h"
#include "warehouse/placement.h"

typedef struct Trial
{
	Check *check;
	Rules *rules;
} Trial;

static bool
has_rows(Asker *asker, const Clearance *clearance, Model *model)
{
	Scan *scan = scan_open(asker, clearance, model);
	char *sql = psprintf("SELECT 1 %s LIMIT 1", scan_from_where(scan));

	return doc_items(warehouse_fetch(asker, scan_statement(scan, sql), 1)->rows) != NIL;
}

static void
try_row_filters(void *argument)
{
	const Trial *trial = argument;
	Check *check = trial->check;
	Policy *policy = trial->rules->policy;
	Grant grant = {trial->rules, lookup_resolve_rows(check->asker, policy->rows,
													 strings_append(NIL, policy->role))};
	Clearance clearance = {.grants = list_make1(&grant)};

	foreach_ptr (Model, model, check->layer->models)
	{
		List *filters;

		if (clearance_row_filters(check->asker, &clearance, model, &filters) && filters != NIL &&
			!list_member_ptr(check->broken, model) && !has_rows(check->asker, &clearance, model))
			check_report(check, SEVERITY_WARNING, policy->role,
						 "Its filter leaves no row of %s. Check the values' spelling and case.",
						 model->naming.name);
	}
}

static void
check_hidden_columns(Check *check, const Rules *rules)
{
	foreach_ptr (ColumnName, column, rules->columns)
	{
		Oid table = table_name_oid(column->table);

		if (OidIsValid(table) && get_attnum(table, column->name) == InvalidAttrNumber)
			check_report(check, SEVERITY_ERROR, rules->policy->role,
						 "It hides \"%s\", which %s does not have. If the column was renamed, "
						 "it is no longer hidden.",
						 column->name, table_name_sql(column->table));
	}
}

static bool
can_read_directly(Oid role, TableName name)
{
	Oid table = table_name_oid(name);

	return OidIsValid(table) &&
		   (pg_class_aclcheck(table, role, ACL_SELECT) == ACLCHECK_OK ||
			pg_attribute_aclcheck_all(table, role, ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK);
}

static void
check_ways_round(Check *check, const Policy *policy, Oid role)
{
	const char *reader = check->layer->reader;
	List *tables = NIL;

	foreach_ptr (Model, model, check->layer->models)
	{
		if (can_read_directly(role, model->table))
			tables = strings_append_unique(tables, table_name_sql(model->table));
	}
	if (owners_include(role))
		check_report(check, SEVERITY_ERROR, policy->role,
					 "It owns the layer, so its policy restricts nothing. Ask as another role.");
	else if (reader != NULL && is_member_of_role(role, check->asker->warehouse_role))
		check_report(check, SEVERITY_ERROR, policy->role,
					 "It is a member of the reader, so it can read past its policy. Revoke %s from "
					 "it.",
					 reader);
	else if (tables != NIL)
		check_report(check, reader != NULL ? SEVERITY_ERROR : SEVERITY_WARNING, policy->role,
					 "It can SELECT from %s, where its policy does not apply. %s",
					 strings_prose(tables, "and"),
					 reader != NULL ? "Revoke that: only the reader needs it."
									: "Give the tables policies of their own, or name a reader.");
}

static void
check_min_group(Check *check, const Rules *rules)
{
	const char *entity = rules->policy->min_group_entity;
	List *uncounted = NIL;

	foreach_ptr (Metric, metric, entity != NULL ? check->layer->metrics : NIL)
	{
		if (metric->kind == METRIC_SIMPLE && !bms_is_member(metric->index, rules->hidden.metrics) &&
			access_counted_route(check->layer, metric->measure.model, entity) == NULL)
			uncounted = strings_append_unique(uncounted, metric->measure.model->naming.name);
	}
	if (uncounted != NIL)
		check_report(check, SEVERITY_NOTE, rules->policy->role,
					 "No join leads from %s to one %s, so no group of those rows is withheld.",
					 strings_prose(uncounted, "or"), entity);
}

void
check_policies(Check *check)
{
	foreach_ptr (Policy, policy, check->layer->policies)
	{
		Trial trial = {check, rules_make(check->layer, policy)};
		Oid role = get_role_oid(policy->role, true);

		if (!OidIsValid(role))
			check_report(check, SEVERITY_WARNING, policy->role,
						 "There is no such role, and whoever creates it gets this policy. Create "
						 "it, or remove the policy.");
		else if (policy_restricts(policy))
			check_ways_round(check, policy, role);
		check_hidden_columns(check, trial.rules);
		check_min_group(check, trial.rules);
		check_attempt(check, policy->role, try_row_filters, &trial);
	}
}
