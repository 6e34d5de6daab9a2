/*
 * clock.c
 *		What metric_time is for a node, when it is not simply the time of each row.
 *
 * Where every row belongs to one output time, as under most offsets and comparisons, the row's time
 * is moved forward. Otherwise a clock lists the output times with the time that each reads, and
 * rows are joined to it. Either way, keys and filters on time apply to the output's.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "request/field.h"

static List *
append_time(List *times, TimeValue time)
{
	return lappend(times, memcpy(palloc(sizeof(time)), &time, sizeof(time)));
}

/* The part of a scope that is about the measure's time alone, or else the rest. */
Scope
scope_on_time(const Scope *scope, Layer *layer, const Measure *measure, bool wanted)
{
	Scope part = {.period = scope->period, .shifts = scope->shifts, .closing = scope->closing};
	bool only;

	foreach_ptr (Key, key, scope->keys)
	{
		if (field_is_time_of(key->field, layer, measure) == wanted)
			part.keys = lappend(part.keys, key);
	}
	foreach_ptr (Filter, filter, scope->filters)
	{
		if (field_is_time_of(filter->field, layer, measure) == wanted)
			part.filters = lappend(part.filters, filter);
	}
	foreach_ptr (Condition, condition, scope->conditions)
	{
		(void) condition_is_on_time(condition, layer, measure, &only);
		if (only == wanted)
			part.conditions = lappend(part.conditions, condition);
	}
	return part;
}

/* How finely the output tells times apart; a year if it does not at all. */
static Grain
finest_key(const Plan *plan, const PlanNode *node)
{
	Grain finest = GRAIN_YEAR;

	foreach_ptr (Key, key, node_time_keys(plan, node))
	{
		DatePart part = key->field->part;

		if (key->is_inner)
			continue;
		if (key->field->custom != NULL || (part >= PART_YEAR && part <= PART_MONTH))
			finest = Min(finest, GRAIN_MONTH);
		else
			finest = Min(finest, key->field->grain);
	}
	return finest;
}

/* The grain of the data, unless that needs a spine of seconds that the layer does not have. */
Grain
clock_grain(const Plan *plan, const PlanNode *node)
{
	Grain declared = node->rows->time->grain;

	if (spine_for_grain(plan->layer, declared) != NULL)
		return declared;
	return Max(declared, Min(finest_key(plan, node), GRAIN_DAY));
}

static bool
is_by_months(const Shift *shift)
{
	return shift->window.custom == NULL && grain_months(shift->window.grain) > 0;
}

/* Day by day, an offset of a month gives the last three days of March the same day of February. */
static bool
moves_forward(const Plan *plan, const PlanNode *node)
{
	foreach_ptr (Shift, shift, node->scope.shifts)
	{
		if (shift->to_grain != GRAIN_NONE ||
			(is_by_months(shift) && !shift->is_comparison && finest_key(plan, node) < GRAIN_MONTH))
			return false;
	}
	return true;
}

/* A compared day with no counterpart has no earlier value; in a longer bucket, it still counts. */
static void
require_same_day(Scan *scan, TimeValue from, TimeValue to)
{
	scan_require(scan, psprintf("%s = %s", time_extract(scan->build, from, PART_DAY),
								time_extract(scan->build, to, PART_DAY)));
}

static TimeValue
move_forward(Scan *scan, TimeValue time, const Shift *shift, Grain finest)
{
	TimeValue moved;

	if (shift->window.custom != NULL)
		return spine_move(scan, time, shift->window, true,
						  shift->is_comparison && finest > GRAIN_DAY);
	moved = time_add(time, shift->window.count, shift->window.grain);
	if (is_by_months(shift) && finest <= GRAIN_DAY)
		require_same_day(scan, time, moved);
	return moved;
}

static TimeValue
move_back(Scan *scan, TimeValue time, const Shift *shift, Grain finest, Grain grain)
{
	TimeWindow window = shift->window;
	TimeValue moved;

	if (shift->to_grain != GRAIN_NONE)
		return time_truncate(scan->build, time, shift->to_grain);
	if (window.custom != NULL)
		return spine_move(scan, time, window, false, shift->is_comparison && finest > GRAIN_DAY);
	moved = time_add(time, -window.count, window.grain);
	if (is_by_months(shift) && finest >= GRAIN_MONTH)
	{
		/* The end of a month reads the end of the earlier one, even if that is longer. */
		TimeValue end =
			time_add(time_add(time_add(time, 1, grain), -window.count, window.grain), -1, grain);

		moved.sql = psprintf("GREATEST(%s, %s)", moved.sql, end.sql);
	}
	else if (is_by_months(shift) && shift->is_comparison)
		require_same_day(scan, time, moved);
	return moved;
}

