/*
 * compat.h
 *		Every difference between the supported PostgreSQL versions.
 */
#ifndef METRIC_AGENT_COMPAT_H
#define METRIC_AGENT_COMPAT_H

#if PG_VERSION_NUM < 150000 || PG_VERSION_NUM >= 190000
#error "metric_agent supports PostgreSQL 15 to 18"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "nodes/pg_list.h"

/* As in 17, the loop declares its own variable, so callers need no ListCell. */
#if PG_VERSION_NUM < 170000
#define foreach_ptr(type, var, list)                                                   \
	for (type *var = NULL, *var##__outerloop = (type *) 1; var##__outerloop;           \
		 var##__outerloop = NULL)                                                      \
		for (ForEachState var##__state = {(list), 0};                                  \
			 var##__state.l != NIL && var##__state.i < var##__state.l->length &&       \
			 (var = (type *) lfirst(&var##__state.l->elements[var##__state.i]), true); \
			 var##__state.i++)
#undef foreach_current_index
#define foreach_current_index(var_or_cell) (var_or_cell##__state.i)
#endif

/* 16 moved a query's required privileges out of its range table, and merged the ACL checks. */
#if PG_VERSION_NUM >= 160000
#define CompatPermissions RTEPermissionInfo
#define compat_plan_permissions(plan) ((plan)->permInfos)
#define compat_may_use_schema(schema, role) \
	(object_aclcheck(NamespaceRelationId, schema, role, ACL_USAGE) == ACLCHECK_OK)
#define compat_check_permissions(query) \
	((void) ExecCheckPermissions((query)->rtable, (query)->rteperminfos, true))
#define compat_selected_columns(query, entry) \
	(getRTEPermissionInfo((query)->rteperminfos, entry)->selectedCols)
#else
#define CompatPermissions RangeTblEntry
#define compat_plan_permissions(plan) ((plan)->rtable)
#define compat_may_use_schema(schema, role) \
	(pg_namespace_aclcheck(schema, role, ACL_USAGE) == ACLCHECK_OK)
#define compat_check_permissions(query) ((void) ExecCheckRTPerms((query)->rtable, true))
#define compat_selected_columns(query, entry) ((entry)->selectedCols)
#endif

/* Before 16, any member could SET ROLE. */
#if PG_VERSION_NUM < 160000
#define member_can_set_role(member, role) is_member_of_role(member, role)
#endif

/* What the columns of a join's range table entry stand for; 18 has such an entry for GROUP BY. */
#if PG_VERSION_NUM >= 180000
#define compat_entry_expressions(entry) \
	((entry)->rtekind == RTE_GROUP ? (entry)->groupexprs : (entry)->joinaliasvars)
#define compat_flatten_groups(query, node) flatten_group_exprs(NULL, query, node)
#else
#define compat_entry_expressions(entry) ((entry)->joinaliasvars)
#define compat_flatten_groups(query, node) (node)
#endif

#endif
