/*
 * spine.c
 *		Reading time spines: the layer's if it has one fine enough, and otherwise a generated one.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/scan_internal.h"

/* The coarsest that can give the grain, as it has the fewest rows; or NULL. */
const TimeSpine *
spine_for_grain(const Layer *layer, Grain grain)
{
	const TimeSpine *best = NULL;

	foreach_ptr (TimeSpine, spine, layer->spines)
	{
		if (spine->grain == grain || (spine->grain < grain && spine->grain != GRAIN_WEEK))
			best = spine;
	}
	return best;
}

static TimeValue
spine_column(const Build *build, const TimeSpine *spine, const char *alias)
{
	const char *column = quote_identifier(spine->column);
	TimeValue time =
		time_from_column(build, sql_column(alias, column), expression_type(spine->table, column));

	time.grain = spine->grain;
	return time;
}

static const char *
data_bound(Build *build, const Measure *measure, const char *function)
{
	Scan *scan = scan_create(build, measure->model, measure->time);
	const char *time = scan_own_time(scan).sql;

	return psprintf("(SELECT %s(%s) %s)::timestamp", function, time, scan_clauses(scan, " "));
}

const char *
spine_last_time(Build *build, const Measure *measure)
{
	return data_bound(build, measure, "max");
}

/* It covers the period, and where that is open, the data and as far as shifts move the data. */
static const char *
generated_spine(Build *build, const PlanNode *node, Grain grain)
{
	TimeRange span = ranges_span(node->scope.period);
	TimeValue first = {.sql = span.start == DT_NOBEGIN
								  ? data_bound(build, node->rows, "min")
								  : time_literal(build, span.start, InvalidOid)};
	TimeValue last = {.sql = span.end == DT_NOEND ? spine_last_time(build, node->rows)
												  : time_literal(build, span.end - 1, InvalidOid)};

	foreach_ptr (Shift, shift, span.end == DT_NOEND ? node->scope.shifts : NIL)
	{
		if (shift->window.grain != GRAIN_NONE && shift->window.custom == NULL)
			last = time_add(last, shift->window.count, shift->window.grain);
	}
	return psprintf(
		"SELECT t%s AS moment" SQL_BREAK "FROM generate_series(%s," SQL_BREAK
		"                     %s, interval '%d %s') t",
		grain >= GRAIN_DAY ? "::date" : "", time_as_timestamp(time_truncate(build, first, grain)),
		last.sql, grain == GRAIN_QUARTER ? 3 : 1,
		grain_name(grain == GRAIN_QUARTER ? GRAIN_MONTH : Max(grain, GRAIN_MICROSECOND)));
}

/* Adds a row for each time at the grain to a scan. */
TimeValue
spine_join(Scan *scan, const PlanNode *node, Grain grain)
{
	Build *build = scan->build;
	const TimeSpine *spine = spine_for_grain(build->asker->layer, grain);
	const char *query;

	if (spine != NULL && spine->grain == grain)
		return spine_column(
			build, spine, scan_join(scan, "CROSS JOIN", build_table(build, spine->table), "spine"));
	if (spine != NULL)
		query = psprintf("SELECT %s AS moment FROM %s s GROUP BY 1",
						 time_truncate(build, spine_column(build, spine, "s"), grain).sql,
						 build_table(build, spine->table));
	else
		query = generated_spine(build, node, grain);
	query = scan_join(scan, "CROSS JOIN", build_query(build, "spine", query), "spine");
	return (TimeValue){sql_column(query, "moment"), grain >= GRAIN_DAY, grain};
}

static const char *
join_spine_at(Scan *scan, const char *kind, const TimeSpine *spine, TimeValue time)
{
	const char *at = time_truncate(scan->build, time, spine->grain).sql;
	const char *table = build_table(scan->build, spine->table);
	const char *lookup = psprintf("%s at %s", table, at);
	const char *alias = bindings_find(scan->lookups, lookup);

	if (alias == NULL)
	{
		alias = scan_join(scan, kind, table, "spine");
		scan_join_on(scan, psprintf("%s = %s", spine_column(scan->build, spine, alias).sql, at));
		scan->lookups = bindings_add(scan->lookups, lookup, alias);
	}
	return alias;
}

const char *
spine_label(Scan *scan, TimeValue time, const CustomGrain *grain)
{
	return sql_column(join_spine_at(scan, "LEFT JOIN", grain->spine, time),
					  quote_identifier(grain->column));
}

/* An offset never gives a row outside the layer's spine. */
void
spine_require_covered(Scan *scan, TimeValue time, Grain grain)
{
	const TimeSpine *spine = spine_for_grain(scan->build->asker->layer, grain);

	if (spine != NULL)
		(void) join_spine_at(scan, "JOIN", spine, time);
}

/* Each period of a custom grain, with the one that lies a number of periods after it. */
static const char *
write_period_pairs(Build *build, const CustomGrain *grain, int count)
{
	const char *day = time_truncate(build, spine_column(build, grain->spine, "s"), GRAIN_DAY).sql;
	List *columns =
		list_make4(psprintf("min(%s) AS first_day", day), psprintf("max(%s) AS last_day", day),
				   psprintf("lead(min(%s), %d) OVER by_time AS other_first_day", day, count),
				   psprintf("lead(max(%s), %d) OVER by_time AS other_last_day", day, count));

	return build_query(build, grain->name,
					   sql_select(columns,
								  psprintf("FROM %s s" SQL_BREAK "GROUP BY s.%s" SQL_BREAK
										   "WINDOW by_time AS (ORDER BY min(%s))",
										   build_table(build, grain->spine->table),
										   quote_identifier(grain->column), day),
								  0));
}

/*
 * From the nth day of a custom period to the nth day of another. Where that one is too short, the
 * result is NULL or, if clamped, its last day; and clamping backwards keeps last days together.
 */
TimeValue
spine_move(Scan *scan, TimeValue time, TimeWindow window, bool forward, bool clamps)
{
	const char *day = time_truncate(scan->build, time, GRAIN_DAY).sql;
	const char *pairs =
		write_period_pairs(scan->build, window.custom, forward ? window.count : -window.count);
	const char *p = scan_join(scan, "JOIN", pairs, "periods");
	const char *moved = psprintf("%s.other_first_day + (%s - %s.first_day)", p, day, p);
	const char *fits = psprintf("%s <= %s.other_last_day", moved, p);

	scan_join_on(scan, psprintf("%s BETWEEN %s.first_day AND %s.last_day", day, p, p));
	if (clamps && !forward)
		fits = psprintf("%s AND %s < %s.last_day", fits, day, p);
	return (TimeValue){psprintf("CASE WHEN %s THEN %s%s END", fits, moved,
								clamps ? psprintf(" ELSE %s.other_last_day", p) : ""),
					   true, GRAIN_DAY};
}