static void
require_period(Scan *scan, TimeValue time, const List *period)
{
	if (!ranges_are_all(period))
		scan_require(scan,
					 time_in_ranges(scan->build, time.sql, time_type(time), GRAIN_NONE, period));
}

static bool
starts_with_comparison(const Scope *scope)
{
	return scope->shifts != NIL && ((Shift *) linitial(scope->shifts))->is_comparison;
}

/* The times that the node's shifts move into its period. */
static List *
period_read(const Build *build, const PlanNode *node)
{
	List *period = node->scope.period;

	foreach_ptr (Shift, shift, node->scope.shifts)
		period = period_shift_back(build->asker, period, shift->window);
	return period;
}

static void
set_forward_clock(Scan *scan, const Plan *plan, const PlanNode *node, TimeValue time)
{
	const List *shifts = node->scope.shifts;
	bool is_custom = false;

	scan->clock = append_time(NIL, time);
	for (int depth = list_length(shifts) - 1; depth >= 0; depth--)
	{
		const Shift *shift = list_nth(shifts, depth);

		time = move_forward(scan, time, shift, finest_key(plan, node));
		if (!shift->is_comparison && shift->window.custom == NULL)
			spine_require_covered(scan, time, clock_grain(plan, node));
		scan->clock = list_concat(append_time(NIL, time), scan->clock);
		is_custom |= shift->window.custom != NULL;
	}
	if (is_custom)
		require_period(scan, time, node->scope.period);
	scan->is_compared = starts_with_comparison(&node->scope);
}

/* The spine's times in the node's period, with metric_time at every depth of shift. */
static Scan *
scan_times(Build *build, const PlanNode *node, Grain grain, Grain finest)
{
	Scan *scan = scan_over(build, node->rows, NULL);
	TimeValue time = spine_join(scan, node, grain);

	require_period(scan, time, node->scope.period);
	scan->clock = append_time(NIL, time);
	foreach_ptr (Shift, shift, node->scope.shifts)
	{
		time = move_back(scan, time, shift, finest, grain);
		scan->clock = append_time(scan->clock, time);
	}
	scan->is_compared = starts_with_comparison(&node->scope);
	return scan;
}

/*
 * Whether a cumulative node's buckets are made from the days of the earlier months, which may be
 * more or fewer than their own.
 */
static bool
lists_times_read(const Plan *plan, const PlanNode *node)
{
	bool by_months = false;

	foreach_ptr (Shift, shift, node->scope.shifts)
		by_months |= is_by_months(shift);
	return by_months && node->kind == NODE_CUMULATIVE && !node->scope.closing &&
		   finest_key(plan, node) >= GRAIN_MONTH && moves_forward(plan, node);
}

/* As scan_times, but with a row for each time that is read. */
static Scan *
scan_times_read(Build *build, const Plan *plan, const PlanNode *node, Grain grain)
{
	Scan *scan = scan_over(build, node->rows, NULL);
	PlanNode earlier = {.rows = node->rows, .scope.period = period_read(build, node)};
	TimeValue time = spine_join(scan, &earlier, grain);

	require_period(scan, time, earlier.scope.period);
	set_forward_clock(scan, plan, node, time);
	return scan;
}

/* As scan_keys; but two days that are read may be shown as one, and must stay apart. */
List *
clock_keys(Scan *scan, const Plan *plan, const PlanNode *node, const List *keys)
{
	List *columns = scan_keys(scan, keys);
	const Key *last = keys ? llast(keys) : NULL;

	if (last == NULL || !last->is_inner || !lists_times_read(plan, node))
		return columns;
	return strings_append(list_delete_last(columns),
						  sql_as(((TimeValue *) llast(scan->clock))->sql, last->column));
}

