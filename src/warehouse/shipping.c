/*
 * shipping.c
 *		Steers the planner, one query level at a time.
 *
 * Left to its cost estimates, the planner often fetches every row and joins here. Turning the local
 * methods off cures that, but would leave the levels that merge the shipped aggregates with nothing
 * to choose by. A level's joins and grouping are planned straight after its scans, so a hook on the
 * scans can turn the methods off only where one server holds all of the level's tables.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/paths.h"

#include "common/compat.h"
#include "common/identity.h"
#include "warehouse/shipping.h"

#define FETCH_PENALTY 1.0e6

static set_rel_pathlist_hook_type next_hook = NULL;
static set_join_pathlist_hook_type next_join_hook = NULL;
static bool is_steering = false;

static bool
level_can_ship(const PlannerInfo *root)
{
	Oid server = InvalidOid;
	int count = 0;
	bool has_shards = false;

	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		const RelOptInfo *rel = root->simple_rel_array[i];

		if (rel == NULL)
			continue;
		has_shards |= rel->reloptkind == RELOPT_OTHER_MEMBER_REL && OidIsValid(rel->serverid);
		if (rel->reloptkind != RELOPT_BASEREL)
			continue;
		if (count++ > 0 && (rel->serverid != server || !OidIsValid(server)))
			return false;
		server = rel->serverid;
	}
	return OidIsValid(server) || has_shards;
}

static void
steer_level(PlannerInfo *root, RelOptInfo *rel, Index index, RangeTblEntry *entry)
{
	bool can_ship;

	if (next_hook != NULL)
		next_hook(root, rel, index, entry);
	if (!is_steering)
		return;
	can_ship = level_can_ship(root);
	enable_hashjoin = enable_mergejoin = enable_hashagg = enable_sort = !can_ship;

	/* An aggregate with one group needs none of those, so fetching its rows must cost more too. */
	foreach_ptr (Path, path, can_ship && root->parse->hasAggs && !entry->inh ? rel->pathlist : NIL)
		path->total_cost += FETCH_PENALTY;
}

static bool
equates_columns(const List *restrictions)
{
	foreach_ptr (RestrictInfo, restriction, restrictions)
	{
		if (OidIsValid(restriction->hashjoinoperator) &&
			IsA(strip_implicit_coercions(get_leftop(restriction->clause)), Var) &&
			IsA(strip_implicit_coercions(get_rightop(restriction->clause)), Var))
			return true;
	}
	return false;
}

/*
 * A wrapper that cannot ship an inner join's condition fetches every pair of rows to test it here.
 * It does not say so, so only a join on bare columns keeps its path. An aggregate over any other
 * is still shipped if it can be, as the wrapper makes that path from its own notes.
 */
static void
discard_possible_product(RelOptInfo *join, JoinType type, const List *restrictions)
{
	if (type != JOIN_INNER || equates_columns(restrictions))
		return;
	foreach_ptr (Path, path, list_copy(join->pathlist))
	{
		if (IsA(path, ForeignPath))
			join->pathlist = list_delete_ptr(join->pathlist, path);
	}
}

/*
 * One condition that cannot ship keeps its join here. With every method off, a low row estimate
 * would then choose a nested loop, so that join is planned again with the others allowed.
 */
static void
steer_join(PlannerInfo *root, RelOptInfo *join, RelOptInfo *outer, RelOptInfo *inner, JoinType type,
		   JoinPathExtraData *extra)
{
	if (next_join_hook != NULL)
		next_join_hook(root, join, outer, inner, type, extra);
	if (!is_steering || enable_hashjoin)
		return;
	discard_possible_product(join, type, extra->restrictlist);
	foreach_ptr (Path, path, join->pathlist)
	{
		if (IsA(path, ForeignPath))
			return;
	}
	enable_hashjoin = enable_mergejoin = enable_sort = true;
	add_paths_to_joinrel(root, join, outer, inner, type, extra->sjinfo, extra->restrictlist);
	enable_hashjoin = enable_mergejoin = enable_sort = false;
}

void
shipping_begin(void)
{
	/*
	 * Setting the first four saves their values, so the hook's changes are undone too. Nested loops
	 * stay off at every level: a wrapper's row estimates are guesses, and a low one would make a
	 * local join quadratic.
	 */
	static const char *const turned_off[] = {"enable_hashjoin", "enable_mergejoin",
											 "enable_hashagg", "enable_sort", "enable_nestloop"};
	static bool is_installed = false;

	if (!is_installed)
	{
		next_hook = set_rel_pathlist_hook;
		set_rel_pathlist_hook = steer_level;
		next_join_hook = set_join_pathlist_hook;
		set_join_pathlist_hook = steer_join;
		is_installed = true;
	}
	for (size_t i = 0; i < lengthof(turned_off); i++)
		identity_set(turned_off[i], "off");
	identity_set("enable_partitionwise_aggregate", "on");
	is_steering = true;
}

void
shipping_end(void)
{
	is_steering = false;
}
