/*
 * owners.c
 *		Who owns the layer, and whom an owner may act as.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"

#include "access/access.h"
#include "access/owners.h"
#include "common/catalog.h"
#include "common/identity.h"
#include "common/version.h"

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
