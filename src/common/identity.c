/*
 * identity.c
 *		Running the extension's own statements as another role.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/syscache.h"

#include "common/identity.h"

void
identity_set(const char *name, const char *value)
{
	(void) set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

Identity
identity_assume(Oid role)
{
	Identity previous;

	GetUserIdAndSecContext(&previous.role, &previous.security_context);
	SetUserIdAndSecContext(role, previous.security_context | SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	previous.setting_level = NewGUCNestLevel();

	/* Unless it is named last, pg_temp is searched first for tables and types. */
	identity_set("search_path", "pg_catalog, pg_temp");

	/* Notices can quote rows, and debug_print_plan, which anyone may set, prints parameters. */
	identity_set("client_min_messages", "error");
	return previous;
}

void
identity_restore(Identity previous)
{
	AtEOXact_GUC(false, previous.setting_level);
	SetUserIdAndSecContext(previous.role, previous.security_context);
}

/* The script creates the schema and the catalog tables together, so they have one owner. */
Oid
identity_extension_owner(void)
{
	HeapTuple tuple = SearchSysCache1(NAMESPACENAME, CStringGetDatum("metric_agent"));
	Oid owner;

	if (!HeapTupleIsValid(tuple))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_SCHEMA),
						errmsg("schema \"metric_agent\" does not exist"),
						errhint("Run CREATE EXTENSION metric_agent in this database.")));
	owner = ((Form_pg_namespace) GETSTRUCT(tuple))->nspowner;
	ReleaseSysCache(tuple);
	return owner;
}