/* The output times that pass the node's filters on time. */
Scan *
scan_for_spine(Build *build, const Plan *plan, const PlanNode *node, Grain grain)
{
	Scope scope = scope_on_time(&node->scope, build->asker->layer, node->rows, true);
	PlanNode unshifted = *node;
	Scan *scan;

	unshifted.scope.shifts = NIL;
	scan = lists_times_read(plan, node) ? scan_times_read(build, plan, node, grain)
										: scan_times(build, &unshifted, grain, grain);
	foreach_ptr (Condition, condition, list_copy(scope.conditions))
	{
		if (condition->depth > 0)
			scope.conditions = list_delete_ptr(scope.conditions, condition);
	}
	scan_restrict(scan, &scope);
	return scan;
}

/* The start of a period is the same all through a bucket, so it is read once, on the first day. */
static void
require_bucket_starts(Scan *scan, const Plan *plan, const PlanNode *node, Grain grain)
{
	TimeValue time = *(TimeValue *) linitial(scan->clock);
	bool reads_a_start = false;
	List *starts = NIL;

	foreach_ptr (Shift, shift, node->scope.shifts)
		reads_a_start |= shift->to_grain != GRAIN_NONE;
	if (!reads_a_start || node->scope.closing)
		return;
	foreach_ptr (Key, key, node_time_keys(plan, node))
	{
		if (key->field->custom == NULL && key->field->grain <= grain)
			return;
		starts = lappend(
			starts, key->field->custom
						? psprintf("%s IS DISTINCT FROM %s", scan_field(scan, key->field),
								   spine_label(scan, time_add(time, -1, grain), key->field->custom))
						: psprintf("%s = %s", time.sql, scan_field(scan, key->field)));
	}
	scan_require(scan, sql_any(starts));
}

static const char *
clock_column(int depth)
{
	return depth == 0 ? "shown" : psprintf("read_%d", depth);
}

/* Only the last time of each bucket; with no end to the period, the last that has data. */
static const char *
write_closing_times(Scan *scan, const Plan *plan, const PlanNode *node, const List *columns)
{
	const char *time = ((TimeValue *) linitial(scan->clock))->sql;
	List *buckets = NIL;
	List *last = NIL;

	foreach_ptr (Key, key, node_time_keys(plan, node))
		buckets = strings_append(buckets, scan_field(scan, key->field));
	if (ranges_span(node->scope.period).end == DT_NOEND)
		scan_require(scan, psprintf("%s <= %s", time, spine_last_time(scan->build, node->rows)));
	foreach_ptr (const char, column, columns)
		last = lappend(last, psprintf("max(%s) AS %s", column, clock_column(list_length(last))));
	return sql_select(last,
					  psprintf("%s%s%s", scan_clauses(scan, SQL_BREAK),
							   buckets ? SQL_BREAK "GROUP BY " : "", strings_join(buckets, ", ")),
					  0);
}

const char *
write_clock(Build *build, const Plan *plan, const PlanNode *node, Grain grain)
{
	Scan *scan = lists_times_read(plan, node)
					 ? scan_times_read(build, plan, node, grain)
					 : scan_times(build, node, grain, finest_key(plan, node));
	Scope scope = scope_on_time(&node->scope, plan->layer, node->rows, true);
	List *times = NIL;
	List *columns = NIL;

	require_bucket_starts(scan, plan, node, grain);
	if (node->kind == NODE_CUMULATIVE)
		scan_restrict(scan, &scope);
	foreach_ptr (TimeValue, time, scan->clock)
	{
		times = strings_append(times, time_truncate(build, *time, grain).sql);
		columns = strings_append(columns, sql_as(llast(times), clock_column(list_length(columns))));
	}
	if (node->kind == NODE_CUMULATIVE && node->scope.closing)
		return build_query(build, "clock", write_closing_times(scan, plan, node, times));
	return build_query(build, "clock", sql_select(columns, scan_clauses(scan, SQL_BREAK), 0));
}

static const char *
window_condition(const Build *build, const Metric *metric, TimeValue row, TimeValue read)
{
	const char *until = psprintf("%s <= %s", row.sql, read.sql);

	if (metric->window.count != 0)
		return psprintf("%s AND %s > %s", until, row.sql,
						time_add(read, -metric->window.count, metric->window.grain).sql);
	if (metric->grain_to_date != GRAIN_NONE)
		return psprintf("%s AND %s >= %s", until, row.sql,
						time_truncate(build, read, metric->grain_to_date).sql);
	return until;
}

