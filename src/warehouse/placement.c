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
#include "catalog/pg_proc.h"
#include "foreign/fdwapi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/rls.h"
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

List *
table_partition_columns(TableName table)
{
	Oid parent = table_name_oid(table);
	List *columns = NIL;
	Relation relation;
	PartitionKey key;

	if (get_rel_relkind(parent) != RELKIND_PARTITIONED_TABLE)
		return NIL;
	relation = relation_open(parent, AccessShareLock);
	key = RelationGetPartitionKey(relation);
	for (int i = 0; key->partexprs == NIL && i < key->partnatts; i++)
		columns = lappend(columns, get_attname(parent, key->partattrs[i], false));
	relation_close(relation, AccessShareLock);
	return columns;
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

/* Whether a view calls on something that could tell one tenant of a role from another. */
static bool
reads_session(Node *node, void *argument)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, reads_session, NULL, 0);
	if (IsA(node, SQLValueFunction))
		return ((SQLValueFunction *) node)->op >= SVFOP_CURRENT_ROLE;
	if (IsA(node, FuncExpr))
	{
		Oid function = ((FuncExpr *) node)->funcid;

		if (function == F_CURRENT_SETTING_TEXT || function == F_CURRENT_SETTING_TEXT_BOOL ||
			(function >= FirstNormalObjectId && func_volatile(function) != PROVOLATILE_IMMUTABLE))
			return true;
	}
	return expression_tree_walker(node, reads_session, NULL);
}

/* Behind a view, policies apply to its owner, so any policy at all counts. */
static bool
relation_varies(Oid table, bool is_behind_another)
{
	Relation relation = relation_open(table, AccessShareLock);
	bool varies = relation->rd_rel->relkind == RELKIND_VIEW
					  ? reads_session((Node *) get_view_query(relation), NULL)
					  : is_behind_another && relation->rd_rel->relrowsecurity;

	relation_close(relation, AccessShareLock);
	return varies;
}

bool
rows_vary_within_role(Oid table, Oid role)
{
	ListCell *cell;

	foreach (cell, relations_behind(table))
	{
		if (relation_varies(lfirst_oid(cell), lfirst_oid(cell) != table))
			return true;
	}
	return check_enable_rls(table, role, true) == RLS_ENABLED;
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

bool
table_has_other_wrapper(TableName table)
{
	ListCell *cell;

	foreach (cell, relations_behind(table_name_oid(table)))
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE &&
			!is_postgres_fdw(GetForeignServerIdByRelId(lfirst_oid(cell))))
			return true;
	}
	return false;
}

bool
has_own_mapping(Oid role, Oid server)
{
	return SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(role),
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
	if (!has_own_mapping(role, server) && !has_own_mapping(InvalidOid, server))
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
