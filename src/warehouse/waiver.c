/*
 * waiver.c
 *		Has the executor check a statement's rollups against their owner's privileges, as a view
 *		would.
 *
 * The rest of the statement still runs as the asker, and so does any statement that it sets off.
 */
#include "postgres.h"

#include "common/string.h"
#include "executor/executor.h"

#include "common/identity.h"
#include "compile/rollup.h"
#include "warehouse/placement.h"
#include "warehouse/waiver.h"

static ExecutorStart_hook_type next_hook = NULL;
static const Statement *waived = NULL;

static void
check_rollups_as_owner(PlannedStmt *plan)
{
	foreach_ptr (StoredRollup, stored, waived->rollups)
	{
		Oid table = table_name_oid(stored->table);

		foreach_ptr (CompatPermissions, entry, compat_plan_permissions(plan))
		{
			if (entry->relid == table)
				entry->checkAsUser = identity_extension_owner();
		}
	}
}

static void
start_executor(QueryDesc *query, int flags)
{
	/* Under EXPLAIN, the text has a prefix. */
	if (waived != NULL && query->sourceText != NULL &&
		pg_str_endswith(query->sourceText, waived->sql))
		check_rollups_as_owner(query->plannedstmt);
	if (next_hook != NULL)
		next_hook(query, flags);
	else
		standard_ExecutorStart(query, flags);
}

void
waiver_begin(const Statement *statement)
{
	static bool is_installed = false;

	if (statement->rollups == NIL)
		return;
	if (!is_installed)
	{
		next_hook = ExecutorStart_hook;
		ExecutorStart_hook = start_executor;
		is_installed = true;
	}
	waived = statement;
}

void
waiver_end(void)
{
	waived = NULL;
}

bool
waiver_is_active(void)
{
	return waived != NULL;
}