/* The most days that a window can have; 0 if it is not a modest number of days. */
static int
window_days(const Metric *metric, Grain grain)
{
	static const int longest[] = {[GRAIN_DAY] = 1,
								  [GRAIN_WEEK] = 7,
								  [GRAIN_MONTH] = 31,
								  [GRAIN_QUARTER] = 92,
								  [GRAIN_YEAR] = 366};
	int64 days = metric->window.count != 0
					 ? (int64) metric->window.count * longest[metric->window.grain]
					 : longest[metric->grain_to_date];

	return grain == GRAIN_DAY && days <= longest[GRAIN_YEAR] ? (int) days : 0;
}

/*
 * A join on a range compares every row with every time. Spelling out the days of each window gives
 * an equality, which can be hashed; that pays unless one side is only a few rows.
 */
static const char *
join_windows(Scan *scan, const PlanNode *node, TimeValue row, TimeValue read)
{
	const char *in_window = window_condition(scan->build, node->metric, row, read);
	int days = window_days(node->metric, read.grain);
	bool is_a_total_per_day = scan->sources == NIL && scan->fields == NIL;

	if (days == 0 || node->scope.closing || is_a_total_per_day)
		return in_window;
	llast(scan->joins) = psprintf("%s CROSS JOIN generate_series(0, %d) days_back" SQL_BREAK " ",
								  (char *) llast(scan->joins), days - 1);
	return psprintf("%s = %s - days_back AND %s", row.sql, read.sql, in_window);
}

/* Joins each row to the output times that read it. */
void
scan_join_clock(Scan *scan, const PlanNode *node, const char *clock, Grain grain,
				TimeValue row_time)
{
	const char *alias = scan_join(scan, "JOIN", clock, "clock");
	TimeValue read = {NULL, grain >= GRAIN_DAY, grain};

	for (int depth = 0; depth <= list_length(node->scope.shifts); depth++)
	{
		read.sql = sql_column(alias, clock_column(depth));
		scan->clock = append_time(scan->clock, read);
	}
	scan->is_compared = starts_with_comparison(&node->scope);
	scan_join_on(scan, node->kind == NODE_CUMULATIVE ? join_windows(scan, node, row_time, read)
													 : psprintf("%s = %s", row_time.sql, read.sql));
}

static Timestamp
earliest_in_window(const Metric *metric, Timestamp time, Weekday week_start)
{
	if (metric->window.count != 0)
		return calendar_add(time, -metric->window.count, metric->window.grain);
	if (metric->grain_to_date != GRAIN_NONE)
		return calendar_floor(time, metric->grain_to_date, week_start);
	return DT_NOBEGIN;
}

/* The clock already picks the right rows; loose bounds let the warehouse skip the rest unread. */
void
scan_bound_source(Scan *scan, const PlanNode *node)
{
	Weekday week_start = scan->build->asker->layer->week_start;
	TimeRange span = ranges_span(node->scope.period);

	foreach_ptr (Shift, shift, node->scope.shifts)
	{
		if (shift->to_grain != GRAIN_NONE)
			span.start = calendar_floor(span.start, shift->to_grain, week_start);
		else if (shift->window.custom != NULL)
			span.start = DT_NOBEGIN;
		else
			span.start = calendar_add(span.start, -shift->window.count, shift->window.grain);
	}
	if (node->kind == NODE_CUMULATIVE)
		span.start = earliest_in_window(node->metric, span.start, week_start);
	scan_require_own_time(
		scan, ranges_make(calendar_floor(span.start, scan->time->grain, week_start), span.end));
}

/* Keeps a scan to the node's period, and says what metric_time means on it. */
void
scan_set_clock(Scan *scan, const PlanNode *node, const Plan *plan)
{
	if (node->scope.shifts == NIL)
		scan_require_own_time(scan, node->scope.period);
	else if (moves_forward(plan, node))
	{
		set_forward_clock(scan, plan, node, scan_own_time(scan));
		scan_require_own_time(scan, period_read(scan->build, node));
	}
	else
	{
		Grain grain = clock_grain(plan, node);

		scan_bound_source(scan, node);
		scan_join_clock(scan, node, write_clock(scan->build, plan, node, grain), grain,
						time_truncate(scan->build, scan_own_time(scan), grain));
	}
}

/* The node's model, in the node's period. */
Scan *
scan_for_node(Build *build, const PlanNode *node, const Plan *plan)
{
	Scan *scan = scan_create(build, node->rows->model, node->rows->time);

	scan_set_clock(scan, node, plan);
	return scan;
}
