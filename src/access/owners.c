/*
 * owners.c
 *		Who owns the layer, and whom an owner may act as.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/catalog.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/syscache.h"

#include "access/access.h"
#include "access/owners.h"
#include "common/catalog.h"
#include "common/identity.h"
#include "common/version.h"
#include "warehouse/placement.h"

/*
 * Owners are stored by name. The privilege that metric_add_owner grants belongs to the role
 * itself, so a new role that takes a dropped owner's name is no owner.
 */
bool
owners_include(Oid role)
{
	return superuser_arg(role) ||
		   doc_items(catalog_read_latest(
			   identity_extension_owner(),
			   "SELECT FROM metric_agent.owners JOIN pg_roles ON rolname = role"
			   " WHERE pg_has_role($1::bigint::oid, oid, 'USAGE')"
			   " AND has_function_privilege(oid, 'metric_agent.owner_functions()', 'EXECUTE')",
			   doc_int(role))) != NIL;
}

bool
access_is_owner(void)
{
	return owners_include(GetUserId());
}

void
access_require_owner(void)
{
	version_require_match();
	if (!access_is_owner())
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("must be an owner of the layer"),
				 errhint("A superuser can make a role one with metric_add_owner().")));
}

void
access_require_reader(const Asker *asker)
{
	if (!member_can_set_role(asker->role, asker->warehouse_role))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("must be a member of the layer's reader"),
						errdetail("What is certified runs as \"%s\".", asker->layer->reader)));
}

void
access_run_as(const char *role, AttemptFunction function, void *argument)
{
	Oid target = get_role_oid(role, false);
	Identity previous;

	if (!member_can_set_role(GetUserId(), target))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied to act as role \"%s\"", role),
						errhint("Only a role that could SET ROLE to it can.")));
	previous = identity_assume(target);
	function(argument);
	identity_restore(previous);
}

/* Whoever owns a table or a view can make reading it run any code. */
static bool
could_abuse(Oid author, TableName name)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(table_name_oid(name)));
	Form_pg_class table;
	bool could;

	if (!HeapTupleIsValid(tuple))
		return false;
	table = (Form_pg_class) GETSTRUCT(tuple);
	could = is_member_of_role(author, table->relowner) || IsSystemClass(table->oid, table) ||
			(strcmp(name.schema, "metric_agent") == 0 && strncmp(name.name, "rollup_", 7) != 0);
	ReleaseSysCache(tuple);
	return could;
}

/*
 * With no reader, a superuser's question would run the layer author's views as a superuser, or show
 * that author the system's tables through a receipt. Such a statement runs as the author instead.
 */
Oid
access_statement_role(const Asker *asker, const List *tables)
{
	Oid author;

	if (asker->layer->reader != NULL || !superuser_arg(asker->warehouse_role))
		return asker->warehouse_role;
	author = get_role_oid(asker->layer->loaded_by, true);
	if (!OidIsValid(author) || superuser_arg(author))
		return asker->warehouse_role;
	foreach_ptr (TableName, table, tables)
	{
		if (could_abuse(author, *table))
			return author;
	}
	return asker->warehouse_role;
}
