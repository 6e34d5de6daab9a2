/*
 * values.c
 *		The value index, and what it may tell a role about values outside its rows.
 *
 * The index can only say that a value exists. That one does not is always the warehouse's word.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "compile/scan.h"
#include "warehouse/loads.h"
#include "warehouse/lookup.h"
#include "warehouse/memo.h"

/* With more values than this, a dimension names people or things, not categories. */
#define MAX_PUBLIC_VALUES 100
#define MAX_MATCHES 20

/* One dimension, as askers with one cache key see it. */
typedef struct DimensionView
{
	bool is_defined;
	Lookup *own;	  /* NULL if the dimension is hidden */
	Lookup *everyone; /* set if it or some rows are hidden, and the values are not private */

	ValueSet withheld;
	uint64 withheld_from[2]; /* the generations of the two above */
} DimensionView;

typedef struct Literal
{
	const char *text;
	Oid type;
} Literal;

static const ValueSet no_values = {NIL, true, 0};

static Clearance *
clear_route(const Asker *asker, const Route *route)
{
	Reads reads = {0};

	reads_add_route(&reads, route);
	return access_sees_route(asker, route) ? access_clear(asker, &reads) : NULL;
}

static bool
is_restricted(const Asker *asker, const Clearance *clearance, const Model *model)
{
	List *alternatives;

	return clearance_row_filters(asker, clearance, model, &alternatives);
}

/* GROUP BY ships through a wrapper, where DISTINCT does not. */
static Lookup *
define_lookup(Asker *asker, const Clearance *clearance, const Route *route)
{
	Scan *scan = scan_open(asker, clearance, route->model);
	const char *value = scan_value(scan, route);
	char *sql =
		psprintf("SELECT %s %s GROUP BY 1 LIMIT %d", value, scan_from_where(scan), LOOKUP_LIMIT);

	return lookup_define(asker, scan_statement(scan, sql), route->model);
}

static DimensionView *
dimension_view(Asker *asker, Dimension *dimension)
{
	char *key =
		psprintf("dimension %d %u %s", dimension->index, asker->warehouse_role, asker->cache_key);
	DimensionView *view = memo_entry(asker, key, sizeof(DimensionView));
	Route *route;
	Clearance *clearance;

	pfree(key);
	if (view->is_defined)
		return view;
	route = graph_local_route(dimension, NULL);
	clearance = clear_route(asker, route);
	if (clearance != NULL)
		view->own = define_lookup(asker, clearance, route);
	if ((clearance == NULL || is_restricted(asker, clearance, dimension->model)) &&
		!dimension->private_values)
		view->everyone = define_lookup(asker, clearance_unrestricted(), route);
	view->is_defined = true;
	return view;
}

const ValueSet *
values_of(Asker *asker, Dimension *dimension)
{
	DimensionView *view = dimension_view(asker, dimension);

	return view->own ? lookup_values(asker, view->own) : &no_values;
}

static int
compare_with_cell(const void *text, const void *cell)
{
	return strcmp(text, lfirst((const ListCell *) cell));
}

static bool
set_has(const ValueSet *set, const char *text)
{
	return set->values != NIL && bsearch(text, set->values->elements, list_length(set->values),
										 sizeof(ListCell), compare_with_cell) != NULL;
}

/* Everyone's values, if a role with fewer rows may learn which exist; else NULL. */
static const ValueSet *
public_values(Asker *asker, const DimensionView *view)
{
	const ValueSet *all = view->everyone ? lookup_values(asker, view->everyone) : NULL;

	return all && all->is_complete && list_length(all->values) <= MAX_PUBLIC_VALUES ? all : NULL;
}

const ValueSet *
values_withheld(Asker *asker, Dimension *dimension)
{
	DimensionView *view = dimension_view(asker, dimension);
	const ValueSet *all = public_values(asker, view);
	const ValueSet *own;
	MemoryContext caller;

	if (all == NULL)
		return &no_values;
	own = values_of(asker, dimension);
	if (view->withheld_from[0] == own->generation && view->withheld_from[1] == all->generation)
		return &view->withheld;

	caller = MemoryContextSwitchTo(memo_context(asker));
	list_free(view->withheld.values);
	view->withheld = (ValueSet){NIL, true, Max(own->generation, all->generation)};
	foreach_ptr (char, value, all->values)
	{
		if (!set_has(own, value))
			view->withheld.values = lappend(view->withheld.values, value);
	}
	MemoryContextSwitchTo(caller);
	view->withheld_from[0] = own->generation;
	view->withheld_from[1] = all->generation;
	return &view->withheld;
}

static List *
matches_in_any_case(const ValueSet *set, const char *text)
{
	char *lower = string_lower(text);
	List *matches = NIL;

	foreach_ptr (char, value, set->values)
	{
		char *candidate = string_lower(value);

		CHECK_FOR_INTERRUPTS();
		if (strcmp(candidate, lower) == 0)
			matches = lappend(matches, pstrdup(value));
		pfree(candidate);
	}
	return matches;
}

