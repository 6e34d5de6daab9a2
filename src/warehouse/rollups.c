/*
 * rollups.c
 *		Decides whether a rollup may stand in for the tables that it was built from.
 *
 * Reading one skips the checks that those tables would get, so it is used only where they could not
 * have made a difference.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "foreign/fdwapi.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "common/catalog.h"
#include "common/strings.h"
#include "warehouse/loads.h"
#include "warehouse/placement.h"
#include "warehouse/report.h"
#include "warehouse/rollups.h"

Doc *
rollup_identity(const Rollup *rollup)
{
	Doc *identity = doc_object();

	doc_set_string(identity, "name", rollup->name);
	doc_set_string(identity, "source",
				   psprintf("%s.%s", rollup->model->naming.name, rollup->time->naming.name));
	return identity;
}

Doc *
rollup_state(const Rollup *rollup)
{
	return doc_at(catalog_read("SELECT * FROM metric_agent.rollups"
							   " WHERE name = $1 ->> 'name' AND source = $1 ->> 'source'",
							   rollup_identity(rollup)),
				  0);
}

TableName
rollup_table(const Doc *state)
{
	return (TableName){"metric_agent", doc_get_text(state, "table_name")};
}

Doc *
rollup_loads(Asker *asker, const Rollup *rollup)
{
	List *feeds = NIL;
	List *tables = NIL;
	Doc *loads = doc_object();

	foreach_ptr (Model, model, rollup->models)
	{
		feeds = lappend(feeds, model->feed);
		tables = lappend(tables, &model->table);
	}
	(void) loads_read(asker, feeds, LOADS_EXACT, warehouse_dialect(asker, tables));
	foreach_ptr (Feed, feed, feeds)
		doc_set(loads, feed->name, report_instant(loads_latest(asker, feed)));
	return loads;
}

bool
rollup_is_current(Asker *asker, const Rollup *rollup, const Doc *state)
{
	return string_equal(doc_get_text(state, "layer_version"), asker->layer->version) &&
		   OidIsValid(table_name_oid(rollup_table(state))) &&
		   doc_equal(doc_get(state, "loads"), rollup_loads(asker, rollup));
}

static bool
runs_as_invoker(Oid table)
{
	Relation relation = relation_open(table, AccessShareLock);
	bool is_invoker_view =
		relation->rd_rel->relkind == RELKIND_VIEW && RelationHasSecurityInvoker(relation);

	relation_close(relation, AccessShareLock);
	return is_invoker_view;
}

/* Two roles are the same to a foreign server only if they share the mapping for PUBLIC. */
static bool
relation_is_alike(Oid relation, Oid role, Oid builder)
{
	Oid server;

	if (get_rel_relkind(relation) != RELKIND_FOREIGN_TABLE)
		return !runs_as_invoker(relation);
	server = GetForeignServerIdByRelId(relation);
	return !has_own_mapping(role, server) && !has_own_mapping(builder, server);
}

static bool
table_is_alike(Oid table, Oid role, Oid builder)
{
	ListCell *cell;

	if (!OidIsValid(table) || pg_class_aclcheck(table, role, ACL_SELECT) != ACLCHECK_OK ||
		!compat_may_use_schema(get_rel_namespace(table), role) ||
		rows_vary_within_role(table, role))
		return false;
	foreach (cell, role == builder ? NIL : relations_behind(table))
	{
		if (!relation_is_alike(lfirst_oid(cell), role, builder))
			return false;
	}
	return true;
}

bool
rollup_has_rows_of(const Rollup *rollup, Oid role, Oid builder)
{
	foreach_ptr (Model, model, rollup->models)
	{
		if (!table_is_alike(table_name_oid(model->table), role, builder))
			return false;
	}
	return OidIsValid(builder);
}

static bool
masks_any_column(const Clearance *clearance, TableName table)
{
	Oid relation = table_name_oid(table);
	const char *column;

	for (AttrNumber i = 1; (column = get_attname(relation, i, true)) != NULL; i++)
	{
		if (clearance_masks(clearance, table, column))
			return true;
	}
	return false;
}

static bool
is_masked(const Rollup *rollup, const Clearance *clearance)
{
	foreach_ptr (Model, model, clearance->policies ? rollup->models : NIL)
	{
		if (masks_any_column(clearance, model->table))
			return true;
	}
	return false;
}

static int
compare_sizes(const ListCell *a, const ListCell *b)
{
	int64 first = ((StoredRollup *) lfirst(a))->row_count;
	int64 second = ((StoredRollup *) lfirst(b))->row_count;

	return (first > second) - (first < second);
}

List *
rollups_usable(Asker *asker, const Clearance *clearance, const List *rollups)
{
	List *usable = NIL;

	foreach_ptr (Rollup, rollup, rollups)
	{
		Doc *state = rollup_state(rollup);
		StoredRollup *stored;

		if (state == NULL || is_masked(rollup, clearance) ||
			!rollup_has_rows_of(rollup, asker->warehouse_role,
								get_role_oid(doc_get_text(state, "built_by"), true)) ||
			!rollup_is_current(asker, rollup, state))
			continue;
		stored = palloc(sizeof(StoredRollup));
		*stored = (StoredRollup){rollup, rollup_table(state),
								 pg_strtoint64(doc_get_text(state, "row_count"))};
		usable = lappend(usable, stored);
	}
	list_sort(usable, compare_sizes);
	return usable;
}
