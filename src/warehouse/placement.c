/*
 * placement.c
 *		Decides, from the system catalogs alone, whether tables are local, all on one postgres_fdw
 *		server, or scattered.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "foreign/fdwapi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "api/settings.h"
#include "common/strings.h"
#include "warehouse/link.h"
#include "warehouse/placement.h"

Oid
table_name_oid(TableName table)
{
	return get_relname_relid(table.name, get_namespace_oid(table.schema, true));
}

static bool
collect_range_vars(Node *node, void *found)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeVar) && ((RangeVar *) node)->schemaname != NULL)
		*(List **) found = lappend(*(List **) found, node);
	return raw_expression_tree_walker(node, collect_range_vars, found);
}

List *
qualified_range_vars(Node *tree)
{
	List *found = NIL;

	(void) collect_range_vars(tree, (void *) &found);
	return found;
}

DefElem *
option_named(const List *options, const char *name)
{
	foreach_ptr (DefElem, option, options)
	{
		if (strcmp(option->defname, name) == 0)
			return option;
	}
	return NULL;
}

/* The tables that a view reads, or a table's partitions and children. */
static List *
relations_beneath(Oid table)
{
	List *relations = NIL;
	List *functions;
	bool has_policies;
	Relation view;

	if (get_rel_relkind(table) != RELKIND_VIEW)
		return find_inheritance_children(table, NoLock);
	view = relation_open(table, AccessShareLock);
	extract_query_dependencies((Node *) get_view_query(view), &relations, &functions,
							   &has_policies);
	relation_close(view, AccessShareLock);
	return relations;
}

List *
relations_behind(Oid table)
{
	List *relations = list_make1_oid(table);

	/* The list grows as it is read. */
	for (int i = 0; i < list_length(relations); i++)
		relations =
			list_concat_unique_oid(relations, relations_beneath(list_nth_oid(relations, i)));
	return relations;
}

static bool
has_foreign_rows(Oid table)
{
	ListCell *cell;

	foreach (cell, relations_behind(table))
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			return true;
	}
	return false;
}

static bool
was_written_in_transaction(Oid table)
{
	Relation relation = relation_open(table, AccessShareLock);
	bool written = CheckRelationLockedByMe(relation, RowExclusiveLock, false);

	relation_close(relation, NoLock);
	return written;
}

/* *server is that of the tables seen before, if any. */
static const char *
table_obstacle(TableName name, Oid *server)
{
	Oid table = table_name_oid(name);
	Oid own_server;

	if (!OidIsValid(table) || get_rel_relkind(table) != RELKIND_FOREIGN_TABLE ||
		has_subclass(table))
		return psprintf("%s is not a plain foreign table", table_name_sql(name));
	own_server = GetForeignServerIdByRelId(table);
	if (OidIsValid(*server) && *server != own_server)
		return "its tables are on several servers";
	*server = own_server;

	/* Only the wrapper's own connection sees what has not been committed. */
	if (was_written_in_transaction(table))
		return psprintf("this transaction has written to %s", table_name_sql(name));
	return NULL;
}

static bool
is_postgres_fdw(Oid server)
{
	ForeignDataWrapper *wrapper = GetForeignDataWrapper(GetForeignServer(server)->fdwid);

	return string_equal(get_func_name(wrapper->fdwhandler), "postgres_fdw_handler");
}

static bool
has_mapping(Oid role, Oid server)
{
	return SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(role),
								 ObjectIdGetDatum(server)) ||
		   SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(InvalidOid),
								 ObjectIdGetDatum(server));
}

static const char *
find_obstacle(const Asker *asker, const List *tables, UserMapping **mapping)
{
	Oid role = access_statement_role(asker, tables);
	Oid server = InvalidOid;

	if (!setting_send_whole)
		return "metric_agent.send_whole is off";

	/* The wrapper keeps one snapshot for the transaction, as this isolation level promises. */
	if (IsolationUsesXactSnapshot())
		return "the transaction is repeatable read or serializable";
	foreach_ptr (TableName, table, tables)
	{
		const char *obstacle = table_obstacle(*table, &server);

		if (obstacle != NULL)
			return obstacle;
	}
	if (!is_postgres_fdw(server))
		return "its server does not use postgres_fdw";
	if (!has_mapping(role, server))
		return "the role has no user mapping";
	*mapping = GetUserMapping(role, server);
	return link_has_credentials(*mapping) ? NULL : "the user mapping has no password";
}

Placement
placement_of(const Asker *asker, const List *tables)
{
	Placement placement = {0};

	foreach_ptr (TableName, name, tables)
	{
		Oid table = table_name_oid(*name);

		placement.is_foreign |= OidIsValid(table) && has_foreign_rows(table);
	}
	if (placement.is_foreign)
		placement.obstacle = find_obstacle(asker, tables, &placement.mapping);
	if (placement.obstacle != NULL)
		placement.mapping = NULL;
	return placement;
}