/* A value in the very case given may have come with a load that this backend has not seen. */
static List *
find_in_index(Asker *asker, Dimension *dimension, const char *text)
{
	Feed *feed = dimension->model->feed;

	if (!set_has(values_of(asker, dimension), text) && feed != NULL)
		(void) loads_read(asker, list_make1(feed), LOADS_RECENT, DIALECT_PLAIN);
	if (set_has(values_of(asker, dimension), text))
		return list_make1(pstrdup(text));
	return matches_in_any_case(values_of(asker, dimension), text);
}

static void
read_literal(void *argument)
{
	Literal *literal = argument;
	Oid function;
	Oid parameter;

	getTypeInputInfo(literal->type, &function, &parameter);
	(void) OidInputFunctionCall(function, unconstify(char *, literal->text), parameter, -1);
}

static List *
probe(Asker *asker, const Clearance *clearance, const Route *route, const char *text,
	  bool in_any_case)
{
	Scan *scan = scan_open(asker, clearance, route->model);
	const char *value = scan_value(scan, route);
	const char *literal = quote_literal_cstr(text);
	List *matches = NIL;
	char *sql;
	Rows *rows;

	scan_require(scan, in_any_case ? psprintf("lower(%s::text) = lower(%s)", value, literal)
								   : psprintf("%s = %s", value, literal));
	sql = psprintf("SELECT %s %s %s LIMIT %d", value, scan_from_where(scan),
				   in_any_case ? "GROUP BY 1" : "", in_any_case ? MAX_MATCHES : 1);
	rows = warehouse_fetch(asker, scan_statement(scan, sql), MAX_MATCHES);
	foreach_doc (row, rows->rows)
		matches =
			strings_append(matches, warehouse_cell_text(doc_at(row, 0), linitial_oid(rows->types)));
	return strings_sorted(matches);
}

static List *
find_in_warehouse(Asker *asker, const Clearance *clearance, const Route *route, const char *text)
{
	const char *expr = route->dimension ? route->dimension->expr : route->entity->expr;
	Literal literal = {text, expression_type(route->model->table, expr)};
	char category = TypeCategory(literal.type);
	List *matches = NIL;

	if (category == TYPCATEGORY_STRING || attempt(read_literal, &literal) == NULL)
		matches = probe(asker, clearance, route, text, false);
	if (matches == NIL && (category == TYPCATEGORY_STRING || category == TYPCATEGORY_ENUM))
		matches = probe(asker, clearance, route, text, true);
	return matches;
}

/* For a value that the asker's own rows, which are restricted, do not have. */
static ValueStatus
status_outside_rows(Asker *asker, const Route *route, const char *text)
{
	const ValueSet *all =
		route->dimension ? public_values(asker, dimension_view(asker, route->dimension)) : NULL;

	if (all == NULL || matches_in_any_case(all, text) != NIL ||
		find_in_warehouse(asker, clearance_unrestricted(), route, text) != NIL)
		return VALUE_FORBIDDEN;
	return VALUE_MISSING;
}

ValueStatus
values_find(Asker *asker, const Route *route, const char *text, List **matches)
{
	Dimension *dimension = route->dimension;
	Route *end;
	Clearance *clearance;

	*matches = dimension ? find_in_index(asker, dimension, text) : NIL;
	if (*matches != NIL)
		return VALUE_FOUND;

	end = graph_local_route(dimension, route->entity);
	clearance = clear_route(asker, end);
	if (clearance == NULL)
		return VALUE_FORBIDDEN;
	*matches = find_in_warehouse(asker, clearance, end, text);
	if (*matches == NIL)
		return is_restricted(asker, clearance, end->model) ? status_outside_rows(asker, end, text)
														   : VALUE_MISSING;
	if (dimension != NULL && values_of(asker, dimension)->is_complete &&
		!set_has(values_of(asker, dimension), linitial(*matches)))
		lookup_expire(dimension_view(asker, dimension)->own);
	return VALUE_FOUND;
}

bool
values_recheck(Asker *asker)
{
	List *feeds = NIL;
	List *before = NIL;
	bool has_moved = false;

	/* A feed that no look-up has read keys nothing, and may be closed to this role. */
	foreach_ptr (Feed, feed, asker->layer->feeds)
	{
		TimestampTz *time = palloc(sizeof(TimestampTz));

		if (!loads_are_known(asker, feed))
			continue;
		*time = loads_latest(asker, feed);
		feeds = lappend(feeds, feed);
		before = lappend(before, time);
	}
	(void) loads_read(asker, feeds, LOADS_RECENT, DIALECT_PLAIN);
	foreach_ptr (Feed, feed, feeds)
		has_moved |= loads_latest(asker, feed) !=
					 *(TimestampTz *) list_nth(before, foreach_current_index(feed));
	return has_moved;
}

int
values_refresh(Asker *asker)
{
	int count = 0;

	foreach_ptr (Dimension, dimension, asker->layer->dimensions)
		count += dimension->grain == GRAIN_NONE && values_of(asker, dimension)->is_complete;
	return count;
}
