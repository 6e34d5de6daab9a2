/*
 * sql_time.c
 *		SQL on times.
 *
 * A timestamptz becomes local time as soon as it is read, and a date is never allowed to become a
 * timestamptz, so no result depends on the connection's zone.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/sql.h"

/* A Monday, the first of a month, and earlier than any data. */
#define ORIGIN "0001-01-01"

TimeValue
time_from_column(const Build *build, const char *sql, Oid type)
{
	const char *zone = layer_zone(build->asker->layer);

	if (type == DATEOID)
		return (TimeValue){sql, true, GRAIN_DAY};
	if (type == TIMESTAMPOID)
		return (TimeValue){sql, false, GRAIN_NONE};
	if (type != TIMESTAMPTZOID)
		return (TimeValue){psprintf("%s::timestamp", sql), false, GRAIN_NONE};

	/* postgres_fdw ships a zone given as an offset, but not one given by name. */
	if (build->dialect == DIALECT_WRAPPER && pg_strcasecmp(zone, "UTC") == 0)
		zone = "interval '0'";
	else
		zone = quote_literal_cstr(zone);
	return (TimeValue){psprintf("(%s AT TIME ZONE %s)", sql, zone), false, GRAIN_NONE};
}

Oid
time_type(TimeValue time)
{
	return time.is_date ? DATEOID : TIMESTAMPOID;
}

const char *
time_as_timestamp(TimeValue time)
{
	return time.is_date ? psprintf("%s::timestamp", time.sql) : time.sql;
}

/*
 * postgres_fdw never ships date_trunc, whose text argument has a collation. Casting an age to
 * whole months or years does the same with no text.
 */
static const char *
truncate_by_age(const char *timestamp, Grain grain)
{
	const char *age = psprintf("age(%s, timestamp '" ORIGIN "')::interval %s", timestamp,
							   grain == GRAIN_YEAR ? "year" : "month");

	if (grain == GRAIN_QUARTER)
		age = psprintf("(%s / 3)::interval month * 3", age);
	return psprintf("(timestamp '" ORIGIN "' + %s)", age);
}

static const char *
truncate_timestamp(const Build *build, const char *timestamp, Grain grain)
{
	Weekday first_day = grain == GRAIN_WEEK ? build->asker->layer->week_start : MONDAY;

	if (build->dialect == DIALECT_PLAIN && first_day == MONDAY)
		return psprintf("date_trunc('%s', %s)", grain_name(grain), timestamp);
	if (grain >= GRAIN_MONTH)
		return truncate_by_age(timestamp, grain);
	return psprintf("date_bin('1 %s', %s, timestamp '0001-01-%02d')", grain_name(grain), timestamp,
					first_day);
}

/* A day or anything longer comes out as a date. */
TimeValue
time_truncate(const Build *build, TimeValue time, Grain grain)
{
	const char *sql = time.sql;

	if (time.grain == grain && time.is_date == (grain >= GRAIN_DAY))
		return time;
	if (grain < GRAIN_DAY && (time.is_date || grain <= GRAIN_MICROSECOND))
		return (TimeValue){time_as_timestamp(time), false, grain};
	if (grain == GRAIN_DAY && time.is_date)
		return time;
	if (grain != GRAIN_DAY)
		sql = truncate_timestamp(build, time_as_timestamp(time), grain);
	if (grain >= GRAIN_DAY)
		sql = psprintf("%s::date", sql);
	return (TimeValue){sql, grain >= GRAIN_DAY, grain};
}

TimeValue
time_add(TimeValue time, int count, Grain grain)
{
	char sign = count < 0 ? '-' : '+';
	int64 amount = count < 0 ? -(int64) count : count;
	const char *sql;

	if (grain == GRAIN_QUARTER || grain == GRAIN_WEEK)
	{
		amount *= grain == GRAIN_QUARTER ? 3 : 7;
		grain = grain == GRAIN_QUARTER ? GRAIN_MONTH : GRAIN_DAY;
	}

	/* Not date + integer, which mysql_fdw ships to a server that adds it to the date's digits. */
	sql = psprintf("(%s %c interval '" INT64_FORMAT " %s')", time.sql, sign, amount,
				   grain_name(Max(grain, GRAIN_MICROSECOND)));
	if (time.is_date && grain >= GRAIN_DAY)
		return (TimeValue){psprintf("%s::date", sql), true, GRAIN_DAY};
	return (TimeValue){sql, false, GRAIN_NONE};
}

/* Days of the week are numbers until the output names them, so that they sort. */
const char *
time_extract(const Build *build, TimeValue time, DatePart part)
{
	static const char *const fields[] = {
		[PART_YEAR] = "year",		   [PART_QUARTER] = "quarter",
		[PART_MONTH] = "month",		   [PART_DAY] = "day",
		[PART_DOW] = "isodow",		   [PART_DOY] = "doy",
		[PART_DAY_OF_WEEK] = "isodow",
	};

	/* postgres_fdw ships this, and date_bin keeps it from servers that subtract otherwise. */
	if (build->dialect == DIALECT_WRAPPER && (part == PART_DOW || part == PART_DAY_OF_WEEK))
		return psprintf("(%s - date_bin('1 week', %s, timestamp '" ORIGIN "')::date + 1)",
						time_truncate(build, time, GRAIN_DAY).sql, time_as_timestamp(time));
	return psprintf("extract(%s FROM %s)::integer", fields[part], time.sql);
}

/* Of the column's own type, which lets an index be used and a wrapper ship the comparison. */
const char *
time_literal(const Build *build, Timestamp time, Oid type)
{
	if (type == DATEOID)
		return psprintf("date '%s'", calendar_day_text(time));
	if (type != TIMESTAMPTZOID)
		return psprintf("timestamp '%s'", calendar_time_text(time));
	time = calendar_instant(time, layer_zone(build->asker->layer));
	return psprintf("timestamptz '%s%s+00'", calendar_time_text(time),
					time % USECS_PER_DAY == 0 ? " 00:00:00" : "");
}

/* Whether a value, once truncated to a grain, is in the ranges; but tested on the bare value. */
const char *
time_in_ranges(const Build *build, const char *sql, Oid type, Grain grain, const List *ranges)
{
	Weekday week_start = build->asker->layer->week_start;
	List *alternatives = NIL;

	if (type == DATEOID)
		grain = Max(grain, GRAIN_DAY);
	else if (type != TIMESTAMPTZOID)
		sql = time_from_column(build, sql, type).sql;
	foreach_ptr (TimeRange, range, ranges)
	{
		Timestamp start = calendar_ceiling(range->start, grain, week_start);
		Timestamp end = calendar_ceiling(range->end, grain, week_start);
		List *bounds = NIL;

		if (start != DT_NOBEGIN)
			bounds = lappend(bounds, psprintf("%s >= %s", sql, time_literal(build, start, type)));
		if (end != DT_NOEND)
			bounds = lappend(bounds, psprintf("%s < %s", sql, time_literal(build, end, type)));
		if (bounds == NIL)
			bounds = list_make1(psprintf("%s IS NOT NULL", sql));
		alternatives = strings_append(alternatives, sql_all(bounds));
	}
	return sql_any(alternatives);
}
